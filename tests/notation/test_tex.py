import re

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.formulas.usage import faults
from kb.notation.mathml import mathml
from kb.notation.tex import aligned, law_tex, tex
from kb.terms.errors import FormulaError
from kb.terms.scope import Scope

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("log(1 + x) >= lower", r"\log(1 + x) \ge \frac{x}{1 + x}"),
        ("y + x - x + 1*2/4", r"y + x - x + \frac{1 \cdot 2}{4}"),
        ("((x)*(y)) + (n)", "x y + n"),
        ("2*total - total + total", "2 (x + y) - (x + y) + x + y"),
        ("N/dl + dl**2", r"\frac{N}{\Delta l} + (\Delta l)^{2}"),
        ("-x*y/2", r"-\frac{x y}{2}"),
        ("x*-y + -1", "x (-y) + (-1)"),
        ("2*(1/3)", r"2 \cdot \frac{1}{3}"),
        ("lower**(1/n)", r"\left(\frac{x}{1 + x}\right)^{1/n}"),
        ("exp(-x**2/2)", r"\mathrm{e}^{-x^{2}/2}"),
        ("sin(x)**2 + sin(x)**-1", r"\sin^{2}(x) + \sin(x)^{-1}"),
        ("loggamma(x)**2 + (sin(x)**2)**3", r"(\log\Gamma(x))^{2} + (\sin^{2}(x))^{3}"),
        ("sqrt(x) + root(x, n) + log(x, 2)", r"\sqrt{x} + \sqrt[{n}]{x} + \log_{2}(x)"),
        ("factorial(2*n)*factorial(n)**2", r"(2 n)! \, (n!)^{2}"),
        ("lambda*mu_P*x1*μ*k_max", r"\lambda \mu_{P} x_{1} \mu k_{\mathrm{max}}"),
        ("rate*x", r"\mathit{rate} \, x"),
        ("2.5e-9 + 0.10", r"2.5 \times 10^{-9} + 0.10"),
        ("x*Sum(i + 1, (i, 1, n))*y", r"\left(x \sum_{i=1}^{n} (i + 1)\right) y"),
        (
            "Integral(x*y, (x, 0, y), (y, 0, oo))",
            r"\int_{0}^{\infty} \int_{0}^{y} x y \, \mathrm{d}x \, \mathrm{d}y",
        ),
        ("Limit(1/x, x, 0, '+')", r"\lim_{x \to 0^{+}} \frac{1}{x}"),
        ("Derivative(f(x), x, 2)", r"\frac{\mathrm{d}^{2}}{\mathrm{d}x^{2}} f(x)"),
        ("Derivative(f(x, y), x)", r"\frac{\partial}{\partial x} f(x, y)"),
        ("Matrix([x, 1]).T", r"\begin{pmatrix} x \\ 1 \end{pmatrix}^{\mathsf{T}}"),
        ("0 < x <= 1 and not y == 2", r"0 < x \le 1 \;\text{ and }\; \neg (y = 2)"),
    ],
)
def test_as_written(scope, source, expected):
    assert tex(source, scope) == expected


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        (r"\hat\sigma_n", "2 S - S^{2}"),
        (r"\|f\|_{\mathcal H}", "2 S - S^{2}"),
        (r"\langle f, g \rangle", "2 S - S^{2}"),
        (r"\mathbb{E}[X - Y]", "2 S - S^{2}"),
        (r"\sigma^2", "2 S - (S)^{2}"),
        ("x'", "2 S - (S)^{2}"),
        ("|a| - |b|", "2 (S) - (S)^{2}"),
        ("1 - p", "2 (S) - (S)^{2}"),
        ("{1 - p}", "2 (S) - (S)^{2}"),
        (r"\mathbf{a + b}", "2 (S) - (S)^{2}"),
        ("a − b", "2 (S) - (S)^{2}"),
        (r"a \otimes b", "2 (S) - (S)^{2}"),
        (r"\max_i a_i", "2 (S) - (S)^{2}"),
        ("(a)(b)", "2 S - (S)^{2}"),
    ],
)
def test_a_symbols_own_tex_is_bracketed_where_needed(own, expected):
    assert tex("2*s - s**2", Scope({"s": "real"}, {}, {"s": own})) == expected.replace("S", own)


def test_declared_names_are_the_users():
    scope = Scope({"E": "real", "gamma": "real", "beta": "function"}, {})
    assert tex("E*gamma*beta(1)*EulerGamma", scope) == r"E \gamma \beta(1) \gamma_{\mathrm{E}}"


