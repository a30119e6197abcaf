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
    "munder": "{}_{} ",
    "munderover": "{}_{}^{} ",
    "mroot": "{}^(1/{})",
    "mfrac": "{}/{}",
}
_LOOSE = (*_RELATIONS, *"+−±∓,;:")
"""What binds less tightly than a slash."""
_BRACKETED = re.compile(r"\([^()]*\)")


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
        # XML lacks these two names.
        text = _written(ElementTree.fromstring(re.sub("&(?:ApplyFunction|InvisibleTimes);", "", markup)))
    except (ElementTree.ParseError, RecursionError):
        return markup
    return html.escape(
        re.sub("\\^(?=′)|[\u2061-\u2064\ufe00\ufe01]", "", unicodedata.normalize("NFKC", text))
    )


def _written(element: ElementTree.Element) -> str:
    parts = [_written(child) for child in element]
    if element.tag == "mfrac" and element.get("linethickness") == "0":
        return " choose ".join(map(_operand, parts))
    if element.tag in _JOINS:
        # A product reads as one thing only above a slash, or as indices.
        whole = {"mfrac": (1,), "msup": (0, 1), "mroot": (0, 1), "msubsup": (2,)}.get(element.tag, ())
        bare = [_operand(part, whole=n in whole and _is_product(element[n])) for n, part in enumerate(parts)]
        return _JOINS[element.tag].format(*bare)
    if element.tag in ("math", "mrow", "msqrt", "mtd"):
        parts = [_in_row(element, parts, n) for n in range(len(parts))]
    text = (element.text or "") + "".join(parts)
    if element.tag == "mo" and not text and element.get("lspace"):
        return " "  # After the name of a function.
    if element.tag == "mo" and text and text in _RELATIONS:
        return f" {text} "
    return {"msqrt": f"√({text})", "mspace": " ", "mtd": f"{text} "}.get(element.tag, text)


def _is_product(element: ElementTree.Element) -> bool:
    factors = [child for child in element if child.tag != "mspace" and child.text not in ("−", "′", "(", ")")]
    return element.tag == "mrow" and len(factors) > 1


def _operand(part: str, *, whole: bool = False) -> str:
    outline, found = part.strip(), 1
    while found:
        outline, found = _BRACKETED.subn("□", outline)
    needed = outline != "□" and (whole or re.search(r".[ +−±∓/]", outline))
    return f"({part.strip()})" if needed else part.strip()


def _in_row(row: ElementTree.Element, parts: list[str], n: int) -> str:
    """What the page sets apart by height is set apart by brackets or a space."""
    before, after = parts[n - 1].strip() if n else "", "".join(parts[n + 1 : n + 2]).strip()
    ends = after in ("", *_LOOSE, *")]}|‖⟩")
    if row[n].tag == "mfrac" and not (ends and before in ("", *_LOOSE, *"([{|‖⟨")):
        return f"({parts[n]})"
    if row[n].tag in ("msup", "msub") and after[:1].isalnum():
        return f"{parts[n]} "
    return f" {parts[n]} " if parts[n] in ("+", "−") and before not in ("", *"([{⟨") else parts[n]
