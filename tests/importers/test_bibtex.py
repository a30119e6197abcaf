import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.exporters.bibliography import as_bibtex
from kb.notation import bibtex_text

FIELDS = {"title", "authors", "year", "venue", "doi", "arxiv", "url", "tags", "summary"}


def facts(box):
    records = box.load().report.records
    return {
        key: found.record.model_dump(include=FIELDS, exclude_defaults=True) for key, found in records.items()
    }


def round_trip(box, tmp_path):
    other = type(box)(tmp_path / "other")
    other.write("in/out.bib", as_bibtex(box.load().report).encode())
    assert other.bring().problems == []
    return other


def test_entries_become_literature(box):
    box.sample("library.bib")
    assert (box.bring().problems, box.load().problems) == ([], [])
    assert facts(box) == {
        "LIT-mueller-2020": {
            "title": r"Brownian paths in $\mathbb{R}^d$: 50% & more",
            "authors": ("Jérôme Müller", "Ada van der Berg", "Walks and Paths Group"),
            "year": "2020",
            "venue": "Journal of Walks",
            "doi": "10.1000/walk_1",
            "tags": ("walks", "limits"),
        },
        "LIT-ng2021": {
            "title": "Notes on the Journal of Walks",
            "authors": ("Ana Ng",),
            "year": "2021",
            "arxiv": "2101.00001",
            "url": "https://example.org/~ng/a%20b?x=1&y=2",
            "summary": "Nearly 100% of walks return.",
        },
    }


def test_ids_do_not_depend_on_other_entries(box):
    box.sample("library.bib")
    box.bring()
    box.write(
        "in/library.bib", "@book{first, title={A}}\n% @book{off, title={B}}\n" + box.read("in/library.bib")
    )
    outcome = box.bring()
    assert (outcome.created, outcome.unchanged) == (["LIT-first"], ["LIT-mueller-2020", "LIT-ng2021"])


@pytest.mark.parametrize(
    "entry",
    [
        "@book{b, title={open {brace},",
        "@book{b, title={x} year={1}}",
        '@book{b, title="x" year="1"}',
        "@book{a, title={again}}",
        "@book{, title={x}}",
        "@book{b, short title={x}}",
    ],
)
def test_a_bad_entry_costs_only_itself(box, entry):
    box.write("in/x.bib", f"@book{{a, title={{A}}}}\n{entry}\n@book{{c, title={{C}}}}\n")
    outcome = box.bring()
    assert (outcome.created, [(p.line, p.severity) for p in outcome.problems]) == (
        ["LIT-a", "LIT-c"],
        [(2, "error")],
    )


def test_an_export_keeps_the_entry_and_follows_edits(box, tmp_path):
    box.sample("library.bib")
    box.bring()
    box.edit(box.path("LIT-ng2021"), "Ana Ng", "Ana Ngô")
    box.edit(box.path("LIT-mueller-2020"), "venue: Journal of", "venue: Annals of")
    exported = box.run("kb", "export", "--format", "bibtex").stdout
    for line in (
        "@article{mueller:2020,",
        "{B}rownian",
        "van der Berg, Ada",
        "pages = {1--20}",
        "journal = {Annals of",
    ):
        assert line in exported
    assert r"author = {Ana Ng{\^o}}" in exported
    assert facts(round_trip(box, tmp_path)) == facts(box)


def test_an_export_keeps_text_as_text(box, tmp_path):
    record = {
        "title": r"a} 5% #1 x_i ~ \input{f} μ é -- $y^2$",
        "authors": ["A and B", "C D"],
        "venue": "R&D",
    }
    box.record(
        "LIT-1",
        json.dumps(record, ensure_ascii=False)
        .replace('"a}', "'a}")
        .replace('2$"', "2$'")
        .replace("\\\\", "\\"),
    )
    assert r"\textbraceright{} 5\% \#1 x\_i \textasciitilde{} \textbackslash{}input" in as_bibtex(
        box.load().report
    )
    assert facts(round_trip(box, tmp_path)) == facts(box)
    assert bibtex_text.encode(r"$\input{f}$").startswith(r"\$\textbackslash{}input")


@given(st.text(" ab-'`\"!?{}\\%&#_^~<>|@éßØłçǎμ–—’“∞中", max_size=12))
def test_latex_reads_back(text):
    assert bibtex_text.decode(bibtex_text.encode(text)) == " ".join(text.split())
    assert bibtex_text.is_balanced(bibtex_text.encode(text))


def test_remarks_and_repeats_are_passed_over(box):
    entry = "@book{a,\n  title = {A},  % checked\n  % year = {1999},\n  year = 2000\n}\n"
    box.write("in/x.bib", entry + "% @book{b,\n%  title = {B},\n% }\n")
    box.write("in/y.bib", entry)
    assert box.bring().problems == []
    assert facts(box) == {"LIT-a": {"title": "A", "year": "2000"}}


