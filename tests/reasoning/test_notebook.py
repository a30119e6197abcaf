"""What a notebook displays."""

import gc
import re
import weakref

import pytest
from markdown_it import MarkdownIt

import kb
from kb.notation.notebook import prose

RECORD = r"""
title: t
macros: \newcommand{\R}{\mathbb{R}}
symbols: {lam: positive, x: {type: real, tex: \Delta l}}
formulas:
  rho: 1 - lam*x
assumptions:
  small: {text: It is *small*., condition: lam < 1}
claims:
  C1:
    title: Contraction
    text: On $\R$, $\norm{y} \le 2\formula{rho}$, by \eqref{a}. $$a = b \label{a}$$
    assumes: small
    checks: [{holds: lam > 2}]
  C2:
    text: So \formula{rho} is small, and $\formula{absent}$ too.
    support: [{by: proof, uses: C3}]
  C3:
    text: Wrong.
    support: [{by: proof}]
    checks: [{holds: lam > 2}]
"""


@pytest.fixture
def project(box):
    box.record("NOTE-1", RECORD)
    return box.load()


def test_a_statement_shows_its_mathematics_assumptions_and_statuses(project):
    statement = project.report.statements["NOTE-1/C1"]
    assert repr(statement) == "<claim NOTE-1/C1: open, pending>"
    shown = statement._repr_markdown_()
    for words in (
        "**NOTE-1/C1** (claim) Contraction",
        r"$\mathbb{R}$",
        r"\left\lVert y\right\rVert \le 2(1 - \lambda \Delta l)",
        r"$\text{(1)}$",
        r"\tag{1}",
        r"*Assuming NOTE-1/small:* It is <em>small</em>. ($\lambda < 1$)",
        "**open · pending**",
        project.report.trust("NOTE-1/C1"),
    ):
        assert words in shown


def test_a_failing_premise_shows_even_after_the_report_is_gone(project, box):
    box.verify()
    gc.disable()
    try:
        report = box.load().report
        statement, alive = report.statements["NOTE-1/C2"], weakref.ref(report)
        del report
        assert alive() is None
    finally:
        gc.enable()
    assert repr(statement) == "<claim NOTE-1/C2: supported, unchecked, at risk>"
    shown = statement._repr_markdown_()
    assert "NOTE-1/C3 is failing" in shown and r"So $1 - \lambda" in shown and "formula{absent}" in shown
    assert statement == box.statement("NOTE-1/C2")


def test_a_formula_shows_as_written_and_is_read_from_any_folder(project, box):
    shown = project.report.show("NOTE-1/rho")
    assert repr(shown) == "NOTE-1/rho: 1 - lam*x"
    assert re.search(r"\$\$1 - \\lambda.*\\Delta l.*\$\$", shown._repr_markdown_())
    assert project.formula("NOTE-1/rho", lam=2, x=3) == -5
    assert project.formula("NOTE-1/rho", lam=2)._repr_latex_() == r"$\displaystyle 1 - 2 x$"
    with pytest.raises(kb.KbError, match="declared positive"):
        project.formula("NOTE-1/rho", lam=-2)
    with pytest.raises(kb.KbError, match="not a statement"):
        project.report.show("NOTE-1")
    box.record("NOTE-2", "title: [")
    with pytest.raises(kb.KbError, match="NOTE-2 has errors"):
        box.load().formula("NOTE-2/rho")


def rendered(text):
    """By a reader that allows HTML and knows no mathematics."""
    return MarkdownIt("commonmark").render(prose(text, lambda span: span.tex))


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x onerror=alert(1)>",
        "`a\n\n<script>x</script>\n\nb`",
        "```\n</code><img src=x>\n\n<img src=x>\n```",
        r"$\text{<img src=x>}$ and $a<img>b$ and $\bad <img src=x>$",
        r"![x](http://example.org/x.png) $![x](y)$ [x](javascript:alert(1)) $\href{javascript:x}{y}$",
        "\ue0007\ue001 &lt;img src=x&gt;",
    ],
)
def test_a_records_text_brings_no_tag_or_link(text):
    assert set(re.findall(r"<(\w+)", rendered(text))) <= {"p", "pre", "code", "span"}


def test_markdown_is_read_as_the_site_reads_it():
    assert rendered("f*g*h costs $5 or $6") == "<p>f*g*h costs <span>$</span>5 or <span>$</span>6</p>\n"
    assert re.sub(r"\s|</?p>", "", rendered("- **a**\n- `$b$`")) == (
        "<ul><li><strong>a</strong></li><li><code><span>$</span>b<span>$</span></code></li></ul>"
    )
