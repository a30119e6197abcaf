import pytest

SOURCE, RECORD = "in/NOTE-007.md", "records/notes/NOTE-007.yaml"
FIRST_ROW = "| C1 | P(\\|S_n\\| = 0) ≤ 1/√n | strong | Lemma 2, proved |\n"


@pytest.fixture(autouse=True)
def imported(box):
    box.sample("NOTE-007.md")
    box.bring()


def add_check(box):
    box.edit(RECORD, "\nclaims:\n", "\nassumptions:\n  fair: Steps are fair.\nclaims:\n")
    box.edit(RECORD, "  C1:\n", "  C1:\n    assumes: [fair]  # mine\n    checks:\n      - holds: 1 < 2\n")


def again(box, **options):
    """The conflicts of an import, which a second one must repeat without changing a byte."""
    problems = box.bring(**options).problems
    before = box.snapshot()
    second = box.bring()
    assert (second.problems, second.updated, box.snapshot()) == (problems, [], before)
    assert box.load().errors == []
    return [problem.message.split()[1] for problem in problems if problem.code == "conflict"]


def test_importing_again_needs_no_cache_and_changes_no_byte(box):
    add_check(box)
    before = box.snapshot()
    (box.root / "build").rename(box.root / "gone")
    assert again(box) == []
    assert box.snapshot() == before


def test_additions_survive_a_change_of_the_claim(box):
    add_check(box)
    box.edit(
        RECORD,
        "    support:\n      - by: citation",
        "    support:\n      - Mine.\n      - uses: [C2]\n        by: proof",
    )
    box.edit(SOURCE, "1/√n | strong | Lemma 2", "2/√n | weak | Lemma 3")
    assert again(box) == []
    claim = box.get("NOTE-007").claims["C1"]
    assert (claim.text, claim.strength, claim.assumes) == ("P(|S_n| = 0) ≤ 2/√n", "weak", ("fair",))
    assert claim.checks[0].holds == "1 < 2"
    assert [(r.by, r.uses, r.text) for r in claim.support] == [
        ("inference", (), "Mine."),
        ("proof", ("C2",), "Lemma 3, proved"),
    ]
    assert "assumes: [fair]  # mine" in box.read(RECORD)


@pytest.mark.parametrize(("side", "text"), [("kb", "Read at home."), ("source", "Read on the bus.")])
def test_a_conflict_keeps_the_users_until_it_is_settled(box, side, text):
    box.edit(RECORD, "on the train", "at home")
    box.edit(SOURCE, "on the train", "on the bus")
    box.edit(SOURCE, "status: Read", "status: Skimmed")
    assert again(box) == ["sections/Preamble"]
    assert (box.get("NOTE-007").sections["Preamble"], box.get("NOTE-007").status) == (
        "Read at home.",
        "skimmed",
    )
    assert again(box, prefer=side) == []
    assert box.get("NOTE-007").sections["Preamble"] == text


def test_the_same_change_on_both_sides_is_no_conflict(box):
    for file in (RECORD, SOURCE):
        box.edit(file, "on the train", "at home")
    assert again(box) == []


def test_lists_merge_item_by_item(box):
    box.edit(RECORD, "probability", "mine")
    box.edit(SOURCE, "[probability, walks]", "[probability, theirs]")
    assert again(box) == []
    assert box.get("NOTE-007").tags == ("mine", "theirs")


def test_what_the_source_deletes_goes(box):
    for words in (FIRST_ROW, "Read on the train.", "§5", "number: 7"):
        box.edit(SOURCE, words, "")
    assert again(box) == []
    note = box.get("NOTE-007")
    assert (list(note.claims), note.claims["C2"].support) == (["C2", "C3"], ())
    assert "Preamble" not in note.sections
    assert "number" not in note.extra


@pytest.mark.parametrize(
    "hold", [add_check, lambda box: box.record("THEORY-1", "title: T\nassumes: NOTE-007/C1")]
)
def test_a_deleted_claim_stays_whole_while_kb_builds_on_it(box, hold):
    hold(box)
    before = box.get("NOTE-007").claims["C1"]
    box.edit(SOURCE, FIRST_ROW, "")
    assert again(box) == ["claims/C1"]
    assert box.get("NOTE-007").claims["C1"] == before


def test_what_the_user_deletes_stays_deleted(box):
    box.edit(RECORD, "  C3:\n    text: It holds in the plane\n    strength: moderate\n", "")
    box.edit(SOURCE, "best possible", "best")
    assert again(box) == []
    box.edit(SOURCE, "moderate | none", "moderate | §6")
    assert again(box) == ["claims/C3"]
    assert list(box.get("NOTE-007").claims) == ["C1", "C2"]


def test_a_renamed_source_takes_its_record_and_its_lock_line_along(box):
    add_check(box)
    box.write("kb.lock", "NOTE-007/C1 v1 assumption:NOTE-007/fair=00 text=11\n")
    box.record("THEORY-1", "title: T\nsource: NOTE-007")
    box.edit(SOURCE, "formerly:", "formerly:\n- NOTE-007")
    old = (box.root / SOURCE).rename(box.root / "in/NOTE-070.md").read_text(encoding="utf-8")
    assert again(box) == []
    assert "NOTE-007" not in box.load().by_id
    assert box.get("NOTE-070").claims["C1"].checks
    assert box.read("kb.lock") == "NOTE-070/C1 v1 assumption:NOTE-070/fair=00 text=11\n"
    box.write("old/NOTE-007.md", old.replace("- NOTE-007\n", ""))
    assert [problem.code for problem in box.bring("old").problems] == ["skipped"]


def test_names_given_in_kb_outlast_the_sources(box):
    box.kb("rename", "NOTE-007/C2", "NOTE-007/rate")
    box.kb("rename", "NOTE-007", "NOTE-walks")
    box.edit(SOURCE, "best possible", "best")
    assert again(box) == []
    assert "NOTE-007" not in box.load().by_id
    claims = box.get("NOTE-walks").claims
    assert (list(claims), claims["rate"].text) == (["C1", "rate", "C3"], "The rate is the best")


def test_a_record_written_by_hand_is_left_alone(box):
    box.write(RECORD, "title: Mine\n")
    assert [problem.code for problem in box.bring(prefer="source").problems] == ["conflict"]
    assert box.read(RECORD) == "title: Mine\n"


def test_references_that_kb_renamed_are_no_conflict(box):
    box.kb("rename", "THEORY-031", "THEORY-walks")
    assert "**THEORY-walks** fits" in box.read(RECORD)
    box.edit(SOURCE, "fits, as do", "fits well, as do")
    assert again(box) == []
    assert "fits well" in box.read(RECORD)
    assert box.load().problems == []
