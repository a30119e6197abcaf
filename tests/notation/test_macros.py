import pytest

from kb.model.outline import Filed
from kb.model.records import Record
from kb.notation.conventions import declared
from kb.notation.definitions import DEFINERS
from kb.notation.html import plain
from kb.notation.macros import expanded
from kb.notation.mathml import LatexError, mathml
from kb.site.prose import Prose


@pytest.mark.parametrize(
    ("definitions", "use", "meant"),
    [
        (r"\newcommand{\E}{\mathbb{E}}", r"\E X\Ex", r"\mathbb{E}X\Ex"),
        (r"\newcommand*\p[2]{(#1,#2)}", r"\p ab\p{c}{d+e}", "(a,b)(c,d+e)"),
        (r"\newcommand{\n}[2][2]{|#2|_{#1}}", r"\n x\n[p]{y}", "|x|_{2}|y|_{p}"),
        (r"\newcommand{\g}[1]{\alpha#1}", r"\g x", r"\alpha x"),
        (r"\def\a{x}\providecommand{\a}{y}\providecommand{\b}{z}", r"\a\b", "xz"),
        (r"\def\ip<#1,#2>{#1\cdot#2}", r"\ip<a+b,{c,d}>", r"a+b\cdot{c,d}"),
        (r"\def\1{\mathbf 1}", r"\1_A", r"\mathbf 1_A"),
        (r"\DeclareMathOperator*{\am}{arg\,min}", r"\am_x", r"\operatorname*{arg\,min}_x"),
        (
            r"\DeclarePairedDelimiter\abs{\lvert}{\rvert}",
            r"\abs{x}\abs*{y}\abs[\big]z",
            r"\lvert x\rvert\left\lvert y\right\rvert\big\lvert z\big\rvert",
        ),
        (r"\DeclarePairedDelimiterX{\i}[2]{<}{>}{#1;#2}", r"\i ab", "<a;b>"),
        (
            r"\DeclarePairedDelimiter\a||\makeatletter\let\old\a\def\a{\@ifstar{\old}{\old*}}\makeatother",
            r"\a x\a*y",
            r"\left|x\right||y|",
        ),
        (r"\let\t\phi\let\phi\varphi\let\varphi\t", r"\phi\varphi", r"\varphi\phi"),
        (r"\NewDocumentCommand{\P}{o m}{P\IfValueT{#1}{_#1}(#2)}", r"\P A\P[x]B", "P(A)P_x(B)"),
        ("\\newcommand{\\c}{% why\n  x}", r"\c", "x"),
    ],
)
def test_a_macro_expands_as_in_latex(definitions, use, meant):
    macros, fault = declared((definitions,))
    assert (expanded(use, macros), fault) == (meant, "")
    sources = tuple(macro.source for macro in macros.values())
    if r"\let" not in definitions:
        assert declared(sources) == (macros, "")


@pytest.mark.parametrize(
    ("written", "like"),
    [
        (r"\sum_{\substack{i<n\\ i>0}}", r"\sum_{\begin{subarray}{c}i<n\\ i>0\end{subarray}}"),
        (r"\text{if $x>0$ and \(y\)}", r"{\text{if }{x>0}\text{ and }{y}}"),
        (r"\mbox{all \emph{odd $n$}}", r"{\text{all }{\emph{odd }{n}}}"),
        (r"\text{\bf a}", r"{\textbf{a}}"),
        (r"\begin{split}a&=b\\[2pt]&=c\end{split}", r"\begin{aligned}a&=b\\&=c\end{aligned}"),
        (r"\begin{eqnarray*}a&=&b\\c&<&d\end{eqnarray*}", r"\begin{align*}a&=b\\c&<d\end{align*}"),
        (r"\begin{alignat*}{2}a&b\end{alignat*}", r"\begin{align*}a&b\end{align*}"),
        (r"\begin{aligned}[t]a\end{aligned}", r"\begin{aligned}a\end{aligned}"),
        (r"\begin{array}{@{}*{2}{c}p{1cm}}a&b&c\end{array}", r"\begin{array}{ccl}a&b&c\end{array}"),
        (r"\left<a\right>\big{(}", r"\left\langle a\right\rangle\big("),
        (r"\mathop{\rm ess}\limits_x", r"\operatorname*{ess}\limits_x"),
        (r"\operatorname*{\mathbb{E}}_x", r"\mathop{\mathrm{\mathbb{E}}}_x"),
        (r"\mathbbm{1}\textcolor{mine}{a}\qedhere", r"\mathbb{1}{a}"),
    ],
)
def test_what_papers_write_is_typeset(written, like):
    assert mathml(written, display=True) == mathml(like, display=True)


