import math
import random
import re
from xml.etree import ElementTree

import pytest

from kb.cli.descriptions import wording
from kb.notation.html import plain
from kb.notation.mathml import mathml
from kb.notation.placement import in_prose, placed
from kb.notation.tex import piece
from kb.site.prose import Prose
from kb.terms.scope import Scope

SCOPE = Scope(
    {"x": "real", "y": "real", "x_1": "real", "n": "integer", "s": "real", "f": "function"},
    {},
    {"s": "x + y"},
)
SHAPES = {
    "sum": "1 - x", "negation": "-x", "product": "x*y", "fraction": "x/y", "power": "x**2", "call": "f(x)",
    "series": "Sum(f(n), (n, 1, 3))", "relation": "x < y", "number": "2", "decimal": "0.5", "atom": "x",
    "indexed": "x_1", "own": "s",
}  # fmt: skip
SUMS = "sum own relation"
FACTOR = f"{SUMS} negation"
BASE = f"{FACTOR} product fraction power series"


def written(name):
    return piece(SHAPES.get(name, name), SCOPE)


@pytest.mark.parametrize(
    ("bracketed", "places"),
    [
        ("", r"@ ; a, @ ; (@)^2 ; \left(@\right)^2 ; [0, @) ; 2|@| ; \|@\|_2 ; \frac{@}{2} ; \frac1@"),
        ("", r"e^@ ; \sqrt@ ; \sqrt[3]@ ; \sqrt[@]{2} ; \displaystyle @ ; {@} ; @. ; \bigl(@\bigr) ; P(A|@)"),
        ("", r"e^{@} ; @ \text{ if } a ; \begin{pmatrix} @ & a \\ b & c \end{pmatrix} ; \underbrace{@}_{a}"),
        ("", r"a \implies @ ; \overline{@} ; @ \quad\text{and} ; |a| + |@| ; \text{if } @ ; @ \tag{1}"),
        ("relation", r"a = @ ; @ \le a ; a ≥ \, @ ; @ + a ; @ - a ; a &= @ \\ &= b ; a \overset{d}{=} @"),
        ("relation", r"a &= @ \\ b &= c ; a &= b \\ @ &= c"),
        (f"{FACTOR} number decimal", r"a &= \eta^2 \\ &\quad @ ; a = \eta^2 & @ ; a \\ @ ; a\text{ }@"),
        (f"{SUMS} series", r"a &= @ \\ & b \le c ; @ \text{ times } x"),
        (BASE, r"\text{diam } @"),
        ("relation negation", r"a + @ ; a + @ + b"),
        (FACTOR, r"a - @ ; a \pm @ ; a \cdot @ ; a × @ ; \sum_{i=1}^n @ ; \lim\limits_n @ ; a \cdot \\ & @"),
        (FACTOR, r"-\color{red} @ ; -\textcolor{red}{@} ; -\mathrm{@} ; -{{@}} ; -\left. @ \right. ; −@"),
        (f"{FACTOR} number decimal", r"a @ ; \eta^2 \, @ ; (a) @ ; |a| @ ; \frac{a}{b} @ ; a \hspace{1em} @"),
        (f"{FACTOR} number decimal fraction", r"2@ ; 2\;@ ; 2\kern2pt@ ; 2\displaystyle @"),
        (f"{FACTOR} number decimal series", r"|a| @ |b|"),
        (f"{FACTOR} series", r"\int_0^1 @ \, dx"),
        (f"{SUMS} series", r"@ a ; @ \cdot 2 ; @/2 ; @ (a + b) ; @ \log a ; @ \\ \times a ; @ |_{x=0}"),
        (f"{SUMS} series number decimal", r"@ 3 ; @ \frac12"),
        (f"{FACTOR} product fraction series", r"1/@ ; 1/\,{@}"),
        (BASE, r"@^k ; @' ; @! ; {@}^k ; \mathbf{@}^k ; @\,^k ; \log @ ; \log_2 @ ; \sin^2 @ ; \nabla @"),
        (BASE, r"\operatorname{Var} @ ; \hat{@} ; \own @ ; \own{a}{@} ; a \otimes @ ; @² ; \neg @"),
        (BASE, r"\def\r{@} \r^2"),
        (f"{BASE} number decimal", r"\mathrm{d}@ ; \mathbb{E}\,@ ; \Delta @"),
        (f"{BASE} indexed", "@_k"),
    ],
)  # fmt: skip
def test_a_formula_gets_the_brackets_that_its_place_needs(bracketed, places):
    for place in places.split(" ; "):
        found = {
            name
            for name in SHAPES
            if written(name).bracketed().tex
            in placed(place.replace("@", rf"\formula{{{name}}}"), written, ("", "")).removeprefix(
                place.partition("@")[0]
            )
        }
        assert found == set(bracketed.split()), place


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"2\eta^2 \formula{sum}^k", r"2\eta^2 {(1 - x)}^k"),
        (r"\formula{sum}\formula{sum}", "(1 - x)(1 - x)"),
        (r"\formula{number}\formula{number}", "2 (2)"),
        (r"\formula{number}\formula{fraction}", r"2 \left(\frac{x}{y}\right)"),
        (r"\formula{indexed}^2 \eta\formula{atom}y", r"{x_{1}}^2 \eta x y"),
        (r"e^\formula{sum} \frac\formula{sum}\formula{product}", r"e^{1 - x} \frac{1 - x}{x y}"),
    ],
)
def test_what_is_written(tex, expected):
    assert placed(tex, written, ("", "")) == expected


