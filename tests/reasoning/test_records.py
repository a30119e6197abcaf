import pytest

THEORY = """
title: A theory
summary: It holds for all
  x, we say.
assumes: [shared]
assumptions:
  shared: Everywhere.
  extra: Only in the lemma.
  vague:
    text: Measurable.
    untestable: No example can be built.
definitions:
  term: A term.
results:
  lemma:
    text: A lemma.
    assumes: [extra, vague]
    support:
      by: citation
claims:
  C1:
    text: Hides two assumptions.
    strength: strong
    support:
      - by: proof
        uses: [lemma, term]
  C2:
    text: Under the hypotheses of the lemma.
    strength: strong
    untestable: Too abstract.
    assumes: lemma
    support:
      uses: C1
promote_when:
  read: A close reading.
history:
  - note: It once said never.
"""


def note(box, status="read", **bearing):
    lines = "".join(f"\n    {key}: {value}" for key, value in bearing.items())
    box.record("NOTE-1", f"title: A note\nstatus: {status}\nbearings:\n  b:{lines}")
    return box.load()


@pytest.fixture(autouse=True)
def theory(box):
    box.record("THEORY-1", THEORY)


def test_what_a_statement_assumes(box):
    statements = box.load().report.statements
    assert statements["THEORY-1/term"].assumes == set()
    assert statements["THEORY-1/C1"].assumes == {"THEORY-1/shared"}
    assert statements["THEORY-1/C2"].assumes == {"THEORY-1/shared", "THEORY-1/extra", "THEORY-1/vague"}
    (problem,) = box.load().problems
    assert (problem.code, problem.line) == ("hidden-assumption", 20)
    assert "THEORY-1/extra, THEORY-1/vague" in problem.message


def test_a_circle_supports_nothing_and_is_named(box):
    box.edit("records/THEORY-1.yaml", "by: citation", "uses: C2")
    assert box.statement("THEORY-1/C1").standing == "open"
    (problem,) = box.load().problems
    assert "THEORY-1/lemma -> THEORY-1/C2 -> THEORY-1/C1 -> THEORY-1/lemma" in problem.message


def test_a_withdrawn_premise_undermines_and_the_sentence_says_so(box):
    box.edit("records/THEORY-1.yaml", "text: A lemma.", "text: A lemma.\n    withdrawn: Wrong.")
    report = box.load().report
    assert report.statements["THEORY-1/C2"].standing == "undermined"
    assert "THEORY-1/lemma is out" in report.trust("THEORY-1/C2")


def test_a_rejected_record_is_out(box):
    box.edit("records/THEORY-1.yaml", "title: A theory", "title: A theory\nstatus: Rejected")
    assert {statement.standing for statement in box.load().report.statements.values()} == {"out"}


def test_a_reference_of_the_wrong_sort_gives_no_support(box):
    box.edit("records/THEORY-1.yaml", "[lemma, term]", "[extra]")
    assert box.statement("THEORY-1/C1").standing == "open"
    assert [problem.code for problem in box.load().errors] == ["wrong-reference"]


@pytest.mark.parametrize(("status", "met"), [("read", 1), ("skimmed", 0), ("superseded", 0)])
def test_only_a_read_note_confirms(box, status, met):
    theory = note(box, status, target="THEORY-1/read", relation="confirms").report.records["THEORY-1"]
    assert (theory.met, not theory.obstacles) == (met, met)


def test_a_record_cannot_confirm_itself(box):
    box.record("THEORY-1", THEORY + "bearings:\n  b: {target: read, relation: confirms}")
    assert box.load().report.records["THEORY-1"].met == 0


def test_a_required_statement_must_be_tested(box):
    box.edit("records/THEORY-1.yaml", "read: A close reading.", "checked: {requires: C1}")
    (condition,) = box.load().report.records["THEORY-1"].conditions
    assert (condition.met, condition.reason) == (False, "THEORY-1/C1 is unchecked")


@pytest.mark.parametrize(
    ("quote", "suggest", "state"),
    [
        ("for all x", "for some x", "open"),
        ("for all", "holds for all x", "applied"),
        ("never", "seldom", "lost"),
    ],
)
def test_corrections(box, quote, suggest, state):
    project = note(box, target="THEORY-1", relation="corrects", quote=quote, suggest=suggest)
    assert project.report.records["NOTE-1"].bearings[0].correction == state
    assert project.report.as_json()["records"]["THEORY-1"]["open_corrections"] == (state == "open")
    assert ("lost-correction" in {problem.code for problem in project.problems}) == (state == "lost")


def test_the_work_list_is_ranked_and_leaves_out_the_untestable(box):
    report = note(box, target="THEORY-1/read", relation="confirms").report
    assert [(task.kind, task.address, task.weight) for task in report.work] == [
        ("ready", "THEORY-1", 4),
        ("no-counterexample", "THEORY-1/shared", 3),
        ("no-counterexample", "THEORY-1/extra", 3),
        ("hidden-assumption", "THEORY-1/C1", 1),
        ("unchecked-claim", "THEORY-1/C1", 1),
    ]


def test_why_gives_each_premise_once_and_the_weakest_first(box):
    box.edit("records/THEORY-1.yaml", "uses: C1", "uses: [C1, lemma]")
    why = box.load().report.why("THEORY-1/C2")
    rows = [(step.address[9:], step.repeated) for step in why.tree if not step.route]
    assert rows == [("C2", False), ("C1", False), ("lemma", False), ("term", False), ("lemma", True)]
    assert why.weakest == {"THEORY-1/lemma": ["only cited", "unchecked"], "THEORY-1/C1": ["unchecked"]}
