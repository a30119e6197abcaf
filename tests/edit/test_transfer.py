"""`kb rename A/lemma B/lemma`."""

import json

import pytest

from kb.edit.long_form import read_long
from kb.model.problems import KbError
from kb.old_wordings import OldWordings
from kb.site.catalogue import Catalogue

A, B, NOTE = (f"records/{each}.yaml" for each in ("THEORY-1", "THEORY-2", "NOTE-1"))
SOURCE = r"""
title: Bounds
summary: By THEORY-1/lemma, [it](#lemma), [[#lemma]], \eqref{own} and \eqref{stays}.
macros: ['\newcommand{\half}[1]{\frac{#1}{\two}}', '\def\two{2}', '\def\unused{u}']
sections:
  Setting: $$y = 1 \label{stays}$$
symbols:
  x: Real  # any
  y: real
formulas:
  square: x**2
  gap: square - x
assumes: large
assumptions:
  large: {text: $x > 1$, condition: x > 1}
  small: {text: $x < 9$, condition: x < 9}
properties:
  convex: Convex.
objects:
  parabola: A parabola.
definitions:
  term: A term.
claims:
  first: {text: The first., support: {by: proof}}

  # The key step.
  lemma:
    Text: |  # as in the draft
      $\formula{gap} > \half{0}$, by \eqref{stays}, [that](#term) and [[#term]].
      $$x = x \label{own}$$ Recall \eqref{own}.
    assumes: [small]
    states: {object: parabola, has: not convex}
    support:
      - {by: proof, uses: [term, first]}
    checks:
      - holds: 'gap + x - x > 0'
        complete: yes
      - {holds: gap > 0, without: large}
    formerly: older
    # More to come.

  corollary:
    text: At twice the value.
    assumes: [small]
    support: {by: proof, uses: lemma}
    checks:
      - holds: Implies(1 < y < 9, y**2 - y > 0)
        complete: true
        given: {statement: lemma, with: {x: y}}
"""
TARGET = """
title: Lemmas
claims:
    user:
        text: It uses the lemma.
        support: {by: proof, uses: THEORY-1/lemma}
"""
READER = r"""
title: Reading
summary: THEORY-1/lemma, [it](../THEORY-1/#lemma), [[THEORY-1#lemma]], \eqref{THEORY-1#own}, `THEORY-1/lemma`.
bearings:
  sign: {target: THEORY-1/lemma, relation: corrects, quote: '\formula{gap}', suggest: '\formula{square}'}
"""


@pytest.fixture
def filed(box):
    for path, text in ((A, SOURCE), (B, TARGET), (NOTE, READER)):
        box.write(path, text)
    assert box.load().errors == []
    return box


def long(box, path):
    return read_long(box.read(path).encode())


def test_every_reference_follows(filed):
    filed.rename("THEORY-1/lemma", "THEORY-2/key")
    source, target, note = (long(filed, path) for path in (A, B, NOTE))
    assert source["summary"] == (
        r"By THEORY-2/key, [it](THEORY-2/#key), [[THEORY-2#key]], \eqref{THEORY-2#own} and \eqref{stays}."
    )
    assert source["claims"]["corollary"]["support"][0]["uses"] == ["THEORY-2/key"]
    assert source["claims"]["corollary"]["checks"][0]["given"][0]["statement"] == "THEORY-2/key"
    assert target["claims"]["user"]["support"][0]["uses"] == ["key"]
    assert note["summary"] == (
        r"THEORY-2/key, [it](../THEORY-2/#key), [[THEORY-2#key]], \eqref{THEORY-2#own}, `THEORY-1/lemma`."
    )
    assert note["bearings"]["sign"]["quote"] == r"\formula{THEORY-1/gap}"
    assert target["formulas"] == {"gap": {"from": "THEORY-1/gap"}}
    assert target["macros"] == [r"\newcommand{\half}[1]{\frac{#1}{\two}}", r"\def\two{2}"]
    assert [problem.code for problem in filed.load().problems] == ["hidden-assumption"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_its_lines_go_as_they_were_written(filed, newline):
    filed.write(B, filed.read(B).replace("\n", newline).encode())
    filed.rename("THEORY-1/lemma", "THEORY-2/key")
    text = (filed.root / B).read_bytes().decode()
    assert text.count("\n") == text.count(newline)
    assert "    x: Real  # any\n" in filed.read(B)
    assert filed.read(B).endswith(r"""
    # The key step.
    key:
      Text: |  # as in the draft
        $\formula{THEORY-1/gap} > \half{0}$, by \eqref{THEORY-1#stays}, [that](THEORY-1/#term) and [[THEORY-1#term]].
        $$x = x \label{own}$$ Recall \eqref{own}.
      assumes: [THEORY-1/large, THEORY-1/small]
      states: {object: THEORY-1/parabola, has: not THEORY-1/convex}
      support:
        - {by: proof, uses: [THEORY-1/term, THEORY-1/first]}
      checks:
        - holds: 'gap + x - x > 0'
          complete: yes
        - {holds: gap > 0, without: THEORY-1/large}
      formerly:
        - THEORY-1/older
        - THEORY-1/lemma
      # More to come.
""")  # noqa: E501
    assert "{by: proof}}\n\n  corollary:\n" in filed.read(A)


def test_what_was_certified_stays_so_there_and_back(filed):
    assert all(filed.verify()[f"THEORY-1/{name}"].certified for name in ("lemma", "corollary"))
    proofs = json.loads(filed.read("certificates/THEORY-1.json"))["statements"]
    for old, new in (
        ("THEORY-1/lemma", "THEORY-2/key"),
        ("THEORY-1/corollary", "NOTE-1/corollary"),
        ("THEORY-2/key", "THEORY-1/lemma"),
    ):
        filed.rename(old, new)
        home, name = new.split("/")
        stored = json.loads(filed.read(f"certificates/{home}.json"))["statements"]
        assert stored[name] == proofs[name.replace("key", "lemma")]
        lock = filed.read("kb.lock")
        filed.kb("audit")
        statements = filed.verify()
        assert statements[new].certified
        assert not any(s.changed or s.suspect for s in statements.values())
        assert filed.read("kb.lock") == lock
    assert not (filed.root / "certificates/THEORY-2.json").exists()
    assert long(filed, A)["claims"]["lemma"]["formerly"] == ["older", "THEORY-2/key"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Recall", "Note"),
        ("x: Real", "x: positive"),
        ("square: x**2", "square: x**3"),
        ("The first.", "The 1st."),
        (r"\def\two{2}", r"\def\two{3}"),
    ],
)
def test_what_was_stale_or_suspect_stays_so(filed, old, new):
    def troubles():
        report = filed.load().report
        return {a.split("/")[1]: (bool(s.changed), len(s.suspect)) for a, s in report.statements.items()}

    filed.verify()
    filed.edit(A, old, new)
    before = troubles()
    assert before["lemma"] != (False, 0)
    filed.rename("THEORY-1/lemma", "THEORY-2/lemma")
    assert troubles() == before
    filed.verify()
    assert troubles() == before


