"""A premise that changes flags the routes that use it, until a person confirms them."""

import pytest

from kb.site.content import Content

LEMMAS, THEOREMS = "records/NOTE-1.yaml", "records/THEORY-1.yaml"


@pytest.fixture(autouse=True)
def accepted(box):
    box.write(
        LEMMAS,
        r"""
        title: Lemmas
        symbols: {x: real}
        formulas: {bound: 4*x}
        assumptions:
          small: {text: It is small., condition: x < 1}
          smooth: It is smooth.
        definitions:
          error: The distance.
        results:
          lemma:
            text: The error is at most $\formula{bound}$.
            assumes: [small, smooth]
            support: [{by: proof, uses: error, text: Expand.}]
          other: {text: Another., support: {by: citation}}
        """,
    )
    box.write(
        THEOREMS,
        """
        title: Theorems
        assumes: NOTE-1/lemma
        claims:
          main: {text: It converges., support: [{by: proof, uses: [NOTE-1/lemma]}]}
          top: {text: It is useful., support: {uses: main}}
        """,
    )
    box.verify()


def suspects(box):
    return {a: s.suspect for a, s in box.load().report.statements.items() if s.suspect}


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("4*x", "400*x", True),
        ("at most", "at least", True),
        ("x < 1", "x < 2", True),
        ("x: real", "x: positive", True),
        ("It is smooth.", "It is rough.", True),
        ("[small, smooth]", "[small]", True),
        ("The distance.", "The square.", True),
        ("at most", "at\n      most", False),
        ("Expand.", "Factorise.", False),
        ("It is smooth.", "{text: It is smooth., condition: True}", False),
        ("    assumes:", "    title: Bound\n    checks: {holds: x < 2, complete: true}\n    assumes:", False),
        ("Another.", "A third.", False),
    ],
)
def test_what_a_premise_says(box, old, new, counts):
    box.edit(LEMMAS, old, new)
    assert suspects(box).get("THEORY-1/main") == (("NOTE-1/lemma",) if counts else None)


def test_it_is_work_and_no_fault_until_it_is_confirmed(box):
    box.edit(LEMMAS, "4*x", "400*x")
    assert "THEORY-1/main: NOTE-1/lemma has changed" in box.kb("verify", "--strict", status=None)
    assert box.json("verify", "--locked")["suspect"] == {"THEORY-1/main": ["NOTE-1/lemma"]}
    status = box.json("status")
    main, top = status["statements"]["THEORY-1/main"], status["statements"]["THEORY-1/top"]
    assert (main["standing"], main["suspect"], top["suspect"]) == ("supported", ["NOTE-1/lemma"], [])
    assert [(t["address"], t["weight"]) for t in status["work"] if t["kind"] == "suspect"] == [
        ("THEORY-1/main", 1)
    ]
    assert [problem.code for problem in box.load().problems] == ["unread-formula"]
    assert "THEORY-1/main is suspect" in box.load().report.trust("THEORY-1/top")
    assert box.confirm("NOTE-1/lemma") == {} and suspects(box)
    assert "the premise NOTE-1/lemma changed" in box.kb("confirm", "THEORY-1/main")
    assert suspects(box) == {}


def test_only_an_ordinary_run_accepts_a_new_route(box):
    box.edit(THEOREMS, "[NOTE-1/lemma]", "[NOTE-1/lemma, NOTE-1/other]")
    box.verify(locked=True)
    box.edit(LEMMAS, "Another.", "A third.")
    assert suspects(box) == {}
    box.verify()
    box.edit(LEMMAS, "A third.", "A fourth.")
    assert suspects(box) == {"THEORY-1/main": ("NOTE-1/other",)}
    box.edit(LEMMAS, "A fourth.", "A third.")
    assert suspects(box) == {}


def test_a_new_route_does_not_accept_an_old_one(box):
    box.edit(LEMMAS, "4*x", "400*x")
    box.edit(THEOREMS, "[{by: proof,", "[{uses: NOTE-1/other}, {by: proof,")
    assert box.verify()["THEORY-1/main"].suspect == ("NOTE-1/lemma",)


@pytest.mark.parametrize("is_changed", [False, True])
def test_renames_neither_raise_nor_clear_it(box, is_changed):
    if is_changed:
        box.edit(LEMMAS, "at most", "at least")
    for old, new in [
        ("NOTE-1/bound", "cap"),
        ("NOTE-1/x", "t"),
        ("NOTE-1/small", "tiny"),
        ("NOTE-1", "NOTE-2"),
    ]:
        box.rename(old, new)
    box.verify()
    box.edit("records/NOTE-2.yaml", "  lemma:", "  estimate:")
    box.edit(THEOREMS, "/lemma", "/estimate")
    box.verify()
    box.edit(THEOREMS, "main", "chief")
    box.verify()
    assert suspects(box).get("THEORY-1/chief") == (("NOTE-2/estimate",) if is_changed else None)
    assert suspects(box).keys() <= {"THEORY-1/chief"}


