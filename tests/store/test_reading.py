import pytest

import kb

CLEAN = """\
title: Bounds
status: proposed
date: 2026-03-14
assumptions:
  domain: $x > -1$
claims:
  C1:
    text: |
      Two
      lines.
    strength: strong
    assumes: [domain]
    support:
      - by: proof
"""


def problems(box):
    return [(p.line, p.code) for p in box.load().problems]


@pytest.mark.parametrize(
    "variant",
    [
        b"\xef\xbb\xbf" + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        "\n\n" + CLEAN.replace("claims:", "\n\nclaims:") + "\n\n",
        "---\n" + CLEAN + "---\n",
        CLEAN.replace("title", "Title")
        .replace("strength: strong", "STRENGTH: Strong")
        .replace("proof", "Proof"),
        CLEAN.replace("proposed", "PROPOSED").replace("[domain]", "[theory-1/Domain]"),
        CLEAN.replace("[domain]", "domain").replace("- by", "  by"),
        CLEAN + "tags:\nsummary:\n",
        *(
            CLEAN.replace("2026-03-14", day)
            for day in ("14 March 2026", "3/14/2026", "14.03.2026", "2026/3/14")
        ),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(box, variant):
    box.record("THEORY-1", CLEAN)
    clean = box.load().report.as_json()
    box.record("THEORY-1", variant)
    project = box.load()
    assert project.problems == []
    assert project.report.as_json() == clean
    assert str(project.report.records["THEORY-1"].record.date) == "2026-03-14"


def test_the_file_name_may_have_another_case_or_ending(box):
    box.write("records/deep/er/theory-1.YML", CLEAN)
    assert list(box.load().report.records) == ["THEORY-1"]


def test_scalars_stay_what_was_typed(box):
    box.record(
        "LIT-1", "title: no\narxiv: 1605.09520\ntags: [3.10, 1e-9, null, on]\nextra: {empty: [], n: 010}"
    )
    record = box.load().report.records["LIT-1"].record
    assert (record.title, record.arxiv, record.tags) == ("no", "1605.09520", ("3.10", "1e-9", "null", "on"))
    assert record.extra == {"empty": [], "n": "010"}


def test_withdrawn_no_withdraws_nothing(box):
    box.record("NOTE-1", "title: t\ndefinitions:\n  d:\n    text: d\n    withdrawn: No")
    assert box.statement("NOTE-1/d").standing == "supported"


@pytest.mark.parametrize(
    ("text", "line", "code", "words"),
    [
        ("title: a\ntags: x\ntitle: b", 3, "duplicate-key", "line 1 and line 3"),
        ("title: a\nTitle: b", 2, "duplicate-key", "another spelling"),
        ("title: a\nsumary: b", 2, "unknown-key", "did you mean 'summary'"),
        (
            "title: a\nclaims:\n  C1:\n    text: b\n    strength: strnog",
            5,
            "bad-value",
            "did you mean 'strong'",
        ),
        ("title: a\nstatus: reed", 2, "bad-value", "did you mean 'read'"),
        ("status: read", 1, "missing-key", "'title' is required"),
        ("", 1, "missing-key", "'title' is required"),
        ("- a\n- b", 1, "bad-value", "key: value"),
        ("title: a\nsummary: *b", 2, "alias", "alias"),
        ("title: !!python/name:os.system a", 1, "tag", "tag"),
        ("title: a\nsummary: a map f: X to Y", 2, "quoting", "single quotes"),
        ("title: a\ntags:\n  - f: X", 3, "quoting", "single quotes"),
        ('title: a\nsummary: "$\\nu$"', 2, "quoting", "\\nu"),
        ('title: a\nsummary: "$\\frac12$"', 2, "quoting", "\\frac"),
        ('title: a\nsummary: "$\\mu$"', 2, "quoting", "single quotes"),
        ("title: a\nsummary: the size #S of S", 2, "quoting", "cuts this text short"),
        ("title: a\nsummary: $a # b$", 2, "quoting", "cuts this text short"),
        ("title: a\nclaims:\n\tC1: b", 3, "syntax", "tab"),
        ("title: a\nsummary: 'open\ntags: x", 2, "syntax", "quoted"),
        ("title: a\n---\ntitle: b", 2, "syntax", "one record"),
        ("title: a\nsummary: \x00", 2, "syntax", "character"),
        (b"title: a\nsummary: caf\xe9", 2, "encoding", "UTF-8"),
        ("title: a\ndate: 01/02/2026", 2, "bad-value", "ambiguous"),
        ("title: a\ndate: March 2026", 2, "bad-value", "ambiguous"),
        ("title: a\nextra:\n  a: " + "[" * 5000, 3, "limit", "32"),
        pytest.param("title: " + "a" * 1_100_000, 1, "limit", "1 MB", id="large"),
        ("title: a\nclaims:\n  two words: b", 3, "bad-name", "cannot be a name"),
        ("title: a\nresults:\n  x: b\nclaims:\n  x: c", 5, "duplicate-name", "'results' and 'claims'"),
        (
            "title: a\nclaims:\n  C:\n    text: b\n    checks:\n      - scope: c",
            6,
            "bad-value",
            "exactly one",
        ),
        (
            "title: a\nsymbols: {x: real}\nclaims:\n  x: {text: c, checks: {holds: x > 0}}",
            4,
            "duplicate-name",
            "symbols",
        ),
        ("title:\xa0a\ntags: b", 1, "syntax", "no-break space"),
        ("title: $\\TeX$\rsummary: >\r  a\r  $\\nosuch$", 4, "tex", "nosuch"),
        ("title: a\nsource: [NOTE-2]", 2, "unknown-reference", "did you mean 'NOTE-1'"),
        ("title: a\nsummary: $\\formula{f}$", 2, "unknown-reference", "unknown formula"),
        ("title: a\nsymbols:\n  x: real\nformulas:\n  f: x^2\n  g: f + 1", 5, "formula", "**"),
        ("title: a\nformulas:\n  f: 9**9**9**9", 3, "formula", "limit"),
        ("title: a\nsummary: |\n  Fine.\n  $\\nosuch$", 4, "tex", "shown as source"),
        ("title: a\nsummary: See NOTE-7, CIFAR-10 and ANTH-LIT-606.", 2, "unknown-mention", "NOTE-7"),
    ],
)
def test_each_fault_is_located_and_explained(box, text, line, code, words):
    box.record("NOTE-1", text)
    (problem,) = box.load().problems
    assert (problem.file, problem.line, problem.code) == ("records/NOTE-1.yaml", line, code)
    assert words in problem.message


def test_honest_comments_and_escapes_are_no_fault(box):
    box.record(
        "NOTE-1", 'title: a  # costs $5\nstatus: read #todo\nsummary: "one\\nnext $\\\\nu$ is $5 or $6"'
    )
    assert problems(box) == []


def test_one_pass_finds_faults_of_every_kind(box):
    box.record(
        "NOTE-1",
        """
        titel: a
        claims:
          C1:
            text: b
            strength: huge
            assumes: [nothing]
            support:
              - by: magic
              - by: proof
                uses: [C9]
        """,
    )
    assert problems(box) == [
        (1, "missing-key"), (1, "unknown-key"), (5, "bad-value"), (6, "unknown-reference"), (8, "bad-value"),
        (10, "unknown-reference"),
    ]  # fmt: skip


def test_a_faulty_record_supports_nothing_and_is_blamed_once(box):
    box.record("NOTE-1", "title: a\nresults:\n  r:\n    text: r\n    support:\n      - usess: [x]")
    box.record("NOTE-2", "title: b\nclaims:\n  C:\n    text: c\n    support:\n      - uses: NOTE-1/r")
    assert problems(box) == [(6, "unknown-key")]
    assert list(box.load().report.statements) == ["NOTE-2/C"]
    assert box.statement("NOTE-2/C").standing == "open"


def test_file_names_must_be_distinct_ids(box):
    for path in ("NOTE-1.yaml", "old/NOTE-1.yml", "my notes.yaml"):
        box.write(f"records/{path}", "title: a")
    assert [problem.code for problem in box.load().problems] == ["bad-id", "duplicate-id"]


def test_former_ids_and_names_still_resolve(box):
    box.record("NOTE-1", "title: a\nformerly: NOTE-tmp1\nresults:\n  new:\n    text: r\n    formerly: old")
    assert box.load().report.address("NOTE-tmp1/old") == "NOTE-1/new"


def test_extra_kinds_have_statuses(box):
    box.write("pyproject.toml", '[tool.kb]\nkinds = {ADR = ["draft", "final"]}')
    box.record("ADR-1", "title: a")
    box.record("ADR-2", "title: a\nstatus: done")
    assert box.load().report.records["ADR-1"].status == "draft"
    assert problems(box) == [(2, "bad-value")]


@pytest.mark.parametrize(
    ("setting", "words"),
    [("format = 2", "upgrade kb"), ("timout = 1", "'timeout'"), ("timeout = -1", "greater")],
)
def test_bad_settings_are_refused_with_their_line(box, setting, words):
    box.write("pyproject.toml", f"[tool.kb]\n{setting}")
    with pytest.raises(kb.KbError, match=f"pyproject.toml:2: .*{words}"):
        box.load()