def test_a_faulty_source_is_refused(scope):
    with pytest.raises(FormulaError, match="not declared"):
        tex("x + unknown", scope)


def test_every_construct_is_typeset(scope, every_construct):
    written = {tex(template.format("x/2", "y - 1"), scope) for template in every_construct}
    assert all(mathml(each).startswith("<math") for each in written)


@seeded
@given(data=st.data())
def test_any_formula_is_typeset(scope, sources, data):
    assert mathml(tex(data.draw(sources), scope)).startswith("<math")


def read_back(written):
    """Arithmetic in TeX as a reader takes it, with juxtaposition binding more tightly than a slash."""
    assert not re.search(r"/\w+ [\w(\\]", written.replace(r"\right", ""))
    written = re.sub(r"\\left|\\right", "", written).replace(r"\cdot", "*").replace("^", "**")
    written = written.replace(r"\frac{", "over(").replace("}{", ",").replace("{", "(").replace("}", ")")
    return re.sub(r"(?<=[\w)]) (?=[\w(])", "*", written)


SIGNS = ["({}) + ({})", "({}) - ({})", "({})*({})", "({})/({})", "({})**({})", "-({})"]
ARITHMETIC = st.recursive(
    st.sampled_from("xy23"),
    lambda part: st.builds(str.format, st.sampled_from(SIGNS), part, part),
    max_leaves=7,
)


@seeded
@given(ARITHMETIC)
def test_brackets_keep_the_value(scope, source):
    def value(text):
        # With every leaf a symbol, no power grows and equal values have one form.
        names = {name: sympy.Symbol(name) for name in "xyab"} | {"over": lambda a, b: a / b}
        return sympy.expand(eval(text.replace("2", "a").replace("3", "b"), names))

    if not faults(source, scope, relation=False):
        assert value(read_back(tex(source, scope))) == value(source)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("inner(u, v)*norm(u)**2", r"\langle u, v\rangle \lVert u\rVert^{2}"),
        ("norm(A*B) + norm(A*x)", r"\lVert A B\rVert_{\mathrm{F}} + \lVert A x\rVert"),
        ("opnorm(A)*mineig(A)", r"\lVert A\rVert_{\mathrm{op}} \lambda_{\min}(A)"),
        ("A[m, n]**2 + A_1[1, n - 1]", r"A_{mn}^{2} + (A_{1})_{1,n - 1}"),
        ("(A**-1)[1, 2]*ones(m, n)", r"(A^{-1})_{12} \mathbf{1}_{m \times n}"),
        ("Implies(pd(A), invertible(A))", r"A \succ 0 \;\Rightarrow\; A \text{ is invertible}"),
        ("Expectation(X)*Probability(X > t)", r"\mathbb{E}[X] \mathbb{P}(X > t)"),
        ("independent(X, Y)", r"X \perp\!\!\!\perp Y"),
        ("independent(X, Y, Z)", r"X, Y, Z \text{ are independent}"),
        ("same_law(X, Y)", r"X \overset{\mathrm{d}}{=} Y"),
        ("iid(S)", r"S(1), S(2), \dots \text{ are i.i.d.}"),
        ("has_law(X, Normal(0, 2*s))", r"X \sim \mathcal{N}(0, (2 s)^{2})"),
        ("ForAll(psd(A), A, (i, 1, n))", r"\forall A,\; i \in \{1, \dots, n\} \colon\; A \succeq 0"),
        ("not ForAll(t > 0, (t, 1, oo))", r"\neg (\forall t \in [1, \infty) \colon\; t > 0)"),
        ("BigO(t, n, n)", r"t = O(n) \text{ as } n \to \infty"),
        ("k(t, 1)*rate**2", r"k(t, 1) \left(\frac{1}{s}\right)^{2}"),
        ("Derivative(k(t, s), t)", r"\frac{\partial}{\partial t} k(t, s)"),
        ("small", "a < s"),
    ],
)
def test_vectors_matrices_chance_and_logic(wide, source, expected):
    assert tex(source, wide) == expected
    assert "merror" not in mathml(expected)


def test_a_law_is_typeset(wide):
    assert law_tex("Exponential(rate)", wide) == r"\operatorname{Exp}\left(\frac{1}{s}\right)"


def test_a_relation_splits_at_its_first_sign(wide):
    assert aligned("Probability(X > t) <= s < 1", wide) == (r"\mathbb{P}(X > t)", r"\le s < 1")
    assert aligned("psd(A)", wide) == ("", r"A \succeq 0")