def test_too_deep_to_read_is_doubt():
    assert "(x y)" in placed(r"\sqrt" * 2000 + r"\formula{product}", written, ("", ""))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the rate @ is small (see @), as is @.", "the rate S is small (see S), as is S."),
        ("a\n- @\n- b\n\n* @\n\n> @", "a\n- S\n- b\n\n* S\n\n> S"),
        ("**@** and *@*, so _@_", "**S** and *S*, so _S_"),
        ("2@, 2 @, @^k, 1 - @, 1/@, a*@ and @ * a", "2(S), 2 (S), (S)^k, 1 - (S), 1/(S), a*(S) and (S) * a"),
        ("a = @, a + @, @ @", "a = S, a + S, (S) (S)"),
        (r"$2\eta$ @ but $a =$ @", r"$2\eta$ (S) but $a =$ S"),
        ("$@$/$@$, but $@$ or $$@$$ - and $@$!", "$(S)$/$(S)$, but $S$ or $$S$$ - and $S$!"),
        ("@-smooth, $@$-smooth", "(S)-smooth, $(S)$-smooth"),
        ("`@`", r"`\formula{sum}`"),
    ],
)  # fmt: skip
def test_outside_dollars(text, expected):
    assert in_prose(text.replace("@", r"\formula{sum}"), written) == expected.replace("S", "1 - x")


def test_every_medium_shows_what_was_checked(box):
    box.record(
        "NOTE-1",
        "title: One\nsymbols: {eta: real, mu: real}\n"
        "formulas: {rho: 1 - eta*mu, p: eta*mu, q: -eta/mu, r: rho}",
    )
    report = box.load().report
    text = r"$2\eta^2 \formula{rho}^k = \formula{rho} \le 1/\formula{p} - \formula{q} \formula{r}$"
    assert Prose(report).words(text, "NOTE-1") == "2η^2(1 − ημ)^k = 1 − ημ ≤ 1/(ημ) − (−η/μ)(1 − ημ)"
    assert wording(report, text, "NOTE-1") == (
        r"$2\eta^2 (1 - eta*mu)^k = 1 - eta*mu \le 1/(eta*mu) - (-eta/mu) rho$"
    )
    assert Prose(report).words(r"So \formula{rho}^k.", "NOTE-1") == "So (1 − ημ)^k."


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\frac{a}{2b} c + \frac12", "(a/(2b))c + 1/2"),
        (r"x^{2k} y^{-1} + \left(\frac{a}{b}\right)^k", "x^(2k) y^−1 + (a/b)^k"),
        (r"\frac{\log x}{n^2}", "(log x)/n^2"),
        (r"\binom{n}{k} \sqrt[3]{x}", "(n choose k)x^(1/3)"),
    ],
)
def test_mathematics_on_one_line_keeps_its_meaning(tex, expected):
    assert plain(mathml(tex)) == expected


OPERATIONS = [
    ("{} + {}", "({}) + ({})"), ("{} - {}", "({}) - ({})"), ("-{}", "-({})"), ("{} {}", "({})*({})"),
    (r"{} \cdot {}", "({})*({})"), (r"{}\,{}", "({})*({})"), ("{}/{}", "({})/({})"), ("{}^2", "({})**2"),
    ("{{{}}}^3", "({})**3"), (r"\frac{{{}}}{{{}}}", "({})/({})"), (r"\sin {}", "sin({})"), ("2{}", "2*({})"),
]  # fmt: skip


def as_read(element):
    """MathML as a line of Python, by a reader who sees only brackets and what is raised or stacked."""
    parts = [as_read(child) for child in element]
    if element.tag in ("msup", "mfrac"):
        return ("{} ** ( {} )" if element.tag == "msup" else "( ( {} ) / ( {} ) )").format(*parts)
    return (element.text or "").translate(str.maketrans("−·⋅", "-**")) + " ".join(parts)


def value_read(markup, values):
    line = " ".join(as_read(ElementTree.fromstring(re.sub(r"&\w+;", "", markup))).split())
    line = re.sub(r"(?<=\d) (?=\d)", "", line)
    line = re.sub(r"sin \*\* \( (\d) \) ", r"sin\1 ", line)
    line = re.sub(r"(sin\d?) (\w+)", r"\1 ( \2 )", line)
    return eval(re.sub(r"(?<=[\w)])(?<!sin)(?<!sin\d) (?=[\w(])", " * ", line), values)


def test_a_reader_gets_the_value_that_was_meant():
    chance, values = random.Random(1), {"x": 0.7, "y": 1.9, "sin": math.sin}
    values |= {"sin2": lambda t: math.sin(t) ** 2, "sin3": lambda t: math.sin(t) ** 3}

    def source(depth):
        if not depth or chance.random() < 0.25:
            return chance.choice(["x", "y", "2", "3"])
        _, python = chance.choice(OPERATIONS)
        return python.format(source(depth - 1), source(depth - 1))

    compared = 0
    for _ in range(1000):
        (tex, python), sources = chance.choice(OPERATIONS), {"a": source(2), "b": source(2)}
        try:
            meant = eval(python.format(*sources.values()), values)
        except ZeroDivisionError:
            continue
        pieces = {name: written(text) for name, text in sources.items()}
        shown = placed(tex.format(r"\formula{a}", r"\formula{b}"), pieces.get, ("", ""))
        if not shown.startswith(r"\sin \sin"):  # Beyond this reader.
            assert value_read(mathml(shown), values) == pytest.approx(meant), shown
            compared += 1
    assert compared > 900
