"""Arrays and `Project.formula` in checks, on the manual's example."""

import re

from kb.runner.mutation import mutate

from sandbox import REPOSITORY

RECORD = """
title: t
symbols: {T: positive integer, x: real, y: real}
formulas:
  twice: 2*T
assumptions:
  small: {condition: y < 1 and T != 7777}
claims:
  C1: {text: One., assumes: small, checks: checks/test_a.py::test_one}
  C2: {text: Two., checks: checks/test_a.py::test_two}
  C3: {text: Three., assumes: small, checks: [{run: "checks/test_a.py::test_three", without: small}]}
"""


def test_arrays_and_projects_are_tracked_vetted_and_mutated(box, outcomes):
    box.record("NOTE-1", RECORD)
    box.write(
        "checks/test_a.py",
        """
        import kb, numpy as np
        from kb import expect
        def test_one():
            T = np.arange(1, 10_000)
            expect.close(kb.load(__file__).formula("NOTE-1/twice", T=T), T + T)
            T[:] = 1
        def test_two(): assert kb.load(__file__).formula("NOTE-1/twice", T=[1, 0]).any()
        def test_three(): assert kb.formula("NOTE-1/twice", T=[1, -0.25]).tolist() == [2, -0.5]
        """,
    )
    statements = box.verify()
    assert outcomes() == {"C1": "passed", "C2": "broken", "C3": "passed"}
    [check] = statements["NOTE-1/C1"].checks
    assert (check.method, check.reads) == ("numeric", ("NOTE-1/twice",))
    assert "T = 7777" in check.notes[0]
    assert "the entry 0" in statements["NOTE-1/C2"].checks[0].message

    box.edit("records/NOTE-1.yaml", "  C3:", "  # C3:")
    found = mutate(box.load(), ["NOTE-1/twice"]).formulas["NOTE-1/twice"]
    assert found["mutants"] > 0 and found["survivors"] == []
    box.edit("records/NOTE-1.yaml", "2*T", "3*T")
    assert outcomes()["C1"] == "pending"


def test_the_manuals_simulation_passes_and_says_what_it_showed(box):
    page = (REPOSITORY / "docs/simulations.md").read_text(encoding="utf-8")
    for path, content in re.findall(r"```\w+\n# (\S+)\n(.*?)```", page, re.DOTALL):
        box.write(path, content)
    assert {s.verification for s in box.verify().values()} == {"tested"}
    shown = " ".join(box.kb("show", "THEORY-sgd/C1").split())
    assert "the sample shows that the mean is at most" in shown and "false-alarm rate about" in shown
    box.edit("records/THEORY-sgd.yaml", "sigma**2/mu", "sigma**2/(4*mu)")
    assert box.verify()["THEORY-sgd/C1"].checks[0].outcome == "failed"
