"""TeX as HTML that can break across lines, and HTML as the plain text that labels and search need."""

import html
import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from xml.etree import ElementTree

from markupsafe import Markup

from kb.notation.mathml import LatexError, mathml

_RELATIONS = "=≠≤≥<>≈→⇒⟹⟺∈"
_TAG_OR_RELATION = re.compile(r"<mo>(?:[=≠≤≥≈⇒⟹⟺+]|&lt;|&gt;)</mo>|<(/?)[^>]*?(/?)>")
_LONG = 400
"""Characters of MathML. Anything shorter fits a phone's line."""
_JOINS = {
    "msub": "{}_{}",
    "msup": "{}^{}",
    "msubsup": "{}_{}^{} ",
    "munderover": "{}_{}^{} ",
    "mfrac": "{}/{}",
}


def typeset(tex: str, *, display: bool = False, source: str = "", tail: str = "") -> Markup:
    """What cannot be typeset is shown as its `source`. `tail` is punctuation to keep on the same line."""
    try:
        markup = mathml(tex, display=display)
    except LatexError:
        return as_source(source or tex) + tail
    if display:
        return Markup(f'<span class="kb-display">{markup}</span>') + tail
    *pieces, last = _lines(markup) if len(markup) > _LONG else [markup]
    if tail:
        last = f'<span class="kb-together">{last}{html.escape(tail)}</span>'
    return Markup("<wbr>".join([*pieces, last]))


def as_source(text: str) -> Markup:
    return Markup('<code class="kb-source">{}</code>').format(text)


def _lines(markup: str) -> list[str]:
    """Browsers never break MathML, so cut it after each outermost relation or sum, as TeX would."""
    inner = markup.removeprefix("<math>").removesuffix("</math>")
    cuts, depth = [0], 0
    for match in _TAG_OR_RELATION.finditer(inner):
        if match[1] is not None:
            depth += -1 if match[1] else 0 if match[2] else 1
        elif depth == 0 and match.start() > cuts[-1]:
            cuts.append(match.end())
    # The empty operand keeps the spacing of an infix operator.
    pieces = [f"{inner[start:end]}<mi></mi>" for start, end in pairwise(cuts)]
    return [f"<math>{piece}</math>" for piece in [*pieces, inner[cuts[-1] :]]]


def plain(markup: str) -> str:
    """The words of some HTML, with mathematics written on one line, as `μ_P`."""
    text = str(markup)
    if "<" in text:
        text = re.sub(r"<math\b.*?</math>", lambda match: _linear(match[0]), text, flags=re.DOTALL)
        text = re.sub(r"<[^>]*>", "", re.sub(r"</(?:p|li|td|th|h\d)>", " ", text))
    return " ".join(html.unescape(text).split())


@lru_cache(maxsize=4096)
def _linear(markup: str) -> str:
    try:
        text = _written(ElementTree.fromstring(markup))
    except (ElementTree.ParseError, RecursionError):
        return markup
    return html.escape(
        re.sub("\\^(?=′)|[\u2061-\u2064\ufe00\ufe01]", "", unicodedata.normalize("NFKC", text))
    )


def _written(element: ElementTree.Element) -> str:
    parts = [_written(child) for child in element]
    if element.tag in _JOINS:
        bare = [part.strip() for part in parts]
        return _JOINS[element.tag].format(*(f"({p})" if re.search(r".[ +−/]", p) else p for p in bare))
    text = (element.text or "") + "".join(parts)
    if element.tag == "mo" and text and text in _RELATIONS:
        return f" {text} "
    if element.tag in ("math", "mrow"):
        return "".join(f" {part} " if part in ("+", "−") and n else part for n, part in enumerate(parts))
    return {"msqrt": f"√({text})", "mspace": " ", "mtd": f"{text} "}.get(element.tag, text)
