import pytest

from kb.importers.merge import item_hash
from kb.site.prose import Prose

HEADER = "# T\n\n| id | claim | strength | support |\n|---|---|---|---|\n"


def said(outcome):
    return [(problem.line, problem.code) for problem in outcome.problems]


@pytest.mark.parametrize(
    "body",
    [
        "> $$\n> a = b\n> $$",
        "$$\na\n=\nb\n$$",
        "\\[\na\n-\nb\n\\]",
        "\\begin{align}\na &\n=\nb\n\\end{align}",
        r"\(x_1\) and $2 xy + 1$ and $f:$",
        r"$[[NOTE-2]] + [a](b.md) + x^[a note] @ y$",
        r"$$\begin{equation}a\label{a}\end{equation}$$ by \eqref{a}",
        "> [!note]- Title\n> $x$",
        "K[[t]], x^[k], n![k](x), me@example.org, @handle and {#A : a}",
    ],
)
def test_mathematics_is_kept_whole(box, body):
    assert box.one(f"# T\n\n{body}\n".encode()).sections["Preamble"].strip() == body
    assert (list(box.get("NOTE-1").sections), box.outcome.problems) == (["Preamble"], [])


def test_a_fence_of_mathematics_is_displayed(box):
    assert box.one("# T\n\n```math\na = b\n```").sections["Preamble"].strip() == "$$\na = b\n$$"


def test_tex_that_cannot_be_typeset_is_kept_and_reported(box):
    box.write("in/NOTE-1.md", "$$\nx\n$$\n\n$\\nope x$ and\n\\eqref{gone}\n\n> $$\n> x\n> \\wrong\n> $$")
    assert said(box.bring()) == [(5, "tex"), (6, "tex"), (10, "tex")]
    assert "$\\nope x$" in box.get("NOTE-1").sections["Preamble"]


@pytest.mark.parametrize(
    "start",
    [
        "$\\newcommand{\\E}{\\mathbb{E}}$",
        "\\newcommand{\\E}{\\mathbb{E}}",
        "```{=latex}\n\\newcommand{\\E}{\\mathbb{E}}\n```",
        "::: {.hidden}\n$$\n\\newcommand{\\E}{\\mathbb{E}}\n$$\n:::",
        "---\nmacros:\n  E: \\mathbb{E}\n---",
        "---\nheader-includes:\n- \\usepackage{bm}\n- \\newcommand{\\E}{\\mathbb{E}}\n---",
    ],
)
def test_macros_are_gathered(box, start):
    note = box.one(f"{start}\n\n## S\n\n$\\E X$".encode())
    assert (note.macros, note.sections) == ((r"\newcommand{\E}{\mathbb{E}}",), {"S": r"$\E X$"})
    assert box.outcome.problems == []


def test_a_macro_with_two_meanings_is_reported(box):
    note = box.one("$\\def\\a{1}$\n\n$\\def\\a{2} \\a$")
    assert (note.macros, note.sections) == ((r"\def\a{2}",), {"Preamble": r"$\def\a{2} \a$"})
    assert (said(box.outcome), note.extra) == ([(3, "tex")], {"replaced_macros": [r"\def\a{1}"]})


@pytest.mark.parametrize(
    ("cell", "text", "warned"),
    [
        (r"$\|x\|$ and \|y\|", r"$\|x\|$ and |y|", True),
        (r"\(\|x\|\|y\|\)", r"\(\|x\|\|y\|\)", True),
        (r"$\\|x\\|$", r"$\|x\|$", False),
        (r"$\|\|x\|\|$", "$||x||$", False),
        ("$|x|$", "$|x|$", False),
    ],
)
def test_bars_in_the_mathematics_of_a_claim(box, cell, text, warned):
    assert box.one(f"{HEADER}| C1 | {cell} | | |").claims["C1"].text == text
    assert said(box.outcome) == [(5, "ambiguous")] * warned


