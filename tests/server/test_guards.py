"""What the server refuses, and how it starts and stops."""

import json
import re
from contextlib import closing
from pathlib import Path

import pytest

from kb.server.guards import MAX_BODY
from kb.server.lifecycle import _listen

from server.steps import files

NEW = json.dumps({"kind": "REFUSED", "title": "T"})


def test_every_call_needs_the_token(served):
    names = served.call("unknown", status=404)["error"].removeprefix("the calls are ").split(", ")
    assert {"save", "new", "verify", "confirm", "apply", "promote", "relation", "decide"} <= set(names)
    for name in names:
        for headers in ({}, {"X-KB-Token": served.token[:-1]}, {"X-KB-Token": "é"}):
            assert served.request("POST", f"/_kb/api/{name}", NEW, headers).status == 403
        assert served.request("GET", f"/_kb/api/{name}").status == 404
    assert not list(served.box.root.rglob("REFUSED-*"))


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.test"},
        {"Host": "localhost.other.test"},
        {"Host": "other.test", "Origin": "http://other.test"},
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_another_host_or_origin_can_neither_write_nor_read(served, headers):
    assert served.request("POST", "/_kb/api/new", NEW, {**headers, "X-KB-Token": served.token}).status == 403
    assert not list(served.box.root.rglob("REFUSED-*"))
    for path in ("/", "/_kb/events"):
        response = served.request("GET", path, headers=headers)
        assert response.status == 403
        assert served.token not in response.text


def test_localhost_is_welcome_and_no_page_can_be_framed(served):
    host = f"localhost:{served.port}"
    response = served.request("GET", "/", headers={"Host": host, "Origin": f"http://{host}"})
    assert response.status == 200
    assert response.headers["Content-Security-Policy"] == "frame-ancestors 'none'"
    assert response.headers["X-Frame-Options"] == "DENY"


@pytest.mark.parametrize("chunked", [False, True])
def test_the_body_is_limited(served, chunked):
    def status(size):
        body = b'{"groups": []}'.ljust(size)
        headers = {"X-KB-Token": served.token}
        return served.request("POST", "/_kb/api/complete", iter([body]) if chunked else body, headers).status

    assert (status(MAX_BODY), status(MAX_BODY + 1)) == (200, 413)


@pytest.mark.parametrize("name", ["../kb.lock", "checks/test_a.py", "A-1/../../mkdocs", "A-1\n", ""])
def test_only_a_record_can_be_written(served, name):
    before = files(served.box)
    served.call("save", status=400, id=name, text="title: T\n")
    served.call("new", status=422, kind=name, title="T")
    assert files(served.box) == before


def test_a_whole_session_writes_only_the_record_its_certificates_and_the_lock(served):
    before = files(served.box)
    served.record("THEORY-1")
    served.verify("THEORY-1")
    served.call("promote", address="THEORY-1", seen=served.call("promote", address="THEORY-1")["seen"])
    written = {path for path in files(served.box).keys() - before.keys() if path.parts[0] != "build"}
    assert written == {Path("records/THEORY-1.yaml"), Path("certificates/THEORY-1.json"), Path("kb.lock")}


def test_files_outside_the_site_are_not_served(served):
    served.box.write("private.txt", "private")
    for path in ("/private.txt", "/assets/../private.txt", "/_kb/static/../guards.py"):
        assert served.request("GET", path).status == 404


@pytest.mark.parametrize("body", [b"", b"[]", b"\xff", b'{"id": 1}', b'{"id": "A-1", "text": "\\ud800"}'])
def test_a_malformed_call_gets_a_reason(served, body):
    response = served.request("POST", "/_kb/api/save", body, {"X-KB-Token": served.token})
    assert response.status == 400
    assert json.loads(response.text)["error"]


def test_it_listens_on_loopback_only():
    with closing(_listen(0)) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_a_busy_port_gets_a_clear_message(served):
    said = served.box.kb("serve", "--port", served.port, status=2)
    assert re.search(rf"port {served.port} is already in use.*--port", said)


def test_ctrl_c_ends_a_running_check_and_the_server(unstarted):
    box = unstarted.box
    box.record("NOTE-1", "title: T\nclaims: {C: {text: c, checks: [checks/test_a.py]}}")
    box.write("pyproject.toml", "[tool.kb]\ntimeout = 600\n")
    slow = "import pathlib, time\ndef test_a():\n    pathlib.Path('begun').touch()\n    time.sleep(600)\n"
    box.write("checks/test_a.py", slow)
    server = unstarted.start()
    server.call("verify", address="NOTE-1")
    server.until((box.root / "begun").exists)
    assert "already running" in server.call("verify", status=422, address="NOTE-1")["error"]
    server.stop()
    assert box.statement("NOTE-1/C").verification == "pending"