def test_an_interval_after_a_line_break_is_not_a_length():
    assert plain(mathml(r"\begin{aligned}[a,b]\\[0,1]\end{aligned}")) == "[a,b] [0,1]"


def test_a_tag_may_hold_mathematics():
    assert plain(mathml(r"a \tag{$\star$}", display=True)) == "a (⋆)"


def test_no_name_for_def_reaches_the_library():
    with pytest.raises(LatexError, match="cannot be given another name"):
        mathml(r"\let\d\def\d\a#1{\a{#1#1}}\a x")


@pytest.mark.parametrize(
    "macros",
    [
        "macros:\n  - \\newcommand{\\n}[1]{|#1|}\n",
        "macros: |\n  \\def\\unused{}\n  \\DeclarePairedDelimiter{\\n}{|}{|}\n",
        "macros: {n: '|#1|'}\n",
        "macros: {'\\n': '|#1|'}\n",
        "summary: $\\newcommand{\\n}[1]{|#1|}$\n",
    ],
)
def test_a_record_has_its_own_macros(box, macros):
    box.record("NOTE-1", f"title: One\n{macros}claims:\n  C1: So $\\n{{x}}$.\n")
    box.record("NOTE-2", "title: Two\nsummary: $\\n{x}$\n")
    project = box.load()
    assert [(p.file, p.code) for p in project.problems] == [("records/NOTE-2.yaml", "tex")]
    assert Prose(project.report).words(r"So $\n{x}$.", "NOTE-1") == "So |x|."
    box.rename("NOTE-1/C1", "NOTE-1/C2")
    assert macros in box.read("records/NOTE-1.yaml")


def test_a_record_hides_the_projects_macros_and_no_macro_changes_a_formula(box):
    box.write("pyproject.toml", "[tool.kb]\nmacros = {a = 'p', b = 'q'}\n")
    box.record(
        "NOTE-1",
        r"""
        title: One
        macros: ['\def\b{r}', '\def\eta{s}', '\def\sq#1{#1^2}']
        symbols: {eta: real, y: {tex: '\b'}}
        formulas: {f: eta + y}
        """,
    )
    words = Prose(box.load().report).words
    assert words(r"$\a\b\eta = \sq{\formula{f}}$", "NOTE-1") == "prs = (η + r)^2"


@pytest.mark.parametrize(
    ("macros", "cause"),
    [
        (r"\newcommand{\a}{#1}", r"\a uses #1, and has no such argument"),
        (r"\newcommand{\a}{x", "a '}' is missing"),
        (r"\usepackage{bm}", r"'\usepackage' starts no definition"),
        (r"\def\a{\formula{f}}", r"\a holds a \formula"),
    ],
)
def test_a_faulty_macro_is_an_error_with_its_place(box, macros, cause):
    box.record("NOTE-1", f"title: One\nmacros: '{macros}'\n")
    (problem,) = box.load().problems
    assert (problem.line, problem.severity, problem.code) == (2, "error", "macro")
    assert cause in problem.message
    box.write("pyproject.toml", f"[tool.kb]\nmacros = '{macros}'\n")
    assert "pyproject.toml:2: [tool.kb] macros: " in box.kb("lint", status=2)


RECORD = r"""
    title: One
    macros: ['\def\inner{1}', '\def\outer{\inner}', '\def\other{2}', '\def\small{<}']
    symbols: {x: real}
    assumptions: {A: {text: '$x \small 1$', condition: x < 1}}
    claims:
      C1: {text: '$x < \outer + \shared$', assumes: A, checks: {holds: x < 2}}
      C2: {text: Hence., support: {uses: C1}}
    """


