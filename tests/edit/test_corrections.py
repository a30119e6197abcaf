"""A correction matches whole words, and can be applied in some of its places."""

import json

import pytest

from kb.notation.quotations import occurrences, replaced


@pytest.mark.parametrize(
    ("text", "quote", "suggest", "expected"),
    [
        ("norm, normal, seminorm, (norm)", "norm", "length", "length, normal, seminorm, (length)"),
        ("norm's _norm_ *norm* norm2", "norm", "length", "length's _length_ *length* norm2"),
        ("op_norm norm_2 norm", "norm", "length", "op_norm norm_2 length"),
        (r"$\norm{x}$ is a norm", "norm", "length", r"$\norm{x}$ is a length"),
        (r"a\\norm", "norm", "length", r"a\\length"),
        (r"\norm{x} \normal \norm_2 \norm1", r"\norm", r"\abs", r"\abs{x} \normal \abs_2 \abs1"),
        (r"a\le b \leq c \left(", r"\le", "<", r"a< b \leq c \left("),
        (r"a\\le", r"\le", "<", r"a\\le"),
        ("$a<b$", "<", r"\le", r"$a\le b$"),
        (r"$\le0$", "0", "x", r"$\le x$"),
        ("x > 0. x > 0.5, x > 01, ax > 0", "x > 0", "x > 1", "x > 1. x > 0.5, x > 01, ax > 0"),
        ("5 and 0.5", "5", "6", "6 and 0.5"),
        ("the$x$th", "$x$", "$y$", "the$y$th"),
        ("f(x)+g(x)", "(x)", "(y)", "f(y)+g(y)"),
        ("all\n  x, all xs", "all x", "some x", "some x, all xs"),
        ("ba a a", "a a", "c", "ba c"),
        ("норма нормальная", "норма", "длина", "длина нормальная"),
        ("caf café cafe\u0301 cafe", "cafe", "bar", "caf café cafe\u0301 bar"),
        ("énorme norme", "norme", "taille", "énorme taille"),
        ("कम कमी", "कम", "x", "x कमी"),
        ("x² xy", "x", "z", "z² xy"),
        ("这个范数是", "范数", "长度", "这个长度是"),
        ("そのnormは", "norm", "length", "そのlengthは"),
        ("노름은", "노름", "길이", "길이은"),
        ("ค่านอร์มของ", "นอร์ม", "x", "ค่าxของ"),
        ("norm a, norm and", "norm", "norm a", "norm a, norm a and"),
    ],
)
def test_only_whole_words_are_replaced(text, quote, suggest, expected):
    assert replaced(text, occurrences(text, quote, suggest), suggest) == expected


def corrected(box, record, quote="norm", suggest="length"):
    bearing = {"target": "NOTE-1", "relation": "corrects", "quote": quote, "suggest": suggest}
    box.record("NOTE-2", json.dumps({"title": "A reading", "bearings": {"word": bearing}}))
    return box.record("NOTE-1", record)


def state(box):
    return box.load().report.records["NOTE-2"].bearings[0].correction


@pytest.mark.parametrize(
    ("summary", "expected"),
    [("A norm.", "open"), ("A normal length.", "applied"), ("Normal, normal and lengthy.", "lost")],
)
def test_the_state_goes_by_whole_words_too(box, summary, expected):
    corrected(box, f"title: T\nsummary: {summary}\n")
    assert state(box) == expected


def test_kb_apply_numbers_the_occurrences_and_takes_those_chosen(box):
    file = corrected(box, "title: A norm\nsummary: A normal norm.\nclaims:\n  C: One norm, two norm.\n")
    before = file.read_text()
    assert "  2  summary: A normal [norm]." in box.kb("apply", "NOTE-2/word", "--dry-run")
    for only, cause in (
        ("5", "no occurrence 5"),
        ("0", "no occurrence 0"),
        ("a", "numbers"),
        (",", "choose"),
    ):
        assert cause in box.kb("apply", "NOTE-2/word", "--only", only, status=2)
    assert file.read_text() == before

    listed = box.json("apply", "NOTE-2/word", "--only", "2,4")["occurrences"]
    assert [each["key"] for each in listed if each["chosen"]] == ["summary", "claims.C.text"]
    assert file.read_text().startswith(before.replace("norm.", "length."))
    assert "in 2 of 4 places" in file.read_text()
    assert state(box) == "open"
    box.kb("apply", "NOTE-2/word")
    assert file.read_text().startswith("title: A length\nsummary: A normal length.\nclaims:\n  C: One length")
    assert state(box) == "applied"


def test_a_quote_under_with_is_applied(box):
    claims = {
        "A": {"text": "a", "checks": [{"holds": "x**2 >= 0", "complete": True}]},
        "B": {"text": "b", "checks": [{"holds": "1 > 0", "given": [{"statement": "A", "with": {"x": "7"}}]}]},
    }
    corrected(box, json.dumps({"title": "T", "symbols": {"x": "real"}, "claims": claims}), "7", "8")
    box.kb("apply", "NOTE-2/word")
    assert box.statement("NOTE-1/B").checks[0].check.given[0].with_ == {"x": "8"}
