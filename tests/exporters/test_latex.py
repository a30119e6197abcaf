import re

import pytest
import yaml

from kb import KbError
from kb.exporters.latex import export_latex, mathematics
from kb.exporters.latex.characters import SIGNS, VOCABULARY, escaped, sign
from kb.notation.tokens import LatexError

BOUND = """
title: T
symbols: {x: real}
formulas: {square_: x**2, wrong: x**3, unread: x + 1}
assumptions:
  large: {text: It is large., condition: x > 1}
claims:
  good: {text: Good., checks: [{holds: square_ >= 0, complete: true}]}
  bad: {text: Bad., checks: [{holds: wrong >= 0}]}
  above:
    text: Above.
    support: [{by: proof, uses: [bad]}]
    checks: [{holds: x == x}]
"""


def exported(box, output="out"):
    return export_latex(box.load(), box.root / output)


def paper(box, body):
    start = r"\documentclass{article}\usepackage{kbformulas}\begin{document}"
    return box.write("out/paper.tex", rf"{start}{body}\end{{document}}".encode())


def test_the_shipped_record_compiles_with_every_formula_typeset(box, pdflatex):
    box.copy_shipped_record()
    found = exported(box)
    assert not found.as_source
    pdflatex(found.document)
    addresses = re.findall(r"^\\kb@formula\{(.*?)\}", box.read("out/kbformulas.sty"), re.MULTILINE)
    assert "NOTE-838/gaussian_kernel" in addresses
    pdflatex(paper(box, "\n\n".join(rf"\kbformula{{{address}}}" for address in addresses)), runs=1)


def test_a_new_project_compiles(box, pdflatex):
    box.kb("init", "new")
    box.root /= "new"
    assert "records.tex and " in box.kb("export", "--format", "latex")
    pdflatex(box.root / "build/latex/records.tex")


def test_awkward_records_compile_and_their_text_stays_text(box, awkward, pdflatex):
    assert "NOTE-1: 3 formulas could not be typeset" in box.kb("export", "--format", "latex", "-o", "out")
    assert "runsystem" not in pdflatex(box.root / "out/records.tex")
    text = box.read("out/records.tex")
    assert r"\input" not in text
    first, second = text.split(r"\kbrecord{NOTE-2}")
    assert r"\mathbb{E}X &= 1  \tag{1}\label{NOTE-1:1}" in first
    assert r"\mathbb{F}X &= 1  \tag{1}\label{NOTE-2:1}" in second
    assert r"\eqref{NOTE-1:1} and \eqref{NOTE-2:1}.\footnote{A note" in first
    assert r"\texttt{\$\$\textbackslash{}cancel\{x\}" in first
    assert "Unused." in first
    assert r"$2(x + \theta)$" in first
    assert text.count(r"\includegraphics") == 2
    assert len(list((box.root / "out/kb-images").iterdir())) == 1


def test_each_way_to_refer_to_an_equation_compiles(box, pdflatex):
    text = r"$$x = 1 \label{one}$$ See \ref{one}, \eqref{one}, \cref{one}, \Cref{one}, \autoref{one}."
    box.record("NOTE-1", yaml.safe_dump({"title": "T", "sections": {"Text": text}}))
    pdflatex(exported(box).document)
    assert r"See \ref{NOTE-1:1}" + r", \eqref{NOTE-1:1}" * 4 + "." in box.read("out/records.tex")


def test_text_of_any_size_compiles(box, pdflatex):
    texts = ["word " * 50_000, "*a " * 600 + "b" + " a*" * 600, "> " * 40 + "a", "\0\x0c\x85\ufffd\u202e"]
    texts += [
        "$$" + r"\sqrt{" * 150 + "x" + "}" * 150 + "$$",
        r"\begin{align}" + "x+" * 4000 + r"x\end{align}",
    ]
    texts += ["1. a\n" + "   1. b\n" * 30]
    box.record("NOTE-1", yaml.safe_dump({"title": "T", "sections": dict(zip("abcdefg", texts, strict=True))}))
    pdflatex(exported(box).document, runs=1)