@pytest.mark.parametrize(
    ("file", "old", "new", "changed"),
    [
        ("records/NOTE-1.yaml", r"\inner{1}", r"\inner{0}", [r"the macro \inner changed"]),
        ("records/NOTE-1.yaml", r"\small{<}", r"\small{>}", [r"the macro \small changed"]),
        ("pyproject.toml", "{1}", "{0}", [r"the macro \shared changed"]),
        ("records/NOTE-1.yaml", r"\other{2}", r"\other{3}", []),
        ("records/NOTE-1.yaml", r"\def\inner{1}", r"\newcommand{\inner}{1}", []),
    ],
)
def test_a_change_to_a_macro_that_a_statement_uses_is_a_change_to_it(box, file, old, new, changed):
    box.write("pyproject.toml", "[tool.kb]\nmacros = '\\def\\shared{1}'\n")
    box.record("NOTE-1", RECORD)
    assert box.verify()["NOTE-1/C1"].verification == "tested"
    box.edit(file, old, new)
    box.rename("NOTE-1", "NOTE-2")
    assert list(box.statement("NOTE-2/C1").changed) == changed
    assert box.statement("NOTE-2/C2").suspect == (("NOTE-2/C1",) if changed else ())


@pytest.mark.parametrize(("old", "new"), [("x + 1", "x + 2"), ("1 < 2", "1 > 2")])
def test_quotes_in_mathematics_hide_nothing_from_the_fingerprint_or_a_renaming(box, old, new):
    box.record(
        "NOTE-1",
        r"""
        title: One
        summary: $$1 < 2 \label{e}$$
        symbols: {x: real}
        formulas: {f: x + 1}
        claims:
          C1:
            text: By $\text{`a'}$ and \eqref{e}, $\formula{f} > \text{`b'}$. Not `\formula{f}`.
            checks: {holds: x < x + 3}
        """,
    )
    assert box.verify()["NOTE-1/C1"].verification == "tested"
    box.edit("records/NOTE-1.yaml", old, new)
    assert box.statement("NOTE-1/C1").verification in ("stale", "pending")
    assert box.statement("NOTE-1/C1").changed
    box.rename("NOTE-1/f", "NOTE-1/g")
    assert r"$\formula{g} > \text{`b'}$. Not `\formula{f}`." in box.read("records/NOTE-1.yaml")


@pytest.mark.parametrize(("old", "new"), [(r"\rel{<}", r"\rel{>}"), (r"\rel 2", r"\rel 0")])
def test_an_equation_that_a_statement_refers_to_is_part_of_it(box, old, new):
    box.record("NOTE-1", "title: One\nmacros: '\\def\\rel{<}'\nsummary: '$$1 \\rel 2 \\label{e}$$'\n")
    box.record(
        "NOTE-2",
        r"""
        title: Two
        claims:
          C1: {text: '\eqref{NOTE-1#e} holds.', checks: {holds: 1 < 2}}
          C2: {text: Hence., support: {uses: C1}}
        """,
    )
    box.verify()
    box.rename("NOTE-1", "NOTE-3")
    box.edit("records/NOTE-3.yaml", "'$$", "'$$0 \\tag{0}$$ \\begin{equation}0\\end{equation} $$")
    assert (box.statement("NOTE-2/C1").changed, box.statement("NOTE-2/C2").suspect) == ((), ())
    box.edit("records/NOTE-3.yaml", old, new)
    assert box.statement("NOTE-2/C1").changed == ("the equations that it refers to changed",)
    assert box.statement("NOTE-2/C2").suspect == ("NOTE-2/C1",)


def test_a_records_macros_have_one_limit(box):
    formulas = " ".join(rf"$\a {number}$" for number in range(300))
    macros = r"\def\c{}\def\b{" + r"\c" * 30 + r"}\def\a{" + r"\b" * 30 + "}"
    box.record("NOTE-1", f"title: One\nmacros: '{macros}'\nsummary: {formulas}\n")
    assert "expands macros more than 200,000 times" in box.load().problems[-1].message


def test_no_way_to_define_a_macro_escapes_the_fingerprint():
    for command in DEFINERS:
        assert Filed.of("NOTE-1", Record(title=f"${command}$")).outline.may_have_macros, command
