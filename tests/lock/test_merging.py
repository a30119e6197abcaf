"""Two people, one record."""

import json

import pytest

FILE = "records/THEORY-001.yaml"
RECORD = """
title: t
symbols: {x: real}
claims:
  C1:
    text: First.
    checks: [{holds: x**2 >= 0, complete: true}]
  C2:
    text: Second.
    checks: [{holds: x**4 >= 0, complete: true}]
"""
CLAIM = "claims: {C1: {text: New., checks: [{holds: 1 + 1 == 2, complete: true}]}}\n"


@pytest.fixture(autouse=True)
def shared(box):
    box.write(FILE, RECORD)
    box.write(".gitignore", "build/\n")
    box.verify()
    box.git("init", "-b", "main")
    box.commit()


def branches(box, ours, theirs, status=0):
    for name, work in (("theirs", theirs), ("ours", ours)):
        box.git("checkout", "-b", name, "main")
        work()
        box.commit()
    box.git("merge", "theirs", "-m", "Merge", status=status)


def reword(box, word, address):
    box.edit(FILE, word, f"{word}, reworded")
    box.confirm(address)


def add(box, record_id):
    box.record(record_id, f"title: About {record_id}\n{CLAIM}")
    box.verify()


def verdicts(box, **options):
    return {s.verification for s in box.verify(**options).values()}


def test_confirming_neighbours_merges_with_no_setting(box):
    branches(
        box, lambda: reword(box, "First", "THEORY-001/C1"), lambda: reword(box, "Second", "THEORY-001/C2")
    )
    assert verdicts(box, locked=True) == {"proved"}


def test_in_a_project_from_init_all_ordinary_work_merges(box):
    box.kb("init")
    box.commit()

    def work(word, address, *records):
        reword(box, word, address)
        for record_id in records:
            add(box, record_id)

    branches(
        box,
        lambda: work("First", "THEORY-001/C1", "THEORY-002"),
        lambda: work("Second", "THEORY-001/C2", "NOTE-001", "THEORY-003"),
    )
    assert verdicts(box, locked=True) == {"proved"} and not box.load().problems
    box.verify()
    assert [len(lines) for lines in box.load().lock.lines.values()] == [1] * 5


def test_a_conflict_in_the_lock_says_what_to_do_and_that_works(box):
    branches(box, lambda: add(box, "THEORY-002"), lambda: add(box, "THEORY-003"), status=1)
    (problem,) = box.load().errors
    assert box.read("kb.lock").split("\n")[problem.line - 1].startswith("<<<<<<<")
    assert "delete the marker lines, keep the lines of both sides" in problem.message
    box.write(
        "kb.lock", "".join(line for line in box.read("kb.lock").splitlines(True) if line[0] not in "<=>")
    )
    assert verdicts(box, locked=True) == {"proved"}


def test_two_confirmations_do_not_add_up_to_a_third(box):
    box.kb("init")
    box.commit()

    def narrow():
        box.edit(FILE, "x: real", "x: positive")
        box.confirm("THEORY-001")

    branches(box, lambda: reword(box, "Second", "THEORY-001/C2"), narrow)
    assert [s.verification for s in box.verify().values()] == ["proved", "stale"]


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_a_conflict_in_certificates_is_mended_from_both_sides(box, style):
    box.kb("init")
    box.commit()
    box.git("config", "merge.conflictStyle", style)

    def claim(name, power, before):
        box.edit(FILE, before, f"  {name}: {{text: More., checks: {{holds: x**{power} >= 0}}}}\n{before}")
        box.verify()

    branches(box, lambda: claim("C3", 6, "  C1:"), lambda: claim("C4", 8, "  C2:"), status=1)
    path = "certificates/THEORY-001.json"
    assert [(p.file, p.code) for p in box.load().problems] == [(path, "merge")]
    assert "run `kb verify`" in box.kb("audit", status=1)
    (box.root / "build/results.json").unlink()
    assert "git left a merge conflict" in box.kb("verify", "--locked", "THEORY-001/C1")
    assert f"Mended the merge conflict in {path}" in box.kb("verify", "THEORY-001/C1")
    assert list(json.loads(box.read(path))["statements"]) == ["C1", "C2", "C3", "C4"]
    assert len(box.json("audit")["accepted"]) == 4


def test_a_clash_of_ids_is_mended_as_the_message_says(box):
    box.kb("init")
    box.commit()

    def file(title):
        assert box.run("kb", "new", "theory", title).stdout == "THEORY-002\n"
        box.record("THEORY-002", f"title: {title}\n{CLAIM.replace('New', title)}")
        box.record(f"NOTE-{title}", "title: t\nsource: THEORY-002")
        box.verify()

    branches(box, lambda: file("ours"), lambda: file("theirs"), status=1)
    assert "`git merge --abort`, `kb rename THEORY-002 NEW-ID`" in box.kb("lint", status=1)
    box.git("merge", "--abort")
    box.rename("THEORY-002", "THEORY-003")
    box.commit()
    box.git("merge", "theirs", "-m", "Merge")
    report = box.load().report
    sources = {name: report.records[f"NOTE-{name}"].links[0].target for name in ("ours", "theirs")}
    assert {name: report.entry(source).title for name, source in sources.items()} == {n: n for n in sources}
    assert verdicts(box, locked=True) == {"proved"} and not box.load().problems


