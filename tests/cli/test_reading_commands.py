import shutil
from importlib.metadata import version

import pytest

RECORD = """
title: "[bold]Plain[/] \\x1b[2J"
assumptions:
  a: An assumption.
results:
  lemma:
    text: A lemma.
    support:
      by: citation
claims:
  C1:
    text: "[red]f*g[/red] and a<b \\x1b[2J"
    strength: weak
    support:
      - by: proof
        uses: lemma
      - assumes: a
promote_when:
  ready:
    requires: lemma
"""


@pytest.fixture(autouse=True)
def record(box):
    box.record("THEORY-1", RECORD)


def test_status_json_is_the_contract(box):
    found = box.json("status")
    assert found["format"] == 1
    assert found["records"]["THEORY-1"].items() >= {
        "status": "proposed", "promotion": {"met": 0, "of": 1}, "open_corrections": 0,
    }.items()  # fmt: skip
    assert found["statements"]["THEORY-1/C1"].items() >= {
        "kind": "claim", "strength": "weak", "standing": "supported", "verification": "unchecked",
        "needs": [], "checks": [],
    }.items()  # fmt: skip


def test_impact_gives_the_price_and_the_conditions(box):
    assert box.json("impact", "THEORY-1/lemma") == {
        "lost": [],
        "kept": ["THEORY-1/C1"],
        "prices": {"THEORY-1/C1": {"routes": ["inference"], "assumptions": ["THEORY-1/a"]}},
        "conditions": ["THEORY-1/ready"],
    }
    assert "now also needs THEORY-1/a" in box.kb("impact", "THEORY-1/lemma")


def test_why_marks_assumptions_and_weak_links(box):
    output = box.kb("why", "theory-1/c1")
    assert "Only some routes use\n  THEORY-1/a" in output
    assert "THEORY-1/lemma: only cited, unchecked" in output
    assert box.json("why", "THEORY-1/C1")["sometimes_needs"] == ["THEORY-1/a"]


@pytest.mark.parametrize("command", ["status", "show THEORY-1", "show THEORY-1/C1", "why THEORY-1/C1"])
def test_text_stays_text(box, command):
    assert "[red]f*g[/red] and a<b \\x1b[2J" in box.kb(*command.split())


def test_show_takes_any_address(box):
    assert "THEORY-1/C1" in box.kb("show", "THEORY-1/a")
    assert box.json("show", "THEORY-1/C1")["standing"] == "supported"
    assert box.json("show", "THEORY-1")["promotion"] == {"met": 0, "of": 1}


def test_exit_statuses(box):
    box.record("NOTE-1", "title: See NOTE-2")
    assert "records/NOTE-1.yaml:1:12: warning" in box.kb("lint")
    box.kb("lint", "--strict", status=1)
    box.record("NOTE-1", "titel: a")
    assert set(box.json("lint", status=1)["problems"][0]) == {
        "file",
        "line",
        "column",
        "severity",
        "code",
        "message",
    }
    assert list(box.json("status", status=1)["records"]) == ["THEORY-1"]
    assert "did you mean 'THEORY-1/lemma'" in box.json("show", "THEORY-1/lema", status=2)["error"]
    box.kb("verify", "--timeout", "0", status=2)
    (box.root / "records").rename(box.root / "gone")
    assert "kb init" in box.kb("status", status=2)


def test_reading_imports_nothing_heavy_and_runs_no_check(box):
    box.write("checks/conftest.py", "open('ran', 'w')")
    box.write("probe.py", "import sys, kb, kb.cli\nkb.load().problems\nprint(*sys.modules)")
    assert not {"sympy", "pytest", "mkdocs", "numpy", "starlette"} & set(box.run("probe").stdout.split())
    assert not (box.root / "ran").exists()


def test_the_version_needs_no_project(box):
    shutil.rmtree(box.root / "records")
    assert box.kb("--version") == f"kb {version('proof-kb')}\n"
