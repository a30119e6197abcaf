import pytest

from kb.formulas.usage import faults, law_faults
from kb.terms.scope import Scope

SCOPE = Scope({"x": "real", "n": "positive integer", "KL": "real"}, {"own": "x"})


def messages(source):
    return [fault.message for fault in faults(source, SCOPE, relation=None)]


@pytest.mark.parametrize(
    ("source", "address"),
    [
        ("THEORY-001/floor", "THEORY-001/floor"),
        ("x <= 2*THEORY-001/floor + 1", "THEORY-001/floor"),
        ("note-838/k(x, 1)", "note-838/k"),
        ("THEORY-sgd/rate", "THEORY-sgd/rate"),
        ("LIT-2020a/rate", "LIT-2020a/rate"),
        ("ADR-7/rate", "ADR-7/rate"),
    ],
)
def test_an_address_gets_one_message_that_says_what_to_write(source, address):
    (message,) = messages(source)
    assert f"add '{address.split('/')[1]}: {{from: {address}}}' under 'formulas'" in message


def test_arithmetic_is_not_taken_for_an_address():
    assert messages("KL-1/n") == messages("Sum(JJ-1/n, (JJ, 1, n))") == []
    for source in ("KL-1/m", "Sum(JJ-1/m, (JJ, 1, n))", "y-1/n"):
        assert "address" not in messages(source)[0]
    assert messages("MMD-1/n")[0].startswith("'MMD' is not declared")


def test_a_formula_of_this_record_needs_only_its_name():
    assert "write own for this record's formula" in messages("THEORY-1/own")[0]


def test_in_a_law():
    (fault,) = law_faults("Normal(0, THEORY-1/width)", SCOPE)
    assert "{from: THEORY-1/width}" in fault.message


def test_in_lint_and_in_kb_check(box):
    box.record("NOTE-1", "title: T\nclaims:\n  C: {text: T, checks: {holds: THEORY-001/floor > 0}}\n")
    (problem,) = box.load().errors
    assert (problem.line, problem.column) == (3, 32)
    assert "floor: {from: THEORY-001/floor}" in problem.message
    assert "floor: {from: THEORY-001/floor}" in box.kb("check", "THEORY-001/floor > 0", status=2)