def test_two_files_with_one_id_are_parted_by_path(box):
    box.write("records/more/THEORY-001.yaml", f"title: Other\nsummary: See THEORY-001/C1.\n{CLAIM}")
    assert "`kb rename records/more/THEORY-001.yaml NEW-ID`" in box.kb("lint", status=1)
    box.kb("rename", "records/more/THEORY-001.yaml", "THEORY-007")
    assert box.read("records/more/THEORY-007.yaml") == f"title: Other\nsummary: See THEORY-007/C1.\n{CLAIM}"
    assert box.read(FILE) == RECORD.lstrip() and not box.load().errors
    assert [s.verification for s in box.verify().values()] == ["proved", "proved", "stale"]


def test_new_takes_an_id(box):
    for wanted, given in [("THEORY-042", "THEORY-042"), ("theory-sgd-2", "THEORY-sgd-2"), ("7", "THEORY-7")]:
        assert box.run("kb", "new", "theory", "Title", "--id", wanted).stdout == f"{given}\n"
    box.rename("THEORY-7", "THEORY-8")
    for wanted, status, words in [
        ("theory-SGD-2", 1, "is taken: it is the ID of records/THEORY-sgd-2.yaml"),
        ("THEORY-7", 1, "is a former ID of THEORY-8"),
        ("NOTE-5", 2, "the ID of a THEORY starts with THEORY-"),
        ("../x", 2, "cannot be an ID"),
    ]:
        assert words in box.kb("new", "theory", "Title", "--id", wanted, status=status)


def with_a_lemma(box):
    box.record("NOTE-1", "title: t\nresults: {L: {text: At most 4., support: {by: citation}}}")
    box.edit(FILE, "First.", "First.\n    support: {uses: NOTE-1/L}")
    box.kb("init")
    box.verify()
    box.commit()


def test_a_text_and_a_premise_that_were_confirmed_apart_are_not_confirmed_together(box):
    with_a_lemma(box)

    def weaken():
        box.edit("records/NOTE-1.yaml", "4", "400")
        box.confirm("THEORY-001/C1")

    branches(box, lambda: reword(box, "First", "THEORY-001/C1"), weaken)
    for _ in range(2):
        assert box.verify()["THEORY-001/C1"].suspect == ("NOTE-1/L",)


def test_a_confirmation_survives_the_other_branchs_new_counterexample(box):
    box.edit(FILE, "claims:", "assumptions: {small: {condition: x < 1}}\nclaims:")
    box.edit(FILE, "Second.", "Second.\n    assumes: small")
    box.confirm("THEORY-001")
    with_a_lemma(box)

    def counter():
        box.edit(FILE, "4 >= 0, complete: true}", "4 >= 0, complete: true}, {holds: x < 2, without: small}")
        box.verify()

    branches(box, lambda: reword(box, "Second", "THEORY-001/C2"), counter)
    assert box.verify()["THEORY-001/C2"].verification == "proved"
    box.edit(FILE, ", without: small", "")
    assert box.statement("THEORY-001/C2").changed == ("a check lost its 'without'",)


def test_a_confirmation_survives_the_other_branchs_rename(box):
    with_a_lemma(box)
    branches(box, lambda: reword(box, "First", "THEORY-001/C1"), lambda: box.rename("THEORY-001", "THEORY-9"))
    assert box.verify()["THEORY-9/C1"].verification == "proved"
    assert "THEORY-001" not in box.read("kb.lock")


def test_the_counterexamples_of_both_branches_are_held_to_their_purpose(box):
    box.edit(FILE, "claims:", "assumptions: {small: {condition: x < 1}}\nclaims:")
    box.edit(FILE, "[{holds: x**4 >= 0, complete: true}]", "\n      - holds: x**4 >= 0\n    assumes: small")
    box.edit(FILE, "x**4 >= 0\n", "x**4 >= 0\n      - holds: x**6 >= 0\n")
    box.confirm("THEORY-001")
    with_a_lemma(box)

    def counter(power, check):
        box.edit(FILE, f"      - holds: x**{power}", f"      - {check}\n      - holds: x**{power}")
        box.verify()

    branches(
        box,
        lambda: counter(4, "{holds: x < 2, without: small}"),
        lambda: counter(6, "{holds: x > 0, refutes: true}"),
    )
    for key in (", without: small}", ", refutes: true}"):
        box.edit(FILE, key, " }")
        assert box.statement("THEORY-001/C2").changed
        box.edit(FILE, " }", key)
    assert box.statement("THEORY-001/C2").changed == ()
