"""Built sites, served under a prefix, and a browser that watches for errors and outside requests."""

import threading
from contextlib import ExitStack, contextmanager
from functools import partial
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import pytest
from playwright.sync_api import expect

from kb.site.content import Content

from sandbox import REPOSITORY, Sandbox

PREFIX = "/some/prefix/"
# A long page of mathematics takes seconds to lay out on a busy machine.
expect.set_options(timeout=20_000)


class UnderPrefix(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return super().translate_path("/" + path.removeprefix(PREFIX)) if path.startswith(PREFIX) else ""

    def log_message(self, *arguments):
        pass


@contextmanager
def served(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(UnderPrefix, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{PREFIX}"
        server.shutdown()


@pytest.fixture(scope="session")
def shipped(tmp_path_factory):
    """The shipped record, with a few statements verified, and built."""
    box = Sandbox(tmp_path_factory.mktemp("shipped"))
    box.copy_shipped_record()
    for path in ("mkdocs.yml", "site/index.md"):
        box.write(path, (REPOSITORY / path).read_bytes())
    # The rest of the manual is the business of `kb build --strict`.
    box.write("docs/formulas.md", "# Formulas\n\nSee [the home page](../index.md), and $x^2$.\n")
    box.kb("verify", "NOTE-838/C2", "NOTE-838/C6", "NOTE-838/energy-equals-mmd", "INFERENCE-001/convex")
    box.kb("build")
    return box


@pytest.fixture
def visit(browser):
    """`visit(box, url)` opens a page of a built site. Any console error or outside request fails the test."""
    faults, cleanup = [], ExitStack()

    def only_inside(base, route):
        if route.request.url.startswith(base):
            route.continue_()
        else:
            faults.append(f"a request for {route.request.url}")
            route.abort()

    def open_page(box, url="", **options):
        base = cleanup.enter_context(served(box.root / "build/site"))
        context = cleanup.enter_context(browser.new_context(base_url=base, **options))
        context.route("**/*", partial(only_inside, base))
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(base + url)
        return page

    with cleanup:
        yield open_page
        assert faults == []


@pytest.fixture
def body(box):
    """`body(url)` is the HTML of one page of `box`, as it is now."""
    return lambda url: Content(box.load()).page(url).body


class Links(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.targets, self.ids = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        self.targets |= {found[key] for key in ("href", "src") if key in found}
        self.ids += [found["id"]] if "id" in found else []


@pytest.fixture
def dead_links():
    """Each link, anchor or file that a built site lacks under a prefix, and each id that a page has twice."""

    def find(box):
        folder = box.root / "build/site"
        files = {PREFIX + file.relative_to(folder).as_posix(): file for file in folder.rglob("*")}
        pages = {url: Links(file.read_text("utf-8")) for url, file in files.items() if file.suffix == ".html"}
        for url, page in pages.items():
            yield from ((url, name) for name in set(page.ids) if page.ids.count(name) > 1)
            for target in page.targets:
                address, anchor = urldefrag(urljoin(url, target))
                path = unquote(urlsplit(address).path)
                path += "index.html" if path.endswith("/") else ""
                lands = path in files and (not anchor or unquote(anchor) in pages[path].ids)
                if not lands and not target.startswith(("https://", "mailto:")):
                    yield url, target

    return lambda box: list(find(box))
