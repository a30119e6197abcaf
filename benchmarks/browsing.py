"""What a reader's browser downloads and waits for."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from threading import Thread

import corpus
from playwright.sync_api import Browser, sync_playwright
from timing import ENVIRONMENT, KB

INDEXES = (
    "",
    "claims/",
    "claims/?strength=strong&sort=-strength",
    "records/note/",
    "tags/",
    "tags/field-0/",
    "work/",
)


@contextmanager
def chromium() -> Iterator[Browser]:
    program = shutil.which(os.environ.get("KB_CHROMIUM", "chromium"))
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=program, args=quiet)


def transfers(site: Path) -> dict[str, int]:
    """Bytes as they are on disk, with no compression, an empty cache and fonts aside."""
    sent: list[int] = []

    class Counting(SimpleHTTPRequestHandler):
        def send_header(self, keyword: str, value: str) -> None:
            if keyword == "Content-Length" and not self.path.endswith(".woff2"):
                sent.append(int(value))
            super().send_header(keyword, value)

        def log_message(self, *arguments: object) -> None:
            pass

    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(Counting, directory=site)) as server,
        chromium() as browser,
    ):
        Thread(target=server.serve_forever, daemon=True).start()
        home = f"http://127.0.0.1:{server.server_port}/"
        indexes, searches = {}, {}
        for path in INDEXES:
            sent.clear()
            response = browser.new_page().goto(home + path, wait_until="networkidle")
            assert response and response.ok, path
            indexes[path] = sum(sent)
        # The commonest word, a middling one and a rare one.
        for word in (corpus.VOCABULARY[rank] for rank in (0, 100, 5000)):
            page = browser.new_page()
            page.goto(home, wait_until="networkidle")
            sent.clear()
            page.keyboard.press("/")
            page.get_by_role("combobox", name="Search").fill(word)
            page.get_by_role("option").first.wait_for(timeout=60_000)
            searches[word] = sum(sent)
        server.shutdown()
    largest = max(indexes, key=indexes.__getitem__)
    return {f"largest index page, `/{largest}`": indexes[largest], "first search": max(searches.values())}


def refresh_seconds(root: Path) -> float:
    """From writing a record's file to its open page showing the new title; the median of five."""
    record_id = corpus.record_id(7)
    file = root / "records" / f"{record_id}.yaml"
    command = [*KB, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=root, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(filter(None, (re.search(r"http://\S+/", line) for line in server.stdout)))[0]
            with chromium() as browser:
                page = browser.new_page()
                page.goto(f"{address}{record_id}/", timeout=120_000)
                times = []
                for number in range(5):
                    time.sleep(3)
                    start = time.perf_counter()
                    corpus.write(
                        file, re.sub("title: .*", f"title: Saved {number}", file.read_text(), count=1)
                    )
                    page.wait_for_function(
                        f"document.querySelector('h1').innerText.includes('Saved {number}')"
                    )
                    times.append(time.perf_counter() - start)
        finally:
            server.terminate()
    return median(times)
