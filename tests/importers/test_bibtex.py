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
        "@book{b, title={x}, TITLE={y}}",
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
