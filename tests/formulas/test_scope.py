import pytest

from kb.formulas.mutants import mutants
from kb.formulas.usage import faults
from kb.model.records import Record
from kb.notation.tex import tex
from kb.terms.errors import FormulaError
from kb.terms.scope import Scope
from kb.terms.source import unparse


def test_a_record_gives_its_scope():
    symbols = {"x": "positive", "dl": {"tex": r"\Delta l"}}
    record = Record.model_validate({"title": "T", "symbols": symbols, "formulas": {"a": "x/dl"}})
    assert record.scope() == Scope({"x": "positive", "dl": "real"}, {"a": "x/dl"}, {"dl": r"\Delta l"})


@pytest.mark.parametrize(
    ("source", "relation"),
    [
        ("log(1 + x) >= lower", True), ("small and not y > 0", True), ("small", None), ("lower", None),
        ("Sum(f(i, j), (j, 1, i), (i, 1, n))", False), ("Limit(Derivative(t**2, t), t, 0, '+')", False),
        ("Piecewise((1, small), (0, True))", False), ("det(Matrix([[x, 1], [0, pi]])**-1)", False),
    ],
)  # fmt: skip
def test_sound_sources_have_no_faults(scope, source, relation):
    assert faults(source, scope, relation=relation) == []


@pytest.mark.parametrize(
    ("source", "relation", "near", "advice"),
    [
        ("2x", None, "2x", "2*x"),
        ("lamda + 1", False, "lamda", "did you mean 'lambda'?"),
        ("xy", False, "xy", "'x*y'"),
        ("e**x", False, "e", "'E'"),
        ("ln(x)", False, "ln", "'log'"),
        ("abs(x)", False, "abs", "'Abs'"),
        ("max(x, y)", False, "max", "'Max'"),
        ("sum(i, (i, 1, n))", False, "sum", "'Sum'"),
        ("sqr(x)", False, "sqr", "'sqrt'"),
        ("sin(x, y)", False, "sin", "takes 1 argument, not 2"),
        ("x(y + 1)", False, "x", "'x*(...)'"),
        ("lower(y)", False, "lower", "takes no arguments"),
        ("f + 1", False, "f", "needs an argument"),
        ("x + 1", True, "x + 1", "not a relation"),
        ("lower and small", True, "lower", "not a relation"),
        ("(x < 1) + 1", False, "x < 1", "a number is needed"),
        ("sin(small)", False, "small", "a number is needed"),
        ("Sum(i, (i, 1, n)) + i", False, "i", "not declared"),
        ("Sum(1, (i, 1, i))", False, "i", "not declared"),
        ("Sum(x, (lower, 1, n))", False, "lower", "cannot be a variable"),
        ("Integral(x, x)", False, "Integral", "(variable, from, to)"),
        ("Derivative(x, 2)", False, "Derivative", "write Derivative"),
        ("Limit(x, x, 0, 1)", False, "Limit", "write Limit"),
        ("Matrix([[1, 2], [3]])", False, "Matrix", "rows of one length"),
        ("x > 0, y > 0", True, "(x > 0, y > 0)", "'and'"),
        ("x + True", False, "True", "cannot stand"),
    ],
)
def test_one_fault_with_its_fix(scope, source, relation, near, advice):
    [fault] = faults(source, scope, relation=relation)
    assert (fault.near, fault.within) == (near, "")
    assert advice in fault.message


def test_all_faults_come_at_once(scope):
    assert [fault.near for fault in faults("p + q*p + ln(x)", scope, relation=False)] == ["p", "q", "ln"]


def test_a_declared_name_hides_a_built_in_one():
    scope = Scope({"E": "real", "gamma": "real", "beta": "function", "ln": "function"}, {})
    assert faults("E*gamma + beta(E) + ln(E)", scope, relation=False) == []
    assert "hides the function" in faults("gamma(E)", scope, relation=False)[0].message


def test_a_cycle_is_named():
    scope = Scope({}, {"a": "b + 1", "b": "c", "c": "2*a", "user": "3*b"})
    [fault] = faults("b + 1", scope, relation=None)
    assert "a → b → c → a" in fault.message
    assert (fault.near, fault.within) == ("b", "")
    assert faults("3*b", scope, relation=None)[0].within == "a"
    assert set(scope.reach("user").formulas) == {"a", "b", "c", "user"}
    with pytest.raises(FormulaError, match="cycle"):
        scope.expand("user")


@pytest.mark.parametrize("text", ["2x", "unknown"])
def test_a_fault_in_a_used_formula_says_whose_it_is(text):
    [fault] = faults("2*b", Scope({}, {"a": text, "b": "a + 1"}), relation=False)
    assert fault.within == "a"


@pytest.mark.parametrize(
    ("step", "count", "limit"),
    [
        ("{0} + {0}", 60, "5,000 parts"),
        ("{0} + 1", 150, "100 deep"),
        ("{0}", 5000, "200 other"),
        ("9**{0}", 3, "digits"),
    ],
)
def test_growth_through_other_formulas_is_refused(step, count, limit):
    scope = Scope({}, {"f0": "9"} | {f"f{n + 1}": step.format(f"f{n}") for n in range(count)})
    [fault] = faults(f"f{count}", scope, relation=False)
    assert limit in fault.message
    assert len(scope.reach(f"f{count}").formulas) == count + 1


@pytest.mark.parametrize("template", ["f({})", "{} + x", "x**{}", "Sum({}, (n, 1, 2))", "exp({})", "-{}"])
def test_every_walker_copes_with_the_deepest_formula(scope, template):
    source = "x"
    # One level is left for the mutants.
    while not faults(f"-({template.format(source)})", scope, relation=False):
        source = template.format(source)
    assert len(source) >= 99
    assert tex(source, scope) and scope.digest(source) and mutants(source, scope)


def test_expanding_keeps_the_grouping(scope):
    assert unparse(scope.expand("2*total - lower**2")) == "2*(x + y) - (x/(1 + x))**2"


def test_reach_is_transitive_and_skips_bad_syntax(scope):
    reached = scope.reach("lower*dl", "2y")
    assert reached == Scope({"dl": "real", "x": "real"}, {"lower": "x/(1 + x)"}, {"dl": r"\Delta l"})


def test_the_digest_is_a_released_format(scope):
    source = "not Limit(-f(x)@Matrix([[0.5]]).T, x, 0, '+') < Piecewise((lower % 3, True)) <= 2**y or small"
    assert [scope.digest(text) for text in ("lower", source, "2x")] == [
        "90ca192dc237",
        "d8a3ca6093d9",
        "cf3ed6dc77ab",
    ]


def test_the_digest_follows_meaning_only():
    def digest(source="a + 0.5", x="real", a="x/2", tex="", other="1"):
        return Scope({"x": x, "y": x}, {"a": a, "b": other}, {"x": tex}).digest(source)

    assert digest() == digest("(a)+\n.50") == digest(a=" x / 2") == digest(tex="X") == digest(other="2")
    assert len({digest(), digest("a - 0.5"), digest(x="positive"), digest(a="x*2"), digest(a="2x")}) == 5
