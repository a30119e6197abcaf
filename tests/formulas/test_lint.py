"""What a record's shapes, sizes and laws come to when it is loaded."""

import pytest

RECORD = """
title: A note
symbols:
  n: positive integer
  t: real
  u: vector
  A: matrix(n, n)
  {symbol}
formulas:
  {formula}
claims:
  C1:
    text: A claim.
    checks:
      - holds: {holds}
        {more}
"""


def problems(box, symbol="w: real", formula="g: t", holds="t == t", more=""):
    box.record("NOTE-1", RECORD.format(symbol=symbol, formula=formula, holds=holds, more=more))
    return [(p.severity, p.line, p.message) for p in box.load().problems if p.code == "formula"]


@pytest.mark.parametrize(
    ("parts", "severity", "line", "words"),
    [
        ({"holds": "norm(u + t) > 0"}, "error", 14, "added to"),
        ({"holds": "norm(g) > 0", "formula": "g: u*u"}, "error", 9, "inner(u, v)"),
        ({"holds": "k(u) > 0", "formula": "k(a): a + 1"}, "error", 14, "added to"),
        ({"holds": "Matrix([t, 1]) == eye(2)"}, "warning", 14, "shape"),
        ({"more": "steps: [t == t, A > 0]"}, "error", 15, "psd("),
        ({"more": "where: {t: y}"}, "error", 15, "not declared"),
        ({"symbol": "B: matrix(t, 2)", "holds": "A == B"}, "error", 7, "positive integer"),
        ({"symbol": "Z: {type: random, law: 'Normal(0, q)'}"}, "error", 7, "'q' is not declared"),
        ({"symbol": "Z: random ~ Cauchy(0, 1)"}, "error", 7, "not a law"),
    ],
)
def test_a_fault_is_reported_once_where_it_lies(box, parts, severity, line, words):
    (found,) = problems(box, **parts)
    assert found[:2] == (severity, line) and words in found[2]


@pytest.mark.parametrize(
    "parts",
    [
        {"formula": "k(t): norm(t + u)", "holds": "k(u) >= 0"},
        {"formula": "g: A[t, t]", "holds": "Sum(g, (t, 1, n)) == trace(A)"},
        {"symbol": "f: function", "formula": "k(a): a**2", "holds": "f(t) >= 0", "more": "where: {f: k}"},
    ],
)
def test_a_formula_is_typed_where_its_variables_are_bound(box, parts):
    assert problems(box, **parts) == []
