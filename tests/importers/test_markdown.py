import pytest

HEADER = "| id | claim | strength | support |\n|---|---|---|---|\n"


def claim(box, row, front=""):
    return box.one(f"---\n{front}\n---\n# T\n\n## Claims\n\n{HEADER}{row}\n").claims["C1"]


def test_the_sample_loses_nothing_and_invents_nothing(box):
    box.sample("NOTE-007.md")
    outcome = box.bring()
    note = box.get("NOTE-007")
    assert (outcome.problems, box.load().problems) == ([], [])
    assert outcome.placeholders == ["LIT-044", "NOTE-008", "THEORY-031"]
    assert (note.title, note.status, str(note.date)) == ("Random walks: return times", "read", "2026-03-21")
    assert (note.tags, note.formerly) == (("probability", "walks"), ("NOTE-tmpz9y8x7",))
    assert note.summary == "What LIT-044 shows about returns."
    assert note.links == {"paper": ("LIT-044",)}
    assert [(r.version, str(r.date), r.note) for r in note.history] == [
        ("2", "2026-04-15", "Exponent mended.")
    ]
    assert note.extra == {
        "number": "7",
        "version": "2",
        "implementations": [],
        "comments": ["lint-off: spelling"],
    }
    assert {heading: text.strip() for heading, text in note.sections.items()} == {
        "Preamble": "Read on the train.",
        "Assumptions": "- Steps X_i with |X_i| < 2, and f*g = g*f.",
        "Claims": "The third is the boldest.",
        "Bearing on the record": "- **THEORY-031** fits, as do the bounds (NOTE-008).\n"
        "- Tried on CIFAR-10; see ARXIV-1408.1164 and ANTH-LIT-606.",
    }
    assert {name: c.model_dump(exclude_unset=True, mode="json") for name, c in note.claims.items()} == {
        "C1": {
            "text": "P(|S_n| = 0) ≤ 1/√n",
            "strength": "strong",
            "support": [{"by": "citation", "cites": ["LIT-044"], "text": "Lemma 2, proved"}],
        },
        "C2": {
            "text": "The rate is the best possible",
            "strength": "weak",
            "support": [
                {"by": "citation", "cites": ["LIT-044"], "text": "§5 (strength: weak: asserted only)"}
            ],
        },
        "C3": {"text": "It holds in the plane", "strength": "moderate"},
    }
    assert not (note.assumptions or note.bearings)


@pytest.mark.parametrize("name", ["NOTE-007.md", "NOTE-009.txt", "library.bib"])
@pytest.mark.parametrize(
    "respell",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: "\n\n" + text.replace("\n", "  \n") + "\n\n",
        lambda text: text.replace("\n| C", "\n\n| C").replace("\nC2\t", "\n\t\t\t\n\nC2\t"),
        lambda text: text.replace("strong", "STRONG").replace("strength", "Strength").replace("id\t", "ID\t"),
        lambda text: text.replace("status: Read", "Status: READ").replace("title =", "TITLE ="),
        lambda text: text.replace("'2026-03-21'", "21 March 2026").replace("2026-04-15", "4/15/2026"),
    ],
    ids=["bom", "crlf", "no-break spaces", "padding", "blank rows", "case of cells", "case of keys", "dates"],
)
def test_other_spellings_read_the_same(box, name, respell):
    box.sample(name)
    box.bring()
    before = box.snapshot()
    box.write(f"in/{name}", respell(box.read(f"in/{name}")).encode())
    assert box.bring().problems == []
    assert box.snapshot() == before


@pytest.mark.parametrize(
    ("cell", "by"),
    [
        ("Theorem 3, proved", "citation"),
        ("Fig. 2, measured", "citation"),
        ("my inference from §2", "inference"),
        ("follows from C2", "inference"),
        ("No-go Theorem 1", "citation"),
        *[(cell, None) for cell in ("", "None", "—", "n/a", "none given", "asserted only", "not proved")],
    ],
)
def test_support_claims_no_more_than_its_cell(box, cell, by):
    routes = claim(box, f"| C1 | x | weak | {cell} |").support
    assert [(route.by, route.text, route.uses) for route in routes] == ([(by, cell, ())] if by else [])


def test_words_that_give_no_route_are_kept(box):
    assert not claim(box, "| C1 | x | weak | none given |").support
    assert box.get("NOTE-1").sections == {"Notes on the claims": "- **C1** support: none given"}


@pytest.mark.parametrize(
    ("cell", "strength"),
    [("strong (exact)", "strong"), ("weak to moderate", None), ("not strong", None), ("hunch", None)],
)
def test_a_strength_is_not_guessed(box, cell, strength):
    found = claim(box, f"| C1 | x | {cell} | §1 |")
    assert (found.strength, found.support[0].text) == (strength, f"§1 (strength: {cell})")


