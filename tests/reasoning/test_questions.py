"""Types, parameters, imports and derivations: how they are read, linted, posed and fingerprinted."""

import jsonschema
import pytest
import yaml
from derivation_records import SOURCE, USER, write

from kb.model.schema import json_schema
from kb.model.spellings import read_type

ONE, TWO = "records/NOTE-1.yaml", "records/NOTE-2.yaml"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" Nonnegative  INTEGER", "nonnegative integer"),
        ("Function→Random Vector", "function -> random vector"),
        ("MATRIX (N,n)", "matrix(N, n)"),
        ("Random~Normal(0,  L)", "random ~ Normal(0, L)"),
    ],
)
def test_a_type_has_one_spelling(typed, meant):
    assert read_type(typed) == meant


def test_the_records_are_sound_and_fit_the_schema(box):
    assert write(box).load().problems == []
    for text in (SOURCE, USER):
        jsonschema.validate(yaml.safe_load(text), json_schema())


def test_a_question_holds_all_that_it_reaches(box):
    report = write(box).load().report
    question = report.statements["NOTE-2/C1"].checks[0].question
    assert question["symbols"] == {"eps": "positive", "eta": "positive", "t": "positive"}
    assert question["imports"]["kernel"]["parameters"] == {"k": ["lam", "y"]}
    (given,) = question["given"]
    assert (given["values"], given["question"]["conditions"]) == ({"eps": "1/(1 + t)"}, {"small": "eps < 1"})
    assert report.statements["NOTE-2/C2"].checks[0].reads == ("NOTE-2/r", "NOTE-1/rate")
    assert report.scope("NOTE-1").symbols["Z"] == "random ~ Normal(0, lam)"


@pytest.mark.parametrize(
    ("file", "old", "new", "is_vouched_for"),
    [
        (TWO, "{eta: 1/(1 + t)}", "{eta: 1/(2 + t)}", True),
        (TWO, "{eps: 1/(1 + t)}", "{eps: 1/(2 + t)}", False),
        (TWO, "1/(1 + t) < 1", "1/(1 + t) < 2", False),
        (TWO, "complete: true", "complete: true\n        induction: m", False),
        (ONE, "eps**2 < eps", "eps**3 < eps", False),
        (ONE, "condition: eps < 1", "condition: eps < 1/2", False),
        (ONE, "complete: true", "complete: true, where: {eps: 0.5}", False),
        (ONE, "eps: positive", "eps: real", False),
        (ONE, "k(lam,y)", "k(y, lam)", False),
    ],
)
def test_a_result_depends_on_all_of_it_and_the_lock_only_on_what_is_shown(
    box, file, old, new, is_vouched_for
):
    before = write(box).load().report
    box.edit(file, old, new)
    after = box.load().report
    assert before.statements["NOTE-2/C1"].checks[0].key != after.statements["NOTE-2/C1"].checks[0].key
    assert (
        before.agreements.current("NOTE-2/C1").parts != after.agreements.current("NOTE-2/C1").parts
    ) == is_vouched_for


def test_a_shown_import_follows_its_origin(box):
    before = write(box).load().report.agreements.current("NOTE-2/C2").parts
    box.edit(ONE, "eps/n", "2*eps/n")
    assert box.load().report.agreements.current("NOTE-2/C2").parts != before


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        (ONE, "Matrix( n,n )", "matrix(n)", "write matrix(rows, columns)"),
        (ONE, "function->vector", "vectr", "did you mean 'vector'"),
        (ONE, "type: random", "type: real", "a law needs the type"),
        (ONE, "type: random", "type: random ~ Poisson(1)", "already gives a law"),
        (ONE, "k(lam,y)", "k(y, y)", "given twice"),
        (ONE, "k(lam,y)", "k(lam, 2)", "cannot be a parameter"),
        (ONE, "(lam - y)", "(lam - zz)", "'zz' is not declared"),
        (ONE, "rate: eps/n", "k(a): a", "once for each name"),
        (TWO, "NOTE-1/rate", "NOTE-1/rat", "did you mean 'NOTE-1/rate'"),
        (TWO, "NOTE-1/rate", "NOTE-1/tail", "a formula is needed"),
        (TWO, "NOTE-1/rate", "kernel", "another record's formula"),
        (TWO, "NOTE-1/rate}", "NOTE-1/rate, text: t}", "exactly one of 'text' and 'from'"),
        (TWO, "holds: r > 0", "holds: r > zz", "'zz' is not declared"),
        (TWO, "kernel(t, t) == 1", "kernel(t, t)", "is not a relation"),
        (TWO, "induction: m", "induction: t", "needs an integer"),
        (TWO, "induction: m", "induction: zz", "not a symbol of this record"),
        (TWO, "{eta: 1/", "{etta: 1/", "did you mean 'eta'"),
        (TWO, "{eps: 1/", "{t: 1/", "not a symbol of NOTE-1/tail"),
        (TWO, "NOTE-1/tail", "C2", "exactly one complete 'holds', and NOTE-2/C2 has none"),
        (TWO, "NOTE-1/tail", "NOTE-1/tale", "did you mean 'NOTE-1/tail'"),
        (TWO, "holds: r > 0", "{run: checks/test_a.py, steps: t > 0}", "'steps' goes with 'holds'"),
    ],
)
def test_a_fault_is_reported_at_its_line(box, file, old, new, words):
    write(box)
    line = box.read(file).partition(old)[0].count("\n") + 1
    box.edit(file, old, new)
    assert [(p.file, p.line) for p in box.load().errors if words in p.message] == [(file, line)]


def test_a_given_with_no_complete_relation_breaks_the_check(box):
    write(box).edit(ONE, ", complete: true", "")
    (check,) = box.statement("NOTE-2/C1").checks
    assert (check.outcome, check.runnable) == ("broken", False)


def test_a_symbol_has_one_type_across_an_import(box):
    write(box).edit(TWO, "m: positive integer", "m: positive integer\n  n: real")
    (error,) = box.load().errors
    assert "'n' is positive integer in NOTE-1/rate, but real here" in error.message


def test_records_may_import_from_each_other_but_formulas_may_not(box):
    box.record("NOTE-1", "title: t\nsymbols: {x: real}\nformulas:\n  a: x\n  b: {from: NOTE-2/b}\n  c: b + y")
    box.record("NOTE-2", "title: t\nsymbols: {y: real}\nformulas:\n  a: {from: NOTE-1/a}\n  b: a*x*y")
    assert box.load().errors == []
    assert box.load().report.scope("NOTE-1").reach("c").symbols == {"x": "real", "y": "real"}
    box.edit(ONE, "a: x", "a: b")
    assert ["cycle" in error.message for error in box.load().errors] == [True]


def test_a_long_chain_of_imports_meets_a_limit(box):
    box.record("NOTE-0", "title: t\nformulas: {f: 1}")
    for number in range(1, 60):
        box.record(f"NOTE-{number}", f"title: t\nformulas:\n  f: {{from: NOTE-{number - 1}/f}}")
    project = box.load()
    assert [(p.file, "limit" in p.message) for p in project.errors] == [("records/NOTE-51.yaml", True)]
    assert project.report.origin("NOTE-50/f") == "NOTE-0/f"
