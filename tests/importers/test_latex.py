"""What a paper's statements, proofs and references become."""

import pytest
from blueprint import write_blueprint
from importers.papers import PREAMBLE, edges, imported, warnings

from kb.notation.html import plain
from kb.site.prose import Prose


def test_a_paper_becomes_a_record(box):
    box.write("paper/refs.bib", "@book{hlp, title={Inequalities}, author={G. H. Hardy}, year=1934}")
    box.write("paper/parts/one.tex", r"\begin{lemma}[Squares]\label{lem:sq}$x^2 \ge 0$ on $\R$.\end{lemma}")
    report, problems = imported(
        box,
        r"""
        \title{Means}\author{G. H. Hardy\\ Cambridge \and G. P\'olya}\maketitle
        \begin{abstract}We \emph{compare} means.\end{abstract}
        \section{Results}\label{sec:r}
        \begin{assumption}\label{a}Neither is negative.\end{assumption}
        \begin{definition}\label{d}The mean.\end{definition}
        \input{parts/one}
        \begin{proof}Clear.\end{proof}
        \begin{theorem}\label{thm:main}Under Assumption~\ref{a}, it holds.\end{theorem}
        \begin{proof}By \cref{lem:sq} in Section~\ref{sec:r}.\end{proof}
        \begin{theorem}[{\cite[Thm.~9]{hlp}}]\label{known}So for $n$.\end{theorem}
        \begin{conjecture}\label{c}More than \cite{hlp}.\end{conjecture}
        \begin{remark}An aside.\end{remark}
        \bibliography{refs}
        """,
    )
    assert (problems, box.load().problems) == ([], [])
    record = report.entry("PAPER-paper")
    assert (record.title, record.authors) == ("Means", ("G. H. Hardy", "G. Pólya"))
    assert (record.summary, record.extra) == ("We *compare* means.", {"address": "Cambridge"})
    assert record.macros == (r"\newcommand{\R}{\mathbb{R}}",)
    assert "**Remark 1.6.** An aside." in record.sections["Results"]
    assert {s.name: (s.group, s.standing, [r.by for r in s.routes]) for s in report.statements.values()} == {
        "d": ("definitions", "supported", []),
        "lem-sq": ("results", "supported", ["proof"]),
        "thm-main": ("results", "supported", ["proof"]),
        "known": ("results", "supported", ["citation"]),
        "c": ("claims", "open", []),
    }
    assert (record.results["lem-sq"].title, record.results["lem-sq"].at) == ("Squares", "Lemma 1.2")
    (cited,), (proof,) = record.results["known"].support, record.results["thm-main"].support
    assert (cited.cites, cited.at) == (("LIT-hlp",), "Thm. 9")
    assert (proof.uses, proof.inferred, record.results["thm-main"].assumes) == (("lem-sq",), True, ("a",))
    assert plain(Prose(report).inline(proof.text, "PAPER-paper")) == "By Lemma 1.2 in Section 1."


def test_a_blueprint_keeps_its_edges_and_believes_no_leanok(box):
    box.write("src/macros/print.tex", r"\newcommand{\lean}[1]{}\newcommand{\uses}[1]{}\newcommand{\leanok}{}")
    for name in ("web", "print"):
        box.write(
            f"src/{name}.tex", PREAMBLE + r"\input{macros/print}\begin{document}\input{content}\end{document}"
        )
    box.write(
        "src/content.tex",
        r"""
        \chapter{Basics}
        \begin{definition}\label{d1}\lean{A.d}\leanok One.\end{definition}
        \begin{definition}\label{d2}\uses{d1}Two.\end{definition}
        \begin{lemma}\label{l}\uses{d2}\lean{A.l, A.l'}\leanok
          $\R$\begin{equation}a\label{e}\end{equation}\end{lemma}
        \chapter{The end}\label{ch:end}
        \begin{theorem}\label{t}\uses{d1}So.\end{theorem}
        \begin{proof}\leanok\uses{l,
          d1}Not from \ref{d2}, but \eqref{e}.\end{proof}
        \begin{theorem}\label{u}Too.\end{theorem}
        \begin{theorem}\label{v}Also.\end{theorem}
        \begin{proof}\uses{d1}TODO\end{proof}
        \begin{proof}\proves{u}\uses{gone}So.\end{proof}
        """,
    )
    done = box.json("import", "src")
    assert done["created"] == ["PAPER-blueprint-basics", "PAPER-blueprint-end"]
    assert [(p["file"], p["line"]) for p in done["problems"]] == [("src/content.tex", 13)]
    project = box.load()
    report = project.report
    assert project.problems == []
    assert edges(report) == {"d2": ["d1"], "l": ["d2"], "t": ["d1", "l"], "u": ["gone"], "v": ["d1"]}
    assert [s.name for s in report.statements.values() if s.standing == "supported"] == ["d1", "d2"]
    lemma = report.statements["PAPER-blueprint-basics/l"]
    assert [(c.check.lean, c.check.complete) for c in lemma.checks] == [("A.l", False), ("A.l'", False)]
    assert lemma.verification == "pending"
    proof = report.statements["PAPER-blueprint-end/t"].routes[0].text
    assert plain(Prose(report).inline(proof, "PAPER-blueprint-end")) == "Not from Definition 1.0.2, but (1)."
    for path in ("src/web.tex", "src/content.tex"):
        assert box.json("import", path)["unchanged"] == done["created"]