@pytest.mark.parametrize("text", ["|x| ≤ 1", "P(A | B) = ⟨a | b⟩", "a | b and |c|", "`a|b`"])
def test_bare_bars_stay_in_their_cell(box, text):
    found = claim(box, f"| C1 | {text} | weak | §1, for |y| < 1 |")
    assert (found.text, found.strength, found.support[0].text) == (text, "weak", "§1, for |y| < 1")


def test_odd_tables_lose_nothing(box):
    note = box.one("""
        ## Claims

        | Claim | ID | Page |
        |---|---|---|
        | first | **C1** | 4 |
        | second | C1 | |
        | third | | |
        | a | b | c | d |

        | claim number | votes |
        |---|---|
        | 1 | 3 |

        ## Example

        ```
        | id | claim | strength |
        ## not a heading <!-- nor a comment --> [x](NOTE-5.md)
        ```
    """)
    assert {name: c.text for name, c in note.claims.items()} == {
        "C1": "first",
        "C1-2": "second",
        "C3": "third",
    }
    assert "| a | b | c | d |\n\n| claim number | votes |\n|---|---|\n| 1 | 3 |" in note.sections["Claims"]
    assert "## not a heading <!-- nor a comment --> [x](NOTE-5.md)" in note.sections["Example"]
    assert "**C1** Page: 4" in note.sections["Notes on the claims"]
    assert [(p.line, p.code) for p in box.outcome.problems] == [(6, "duplicate-name"), (8, "kept-aside")]


def test_headings_and_comments_are_all_kept(box):
    note = box.one("""
        ---
        # to do
        title: One  # or so
        ---
        # Another
        ## Log
        a <!-- aside --> [b][ref]
        ### Deeper
        c
        ## Empty
        ## Log
        [ref]: https://example.org/
    """)
    assert note.extra == {
        "heading": "Another",
        "comments": ["to do", "or so", "aside"],
        "empty_sections": ["Empty"],
    }
    assert note.sections["Log"].strip() == "a  [b](https://example.org/)\n### Deeper\nc"
    assert list(note.sections) == ["Log", "Log (2)"]


def test_what_is_unclear_is_kept_and_reported(box):
    note = box.one("""
        ---
        title: T
        status: Half read
        date: 03/04/2026
        history:
        - date: 05/06/2026
          by: me
          note: Filed.
        checks: [a]
        imported: yes
        ---
    """)
    assert (note.status, note.date) == ("", None)
    assert note.extra == {"status": "Half read", "date": "03/04/2026", "checks": ["a"], "imported": "yes"}
    assert note.history[0].note == "Filed. (date: 05/06/2026) (by: me)"
    assert [(p.line, p.severity) for p in box.outcome.problems] == [
        (3, "warning"),
        (4, "warning"),
        (6, "warning"),
    ]


def test_money_stays_money(box):
    note = box.one("# T\n\n$x^2$, $HOME/$PATH, $5 or $6 and $7 in US$")
    assert note.sections["Preamble"] == r"$x^2$, \$HOME/\$PATH, $5 or $6 and \$7 in US\$"


@pytest.mark.parametrize(
    ("name", "text", "record_id"),
    [
        ("note-3.md", "# T", "NOTE-3"),
        ("ADR-004-use-yaml.md", "# ADR-004: T", "ADR-004"),
        ("copy of it.md", "# NOTE-5 — T", "NOTE-5"),
        ("x.md", "---\nid: CLAIM-6\ntitle: T\n---", "CLAIM-6"),
        ("tail-bounds.md", "# T", "NOTE-tail-bounds"),
        ("log.d/2026/03/0900.md", "# T", "LOG-2026-03-0900"),
    ],
)
def test_where_the_id_comes_from(box, name, text, record_id):
    assert box.one(text, name).title == "T"
    assert box.outcome.created == [record_id]


def test_plain_text(box):
    box.sample("NOTE-009.txt")
    assert box.bring().placeholders == ["LIT-044"]
    note = box.get("NOTE-009")
    assert note.title == "Mixing of shuffles"
    assert list(note.sections) == ["Contribution", "Key results", "What is left out"]
    assert note.sections["Key results"].strip().split("\n") == [
        "- Thm 1. E_(x∼U)|f(x)| < ∞ and ‖A_k‖_F ≤ ‖B_k‖_F.",
        "  - Proved in full.",
        "- Cor. 2. f*g = g*f, and T* = T.",
    ]
    assert [(c.text, c.strength, len(c.support)) for c in note.claims.values()] == [
        ("P(A | B) ≤ |x|/2", "strong", 1),
        ("Seven shuffles suffice", "moderate", 0),
    ]


@pytest.mark.parametrize("character", "\x07\x0b\x0c\x1b\x85\u2028\ufeff")
def test_control_characters_cost_no_file(box, character):
    assert box.one(f"# T\n\nab{character}cd".encode()).sections == {"Preamble": f"ab{character}cd"}
