"""Certificates are kept, tried first, audited and renamed, and are never believed unchecked."""

import json
import shutil

import pytest

from kb.runner.certificates import rechecked
from kb.runner.confinement import Confined, Overrun

from sandbox import Sandbox

RECORD = """
title: Bounds
symbols: {x: real, n: positive integer}
assumptions:
  domain: {text: Above minus one., condition: x > -1}
claims:
  log:
    text: The logarithm lies under its tangent.
    assumes: [domain]
    checks: [{holds: log(1 + x) <= x, complete: true}]
  partial:
    text: A square is not negative, and more.
    checks: [{holds: x**2 >= 0}]
  sampled:
    text: A power of four is one more than a multiple of three.
    checks: [{holds: "Mod(2**(2*n), 3) == 1", complete: true}]
"""
FILE = "certificates/NOTE-1.json"


@pytest.fixture(scope="module")
def verified(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("verified"))
    box.record("NOTE-1", RECORD)
    box.kb("verify")
    return box


@pytest.fixture
def clone(box, verified):
    """What a colleague gets: no results."""
    shutil.copytree(verified.root, box.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("build"))
    return box


def audited(box, *addresses, status=0):
    found = box.json("audit", *addresses, status=status)
    return [
        [address.partition("/")[2] for address in found[key]] for key in ("accepted", "rejected", "missing")
    ]


def test_a_statement_is_certified_only_by_a_complete_check(verified):
    shown = {name: verified.json("show", f"NOTE-1/{name}") for name in ("log", "partial", "sampled")}
    assert {
        name: (s["verification"], s["certified"], s["checks"][0]["certified"]) for name, s in shown.items()
    } == {
        "log": ("proved", True, True),
        "partial": ("tested", False, True),
        "sampled": ("tested", False, False),
    }


def test_an_audit_certifies_a_fresh_clone_without_running_or_confirming_anything(clone):
    clone.write("checks/conftest.py", "raise SystemExit('the project was run')")
    clone.write("spy.py", SPY)
    lock, stored = clone.read("kb.lock"), clone.read(FILE)
    assert not clone.statement("NOTE-1/log").certified
    assert clone.run("spy").stdout.endswith("[]\n")
    assert audited(clone) == [["log", "partial"], [], ["sampled"]]
    assert audited(clone, "NOTE-1/log") == [["log"], [], []]
    assert clone.statement("NOTE-1/log").certified
    assert (clone.read("kb.lock"), clone.read(FILE)) == (lock, stored)


SPY = """
import sys
import kb
from kb.runner import audit
audit.Confined.__call__ = lambda self, *arguments: self.function(*arguments)
assert audit.audit(kb.load(".")).accepted
print(sorted({"sympy", "pytest", "kb.prover"} & set(sys.modules)))
"""


def test_an_audit_never_confirms(clone):
    (clone.root / "kb.lock").unlink()
    assert audited(clone)[0] == ["log", "partial"]
    assert not (clone.root / "kb.lock").exists()
    assert not clone.statement("NOTE-1/log").certified


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("records/NOTE-1.yaml", "log(1 + x) <= x", "log(1 + x) < x"),
        ("records/NOTE-1.yaml", "x > -1", "x >= -1"),
        (FILE, "lemma log-tangent", "lemma exp-tangent"),
    ],
)
def test_the_goal_comes_from_the_record(clone, path, old, new):
    audited(clone)
    clone.edit(path, old, new)
    assert audited(clone, status=1)[:2] == [["partial"], ["log"]]
    assert not clone.statement("NOTE-1/log").certified


@pytest.mark.parametrize(
    "content", [b"", b"<<<<<<< HEAD\n", b"\xff\xfe", b"[" * 10**5, b'{"format": 99}'], ids=len
)
def test_a_damaged_file_is_rejected_by_an_audit_and_is_a_miss_to_verify(clone, content):
    stored = json.loads(clone.read(FILE))
    clone.write(FILE, content)
    assert FILE in clone.kb("audit", "NOTE-1/log", status=1)
    clone.kb("verify", "NOTE-1/log")
    assert json.loads(clone.read(FILE))["statements"]["log"] == stored["statements"]["log"]


