"""Formulas with parameters, imported formulas, and the types that mention other symbols."""

import json

import pytest

from kb.terms.errors import FormulaError
from kb.terms.parser import parse
from kb.terms.question import names_of, scope_of
from kb.terms.scope import Scope, Use
from kb.terms.source import unparse

THEIRS = Scope({"L": "positive"}, {"speed": "1/twice", "twice": "2*L", "g": "t*L"}, {}, {"g": ["t"]})


def scope(**changes):
    parts = {
        "symbols": {"x": "real", "a": "real", "L": "positive", "n": "positive integer"}
        | {"A": "matrix(n, 2)", "Z": "random ~ Normal(0, L)"},
        "formulas": {"k": "(x - y)*half", "half": "a/2"},
        "parameters": {"k": ["x", "y"]},
        "imports": {"rate": ("speed", THEIRS.reach("speed")), "h": ("g", THEIRS.reach("g"))},
    }
    return Scope(**{key: value | changes.get(key, {}) for key, value in parts.items()})


def test_a_call_keeps_its_arguments_apart_from_the_body():
    use = scope().expand("k(half, 1)")
    assert use.value == Use("k", ("x", "y"), None)
    assert [unparse(part) for part in use.args] == ["(x - y)*(a/2)", "a/2", "1"]
    assert unparse(use) == "k(a/2, 1)"


def test_an_import_is_written_out_in_its_own_record():
    use = scope(formulas={"twice": "7"}).expand("rate")
    assert use.value == Use("rate", (), (("L", "positive"),))
    assert (unparse(use), unparse(use.args[0])) == ("rate", "1/(2*L)")


def test_an_import_of_an_import_has_the_parameters_of_the_first():
    use = Scope({}, {}, imports={"j": ("h", scope().reach("h"))}).expand("j(3)")
    assert (use.value.parameters, unparse(use.args[0])) == (("t",), "t*L")


@pytest.mark.parametrize(
    ("source", "symbols"), [("A", "An"), ("Z", "LZ"), ("k(1, 2)", "a"), ("rate", "L"), ("A[x, 1]", "Anx")]
)
def test_what_is_reached(source, symbols):
    assert "".join(scope().reach(source).symbols) == symbols


@pytest.mark.parametrize(
    ("source", "changes"),
    [
        ("A", {"symbols": {"n": "integer"}}),
        ("Z", {"symbols": {"L": "real"}}),
        ("Z", {"symbols": {"Z": "random ~ Normal(1, L)"}}),
        ("k(1, 2)", {"parameters": {"k": ["y", "x"]}}),
        ("rate", {"imports": {"rate": ("twice", THEIRS.reach("twice"))}}),
    ],
)
def test_a_digest_follows_the_meaning(source, changes):
    assert scope(**changes).digest(source) != scope().digest(source)
    assert scope(**changes).digest("x") == scope().digest("x")


def test_a_digest_ignores_the_spacing_of_a_law_but_not_the_order_of_indices():
    assert scope(symbols={"Z": "random ~ Normal(0,L)"}).digest("Z") == scope().digest("Z")
    assert scope().digest("A[1, 2]") != scope().digest("A[2, 1]")


def test_a_scope_travels_as_json():
    assert scope_of(json.loads(json.dumps(names_of(scope())))) == scope()
    assert list(names_of(scope().reach("half"))) == ["symbols", "formulas"]


@pytest.mark.parametrize(
    ("body", "source", "words"),
    [
        ("x*x*x*x", "p(" * 10 + "a" + ")" * 10, "5,000 parts"),
        ("-" * 40 + "x", "p(p(p(a)))", "100 deep"),
        ("9**x", "p(9**9)", "too large"),
        ("p(x) + 1", "p(a)", "cycle"),
    ],
)
def test_limits_count_the_arguments_where_they_land(body, source, words):
    with pytest.raises(FormulaError, match=words):
        scope(formulas={"p": body}, parameters={"p": ["x"]}).expand(source)


@pytest.mark.parametrize(
    "source", ["A[i, j]", "x[i + 1]**2", "(A*B)[1, 2]", "A.T[i, j]", "f(x)[1].T", "-x[1]"]
)
def test_an_index_is_written_back(source):
    assert unparse(parse(source)) == source