def test_an_entry_does_not_replace_a_record_from_markdown(box):
    box.one("# T\n\nMy reading.", "LIT-1.md")
    box.write("refs.bib", as_bibtex(box.load().report))
    assert [problem.code for problem in box.bring("refs.bib").problems] == ["conflict"]
    assert box.get("LIT-1").sections == {"Preamble": "My reading."}


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"The \texttt{Lean} \textsf{4} \mbox{prover}", "The Lean 4 prover"),
        (r"{\em On} {\sc Sat}, \enquote{again}, 2\textsuperscript{nd}", "On Sat, “again”, 2nd"),
        (r"{\noopsort{a}}\ensuremath{\alpha_1}-stable \(x\)", r"$\alpha_1$-stable \(x\)"),
        (r"\href{https://a.org}{Home}, \url{a.org/~b_c}", "Home (https://a.org), a.org/~b_c"),
        (r"Gel\cprime fand, W\polhk{a}s, \'{\i}, \v S, \H{o}", "Gel\u02b9fand, Wąs, í, Š, ő"),
        (r"$\begin{matrix}a & b\end{matrix}$ & co", r"$\begin{matrix}a & b\end{matrix}$ & co"),
        (r"In \${\textbackslash}mathbb\{{R}\}{\textasciicircum}d\$, for \$5", r"In $\mathbb{R}^d$, for \$5"),
    ],
)
def test_no_word_of_a_title_is_lost(box, tex, text):
    assert box.one(f"@misc{{a, title = {{{tex}}}}}", "x.bib").title == text
    assert box.outcome.problems == []


@pytest.mark.parametrize("tex", [r"\coq{} and \tool{Lean}{4}", r"After \cite{knuth}", r"\begin{x}y\end{x}"])
def test_an_unknown_command_keeps_its_source_and_is_reported(box, tex):
    assert box.one(f"@misc{{a,\n title = {{{tex}}}}}", "x.bib").title == tex
    assert [(p.line, p.code) for p in box.outcome.problems] == [(2, "kept-as-source")]


def test_names(box):
    names = r"Mu\~noz, J.~K. and Pe\~{n}a, A and family=Berg, given=Ada, prefix=van der and others"
    record = box.one(f"@misc{{a, title = {{T}}, author = {{{names}}}}}", "x.bib")
    assert record.authors == ("J. K. Muñoz", "A Peña", "Ada van der Berg", "et al.")
    box.edit(box.path("LIT-a"), "A Peña", "B Peña")
    assert "van der Berg and others}" in as_bibtex(box.load().report)


def test_repeated_fields(box):
    fields = "keywords={a, b}, keywords={b; c}, year=1999, year=1999, title={One},\nTITLE={Two}"
    record = box.one(f"@misc{{a, {fields}}}", "x.bib")
    assert (record.tags, record.year, record.title) == (("a", "b", "c"), "1999", "One")
    assert record.extra["repeated_fields"] == {"title": ["Two"]}
    assert [(p.line, p.severity) for p in box.outcome.problems] == [(2, "warning")]


def test_crossref_hands_down_the_volume(box):
    box.write(
        "in/x.bib",
        """
        @inproceedings{a, title = {A}, crossref = {VOL}}
        @inproceedings{b, title = {B}, date = {2001-02-03}, crossref = {vol}}
        @proceedings{vol, title = {Walks}, year = 1999, publisher = {P}, doi = {10.1/v}, crossref = {vol}}
        @inproceedings{c, title = {C}, crossref = {gone}}
        """,
    )
    assert [(p.line, p.code) for p in box.bring().problems] == [(4, "unknown-reference")]
    assert facts(box)["LIT-a"] == {"title": "A", "year": "1999", "venue": "Walks"}
    assert (facts(box)["LIT-b"]["year"], facts(box)["LIT-vol"]["venue"]) == ("2001", "P")


def doubling(times):
    return '@string{s0 = "ab"}\n' + "".join(f"@string{{s{n + 1} = s{n} # s{n}}}\n" for n in range(times))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (doubling(60), 17, "more than 100,000 characters in one value"),
        (doubling(15) + "".join(f"@misc{{k{n}, note = s15}}\n" for n in range(999)), 167, "10,000,000"),
    ],
    ids=["doubling", "many uses"],
)
def test_strings_without_bounds_are_refused(box, text, line, cause):
    box.write("refs.bib", (text + "@misc{fine, title = {Fine}}").encode())
    [problem] = box.json("import", "refs.bib", status=1)["problems"]
    assert (problem["file"], problem["line"]) == ("refs.bib", line)
    assert cause in problem["message"]
    assert not list((box.root / "records").iterdir())


def test_a_string_that_names_itself_stands_for_that_word(box):
    box.write("refs.bib", "@string{ieee = ieee}\n@misc{fine, title = ieee}")
    box.kb("import", "refs.bib")
    assert box.load().report.entry("LIT-fine").title == "ieee"


def test_an_accent_may_start_any_name(box):
    entry = r"@book{k, title={10\textsuperscript{6}}, author={Euclid and \v{C}ech, E. and \'Emile Picard}}"
    record = box.one(entry, "refs.bib")
    assert (record.title, record.authors) == ("10⁶", ("Euclid", "E. Čech", "Émile Picard"))
