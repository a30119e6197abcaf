import pytest

from kb.importers.locators import located

NOTE = """\
---
paper: LIT-4
---
# Walks

## Assumptions

All are standing.

- The steps are independent (Def. 1.2).
- **(A2)** They are bounded.

The paper does not assume:

- symmetry.

## Key results

- **Lemma 3.1** (p. 7). The walk is a martingale.[^1]
  - Proved in full.
- Thm 2, Pólya (p. 9, eq. 4). It returns.
- Theorem 5 says more.
- Thm 5. And this.

## Claims

| id | claim | support |
|---|---|---|
| C1 | a | Lemma 3.1 and Theorem 2, proved |
| C2 | b | Lemma 3.10; Lemma 3.1 of Doob; unlike Thm 2; LIT-9, eq. 4 |
| C3 | third | Thm 5 |

## Bearing on the record

- **[THEORY-3](THEORY-3.md)** is wrong.
- [[other note]] and QUESTION-1: both gain.
- For the anthology, see THEORY-3.

[^1]: In discrete time.
"""


@pytest.fixture
def walks(box):
    box.write("in/NOTE-1.md", NOTE)
    box.write("in/other note.md", "# Other")
    box.outcome = box.bring(structured=True)
    return box


def test_bullets_become_entries(walks):
    note = walks.get("NOTE-1")
    assert walks.load().problems == []
    assert {name: each.at for name, each in note.assumptions.items()} == {
        "steps-independent": "Def. 1.2",
        "A2": "",
    }
    assert {name: (each.at, each.title) for name, each in note.results.items()} == {
        "lemma-3.1": ("Lemma 3.1 (p. 7)", ""),
        "thm-2": ("Thm 2, Pólya (p. 9, eq. 4)", "Pólya"),
        "thm-5": ("Theorem 5", ""),
        "thm-5-2": ("Thm 5", ""),
    }
    lemma = note.results["lemma-3.1"]
    assert lemma.text.strip() == "The walk is a martingale.[^1]\n- Proved in full.\n\n[^1]: In discrete time."
    assert [(route.by, route.cites) for route in lemma.support] == [("citation", ("LIT-4",))]
    assert [(each.target, each.relation) for each in note.bearings.values()] == [
        ("THEORY-3", "informs"),
        ("NOTE-other-note", "informs"),
        ("QUESTION-1", "informs"),
    ]
    assert {heading: text.strip() for heading, text in note.sections.items()} == {
        "Assumptions": "All are standing.\n\nThe paper does not assume:\n\n- symmetry.",
        "Bearing on the record": "- For the anthology, see THEORY-3.",
    }


def test_a_claim_uses_only_what_its_cell_plainly_names(walks):
    claims = walks.get("NOTE-1").claims
    assert [claim.support[0].uses for claim in claims.values()] == [("lemma-3.1", "thm-2"), (), ()]
    assert [(p.line, p.code) for p in walks.outcome.problems] == [(31, "ambiguous")]
    assert walks.load().report.statements["NOTE-1/C1"].standing == "supported"


def test_the_structure_stays_until_it_is_refused(walks):
    before = walks.snapshot()
    walks.bring()
    assert walks.snapshot() == before
    walks.edit("in/NOTE-1.md", "- Thm 2,", "- Cor. 1. New.\n- Thm 2,")
    walks.kb("import", "in")
    assert list(walks.get("NOTE-1").results)[:3] == ["lemma-3.1", "cor-1", "thm-2"]
    walks.kb("import", "in", "--no-structure")
    note = walks.get("NOTE-1")
    assert (note.results, note.bearings, "Cor. 1. New." in note.sections["Key results"]) == ({}, {}, True)
    assert walks.bring().updated == []


def test_a_note_gains_its_structure_later_and_keeps_what_was_added(box):
    box.sample("NOTE-009.txt")
    box.bring()
    box.edit(box.path("NOTE-009"), "  C1:\n", "  C1:\n    checks:\n      - holds: 1 < 2\n")
    assert "0 warnings" in box.kb("import", "in", "--structure")
    note = box.get("NOTE-009")
    assert (list(note.results), note.claims["C1"].support[0].uses) == (["thm-1", "cor-2"], ("thm-1",))
    assert note.claims["C1"].checks


@pytest.mark.parametrize(
    ("bullet", "at", "text"),
    [
        ("§3.2, eqs. 3.14–3.16. C is bounded.", "§3.2, eqs. 3.14–3.16", "C is bounded."),
        (
            "Def. 3.1 and Lemma 3.1 (pp. 30–31; Smola et al. 2007). x",
            "Def. 3.1 and Lemma 3.1 (pp. 30–31; Smola et al. 2007)",
            "x",
        ),
        ("**Theorem A.2:** It holds.", "Theorem A.2", "It holds."),
        ("Prop 3 — It holds.", "Prop 3", "It holds."),
        ("Lemma 2 is false. Really.", "Lemma 2", None),
        ("It holds (Thm 4).", "Thm 4", None),
        ("Sharper than Lemma 2. Really.", "", None),
        ("The map is a contraction. So it is.", "", None),
    ],
)
def test_where_a_bullet_says_it_stands(bullet, at, text):
    found = located(bullet)
    assert (found.at, found.text) == (at, text or bullet)


def test_what_the_note_does_not_assert_is_not_supported(box):
    box.write(
        "in/NOTE-1.md",
        """
        # One
        ## Assumptions
        - No smoothness is assumed.
        ### Dropped in version 2
        - It is convex.
        ## Key results
        - They conjecture that it is analytic (p. 9).
        - Theorem 4 (retracted). All are linear.
        - Lemma 3.1. It is so.
        - First thing (p. 9).

        The following are left open:

        - It is bounded (§8).
        ## Claims
        | id | claim | support |
        |---|---|---|
        | C1 | So. | [12, Lemma 3.1] |
        """,
    )
    box.bring(structured=True)
    record = box.get("NOTE-1")
    assert (record.assumptions, record.claims["C1"].support[0].uses) == ({}, ())
    assert {name: bool(result.support) for name, result in record.results.items()} == {
        "they-conjecture-analytic": False, "thm-4": False, "lemma-3.1": True, "first-thing": True,
    }  # fmt: skip