def test_a_type_that_only_its_check_reads_stays_changed(box):
    claim = "{text: T, checks: {holds: x**2 >= 0, complete: true}}"
    box.write(A, f"title: A\nsymbols: {{x: real}}\nclaims: {{C: {claim}}}\n")
    box.write(B, "title: B\n")
    box.verify()
    box.edit(A, "real", "positive")
    box.rename("THEORY-1/C", "THEORY-2/C")
    assert box.statement("THEORY-2/C").changed == ("the type of THEORY-2/x changed",)
    assert "claims" not in box.read(A)


def test_an_old_wording_is_found_in_the_record_that_was_left(filed):
    filed.verify()
    filed.git("init")
    filed.commit()
    filed.edit(A, "The first.", "The 1st.")
    filed.rename("THEORY-1/first", "THEORY-2/first")
    ((then, now),) = OldWordings(filed.load(), [filed.statement("THEORY-1/lemma")]).of(
        "THEORY-1/lemma", "THEORY-2/first"
    )
    assert (then.text, now.text) == ("The first.", "The 1st.")


def test_the_old_address_resolves_and_redirects(filed):
    filed.rename("THEORY-1/lemma", "THEORY-2/key")
    filed.rename("THEORY-1", "THEORY-9")
    report = filed.load().report
    for old in ("THEORY-1/lemma", "THEORY-9/lemma", "theory-1/older"):
        assert report.resolve(old) == "THEORY-2/key"
    assert report.resolve("THEORY-2/older") is None
    redirects = Catalogue(report).redirects
    assert redirects["THEORY-1/lemma/"] == redirects["THEORY-9/older/"] == "THEORY-2/key/"

    filed.edit("records/THEORY-9.yaml", "uses: THEORY-2/key", "uses: lemma")
    filed.rename("THEORY-2/key", "main")
    assert "uses: THEORY-2/main" in filed.read("records/THEORY-9.yaml")

    filed.edit("records/THEORY-9.yaml", "  first:", "  lemma: Another.\n  first:")
    report = filed.load().report
    assert report.resolve("THEORY-9/lemma") == "THEORY-9/lemma"
    assert "THEORY-9/lemma/" not in Catalogue(report).redirects


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("symbols: {x: integer}", "its symbol 'x' is real, and in THEORY-2 that is integer"),
        ("formulas: {x: '1'}", "its symbol 'x' is real, and in THEORY-2 that is a formula"),
        ("definitions: {x: A term.}", "it needs 'x', which would name two things"),
        ("symbols: {gap: real}", "its formula 'gap' means something else"),
        ("formulas: {gap: '1'}", "its formula 'gap' means something else"),
        ("formulas: {f: 'Sum(x, (x, 1, 2))'}", "it needs 'x', which has a meaning in THEORY-2"),
        ("assumes: extra\nassumptions: {extra: More.}", "all of THEORY-2 assumes THEORY-2/extra"),
        (r"macros: {half: 'h#1'}", r"the macro \half would mean something else in THEORY-1/lemma"),
        (r"summary: $\two$", r"the macro \two would mean something else in THEORY-2"),
        (r"summary: $$1 \label{own}$$", "also has an equation with the label 'own'"),
        ("definitions: {Lemma: A term.}", "THEORY-2/lemma is taken"),
        (
            "bearings: {b: {target: THEORY-1, relation: corrects, quote: Recall, suggest: Note}}",
            "the correction THEORY-2/b is open, and would be lost",
        ),
    ],
)
def test_what_is_in_the_way_is_named(filed, more, message):
    filed.write(B, f"{filed.read(B)}{more}\n")
    before = filed.read(A), filed.read(B)
    with pytest.raises(KbError) as refusal:
        filed.rename("THEORY-1/lemma", "THEORY-2/lemma")
    assert message in str(refusal.value)
    assert (filed.read(A), filed.read(B)) == before


