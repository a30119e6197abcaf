"""Values outside a symbol's type are refused, and those that break a condition are pointed out."""

import numpy as np
import pytest
from sympy import I, Rational, Symbol, oo, sqrt

import kb

RECORD = """
title: t
symbols:
  {sigma: positive, r: nonnegative, n: positive integer, x: real, y: real, z: complex, A: "matrix(2, 2)"}
formulas:
  bound: sigma + x
  trace_of: trace(A)
  own(sigma): 2*sigma
assumptions:
  small: {condition: x < 1 and y < 1}
  whole: {condition: x + y == 3/10}
  vague: Nothing to read.
"""


@pytest.fixture
def inside(box, monkeypatch):
    box.record("NOTE-1", RECORD)
    monkeypatch.chdir(box.root)


def test_a_value_is_refused_only_when_it_is_provably_outside(inside):
    for name, allowed, refused in [
        (
            "sigma",
            [0.5, sqrt(2), Symbol("t"), Symbol("t", real=True)],
            [0, -1, -0.5, Symbol("t", negative=True)],
        ),
        ("r", [0, 0.0], [-1e-300, 1 - sqrt(2)]),
        ("n", [2, 2.0, np.int64(2), Symbol("t")], [2.5, Rational(1, 2), 0, sqrt(2)]),
        ("x", [-1, 1 + 0j], [I, 1j, float("nan"), oo]),
        ("z", [I, 1], [float("nan")]),
    ]:
        for value in allowed:
            assert kb.formula("NOTE-1/bound", **{name: value}) is not None
        for value in refused:
            with pytest.raises(kb.KbError, match=f"'{name}' is declared"):
                kb.formula("NOTE-1/bound", **{name: value})
    with pytest.raises(kb.KbError, match=r"'A' is declared matrix\(2, 2\), and was given the entry I"):
        kb.formula("NOTE-1/trace_of", A=[[1, I], [0, 1]])
    assert kb.formula("NOTE-1/own", sigma=-1) == -2


def test_only_a_without_check_may_leave_a_type_and_conditions_give_notes(box, outcomes):
    box.write(
        "checks/test_a.py",
        """
        import kb, pytest
        def bound(**values): return kb.formula("NOTE-1/bound", **values)
        @pytest.fixture(scope="module")
        def far(): return bound(x=7)
        def test_negative(): assert bound(sigma=-1, x=3)
        def test_shared(): assert bound(sigma=-1)
        def test_unexcused(): assert bound(sigma=-1)
        def test_large():
            for x in range(4): assert bound(sigma=1, x=x)
        def test_rounded(): assert bound(x=0.1, y=0.2)
        def test_condition(): assert not kb.formula("NOTE-1/small", x=2)
        def test_fixture(far): assert far
        def test_fixture_again(far): assert far
        """,
    )
    links = {
        "without": ("negative", "small", ", without: small"),
        "both": ("shared", "small", ", without: small"),
        "support": ("shared", "small", ""),
        "plain": ("unexcused", "small", ""),
        "refutes": ("unexcused", "small", ", refutes: true"),
        "large": ("large", "[small, vague]", ""),
        "free": ("large", "[]", ""),
        "rounded": ("rounded", "whole", ""),
        "condition": ("condition", "small", ""),
        "fixture": ("fixture", "vague", ""),
        "again": ("fixture_again", "small", ""),
    }
    claims = "".join(
        f"  {name}_: {{text: t, assumes: {assumes}, checks: {{run: checks/test_a.py::test_{test}{role}}}}}\n"
        for name, (test, assumes, role) in links.items()
    )
    box.record("NOTE-1", f"{RECORD}claims:\n{claims}")
    box.kb("verify", status=1)
    checks = {s.name[:-1]: s.checks[0] for s in box.load().report.statements.values()}
    broken = {name: check.message for name, check in checks.items() if check.outcome != "passed"}
    assert set(broken) == {"support", "plain", "refutes"}
    assert all("'sigma' is declared positive, and was given -1" in message for message in broken.values())
    note = "It gave x = {}, which breaks the condition of NOTE-1/small."
    notes = {name: check.notes for name, check in checks.items() if check.notes}
    assert notes == {"large": (note.format(1),), "again": (note.format(7),)}
    assert note.format(1) in box.kb("show", "NOTE-1/large_")

    box.edit("records/NOTE-1.yaml", "test_negative, without: small", "test_negative")
    assert outcomes()["without_"] == "broken"
    box.edit("records/NOTE-1.yaml", "assumes: vague", "assumes: small")
    box.kb("confirm", "NOTE-1/fixture_")
    box.kb("verify", "NOTE-1/fixture_")
    assert box.statement("NOTE-1/fixture_").checks[0].notes == (note.format(7),)

    box.kb("build")
    assert box.read("build/site/NOTE-1/large_/index.html").count(note.format(1)) == 1
