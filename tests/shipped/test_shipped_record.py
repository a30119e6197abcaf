"""What the shipped record must say. CI runs all of its checks; these tests run only a few."""

import pytest

import kb

from sandbox import REPOSITORY

CLAIMS = [f"NOTE-838/C{number}" for number in range(1, 7)]


@pytest.fixture(scope="module")
def project():
    return kb.load(REPOSITORY)


def test_it_lints_clean(project):
    assert project.problems == []


def test_the_notes_claims_are_strong_supported_and_checked_but_not_complete(project):
    for claim in project.report.select(CLAIMS):
        assert (claim.statement.strength, claim.standing) == ("strong", "supported")
        assert any(not check.without for check in claim.checks)
        assert all(check.check.scope and not check.check.complete for check in claim.checks)


def test_riesz_suffices_for_the_embedding_and_is_not_needed(project):
    impact = project.report.impact("NOTE-838/riesz")
    assert "NOTE-838/C1" in impact.lost
    assert impact.kept["NOTE-838/C2"] == (("inference",), {"NOTE-838/strongly-measurable"})


def test_the_theories_stand_as_the_note_leaves_them(project):
    records = project.report.records
    assert records["THEORY-003"].as_json()["promotion"] == {"met": 1, "of": 2}
    assert [b.correction for b in records["NOTE-838"].bearings if b.correction] == ["applied", "applied"]
    assert not any("NOTE-838/characteristic-kernel" in s.needs for s in records["THEORY-003"].statements)
    assert records["QUESTION-052"].status == "open"


def test_nothing_is_left_untried_without_a_reason(project):
    report = project.report
    assert [task for task in report.work if task.kind != "pending"] == []
    for statement in report.statements.values():
        assert statement.kind == "definition" or statement.checks or statement.statement.untestable
        if any(check.check.refutes for check in statement.checks):
            assert not report.users(statement.address)


def test_each_false_reading_has_a_true_version(project):
    statements = project.report.statements.values()
    corrected = {loose for s in statements if s.standing == "supported" for loose in s.sharpens}
    assert {s.address for s in statements if any(check.check.refutes for check in s.checks)} <= corrected


def test_a_check_on_a_worked_example_shows_it(project):
    examples = {"two samples": "show_samples()", "the table": "show_table()", "three-point": "show_points()"}
    checks = [c.check for s in project.report.records["NOTE-838"].statements for c in s.checks if c.check.run]
    named = [(c.run, call) for c in checks for words, call in examples.items() if words in c.scope.lower()]
    assert len(named) > 25
    for run, call in named:
        file, name = run.split("::")
        assert call in (REPOSITORY / file).read_text("utf-8").split(f"def {name}(")[1].split("\ndef ")[0], run


def test_the_old_misprint_goes_red(box):
    box.copy_shipped_record()
    box.kb("verify", "--locked", "THEORY-003/C1")
    assert box.statement("THEORY-003/C1").certified
    box.edit("records/theory/THEORY-003.yaml", "N/dl", "N*dl")
    assert box.statement("THEORY-003/C1").verification == "pending"
    box.kb("verify", "THEORY-003/C1", status=1)
    assert box.statement("THEORY-003/C1").verification == "failing"


def test_the_table_of_kernels_is_deduced(project):
    deductions = project.report.deductions
    characteristic, universal = map(deductions.find_trait, ("characteristic", "not universal"))
    names = ["gaussian", "laplacian", "matern", "dirac", "minimum"]
    assert deductions.having([characteristic]) == [f"NOTE-838/{name}" for name in names]
    assert deductions.having([characteristic, universal]) == ["NOTE-838/minimum"]
    argument = deductions.why("NOTE-838/polynomial-on-interval", universal.property)
    assert {"NOTE-838/characteristic-criteria", "NOTE-838/polynomial-twins"} < set(argument.because)
