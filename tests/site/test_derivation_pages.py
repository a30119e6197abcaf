"""Derivations, givens and declarations on pages."""

import pytest
from derivation_records import write

from kb.model.results import StepResult, blank
from kb.notation.html import plain
from kb.runner.results import record
from kb.store.results import write_checks


def with_result(box, results):
    project = box.load()
    write_checks(box.root, {project.report.statements[a].checks[0].key: r for a, r in results.items()})
    record(box.load(), {})


def test_a_record_shows_types_laws_parameters_and_origins(box, body):
    write(box)
    words = plain(body("NOTE-1/"))
    for expected in ("n × n matrix", "function → vector", "random, with law", "k(lam, y)"):
        assert expected in words
    assert "kernel(lam, y)" in plain(body("NOTE-2/"))
    assert "From NOTE-1/k" in plain(body("NOTE-2/"))
    assert "kb-source" not in body("NOTE-1/") + body("NOTE-2/")


def test_each_line_has_its_mark_and_a_wrong_one_its_message(box, body):
    steps = [
        StepResult(outcome="passed", certified=True, message="unseen"),
        StepResult(outcome="failed", certified=False, message="False <b>here</b>:\nX  0  1"),
    ]
    write(box).edit("records/NOTE-2.yaml", "given: {statement: NOTE-1/tail, with: {eps: 1/(1 + t)}}", "")
    with_result(box, {"NOTE-2/C1": blank("failed", "Line 2 is false.") | {"steps": steps}})
    first, second = body("NOTE-2/C1/").partition('class="kb-steps"')[2].split('role="listitem"')[1:]
    assert "kb-is-certified" in first
    assert "unseen" not in first
    assert "kb-is-failed" in second
    assert 'False &lt;b&gt;here&lt;/b&gt;:<span class="kb-rows">X  0  1</span>' in second


def test_a_page_says_what_it_follows_from_and_what_is_a_sources_word(box, body):
    passed = blank("passed", "")
    results = {"NOTE-1/tail": passed | {"method": "numeric"}, "NOTE-2/C1": passed | {"method": "symbolic"}}
    with_result(write(box), results)
    words = plain(body("NOTE-2/C1/"))
    assert "it follows from NOTE-1/tail (only tested)" in words
    assert "1 on a source’s word" in words


@pytest.mark.parametrize(
    ("route", "words"),
    [
        ("{by: inference}", "1 on a written argument"),
        ("{by: proof, cites: NOTE-2}", "1 on a source’s word"),
    ],
)
def test_a_result_is_a_sources_word_unless_the_record_argues_for_it(box, body, route, words):
    write(box).edit("records/NOTE-1.yaml", "{by: citation}", route)
    with_result(box, {"NOTE-1/tail": blank("passed", "") | {"method": "numeric"}})
    assert words in plain(body("NOTE-2/C1/"))
