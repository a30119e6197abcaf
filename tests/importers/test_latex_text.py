"""A paper's text as Markdown, its macros, and what is wrong with it."""

import pytest
from importers.papers import imported, warnings

from kb.importers.batch import import_paths
from kb.notation.html import plain
from kb.site.prose import Prose


def converted(box, text, preamble=""):
    report, problems = imported(box, rf"\begin{{theorem}}\label{{t}}{text}\end{{theorem}}", preamble)
    return report.entry("PAPER-paper/t").text, problems, report


@pytest.mark.parametrize(
    ("latex", "markdown"),
    [
        (r"\emph{a \textbf{b}} {\it c\/} \texttt{d\_e}", "*a **b*** *c* `d_e`"),
        (r"H\"older, Erd\H{o}s, \c ca, \ss{} ``a''--b~\S 3", "Hölder, Erdős, ça, ß “a”–b §3"),
        ("50\\% % no\n c", "50% c"),
        (r"\$5 * x\_1 \verb|%`|", r"\$5 \* x\_1 `` %` ``"),
        (r"\begin{itemize}\item a\begin{enumerate}\item b\item c\end{enumerate}\item[*] d\end{itemize}",
         "- a\n\n  1. b\n  2. c\n- **\\*** d"),
        (r"\begin{enumerate}[label=(\roman*)]\item\label{i} a \[x\] b\end{enumerate} By \ref{i}.",
         "- **(i)** a\n  $$x$$\n  b\n\nBy (i)."),
        (r"\begin{quote}a $$x$$\end{quote}", "> a\n> $$x$$"),
        (r"\begin{tabular}{ll}a & $|x|$\\\hline \multicolumn{2}{c}{b|c}\end{tabular}",
         "| a | $|x|$ |\n| --- | --- |\n| b\\|c | |"),
        (r"a\footnote{See $x$.} b\\ - c", "a[^1] b\\\n\\- c\n\n[^1]: See $x$."),
        (r"\href{https://example.org/a%20b}{A} \url{https://example.org/a_b}",
         "[A](https://example.org/a%20b) [https://example.org/a\\_b](https://example.org/a_b)"),
        ("\\begin{verbatim}\n$a %b\n\\end{verbatim}", "```\n$a %b\n```"),
        (r"\( x \)2 $$y \eqno(*)$$", "\\(x{}\\)2\n$$y \\tag*{$(*)$}$$"),
        (r"\iffalse no \else yes \fi\newif\ifx@\x@true\ifx@ too\fi", "yes too"),
    ],
)  # fmt: skip
def test_text_becomes_markdown(box, latex, markdown):
    assert converted(box, latex)[:2] == (markdown, [])
    assert box.load().problems == []


@pytest.mark.parametrize(
    ("preamble", "latex", "shown"),
    [
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}", r"\be x \ee", "x (1)"),
        (
            r"\newcommand{\name}{SGD\xspace}\newcommand{\N}{\ensuremath{n}}",
            r"\name on \N{} $\N$",
            "SGD on n n",
        ),
        (r"\DeclarePairedDelimiter{\p}{(}{)}\DeclareMathOperator{\tr}{tr}", r"$\tr\p*{x}$", "tr (x)"),
        (r"\newcommand{\f}{a}", r"$\f$ {\renewcommand{\f}{b}$\f$} $\f$ \def\f{c}$\f$", "a b a c"),
        ("", r"$\phi$ \renewcommand{\phi}{x}$\phi$", "φ x"),
        (r"\newcommand{\E}[1][]{E\ifthenelse{\equal{#1}{}}{}{_#1}}", r"$\E$ $\E[x]$", "E E_x"),
        (r"\newcommand{\E}[1]{E\ifx\relax#1\relax\else(#1)\fi}", r"$\E{}$ $\E{\alpha}$", "E E(α)"),
        (
            r"\def\l#1{\ifx\l#1\else\d{#1}\expandafter\l\fi}"
            r"\def\d#1{\expandafter\def\csname v#1\endcsname{\ensuremath{#1_0}}}\l AB\l",
            r"$\vA\vB$",
            "A_0 B_0",
        ),
        (r"\makeatletter\def\coloneqq{\@weird{=}}\makeatother", r"$a\coloneqq b$", "a≔b"),
        (r"\def\part{\partial}\def\H{\mathcal H}", r"$\part\H$ Erd\H{o}s", "∂ H Erdős"),
        (r"\newcommand\code[1]{\lstinline|#1|}", r"\code{a_b} \lstinline{c%}", "a_b c%"),
        (r"\def\n{\stepcounter{equation}\tag{\theequation}}", r"\begin{align*}a\\b\n\end{align*}", "a b (1)"),
        (r"\def\ind{\protect\mathpalette{\protect\i}{\perp}}\def\i#1#2{{#1#2}}", r"$\ind$", "⟂"),
        (
            "",
            r"\begin{subequations}\label{g}\begin{gather}a\\b\end{gather}\end{subequations} \eqref{g}",
            "a (1) b (2) (1)",
        ),
        ("", r"\[\begin{cases*}1 & if $x$\end{cases*}\]", "{1 if x"),
        (r"\newenvironment{note}[1]{#1: \itshape}{.}", r"\begin{note}{N}so\end{note}", "N: so."),
    ],
)
def test_macros_mean_what_they_do_in_the_paper(box, preamble, latex, shown):
    text, problems, report = converted(box, latex, preamble)
    assert (plain(Prose(report).block(text, "PAPER-paper")), problems) == (shown, [])