@pytest.mark.parametrize(
    ("symbols", "holds", "other", "message"),
    [
        ("{}", "E > 2", "symbols: {E: real}", "kb's own 'E', which THEORY-2/E hides"),
        ("{E: real}", "E**2 >= 0", "formulas: {e2: E**2}", "it needs 'E', which has a meaning"),
        (
            "{n: integer}",
            "n**2 >= n",
            "claims: {D: {text: T, assumes: NOTE-1/half, checks: {holds: 1 > 2}}}",
            "'1 > 2' in THEORY-2/D would ask something else",
        ),
    ],
)
def test_no_name_is_captured(box, symbols, holds, other, message):
    box.write(A, f"title: A\nsymbols: {symbols}\nclaims: {{C: {{text: T, checks: {{holds: {holds}}}}}}}\n")
    box.write(B, f"title: B\n{other}\n")
    box.write(NOTE, "title: N\nsymbols: {n: real}\nassumptions: {half: {condition: 2*n == 1}}\n")
    with pytest.raises(KbError, match=message):
        box.rename("THEORY-1/C", "THEORY-2/C")


def test_what_the_other_record_has_alike_is_shared(filed):
    more = "symbols: {x: real}\nformulas: {gap: {from: THEORY-1/gap}}\nassumes: THEORY-1/large\n"
    filed.write(B, filed.read(B) + more)
    filed.rename("THEORY-1/lemma", "THEORY-2/lemma")
    assert long(filed, B)["claims"]["lemma"]["assumes"] == ["THEORY-1/small"]
    assert more in filed.read(B)


def test_a_definition_takes_no_assumption_of_either_record(filed):
    filed.write(B, filed.read(B) + "assumes: extra\nassumptions: {extra: More.}\n")
    filed.rename("THEORY-1/term", "THEORY-2/term")
    assert long(filed, B)["definitions"] == {"term": {"text": "A term.", "formerly": ["THEORY-1/term"]}}


def test_a_symbol_brings_its_sizes_its_law_and_its_macros(box):
    box.write(
        A,
        r"""
        title: A
        macros: {mat: '\mathbf{#1}'}
        symbols: {n: positive integer, s: positive, M: {type: 'matrix(n, n)', tex: '\mat{M}'}, unused: real,
          Z: {type: random, law: 'Normal(0, s)'}}
        claims: {C: {text: T, checks: [{holds: M.T.T == M}, {holds: Expectation(Z) == 0}]}}
        """,
    )
    box.write(B, "title: B\n")
    answer = box.json("rename", "THEORY-1/C", "THEORY-2/C")
    assert answer["brought"] == [
        "symbol M: matrix(n, n)",
        "symbol Z: random ~ Normal(0, s)",
        "symbol n: positive integer",
        "symbol s: positive",
        r"macro \newcommand{\mat}[1]{\mathbf{#1}}",
    ]
    assert box.verify()["THEORY-2/C"].verification == "tested"


def test_damaged_certificates_are_not_overwritten(filed):
    filed.verify()
    filed.write("certificates/THEORY-2.json", "{")
    with pytest.raises(KbError, match=r"certificates/THEORY-2\.json:1: it is not JSON"):
        filed.rename("THEORY-1/lemma", "THEORY-2/lemma")


def test_the_command_previews_and_names_what_it_leaves(filed):
    filed.write("checks/test_a.py", 'a = "THEORY-1/lemma"\n')
    filed.edit(A, "    formerly: older", "    at: Lemma 2")
    filed.write(B, filed.read(B) + "symbols: {x: {tex: \\xi}}\n")
    before = filed.read(A)
    said = filed.kb("rename", "THEORY-1/lemma", "theory-2/lemma", "--dry-run")
    for words in ("+    lemma:", "formula gap: from THEORY-1/gap", "checks/test_a.py:1", "'at: Lemma 2'"):
        assert words in said
    assert "'x' has another 'tex' in THEORY-2" in said
    assert filed.read(A) == before