def test_all_that_is_passed_on_is_known_to_latex(box, pdflatex):
    formulas = [
        *SIGNS,
        *VOCABULARY["spacing"],
        *(rf"\left{each} x \right." for each in VOCABULARY["delimiters"]),
    ]
    formulas += [each + "{A}{B}" for each in (*VOCABULARY["one_argument"], *VOCABULARY["two_arguments"])]
    formulas += filter(None, map(sign, map(chr, [*range(0xA0, 0x2C00), *range(0x1D400, 0x1D800)])))
    box.record("NOTE-1", "title: T")
    exported(box)
    pdflatex(paper(box, "\n\n".join(f"$a {formula} b$" for formula in formulas)), runs=1)


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        (r"\R \bm{x} \isin \erf", r"\mathbb{R} \boldsymbol{x} \in \operatorname{erf}"),
        ("αx²³ ≤ ℝ é", r"\alpha x^{23} \leq \mathbb{R} \text{é}"),
        ("x²^3", "x^{2}{}^3"),
        (r"\mathbb{1} \mathbf{\mu} {\cal A}", r"\mathbf{1} \boldsymbol{\mu} {\mathcal{ A}}"),
        (r"\frac{a}{b \choose c}", r"\frac{a}{{b \choose c}}"),
        (r"\text{if $x$ ≤ 1}", r"{\text{if }{x}\text{ \ensuremath{\leq} 1}}"),
        ("a % b\n\n c\\ ", "a c\\ "),
        (r"\begin{align} [a] &= b \end{align}", r"\begin{aligned} {}[a] &= b  \end{aligned}"),
    ],
)
def test_mathematics_is_respelt_for_pdflatex(typed, written):
    assert mathematics.inline(typed) == written


@pytest.mark.parametrize(
    "typed",
    [r"\input{a}", "^^5cinput", r"\cancel{x}", r"\mathcal{x}", "中", r"\begin{cases}a&b&c\end{cases}"],
)
def test_mathematics_that_pdflatex_would_refuse_or_misprint_is_not_passed_on(typed):
    with pytest.raises(LatexError):
        mathematics.inline(typed)


def test_ligatures_do_not_change_text():
    assert escaped("--all << ''") == "-{}-all <{}< '{}'"


def test_green_is_only_for_what_passed_and_stands(box):
    box.record("NOTE-1", BOUND)
    exported(box)
    assert r"\textcolor{kbgood}" not in box.read("out/records.tex")
    box.verify()
    exported(box)
    badges = dict(re.findall(r"\\kbnote\{NOTE-1/(\w+)\\quad (.*)", box.read("out/records.tex")))
    assert r"{kbgood}{\textbf{proved, certified}}" in badges["good"]
    assert r"{kbbad}{\textbf{failing}}" in badges["bad"]
    assert r"{kbwarn}{\textbf{tested}}" in badges["above"]


def test_a_paper_prints_formulas_and_hears_of_those_not_checked(box, pdflatex):
    box.record("NOTE-1", BOUND)
    box.verify()
    exported(box)
    body = r"""\tableofcontents \section{\kbformula{NOTE-1/square_}} \[ \kbformula{NOTE-1/large} \]
        $\kbformula{NOTE-1/wrong} = \kbformula{NOTE-1/unread}$ \kbformula{NOTE-1/no_such}
        \setbox0\hbox{\kbformula{NOTE-1/square_}}\setbox2\hbox{$x^2$}\ifdim\wd0=\wd2 \typeout{The same}\fi"""
    log = pdflatex(paper(box, body), errors=["Package kbformulas Error: There is no formula NOTE-1/no_such."])
    assert "\nThe same" in log
    assert re.findall(r"kbformulas Warning: (.*) on input line", log) == [
        "NOTE-1/wrong: a check that reads it fails, or refutes its statement",
        "NOTE-1/unread: no check that reads it has passed",
    ]


def test_only_what_an_export_wrote_is_replaced(box):
    box.record("NOTE-1", BOUND)
    box.write("mine/paper.tex", "Mine")
    refused = {
        "mine": "neither empty nor",
        "mine/paper.tex": "not as an export left it",
        "records/a.tex": "part of",
    }
    for output, reason in refused.items():
        with pytest.raises(KbError, match=reason):
            exported(box, output)
    assert [file.name for file in (box.root / "mine").iterdir()] == ["paper.tex"]
    exported(box, "mine/first.tex")
    box.edit("records/NOTE-1.yaml", "x + 1", "x + 2")
    exported(box, "mine/second.tex")
    assert "x + 2" in box.read("mine/kbformulas.sty")
    assert "x + 1" in box.read("mine/first.tex")
    box.write("mine/kbformulas.sty", "Edited")
    with pytest.raises(KbError, match=r"kbformulas\.sty is not as an export left it"):
        exported(box, "mine/first.tex")
    assert box.read("mine/paper.tex") == "Mine"
    assert "several files" in box.kb("export", "--format", "latex", "-o", "-", status=2)


def test_properties_objects_and_what_is_stated_of_them_are_printed(box):
    box.record(
        "NOTE-1",
        "title: T\nproperties: {t2: {title: $T_2$, text: Points are apart.}}\nobjects: {x: The line.}\n"
        "results: {r: {text: R., states: {object: x, has: not t2}}}",
    )
    text = " ".join(exported(box).document.read_text("utf-8").split())
    assert r"\textbf{Property NOTE-1/t2} ($T_2$). Points are apart." in text
    assert r"\textbf{Object NOTE-1/x}. The line." in text
    assert "It states: NOTE-1/x: not NOTE-1/t2." in text