@pytest.mark.parametrize(
    ("file", "old", "new"), [(THEOREMS, "[NOTE-1/lemma]", "[NOTE-9/lamma]"), (LEMMAS, "title:", "titel:")]
)
def test_a_run_beside_an_error_forgets_nothing(box, file, old, new):
    box.edit(LEMMAS, "4*x", "400*x")
    box.edit(file, old, new)
    box.verify()
    box.edit(file, new, old)
    assert box.verify()["THEORY-1/main"].suspect == ("NOTE-1/lemma",)


def test_the_old_wording_comes_from_git(box):
    box.edit(LEMMAS, "4*x", "400*x")
    shown = box.kb("show", "THEORY-1/main")
    assert "! suspect" in shown and "said:" not in shown
    box.edit(LEMMAS, "400*x", "4*x")
    box.git("init", "..")
    box.commit()
    for old, new in [("4*x", "40*x"), ("x < 1", "x < 2"), ("40*x", "400*x")]:
        box.edit(LEMMAS, old, new)
        box.commit()
    box.rename("NOTE-1", "NOTE-2")
    assert box.json("show", "THEORY-1/main")["old_wordings"] == {
        "NOTE-2/lemma": {
            "NOTE-1/lemma": "The error is at most $4*x$.",
            "NOTE-1/small": "It is small. (x < 1)",
        }
    }
    assert "lemma said: The error is at most $4*x$." in box.kb("why", "THEORY-1/main")
    content = Content(box.load())
    for url in ("THEORY-1/", "THEORY-1/main/"):
        said, _, says = content.page(url).body.partition("lemma said")[2].partition("lemma says")
        assert "<mn>4</mn>" in said and "<mn>400</mn>" in says
    for url in ("", "claims/", "work/"):
        assert "kb-is-suspect" in content.page(url).body


def test_confirming_beside_a_mistyped_premise_forgets_nothing(box):
    box.edit(THEOREMS, "It converges.,", "It converges., checks: {holds: 1 < 2},")
    box.verify()
    box.edit(LEMMAS, "4*x", "400*x")
    box.edit(THEOREMS, "It converges", "It settles")
    box.edit(THEOREMS, "[NOTE-1/lemma]", "[NOTE-1/lamma]")
    assert box.confirm("THEORY-1/main") == {"THEORY-1/main": ("the text changed",)}
    box.edit(THEOREMS, "lamma", "lemma")
    assert box.verify()["THEORY-1/main"].suspect == ("NOTE-1/lemma",)


def test_taking_a_changed_premise_out_for_a_while_does_not_accept_it(box):
    box.edit(LEMMAS, "4*x", "400*x")
    box.edit(THEOREMS, "[NOTE-1/lemma]", "[NOTE-1/other]")
    assert box.verify()["THEORY-1/main"].suspect == ()
    box.edit(THEOREMS, "[NOTE-1/other]", "[NOTE-1/lemma]")
    assert box.verify()["THEORY-1/main"].suspect == ("NOTE-1/lemma",)
    assert "other" not in box.read("kb.lock")


def test_it_follows_a_statement_that_is_renumbered_by_hand(box):
    box.edit(LEMMAS, "4*x", "400*x")
    box.edit(THEOREMS, "  main:", "  main: A new one.\n  second:")
    assert box.verify()["THEORY-1/second"].suspect == ("NOTE-1/lemma",)


def test_a_premise_says_what_its_parts_say(box):
    box.edit(LEMMAS, "    assumes:", "    parts: other\n    assumes:")
    box.confirm("THEORY-1")
    box.git("init")
    box.commit()
    box.edit(LEMMAS, "Another.", "A third.")
    assert box.json("show", "THEORY-1/main")["old_wordings"] == {"NOTE-1/lemma": {"NOTE-1/other": "Another."}}


def test_what_a_premise_says_is_a_released_format(box):
    assert box.load().lock.lines["THEORY-1/main"][0].premises == {"NOTE-1/lemma": "fb162baaa077"}


def test_a_part_says_which_assumptions_are_its_own(box):
    box.edit(LEMMAS, "    assumes:", "    parts: other\n    assumes:")
    box.confirm("THEORY-1")
    box.edit(LEMMAS, "Another.,", "Another., assumes: small,")
    assert suspects(box) == {"THEORY-1/main": ("NOTE-1/lemma",)}


def test_a_new_route_is_accepted_although_another_dropped_its_premise(box):
    box.edit(LEMMAS, "4*x", "400*x")
    box.edit(THEOREMS, "[NOTE-1/lemma]", "[NOTE-1/other]")
    box.verify()
    box.edit(THEOREMS, "{uses: main}", "{uses: [main, NOTE-1/lemma]}")
    assert box.verify()["THEORY-1/top"].suspect == ()


def test_a_premise_that_was_there_before_does_not_stand_for_a_deleted_one(box):
    box.edit(THEOREMS, "{uses: main}", "{uses: NOTE-1/other}")
    box.verify()
    box.edit(LEMMAS, "  other: {text: Another., support: {by: citation}}", "")
    box.edit(THEOREMS, "NOTE-1/other", "NOTE-1/lemma")
    assert suspects(box) == {}