def test_a_bar_in_plain_text_is_no_norm(box):
    assert (
        box.one(b"T\n\nid\tclaim\tstrength\nC1\t$|x|$ | y\tweak", "NOTE-1.txt").claims["C1"].text
        == "$|x|$ | y"
    )


def imported_earlier(box, cell, text):
    """As the first release left it."""
    box.write("in/NOTE-1.md", f"{HEADER}| C1 | {cell} | | |")
    box.write("in/tail bounds.md", "# Tails")
    hashes = f"title: '{item_hash('T')}', claims/C1/text: '{item_hash(text)}'"
    box.record(
        "NOTE-1", f"title: T\nclaims:\n  C1: '{text}'\nimported: {{id: NOTE-1, format: note, {hashes}}}\n"
    )


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (r"$\|x\|$", "$|x|$"),
        (r"$\|x\|$ and $\\|y\\|$", r"$|x|$ and $\|y\|$"),
        (r"$\substack{a}$ and $y$", r"\$\substack{a}\$ and $y$"),
        ("[[tail bounds]] and [[NOTE-1]]", "[[tail bounds]] and NOTE-1"),
    ],
)
def test_an_unchanged_source_changes_no_claim_of_an_earlier_kb(box, cell, text):
    imported_earlier(box, cell, text)
    outcome = box.bring()
    assert (outcome.unchanged, box.get("NOTE-1").claims["C1"].text) == (["NOTE-1"], text)
    assert (5, "kept-as-read") in said(outcome)
    box.bring(prefer="source")
    assert box.get("NOTE-1").claims["C1"].text != text
    assert (5, "kept-as-read") not in said(box.bring())


def test_a_claim_of_an_earlier_kb_keeps_its_comment_and_loses_no_footnote(box):
    imported_earlier(box, text := "a %%mind%% b[^1]", text)
    box.write("in/NOTE-1.md", box.read("in/NOTE-1.md") + "\n\n[^1]: Only for reals.")
    box.bring()
    record = box.get("NOTE-1")
    assert (record.claims["C1"].text, record.sections) == (text, {"Footnotes": "[^1]: Only for reals."})


def test_a_changed_source_is_read_anew(box):
    imported_earlier(box, r"$\|y\|$", "$|x|$")
    box.bring()
    assert box.get("NOTE-1").claims["C1"].text == r"$\|y\|$"


def test_a_bar_that_becomes_a_norm_in_the_source_is_a_change(box):
    box.one(f"{HEADER}| C1 | $|x|$ | | |")
    box.edit("in/NOTE-1.md", "|x|", r"\|x\|")
    box.bring()
    assert box.get("NOTE-1").claims["C1"].text == r"$\|x\|$"


def test_footnotes_go_with_the_text_that_uses_them(box):
    note = box.one(f"""{HEADER}| C1 | Big[^a] | | |

## One

Text[^b], more^[Said in passing.] and `[^a]`[^none].

## Notes

[^a]: Very
[^b]: See[^a].

    Second $x$.
[^idle]: Unused.
""")
    assert note.claims["C1"].text.strip() == "Big[^a]\n\n[^a]: Very"
    assert "[^b]: See[^a].\n\n    Second $x$." in note.sections["One"]
    assert Prose(box.load().report).block(note.sections["One"], "NOTE-1").count('class="kb-footnote"') == 3
    assert note.sections["Notes"] == "[^idle]: Unused."
    assert said(box.outcome) == [(9, "unknown-reference")]


def test_what_is_not_understood_is_kept_and_reported(box):
    body = "{{< include a.qmd >}}\n\n::: {.odd}\n\n## Inside\n\n:::\n\n::: {#thm-open}\nx"
    assert box.one(f"# T\n\n%%aside%%\n{body}").sections["Preamble"].strip() == body
    assert said(box.outcome) == [(4, "kept-as-source"), (6, "kept-as-source"), (12, "kept-as-source")]
    assert box.get("NOTE-1").extra == {"comments": ["aside"]}