STATED = r"""
    \section{Results}
    \begin{lemma}\label{l}L.\end{lemma}
    \begin{theorem}[Big one]\label{t}T.\end{theorem}
    \begin{corollary}\label{c}C.\end{corollary}
    \appendix\section{Proofs}
    """


@pytest.mark.parametrize(
    "proof",
    [
        r"\begin{proof}[Proof of Theorem 1.2]By \ref{l}.\end{proof}",
        r"\begin{proof}[Proof of Thm.~\ref{t} assuming Lemma~\ref{l}]By \ref{l}.\end{proof}",
        r"\begin{proof}[\textbf{Proof of \Cref{t}}]By \ref{l}.\end{proof}",
        r"\begin{proof}[of Theorem \ref{t}]By \ref{l}.\end{proof}",
        r"\begin{proof}[Proof of the big one]By \ref{l}.\end{proof}",
        r"\subsection{Proof of Theorem~\ref{t}}We start. \begin{proof}By \ref{l}.\end{proof}",
        r"\subsection{Proof of Theorem 1.2}First. \subsubsection{Then}By \ref{l}. \section{B}\ref{c}",
        r"\begin{theorem*}[Restatement of \cref{t}]T.\end{theorem*}\begin{proof}By \ref{l}.\end{proof}",
        r"\newenvironment{pof}[1]{\noindent{\bf Proof of #1.}}{\qed}"
        r"\begin{pof}{Theorem \ref{t}}By \ref{l}.\end{pof}",
    ],
)
def test_a_proof_in_the_appendix_finds_its_theorem(box, proof):
    report, problems = imported(box, STATED + proof)
    assert problems == []
    assert {s.name: len(s.routes) for s in report.statements.values()} == {"l": 0, "t": 1, "c": 0}
    assert edges(report) == {"t": ["l"]}


@pytest.mark.parametrize("title", ["[Proof of Theorem 7]", r"[Proof of Lemma 1.2]", ""])
def test_a_proof_of_nothing_known_supports_nothing(box, title):
    report, problems = imported(box, STATED + rf"\begin{{proof}}{title}Thus.\end{{proof}}")
    assert {s.standing for s in report.statements.values()} == {"open"}
    assert "Thus." in report.entry("PAPER-paper").sections["Proofs"]
    assert [p.code for p in problems] == ["kept-aside"]


@pytest.mark.parametrize(
    ("first", "title", "routes"),
    [
        (r"\begin{proof}See the appendix.\end{proof}", "", [("proof", ["l"])]),
        (r"\begin{proof}[Proof of part (i)]So.\end{proof}", " (ii)", [("proof", ["l"])]),
        (r"\begin{proof}[Proof sketch]Roughly.\end{proof}", "", [("sketch", ["l"]), ("proof", ["l"])]),
        (r"\begin{proof}Directly.\end{proof}", ", again", [("proof", []), ("proof", ["l"])]),
    ],
)
def test_only_a_whole_proof_is_a_route_of_its_own(box, first, title, routes):
    last = rf"\begin{{proof}}[Proof of \cref{{c}}{title}]By \ref{{l}}.\end{{proof}}"
    report, _ = imported(box, STATED.replace(r"\appendix", first + r"\appendix") + last)
    assert [(r.by, list(r.uses)) for r in report.entry("PAPER-paper/c").support] == routes


