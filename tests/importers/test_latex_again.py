"""The paper stays the source while checks are added in kb."""

from importers.papers import edges, imported

FILE = "records/paper/PAPER-paper.yaml"
PAPER = r"""
    \title{Means}
    \begin{lemma}\label{l}L.\end{lemma}
    \begin{lemma}Every real square is not negative, as is well known.\end{lemma}
    \begin{conjecture}\label{t}T holds on $\R$.\lean{A.t}\end{conjecture}
    \begin{proof}\uses{l}First.\end{proof}
    \begin{proof}Second.\end{proof}
    """


def test_what_was_added_in_kb_outlasts_the_papers_edits(box):
    imported(box, PAPER)
    box.edit(FILE, "- lean: A.t\n", "- lean: A.t\n        complete: true\n      - holds: 1 < 2\n")
    box.edit(FILE, "    support:\n", "    support:\n      - {by: citation, at: mine}\n")
    box.edit(FILE, "macros:\n", "macros:\n  - \\def\\mine{m}\n")
    box.rename("PAPER-paper/l", "PAPER-paper/renamed")
    edited = PAPER.replace("conjecture", "theorem").replace("{A.t}", "{A.u, A.t}").replace("Second", "Other")
    edited = edited.replace(r"\uses{l}", r"\uses{l, new}") + r"\begin{lemma}\label{new}N.\end{lemma}"
    report, problems = imported(box, edited, r"\renewcommand{\R}{R}")
    theorem = report.entry("PAPER-paper").results["t"]
    assert (problems, box.load().problems) == ([], [])
    assert [(c.lean or c.holds, c.complete) for c in theorem.checks] == [
        ("A.u", False),
        ("A.t", True),
        ("1 < 2", False),
    ]
    assert [route.text or route.at for route in theorem.support] == ["mine", "First.", "Other."]
    assert edges(report) == {"t": ["renamed", "new"]}
    assert report.entry("PAPER-paper").macros == (r"\def\mine{m}", r"\renewcommand{\R}{R}")


def test_an_entry_with_no_label_keeps_its_name(box):
    before = set(imported(box, PAPER)[0].statements)
    edited = r"\begin{lemma}Every cube.\end{lemma}" + PAPER.replace("well known", "known")
    report, problems = imported(box, edited)
    assert (problems, len(set(report.statements) - before), before - set(report.statements)) == ([], 1, set())


def test_a_deleted_lemma_goes_unless_kb_refers_to_it(box):
    imported(box, PAPER)
    without = PAPER.replace(r"\begin{lemma}\label{l}L.\end{lemma}", "").replace(r"\uses{l}", r"\uses{}")
    box.record("NOTE-1", "title: One\nclaims: {C: {text: So., support: {uses: PAPER-paper/l}}}\n")
    report, problems = imported(box, without)
    assert ("PAPER-paper/l" in report.statements, [p.code for p in problems]) == (True, ["conflict"])
    box.record("NOTE-1", "title: One\n")
    report, problems = imported(box, without)
    assert ("PAPER-paper/l" in report.statements, problems) == (False, [])


def test_a_lemma_and_its_use_are_deleted_together(box):
    imported(box, PAPER)
    report, problems = imported(
        box, PAPER.replace(r"\label{l}L", r"\label{k}K").replace("uses{l}", "uses{k}")
    )
    assert (problems, edges(report), len(report.statements)) == ([], {"t": ["k"]}, 3)


def test_another_paper_with_the_same_file_name_is_another_record(box):
    works = r"\begin{thebibliography}{9}\bibitem{1}%s\end{thebibliography}"
    imported(box, PAPER + works % "Euclid, Elements.")
    other = r"\title{Primes}\begin{lemma}\label{l}No end.\end{lemma}" + works % "Gauss, Disquisitiones."
    for _ in range(2):
        report, problems = imported(box, other, path="primes/paper.tex")
        assert problems == []
        assert {key: each.record.title[:5] for key, each in report.records.items()} == {
            "LIT-1": "Eucli", "LIT-primes-paper-1": "Gauss",
            "PAPER-paper": "Means", "PAPER-primes-paper": "Prime",
        }  # fmt: skip


def test_a_chapter_with_a_new_title_moves_its_record(box):
    imported(box, r"\chapter{Start}" + PAPER)
    for _ in range(2):
        report, problems = imported(box, r"\chapter{Opening}" + PAPER)
        assert (problems, list(report.records)) == ([], ["PAPER-paper-opening"])
        assert report.resolve("PAPER-paper-start/t") == "PAPER-paper-opening/t"


def test_a_new_label_takes_along_what_was_added(box):
    imported(box, PAPER)
    box.edit(FILE, "text: L.\n", "text: L.\n    checks: {holds: 1 < 2}\n")
    box.record("NOTE-1", "title: One\nclaims: {C: {text: So., support: {uses: PAPER-paper/l}}}\n")
    for _ in range(2):
        report, problems = imported(box, PAPER.replace("{l}", "{k}"))
        assert (problems, edges(report)) == ([], {"C": ["k"], "t": ["k"]})
        assert len(report.statements["PAPER-paper/k"].checks) == 1


def test_a_chapter_that_is_gone_is_reported(box):
    imported(box, r"\chapter{One}" + PAPER + r"\chapter{Two}\begin{lemma}\label{m}M.\end{lemma}")
    _, (problem,) = imported(box, r"\chapter{One}" + PAPER)
    assert "the paper no longer gives PAPER-paper-two" in problem.message


def test_nothing_is_guessed_from_the_words_of_an_export(box):
    box.record(
        "NOTE-1",
        """
        title: One
        sections: {Proof of Theorem 1.1: '**Proof.** Words.'}
        results:
          a: A.
          b: {text: B., support: [{by: proof, text: Proof of Theorem 1.1.}, {by: proof}]}
        """,
    )
    box.kb("export", "--format", "latex", "--output", "out")
    (box.root / "records/NOTE-1.yaml").unlink()
    assert box.bring("out/records.tex").problems == []
    assert [[r.by for r in s.routes] for s in box.load().report.statements.values()] == [
        [],
        ["proof", "proof"],
    ]
