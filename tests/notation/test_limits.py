import pytest

from kb.notation.html import plain
from kb.notation.mathml import LatexError, LimitError, mathml

DEEP = "{" * 10_000 + "x" + "}" * 10_000
NESTINGS = [
    ("{", "}"), (r"\left(", r"\right)"), (r"\sqrt ", ""), (r"\sqrt[", "]x"), (r"\frac1", ""), ("x^{", "}"),
    (r"\begin{matrix}", r"\end{matrix}"), (r"\hat ", ""), (r"\color{red}x", ""), (r"\sum_", ""),
]  # fmt: skip


@pytest.mark.parametrize(("opening", "closing"), NESTINGS)
def test_every_way_to_nest_has_a_limit(opening, closing):
    assert mathml(f"{opening * 50} x{closing * 50}").startswith("<math")
    for depth in (201, 19_990 // len(opening + closing)):
        with pytest.raises(LimitError, match="nested more than 200 deep"):
            mathml(f"{opening * depth} x{closing * depth}")
    with pytest.raises(LimitError):
        mathml(f"{opening * 100_000} x{closing * 100_000}")


@pytest.mark.parametrize(
    "opening", ["(", "[x", r"\langle ", r"\sin(", "{(}", r"\bigl|", "⟨", r"(\frac1)", "(x^)"]
)
def test_open_brackets_have_a_limit(opening):
    assert mathml(opening * 18).startswith("<math")
    with pytest.raises(LatexError, match="leaves 19 of its brackets open; the limit for it is 18"):
        mathml(opening * 19)
    with pytest.raises(LatexError, match="the limit for it is 12"):
        mathml(opening * 13 + "x" * 10_000)


def test_brackets_that_close_do_not_count():
    assert mathml(r"[0, 1) \bigl(\left[x\right.\bigr)^2 \sqrt[3]{(x)}" * 50).count("<mroot>") == 50
    with pytest.raises(LatexError, match="leaves 50 of its brackets open"):
        mathml(r"\let\o(" + r"\o" * 50)


def test_length_has_a_limit():
    assert mathml("x+" * 10_000).count("<mi>") == 10_000
    with pytest.raises(LimitError, match="20,001 characters; the limit is 20,000"):
        mathml("x" * 20_001)


@pytest.mark.parametrize(
    "tex",
    [
        r"\def\a{\a}\a",
        r"\def\a{" + "{" * 90 + r"\a" + "}" * 90 + r"}\a",
        r"\def\a#1{\a{#1#1}}\a x",
        "\\def\\a#1{\\a{#1%\\def\n#1}}\\a x",
        r"\newcommand{\a}[2]{#1#1{#2#2}}\a\a x",
        r"\let\o={\def\a{" + r"\o" * 90 + r"\a}\a",
    ],
)
def test_macros_without_end_meet_a_limit(tex):
    with pytest.raises(LatexError, match=r"(expands macros|macros add) more than.*which is the limit"):
        mathml(tex)


@pytest.mark.parametrize(
    "definition",
    [r"\def\e#1{}", r"\newcommand{\e}[1]{}", r"\let\e\phantom", r"\def\e{\frac1}", r"\def\f#1{}\def\e{\f}"],
)
def test_a_macro_that_eats_a_closing_bracket_leaves_it_open(definition):
    with pytest.raises(LatexError, match="of its brackets open"):
        mathml(definition + r"(\e)" * 50)


def test_ordinary_macros_work():
    assert plain(mathml(r"\newcommand{\E}{{E}}" + r"(\E)" * 50)) == "(E)" * 50
    assert plain(mathml(r"\newcommand{\la}{\langle}\newcommand{\ra}{\rangle} \la x \ra")) == "⟨x⟩"
    assert plain(mathml(r"\newcommand{\n}[1]{|#1|}\def\p#1{(#1)}" + r"\n{x}\p y" * 30)) == "|x|(y)" * 30
    assert plain(mathml(r"\def\twice#1{#1#1}\twice a \twice{\twice b}")) == "aabbbb"


def test_lint_gives_the_position(box):
    box.record(
        "NOTE-1",
        f"title: ${DEEP}$\nsummary: |\n  So\n  far $${DEEP}$$\nsymbols:\n  x: {{tex: '{DEEP}'}}\n"
        "formulas: {f: x**2}\nclaims:\n  C1: $\\formula{f}$\n",
    )
    problems = box.json("lint", status=1)["problems"]
    assert [(p["line"], p["column"], p["code"]) for p in problems if p["severity"] == "error"] == [
        (1, 9, "limit"), (4, 9, "limit"), (6, 13, "limit"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
            "18: aliases",
        ),
        ("nav: &nav [*nav]", "1: aliases add more than 1,000,000 characters"),
        ("\nnav: " + "[" * 10_000, "2: nested more than 32 deep"),
    ],
    ids=["doubling", "circular", "deep"],
)
def test_the_sites_settings_have_limits(box, text, cause):
    box.write("mkdocs.yml", text.encode())
    assert f"mkdocs.yml:{cause}" in box.kb("build", status=2)
