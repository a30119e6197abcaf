"""Mathematics and references in a record's prose, as people write them."""

import re

import pytest

from kb.notation.html import plain
from kb.site.prose import Prose


@pytest.fixture
def prose(box):
    box.record(
        "NOTE-1",
        r"""
        title: One
        sections:
          Setting: '\begin{equation}a\label{eq:a}\end{equation}'
          More: '$$\begin{align}b\\c\notag\\d\label{eq:d}\\e\tag{*}\label{eq:e}\\\end{align}$$ \[f\label{f}\]'
        results:
          S: {text: 'By \eqref{eq:d}.', at: Lemma 2.1}
          T: {text: It is., at: Lemma 2.2}
        """,
    )
    box.record("NOTE-tail-bounds", "title: Tails\n")
    assert box.load().problems == []
    return Prose(box.load().report)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("> $$\n> a = b\n> $$", "a = b"),
        ("> so $$a\n> > b$$", "so a > b"),
        ("- > > $a\n  > > = b$", "a = b"),
        ("$$\na\n> b\n$$", "a > b"),
        ("so $a\n> b$", "so a > b"),
        ("so\n$$\na\n=\nb\n\n- c\n$$", "so a = b − c"),
        (r"\(x\)", "x"),
        (r"\[x\]", "x"),
        (r"\[-1\]", "−1"),
        ("\\begin{align*}\na &= b \\\\\n- c\n\\end{align*}", "a = b −c"),
        (r"$\text{if $x$}$", "if x"),
        (r"\(\text{if \(x\)}\)", "if x"),
        ("~~~\n$$\n~~~\n\n$$x$$", "$$ x"),
    ],
)
def test_it_is_one_formula(prose, text, words):
    html = prose.block(text, "NOTE-1", "")
    assert (html.count("<math"), plain(html)) == (1, words)


@pytest.mark.parametrize(
    "text", [r"\[12\]", r"\[sic\]", r"\(optional\)", r"a\[i+1\]", r"\[p. 3\]", r"\[AB12\]"]
)
def test_escaped_brackets_are_only_brackets(prose, text):
    assert prose.inline(text, "NOTE-1", "") == text.replace("\\", "")


def test_equations_are_numbered_through_the_record_and_linked(prose):
    sections = prose.report.entry("NOTE-1").sections
    shown = "".join(prose.block(text, "NOTE-1", "NOTE-1/") for text in sections.values())
    assert plain(shown) == "a (1) b (2) c d (3) e (*) f (4)"
    links = prose.inline(r"\eqref{eq:a}, $\eqref{eq:d}$, \ref{eq:e}, $x \eqref{f}$", "NOTE-1", "NOTE-1/")
    assert plain(links) == "(1), (3), *, x(4)"
    anchors = re.findall('href="#(.*?)"', links)
    assert len(set(anchors)) == 3
    assert all(f'id="{anchor}"' in shown for anchor in anchors)
    assert f'<a href="./NOTE-1/#{anchors[0]}">(1)</a>' == prose.inline(r"\eqref{NOTE-1#eq:a}", "", "")


def test_a_reference_to_no_equation_is_a_warning(box):
    box.record("NOTE-1", "title: One\nsummary: '$$a\\label{main}$$ \\eqref{mian}'\n")
    (problem,) = box.load().problems
    assert problem.message == "no equation here has the label 'mian'; did you mean 'main'?"


@pytest.mark.parametrize(
    ("text", "words", "url"),
    [
        ("[[tail bounds]]", "tail bounds", "NOTE-tail-bounds/"),
        ("![[NOTE-1]]", "NOTE-1", "NOTE-1/"),
        ("[[NOTE-1#S|the <lemma>]]", "the <lemma>", "NOTE-1/#S"),
        ("[[NOTE-1#more]]", "NOTE-1 › more", "NOTE-1/#-section-2"),
        ("[[NOTE-1/S]]", "Lemma 2.1", "NOTE-1/#S"),
        ("Lemmas [[#S]] and [[#T]]", "Lemmas 2.1 and 2.2", "NOTE-1/#T"),
    ],
)
def test_double_brackets_are_links(prose, text, words, url):
    html = prose.inline(text, "NOTE-1", "")
    assert plain(html) == words
    assert f'href="./{url}"' in html
    assert "<a" not in prose.label(text, "NOTE-1")


def test_double_brackets_around_anything_else_are_text(prose):
    assert prose.inline("[[n]] and [[1, 2]]", "NOTE-1", "") == "[[n]] and [[1, 2]]"


def test_footnotes_and_callouts(prose):
    html = prose.block("> [!warning]- Mind\n> It is.[^a]\n\n[^a]: See $x$.\n\n[^b]: Unused.", "NOTE-1", "")
    assert plain(html) == "Warning: Mind It is.1 1 See x. 2 Unused."
    (anchor,) = re.findall('href="#(.*?)"', html)
    assert f'id="{anchor}"' in html
