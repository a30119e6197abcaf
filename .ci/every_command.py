"""Runs each of kb's commands in projects that it makes in the working folder. Fails if it leaves one out."""

import json
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from html import unescape
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from typer.main import get_group

from kb.cli import app
from kb.server.guards import MAX_BODY

CHECKOUT = Path(__file__).resolve().parents[1]
KB = [sys.executable, "-P", "-m", "kb"]
NOTE = """\
title: A note
summary: |
  A table, a footnote[^1] and code.

  | a | b |
  |---|---|
  | $x^2$ | THEORY-example/gap |

  ```python
  x = 1
  ```

  [^1]: Here.
symbols: {x: real}
formulas: {twice: 2*x}
claims:
  drawn:
    text: It doubles.
    checks: checks/test_drawn.py::test_drawn
bearings:
  word: {target: THEORY-example, relation: corrects, quote: Take square roots, suggest: Take roots}
"""
CHECK = """\
import numpy
from matplotlib.figure import Figure

import kb


def test_drawn():
    kb.expect.exact(kb.formula("NOTE-1/twice", x=3), 6)
    kb.expect.mean(numpy.random.default_rng(0).normal(size=10_000), 0)
    figure = Figure()
    figure.subplots().plot([0, 1])
    kb.expect.figure(figure, "A line.")
"""
PAPER = r"""\documentclass{article}
\newtheorem{lemma}{Lemma}
\title{Sch\"on}
\date{3 May 2020}
\begin{document}
\begin{lemma}\label{a} $x^2 \ge 0$. \end{lemma}
\begin{proof} A square. \includegraphics{dot.png} \end{proof}
\end{document}
"""
ran: set[str] = set()


def require(holds: object, fault: object) -> None:
    if not holds:
        sys.exit(f"FAILED: {fault}")


def kb(folder: Path, *words: str, says: str = "") -> None:
    start = time.monotonic()
    done = subprocess.run([*KB, *words], cwd=folder, capture_output=True, encoding="utf-8", timeout=600)
    print(f"{time.monotonic() - start:5.1f} s  kb {' '.join(words)}", flush=True)
    said = done.stdout + done.stderr
    require(done.returncode == 0 and says in said and not re.search(r"Traceback|\wWarning: ", said), said)
    ran.add(words[0])


def own_project(root: Path) -> None:
    from PIL import Image

    kb(root.parent, "init", root.name)
    for path, text in {
        "records/NOTE-1.yaml": NOTE,
        "checks/test_drawn.py": CHECK,
        "paper.tex": PAPER,
        "pytest.ini": "[pytest]\naddopts = tests --ff --assert=plain --strict-config\ncache_dir = x\n",
    }.items():
        (root / path).write_text(text, encoding="utf-8")
    Image.new("RGB", (4, 4)).save(root / "dot.png")
    kb(root, "check", "exp(x) >= 1 + x", says="certified")
    kb(root, "verify", "-n", "2")
    kb(root, "mutate", says="0 at fault")
    kb(root, "lint", "--strict")
    kb(root, "status", says="certified")
    kb(root, "show", "THEORY-example/two", says="Counterexample")
    kb(root, "why", "THEORY-example/four", says="gap")
    kb(root, "impact", "THEORY-example/gap", says="four")
    kb(root, "promote", "THEORY-example", says="Wrote")
    kb(root, "apply", "NOTE-1/word", says="Wrote")
    kb(root, "new", "THEORY", "Another", says="THEORY-")
    kb(root, "set", "NOTE-1/drawn", "text", "It is twice as much.", says="stale")
    kb(root, "confirm", "NOTE-1/drawn", says="Confirmed")
    kb(root, "rename", "THEORY-example/gap", "THEORY-example/square", says="Wrote")
    kb(root, "schema", says='"properties"')
    kb(root, "import", "paper.tex", str(CHECKOUT / "tests/importers/samples"), says="0 errors")
    for form, says in {"json": "It is twice", "bibtex": "@", "pages": "Wrote", "latex": "Wrote"}.items():
        kb(root, "export", "--format", form, says=says)
    kb(root, "build", says="Built")
    pages = "".join(page.read_text("utf-8") for page in (root / "build/site/NOTE-1").rglob("*.html"))
    require("&lt;table" not in pages, "the built pages show their HTML")
    for part in ("<math", "<table", "footnote", "A line."):
        require(part in pages, f"the built pages have no {part}")


def shipped_record(root: Path) -> None:
    for folder in ("records", "checks", "certificates"):
        shutil.copytree(CHECKOUT / folder, root / folder)
    for file in ("kb.lock", "pyproject.toml"):
        shutil.copy(CHECKOUT / file, root)
    kb(root, "audit")
    kb(root, "verify", "--locked", "-n", "2")
    kb(root, "deduce")


def serve(root: Path) -> None:
    with subprocess.Popen([*KB, "serve", "--port", "0"], cwd=root, stdout=subprocess.PIPE) as server:
        try:
            address = re.search(rb"127\.0\.0\.1:(\d+)", server.stdout.readline())
            require(address, "kb serve did not start")
            browse(root, int(address[1]))
            server.send_signal(signal.SIGINT)
            require(server.wait(60) == 0, "kb serve did not stop cleanly")
        finally:
            server.kill()
    print("         kb serve")
    ran.add("serve")


def browse(root: Path, port: int) -> None:
    def fetch(path: str, body: str | None = None, status: int = 200, **headers: str) -> str:
        connection = HTTPConnection("127.0.0.1", port, timeout=120)
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        text = response.read().decode()
        require(response.status == status, f"{path}: {response.status} {text[:500]}")
        return text

    def call(name: str, **body: object) -> Any:
        return json.loads(fetch(f"/_kb/api/{name}", json.dumps(body), **token))

    def until(holds: Callable[[], bool], fault: str) -> None:
        deadline = time.monotonic() + 60
        while not holds():
            require(time.monotonic() < deadline, fault)
            time.sleep(0.2)

    state = json.loads(unescape(re.search(r'name="kb-state" content="([^"]*)"', fetch("/"))[1]))
    token = {"X-KB-Token": state["token"]}
    require("<math" in fetch("/THEORY-example/"), "a page has no mathematics")
    fetch("/_kb/edit/NOTE-1/")
    fetch("/_kb/static/editor.js")
    require("It is twice" in json.dumps(call("open", id="NOTE-1")), "the editor did not open a record")
    require(call("new", kind="NOTE", title="Typed")["id"], "the editor made no record")
    fetch("/_kb/api/open", "", 413, **token, **{"Content-Length": str(MAX_BODY + 1)})
    (root / "records/NOTE-1.yaml").write_text("title: Edited outside\n", encoding="utf-8")
    until(lambda: "Edited outside" in fetch("/NOTE-1/"), "kb serve did not follow an edit")


def left_out(tried: set[str]) -> list[str]:
    return sorted(get_group(app).commands.keys() - tried)


if __name__ == "__main__":
    kb(Path.cwd(), "--help", says="verify")
    own_project(Path.cwd() / "own")
    serve(Path.cwd() / "own")
    shipped_record(Path.cwd() / "shipped")
    require(not left_out(ran), f"{Path(__file__).name} must also run: {', '.join(left_out(ran))}")
