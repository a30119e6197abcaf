"""Obsidian's links, and Quarto's blocks and references."""

import pytest

from kb.site.prose import Prose


@pytest.mark.parametrize(
    ("link", "spelt"),
    [
        ("[[tail bounds]]", "[[NOTE-7|tail bounds]]"),
        ("[[sub/Tail Bounds.md|these]]", "[[NOTE-7|these]]"),
        ("[[Chernoff#Setup]]", "[[NOTE-7#Setup|Chernoff > Setup]]"),
        ("[[tail bounds#^a1b2]]", "[[NOTE-7|tail bounds]]"),
        ("![[tail bounds]]", "![[NOTE-7]]"),
        ("[[NOTE-7#Setup]]", "[[NOTE-7#Setup]]"),
        ("[these](<sub/tail bounds.md>)", "these (NOTE-7)"),
        ("[[#Own]]", "[[NOTE-1#Own|Own]]"),
    ],
)
def test_a_link_finds_the_record_that_its_file_becomes(box, link, spelt):
    box.write("in/sub/tail bounds.md", "---\nid: NOTE-7\naliases: [Chernoff]\n---\n# Tails\n## Setup\nx")
    box.write("in/NOTE-1.md", f'---\nrelated: "[[tail bounds]]"\n---\n## Own\n{link}')
    assert box.bring().problems == []
    assert (box.get("NOTE-1").sections["Own"], box.get("NOTE-1").links) == (spelt, {"related": ("NOTE-7",)})
    assert "<a href" in Prose(box.load().report).block(spelt, "NOTE-1")
    assert box.bring("in/NOTE-1.md").unchanged == ["NOTE-1"]


def test_a_link_to_no_record_or_to_several_stays(box):
    for name in "ab":
        box.write(f"in/{name}.md", "---\naliases: [both]\n---\nx")
    box.write("in/NOTE-1.md", "[[nowhere]]\n[[both]]")
    first, second = box.bring().problems
    assert (first.line, "no record" in first.message, "several" in second.message) == (1, True, True)
    assert box.get("NOTE-1").sections["Preamble"].strip() == "[[nowhere]]\n[[both]]"


CHAPTER = """\
---
title: Means
bibliography: refs.bib
---

## Setup {#sec-setup}

::: {#def-mean}
The mean is
$$
m = (a + b)/2
$$ {#eq-mean}
:::

::: {#thm-amgm}
## AM–GM

$m \\ge \\sqrt{ab}$, by @eq-mean [@doe:2020, p. 3].

```
:::
```
:::

It is sharp.

::: proof
Square it.

::: {.lemma name="Squares"}
- A square is not negative.
:::
::: {.proof}
Clear.
:::
:::

::: {.callout-tip}
## Try it
With @Thm-amgm in [@sec-setup].
:::

::: {#cnj-more}
More holds.
:::

## Appendix

::: {.proof name="Proof of @thm-amgm"}
By convexity.
:::

::: proof
Of what?
:::
"""


def test_quarto(box):
    box.write("in/means.qmd", CHAPTER)
    box.write("in/next.qmd", "By @thm-amgm and @eq-mean, not @lem-gone or @roe.")
    box.write("in/refs.bib", "@misc{doe:2020, title = {T}}")
    outcome = box.bring()
    assert [(p.line, p.code) for p in outcome.problems] == [
        (53, "kept-aside"),
        *[(1, "unknown-reference")] * 2,
    ]
    assert box.load().problems == []
    note = box.get("NOTE-means")
    assert [list(group) for group in (note.definitions, note.results, note.claims)] == [
        ["def-mean"],
        ["thm-amgm", "lemma-squares"],
        ["cnj-more"],
    ]
    theorem = note.results["thm-amgm"]
    assert theorem.title == "AM–GM"
    assert theorem.text.strip().endswith("by \\eqref{eq-mean} [LIT-doe-2020, p. 3].\n\n```\n:::\n```")
    assert [(route.by, route.text.split()[0]) for route in theorem.support] == [
        ("proof", "Square"),
        ("proof", "*Proof"),
    ]
    assert [route.text for route in note.results["lemma-squares"].support] == ["Clear."]
    assert list(note.sections) == ["Setup", "Appendix"]
    assert "> [!tip] Try it\n>\n> With [[NOTE-means#thm-amgm|" in note.sections["Setup"]
    assert "in [[NOTE-means#Setup|Setup]]." in note.sections["Setup"]
    assert "Of what?" in note.sections["Appendix"]
    html = Prose(box.load().report).block(box.get("NOTE-next").sections["Preamble"], "NOTE-next")
    assert (html.count("<a href"), ">(1)</a>" in html) == (2, True)
    assert box.bring("in/next.qmd").unchanged == ["NOTE-next"]
    box.write("in/means.qmd", CHAPTER.replace("\n", " \r\n").encode())
    assert box.bring().updated == []


def test_labels_of_other_kinds(box):
    blocks = '::: {.theorem #big}\nA\n:::\n::: lemma\nB\n:::\n::: {.proof of="big"}\nC\n:::'
    cell = "```{r}\n#| label: fig-a\n```"
    note = box.one(
        f"---\ntitle: T\n---\n# One\n@big, @fig-a ^a1b2c3\n\n# Two\n{blocks}\n{cell}", "NOTE-1.qmd"
    )
    assert (note.sections["One"], box.outcome.problems) == ("[[NOTE-1#big|big]], [[NOTE-1|Figure a]]", [])
    assert note.results["big"].support[0].text == "C"


def test_a_note_takes_the_macros_that_it_uses_from_its_vault(box):
    box.write("in/.obsidian/app.json", "{}")
    box.write("in/preamble.sty", r"\usepackage{bm} \def\a{\b} \def\b{1} \def\unused{2}")
    box.write("in/sub/_macros.tex", "::: {.hidden}\n$$\n\\def\\c{3}\n$$\n:::")
    box.write("outside.tex", r"\def\c{4}")
    outside = "{{< include ../../outside.tex >}}"
    box.write("in/sub/NOTE-1.qmd", f"{{{{< include _macros.tex >}}}}\n\n$\\a\\c$\n\n{outside}")
    assert [problem.line for problem in box.bring("in/sub/NOTE-1.qmd").problems] == [5]
    note = box.get("NOTE-1")
    assert note.macros == (r"\def\a{\b}", r"\def\b{1}", r"\def\c{3}")
    assert note.sections["Preamble"].strip() == f"$\\a\\c$\n\n{outside}"


def test_a_proof_is_not_given_to_a_statement_that_has_one(box):
    blocks = [("theorem", "Big one"), ("lemma", "Small one"), ("proof", "First"), ("proof", "Second")]
    note = box.one("\n".join(f"::: {kind}\n{text}\n:::" for kind, text in blocks))
    assert {name: len(result.support) for name, result in note.results.items()} == {
        "theorem-big-one": 0,
        "lemma-small-one": 1,
    }
    assert "Second" in note.sections["Preamble"]


@pytest.mark.parametrize("proof", ["", "TODO", "*Proof of Theorem 2.* So."])
def test_a_div_that_proves_nothing_supports_nothing(box, proof):
    box.one(f"# One\n\n::: {{#thm-a}}\nIt is.\n:::\n\n::: proof\n{proof}\n:::\n", "NOTE-1.qmd")
    assert box.statement("NOTE-1/thm-a").standing == "open"