def test_a_style_file_gives_macros_and_cannot_redefine_the_structure(box):
    box.write("paper/mine.sty", r"\def\section{\@startsection{a}}\def\label#1{}\newcommand\E{E}")
    assert converted(box, r"$\E$", r"\usepackage{amsmath, mine}")[1] == []


@pytest.mark.parametrize(
    ("latex", "kept", "code"),
    [
        (r"\odd{words}", r"`\odd{words}`", "kept-as-source"),
        (r"\begin{odd}words\end{odd}", r"`\begin{odd}` words `\end{odd}`", "kept-as-source"),
        (r"\begin{tikzpicture}\draw (0,0);\end{tikzpicture}", r"\draw (0,0);", "kept-as-source"),
        (r"$\odd x$", r"$\odd x$", "tex"),
        (r"\textbf\emph", r"`\emph`", "kept-as-source"),
        (r"\ref{gone}", "`gone`", "unknown-reference"),
        (r"\cite{gone}", "[gone]", "unknown-reference"),
        (r"\includegraphics{plot}", r"`\includegraphics{plot}`", "kept-as-source"),
        (r"\input{gone}", r"`\input{gone}`", "missing-file"),
        (r"\input{../secret}", r"`\input{../secret}`", "missing-file"),
        (r"\input{link}", r"`\input{link}`", "missing-file"),
        (r"\input{paper}", r"`\input{paper}`", "missing-file"),
        ("$x\n\ny", "`$`x", "kept-as-source"),
        (r"\newcommand{\a}{#1 b}", "#1 b", "kept-as-source"),
    ],
)
def test_what_is_not_converted_stays_and_is_reported(box, latex, kept, code):
    secret = box.write("secret.tex", "Private.")
    (box.root / "paper").mkdir()
    (box.root / "paper/link.tex").symlink_to(secret)
    text, problems, _ = converted(box, f"So\n{latex}")
    assert kept in text
    assert set(warnings(problems)) == {(2, code)}
    assert problems[0].file.endswith("paper.tex")


def test_a_picture_is_copied(box):
    box.write("paper/figures/plot.png", b"\x89PNG")
    latex = r"\begin{figure}\includegraphics[width=1cm]{plot}\caption{So.}\label{f}\end{figure} In \cref{f}."
    text, problems, _ = converted(box, latex, r"\graphicspath{{figures/}}")
    (copy,) = (box.root / "site/images").iterdir()
    assert (text, problems) == (f"![](images/{copy.name})\n\n**Figure 1.** So.\n\nIn Figure 1.", [])


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"\begin{lemma}a", r"this \begin{lemma} has no \end"),
        (r"\begin{align}a", "the mathematics that starts here does not end"),
        (r"\def\a{\a}\a", "expands macros more than 10,000 times"),
        (r"\def\a#1{\a{#1#1}}\a x", "macros add more than 200,000 characters"),
        (r"\emph$x$", "this argument needs braces"),
        (r"\iffalse " * 3000, "too many commands cannot be read"),
        (r"\\[" * 1000, "optional arguments are nested too deeply"),
        ("{" * 100, "nested more than 60 deep"),
    ],
    ids=lambda value: value[:20],
)
def test_a_paper_that_cannot_be_read_is_refused_with_its_line(box, latex, cause):
    report, (problem,) = imported(box, f"So\n{latex}")
    assert (problem.severity, problem.line, report.records) == ("error", 2, {})
    assert cause in problem.message


def test_files_that_multiply_meet_the_limit(box):
    for number in range(30):
        box.write(f"paper/f{number}.tex", rf"\input{{f{number + 1}}}\input{{f{number + 1}}}")
    assert "larger than 5 MB" in imported(box, r"\input{f0}")[1][0].message


def test_bom_and_crlf_change_nothing(box):
    text = "\\begin{lemma}\nA % b\nc.\n\nD.\n\\end{lemma}\n"
    file = box.write("a.tex", text.encode())
    import_paths(box.root, [file])
    box.write("a.tex", text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert import_paths(box.root, [file]).unchanged == ["PAPER-a"]