def test_a_file_as_windows_saves_it_is_read(clone):
    clone.write(FILE, b"\xef\xbb\xbf" + clone.read(FILE).replace("\n", "\r\n").encode())
    assert audited(clone)[:2] == [["log", "partial"], []]


def test_the_stored_proof_is_tried_first_and_stays(clone):
    stored = json.loads(clone.read(FILE))
    stored["statements"]["partial"][0]["proof"][:0] = [["either", "(> x 0)"]] * 6
    clone.write(FILE, json.dumps(stored))
    clone.kb("verify", "NOTE-1/partial")
    assert "a proof of 7 steps" in clone.json("show", "NOTE-1/partial")["checks"][0]["message"]
    assert json.loads(clone.read(FILE)) == stored


@pytest.mark.parametrize("command", [["verify", "--locked", "NOTE-1/log"], ["mutate", "NOTE-1/log"]])
def test_these_write_no_certificate(clone, command):
    shutil.rmtree(clone.root / "certificates")
    clone.kb(*command, status=None)
    assert not (clone.root / "certificates").exists()


@pytest.mark.parametrize(
    ("old", "new", "accepted"),
    [
        ("NOTE-1", "NOTE-2", ["log", "partial"]),
        ("NOTE-1/log", "NOTE-1/tangent", ["tangent", "partial"]),
        ("NOTE-1/x", "NOTE-1/list", ["log", "partial"]),
    ],
)
def test_certificates_follow_a_rename(clone, old, new, accepted):
    clone.kb("rename", old, new)
    assert audited(clone)[:2] == [accepted, []]
    assert len(list((clone.root / "certificates").iterdir())) == 1


def test_a_workers_word_certifies_nothing(clone):
    project = clone.load()
    keys = [project.report.statements[f"NOTE-1/{name}"].checks[0].key for name in ("log", "sampled")]
    genuine = json.loads(clone.read(FILE))["statements"]["log"][0]
    results = rechecked(
        project, {key: {"outcome": "passed", "certificate": genuine, "proof": "{}"} for key in keys}
    )
    assert [(each["outcome"], "proof" in each) for each in results.values()] == [
        ("passed", True),
        ("broken", False),
    ]
    assert rechecked(project, {keys[1]: {"outcome": "passed", "proof": "{}"}}) == {
        keys[1]: {"outcome": "passed"}
    }


def test_another_engine_decides_afresh(clone, monkeypatch):
    audited(clone)
    assert clone.statement("NOTE-1/log").verification == "proved"
    monkeypatch.setattr("kb.project.engine_digest", lambda: "another")
    assert clone.statement("NOTE-1/log").verification == "pending"


def test_a_search_that_runs_out_of_time_falls_back_to_testing(box):
    box.record("NOTE-1", RECORD.replace("Mod(2**(2*n), 3) == 1", "Sum(sin(k)/k, (k, 1, n)) > 0"))
    box.kb("verify", "--timeout", "6", "NOTE-1/sampled")
    assert box.statement("NOTE-1/sampled").verification == "tested"


def test_a_name_in_another_record_captures_nothing(box):
    box.record(
        "NOTE-1",
        "title: t\nsymbols: {pi: real}\nassumptions:\n  share: {text: A share., condition: 0 < pi < 1}",
    )
    box.record(
        "NOTE-2",
        "title: t\nclaims:\n  small: {text: No., assumes: [NOTE-1/share], checks: [{holds: pi < 1}]}",
    )
    assert box.json("verify", status=1)["outcomes"] == {"failed": 1}


@pytest.mark.parametrize("source", ["import os; os._exit(1)", "import time; time.sleep(60)"])
def test_a_call_that_dies_or_hangs_loses_only_itself(source):
    run = Confined(exec, 2)
    with pytest.raises(Overrun):
        run(source)
    with pytest.raises(ZeroDivisionError):
        run("1/0")
    run.close()
