"""A real `kb serve` on a throw-away project, and a browser page that must meet no script error."""

import http.client
import json
import re
import signal
import subprocess
import sys
import time
from html import unescape
from urllib.parse import urlsplit

import pytest

from sandbox import Sandbox

THEORY = """
# The tangent at zero.
title: Bounds on the logarithm
summary: A first summary.
symbols:
  x: real
assumptions:
  domain:
    text: $x > -1$
    condition: x > -1
claims:
  upper:
    text: $\\log(1+x) \\le x$ for all x
    assumes: [domain]   # needed for the logarithm
    support:
      - by: proof
    checks:
      - holds: log(1 + x) <= x
  corollary:
    text: So $\\log 2 \\le 1$.
    assumes: [domain]
    support:
      - uses: [upper]
promote_when:
  checked:
    requires: [upper]
"""


class Served:
    """The server of one project."""

    def __init__(self, box):
        self.box, self.port, self.process = box, 0, None

    def start(self):
        command = [sys.executable, "-m", "kb", "serve", "--port", str(self.port)]
        self.log = self.box.root.parent / "serve.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                command, cwd=self.box.root, stdout=subprocess.PIPE, stderr=log, text=True
            )
        address = re.search(r"http://127\.0\.0\.1:\d+/", self.process.stdout.readline())
        assert address, self.log.read_text()
        self.url, self.port = address[0], urlsplit(address[0]).port
        self.token = self.state()["token"]
        return self

    def stop(self):
        """As Ctrl-C does. It must end cleanly and have had nothing to complain of."""
        process, self.process = self.process, None
        if process:
            process.send_signal(signal.SIGINT)
            try:
                process.communicate(timeout=60)
            finally:
                process.kill()
            assert (process.returncode, self.log.read_text()) == (0, "")

    def request(self, method, path, body=None, headers=()):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request(method, path, body, dict(headers))
        response = connection.getresponse()
        response.text = response.read().decode(errors="replace")
        connection.close()
        return response

    def get(self, path):
        return self.request("GET", path).text

    def call(self, name, status=200, **body):
        response = self.request("POST", f"/_kb/api/{name}", json.dumps(body), {"X-KB-Token": self.token})
        assert response.status == status, response.text
        return json.loads(response.text)

    def state(self):
        return json.loads(unescape(re.search(r'name="kb-state" content="([^"]*)"', self.get("/"))[1]))

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not (found := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.05)
        return found

    def record(self, record_id, content=THEORY):
        """Write a record, and wait until the server has read it."""
        file = self.box.record(record_id, content)
        self.until(lambda: self.call("open", id=record_id)["base"] == file.read_bytes().decode())
        return file

    def verify(self, address):
        self.call("verify", address=address)
        return self.until(lambda: (run := self.state()["run"])["html"] and run)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """Shared by a file's tests, each of which uses records of its own."""
    server = Served(Sandbox(tmp_path_factory.mktemp("served") / "project"))
    yield server.start()
    server.stop()


@pytest.fixture
def unstarted(box):
    server = Served(box)
    yield server
    server.stop()


@pytest.fixture
def page(browser):
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    context.set_default_timeout(60_000)
    errors = []
    context.on("weberror", lambda error: errors.append(error.error))
    yield context.new_page()
    context.close()
    assert not errors