@pytest.mark.parametrize(
    "proof",
    [
        r"We now prove Theorem~\ref{t}. \begin{proof}So, \ref{l}.\end{proof}",
        r"\paragraph{Proof of Theorem 0.1.}\begin{proof}So, \ref{l}.\end{proof}",
        r"We are ready to prove the theorem. \begin{proof}So, \ref{l}.\end{proof}",
        r"\begin{proof}(of Theorem~\ref{t}) So, \ref{l}.\end{proof}",
        r"\proof{Proof of Theorem~\ref{t}.} So, \ref{l}.\endproof",
        r"\begin{proof}By Lemma~\ref{l}.\end{proof}",
        r"{\renewcommand{\proofname}{Proof of \theoremref{t}}\begin{proof}So, \lemmaref{l}.\end{proof}}",
        r"\begin{proof}[Lemma~\ref{l} implies Theorem~\ref{t}]So.\end{proof}",
        r"\begin{proof}[Proof of Theorem~\ref{t}, assuming \cref{l}]So.\end{proof}",
        r"\begin{reptheorem}{t}T.\end{reptheorem}\begin{proof}So\footnote{\ref{l}}.\end{proof}",
    ],
)
def test_a_proof_does_not_go_to_the_lemma_that_it_only_follows(box, proof):
    report, _ = imported(
        box, r"\begin{theorem}\label{t}T.\end{theorem}\begin{lemma}\label{l}L.\end{lemma}" + proof
    )
    assert (edges(report), report.statements["PAPER-paper/l"].routes) == ({"t": ["l"]}, ())


@pytest.mark.parametrize(
    "rest",
    [
        r"\begin{proof}\leanok\end{proof}",
        r"\begin{proof}TODO: write this.\end{proof}",
        r"\begin{proof}\todo{prove}\end{proof}",
        r"\begin{proof}The proof is omitted.\end{proof}",
        r"\begin{proof}See the supplement.\end{proof}",
        r"\begin{proof}[Proof of (i)]So.\end{proof}",
        r"\begin{example}E.\end{example}\begin{proof}So.\end{proof}",
        r"\begin{sublemma}S.\end{sublemma}\begin{proof}So.\end{proof}",
        r"\textbf{Lemma A.} Less. \begin{proof}So.\end{proof}",
        r"\section{Towards a proof of Theorem~\ref{t}}We tried.",
        r"\section{Proof of Theorem~\ref{t}}",
        r"\if0\begin{proof}So.\end{proof}\fi",
        r"\newtoggle{full}\iftoggle{full}{\begin{proof}So.\end{proof}}{}",
        r"\excludecomment{old}\begin{old}\begin{proof}So.\end{proof}\end{old}",
        r"\sout{\begin{proof}So.\end{proof}}",
        r"\uses{gone}\begin{proof}So.\end{proof}",
        r"\begin{proof}\[x\uses{gone}\]\end{proof}",
        r"$$\frac{a}{b$$\begin{lemma}$$c}$$\end{lemma}\begin{proof}So.\end{proof}",
        r"\begin{proof}See Appendix \ref{a}.\end{proof}\section{B}\label{a}\begin{lemma}L.\end{lemma}So.",
    ],
)
def test_a_theorem_is_not_supported_without_cause(box, rest):
    report, _ = imported(box, r"\begin{theorem}[Improving on \cite{x}]\label{t}T.\end{theorem}" + rest)
    assert report.statements["PAPER-paper/t"].standing == "open"


@pytest.mark.parametrize(
    "proof",
    [
        "Trivial.",
        r"The proof is the same as in Section~\ref{s}.",
        r"We use Section~\ref{s}.",
        "To be safe, we check $x$ twice.",
    ],
)
def test_a_short_proof_is_a_proof(box, proof):
    text = r"\section{S}\label{s}So.\section{T}\begin{lemma}\label{l}L.\end{lemma}"
    report, problems = imported(box, text + rf"\begin{{proof}}{proof}\end{{proof}}")
    assert ([route.by for route in report.statements["PAPER-paper/l"].routes], problems) == (["proof"], [])


def test_theorems_of_other_packages(box):
    report, problems = imported(
        box,
        r"""
        \newtcbtheorem[number within=section]{boxed}{Theorem}{colback=red}{th}
        \begin{boxed}{In a box}{b}B.\end{boxed}
        \begin{lemma}[name=Keyed, label=k, restate=again]K.\end{lemma}
        \begin{theoremrep}\label{r}R.\end{theoremrep}
        \again* \begin{proof}By \ref{th:b}.\end{proof}
        """,
    )
    assert (problems, edges(report)) == ([], {"k": ["th-b"]})
    assert [s.statement.title for s in report.statements.values()] == ["In a box", "Keyed", ""]


def test_a_proof_that_uses_its_own_theorem_is_a_circle(box):
    report, _ = imported(box, r"\begin{lemma}\label{l}L.\end{lemma}\begin{proof}\uses{l}So.\end{proof}")
    assert (edges(report), report.statements["PAPER-paper/l"].standing) == ({"l": ["l"]}, "open")


