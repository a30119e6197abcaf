"""What `kb rename` lists for the user to change."""

import pytest

from kb.edit.leftovers import mentions_in_checks, mentions_in_prose

RECORD = r"""
title: Tails
summary: >-
  With probability $1 - \delta$,
  which is not $\Delta$, $\deltas$ or $\formula{delta_bound}$,
  for small δ.
  The keyword is `delta`.
  Here $n$ is large,
  unlike $\sin \text{then} \mathbb{n}$, and n apples.
  Also $k_\text{max}$ and $\mu_P$.
  See `THEORY-1/delta_bound`.
sections:
  Quoted: "$2\\delta$"
symbols:
  delta: positive  # delta
  n: positive integer
  k_max: real
  mu_P: {tex: '\mu_P'}
formulas:
  delta_bound: log(1/delta)/n
  other: n + 1
history:
  - Chose $\delta$.
"""
CODE = """
import kb
from sympy import symbols
delta = 0.1
a = kb.formula(
    "THEORY-1/delta_bound",
    delta=delta,
    n=3)
b = kb.formula("NOTE-1/own", delta=1)
c = kb.formula("NOTE-2/taken", delta=1)
d = kb.formula("THEORY-1/delta_bound", **{"delta": 1})
e = symbols("n, delta")
"""


@pytest.fixture
def filed(box):
    box.record("THEORY-1", RECORD)
    box.record("NOTE-1", "title: $\\delta$\nsymbols: {delta: real}\nformulas: {own: delta}\n")
    box.record("NOTE-2", "title: $\\delta$\nformulas: {taken: {from: THEORY-1/delta_bound}}\n")
    box.write("checks/test_a.py", CODE)
    return box


def places(lines):
    return [line.partition(": ")[0].rpartition("/")[2] for line in lines]


@pytest.mark.parametrize(
    ("name", "word", "lines"),
    [
        ("delta", "eta", [3, 5, 6, 12]),
        ("delta", "δ", [6]),
        ("n", "m", [7]),
        ("k_max", "K", [9]),
        ("mu_P", "nu", []),
        ("delta_bound", "bound", [10]),
    ],
)
def test_prose_that_has_the_old_name(filed, name, word, lines):
    done = filed.rename(f"THEORY-1/{name}", word)
    found = places(mentions_in_prose(done.before, done.after, f"THEORY-1/{name}", word))
    assert found == ["NOTE-2.yaml:1"] * (word == "eta") + [f"THEORY-1.yaml:{line}" for line in lines]


def test_code_that_has_the_old_name(filed):
    filed.write("checks/helper.py", "def f(address):\n    return formula(address, delta=1) + g(delta=2)\n")
    filed.write("checks/wrap.py", 'f = lambda **v: formula("THEORY-1/delta_bound", **v)\nf(delta=2)\n')
    filed.write("checks/broken.py", "delta = (\n")
    found = places(mentions_in_checks(filed.load(), "THEORY-1/delta"))
    assert found == ["helper.py:2", *(f"test_a.py:{line}" for line in (6, 9, 10, 11)), "wrap.py:2"]


def test_the_command_lists_both(filed):
    answer = filed.json("rename", "THEORY-1/delta", "eta", "--dry-run")
    assert "checks/test_a.py:6: delta=delta," in answer["mentions"]
    assert r"records/THEORY-1.yaml:3: With probability $1 - \delta$," in answer["prose"]
    said = filed.kb("rename", "THEORY-1/delta", "eta")
    assert all(line in said for line in answer["mentions"] + answer["prose"])
