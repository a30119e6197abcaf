import pytest

from kb.notation.html import plain
from kb.site.prose import Prose


@pytest.fixture
def prose(box):
    box.record("NOTE-1", "title: One\nsymbols: {x: real}\nformulas: {f: x/(1 + x)}\nclaims: {C1: It is.}\n")
    return Prose(box.load().report)


@pytest.mark.parametrize(
    "text",
    [
        "μ_P and μ_Q", "f*g and g*h", "a<b and c>d", "|x| and |y|", "‖f‖_H and ⟨f⟩_{H}", "(T^*) and (S^*)",
        "E[f](x)", "$5 or $6", "<b>bold</b>", "[a](javascript:alert(1))", "{{ 7 * 7 }}",
        "--8<-- 'mkdocs.yml'", "[1]: a reference", "\ue0000\ue001",
    ],
)  # fmt: skip
def test_plain_text_is_shown_as_typed(prose, text):
    for html in (prose.inline(text, "NOTE-1", ""), prose.block(text, "NOTE-1", "")):
        assert plain(html) == text
        assert "<" not in str(html).removeprefix("<p>").strip().removesuffix("</p>")


def test_bars_stay_in_their_table_cell(prose):
    html = prose.block("| a | b |\n|---|---|\n| |x| and P(Y|X) | $|y|$ |", "NOTE-1", "")
    assert "<td>|x| and P(Y|X)</td>" in html
    assert "<td><math>" in html


def test_markdown_and_mathematics_do_not_disturb_each_other(prose):
    html = prose.block("*so* $a*b$ and $c*d$, `$x$`\n\n$$\n- y\n$$", "NOTE-1", "")
    assert (html.count("<em>"), html.count("<math"), html.count("<li>")) == (1, 3, 0)
    assert "<code>$x$</code>" in html


def test_a_formula_is_typeset_from_its_source(prose):
    assert plain(prose.inline(r"$y \ge \formula{f}$ and \formula{NOTE-1/f}", "NOTE-1")) == (
        "y ≥ x/(1 + x) and x/(1 + x)"
    )


@pytest.mark.parametrize("tex", [r"$\nosuch<i>$", r"$\formula{missing}$"])
def test_what_cannot_be_typeset_is_shown_as_source(prose, tex):
    html = prose.inline(tex, "NOTE-1")
    assert html.startswith('<code class="kb-source">')
    assert plain(html) == tex


def test_a_long_formula_breaks_only_at_its_outermost_relations(prose):
    html = prose.inline(r"$\sum_{i=1}^n \frac{a+b}{c} = " + r"\alpha_i " * 12 + r"\le z$")
    assert html.count("<wbr>") == 2


def test_links_are_relative_to_the_page(prose):
    html = prose.inline("NOTE-1/C1, NOTE-1-style, NOTE-2, [guide](guide.md#top)", "NOTE-1", "a/b/")
    assert html.count("<a ") == 3
    for target in ("../../NOTE-1/#C1", "../../NOTE-1/", "../../guide/#top"):
        assert f'href="{target}"' in html


def test_an_image_on_another_host_becomes_a_link(prose):
    assert prose.inline("![a](https://example.org/a.png)") == '<a href="https://example.org/a.png">a</a>'