def test_a_paper_may_show_a_checked_formula(box):
    box.record("NOTE-1", "title: One\nsymbols: {x: real}\nformulas: {f: x + 1}\n")
    report, problems = imported(box, r"\begin{lemma}\label{l}$2\kbformula{NOTE-1/f}$\end{lemma}")
    assert (Prose(report).words(report.entry("PAPER-paper/l").text), problems) == ("2(x + 1)", [])


def test_a_restatable_theorem_is_one_statement(box):
    report, problems = imported(
        box,
        r"""
        \begin{restatable}[Big]{theorem}{big}\label{t}T.\end{restatable}
        \begin{lemma}\label{l}L.\end{lemma}
        \section{Proofs}\big*
        \begin{proof}By \ref{l}.\end{proof}
        """,
    )
    assert (problems, edges(report), len(report.statements)) == ([], {"t": ["l"]}, 2)


def test_references_give_premises_and_no_circle(box):
    report, problems = imported(
        box,
        r"""
        \begin{assumption}\label{a1}A.\end{assumption}
        \begin{assumption}\label{a2}B.\end{assumption}
        \begin{assumption}\begin{enumerate}[(i)]\item\label{a3}C.\end{enumerate}\end{assumption}
        \begin{theorem}\label{t}Under \ref{a1}--\ref{a3}.\end{theorem}
        \begin{lemma}\label{l}\begin{equation}a\label{e}\end{equation}\end{lemma}
        \begin{proof}We need this for Theorem \ref{t}.\end{proof}
        \begin{proof}[Proof of \cref{t}]
          \begin{claim}\label{inner}Inner.\end{claim}\begin{proof}Easy.\end{proof}
          So $b \overset{\eqref{e}}{=} c$.
        \end{proof}
        """,
    )
    assert edges(report) == {"t": ["inner", "l"]}
    assert len(report.statements["PAPER-paper/t"].assumes) == 3
    assert warnings(problems) == [(7, "guessed")]
    assert box.load().problems == []


@pytest.mark.parametrize(
    ("body", "proof", "by"),
    [
        (r"\cite{k} It is.", "", ["citation"]),
        (r"It is (see \cite{k}).", "", ["citation"]),
        (r"The bound of \cite{k} is tight.", "", []),
        (r"We improve on \cite{k}.", "", []),
        ("It is.", r"See \cite[p.~3]{k}.", ["citation"]),
        ("It is.", r"Adapt \cite{k} to $x$.", ["proof"]),
    ],
)
def test_only_a_theorem_that_only_cites_gets_a_citation(box, body, proof, by):
    proof = proof and rf"\begin{{proof}}{proof}\end{{proof}}"
    works = r"\begin{thebibliography}{9}\bibitem{k}Euclid, \emph{Elements}.\end{thebibliography}"
    report, _ = imported(box, rf"\begin{{theorem}}\label{{t}}{body}\end{{theorem}}{proof}{works}")
    assert [route.by for route in report.statements["PAPER-paper/t"].routes] == by
    assert report.entry("LIT-k").title == "Euclid, *Elements*."


def test_environments_have_the_names_that_the_paper_gives_them(box):
    report, _ = imported(
        box,
        r"""
        \declaretheorem[name=Definition, numberwithin=section]{dd}
        \declaretheorem[sibling=dd, title={Standing Assumption}]{sa}
        \newtheorem{satz}{Satz}\newtheorem*{zz}{Beispiel}
        \section{One}\begin{dd}\label{def:a b}D.\end{dd}\begin{sa}\label{s}S.\end{sa}
        \begin{satz}\label{lem:x'}X.\end{satz}\begin{satz}\label{lem-x}Y.\end{satz}\begin{zz}Z.\end{zz}
        """,
    )
    entries = {a.partition("/")[2]: (g, report.entry(a).at) for a, g in report.groups.items() if "/" in a}
    assert entries == {
        "def-a-b": ("definitions", "Definition 1.1"),
        "s": ("assumptions", "Standing Assumption 1.2"),
        "lem-x-2": ("results", "Satz 1"),
        "lem-x": ("results", "Satz 2"),
    }


def test_a_large_blueprint_keeps_every_statement_and_edge(box):
    uses = write_blueprint(box.root / "in")
    assert box.bring().problems == []
    project = box.load()
    assert (project.problems, len(project.report.records), len(project.report.statements)) == ([], 12, 200)
    assert {name: set(premises) for name, premises in edges(project.report).items()} == {
        label.replace(":", "-"): {each.replace(":", "-") for each in premises}
        for label, premises in uses.items()
        if premises
    }
