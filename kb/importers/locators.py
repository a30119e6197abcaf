"""The places in a source that a note names, such as "Thm 2.4" and "§3, p. 17"."""

import re
from typing import NamedTuple

_STATEMENTS = {
    "thm": "theorem|thm|th",
    "lemma": "lemma|lem",
    "prop": "proposition|prop",
    "cor": "corollary|corollarie|cor",
    "def": "definition|defn|def",
    "remark": "remark|rem|rmk",
    "claim": "claim",
    "fact": "fact",
    "example": "example",
    "conj": "conjecture|conj",
    "eq": "equation|eqn|eq",
    "table": "table|tab",
    "fig": "figure|fig",
}
_PLACES = {"sec": "§§?|section|sect|sec", "ch": "chapter|chap|ch", "app": "appendix|app", "p": "page|pp|p"}
_KINDS = "|".join(f"(?P<{kind}>{words})" for kind, words in (_STATEMENTS | _PLACES).items())
_NUMBER = r"(?:\d{1,4}[a-z]?|[A-Z]\d{0,3}|[IVX]{2,5})(?:\.\d{1,4}[a-z]?){0,5}(?!\w|\.\d|['′](?!s))"
_ITEM = rf"(?:{_NUMBER}|\({_NUMBER}\))"
_LOCATOR = re.compile(
    rf"(?<![\w§])(?i:(?:{_KINDS})(?P<plural>s)?)(?:(?<=§)|\.|(?![A-Za-z]))[ ~]?"
    rf"(?P<numbers>{_ITEM}(?:(?(plural)(?:,? and |, | & |[–-])|[–-]){_ITEM}){{0,20}})"
)
_BRACKETS = re.compile(r"\([^()]*\)")
_BOLD = re.compile(r"(\*\*?|__?)(?P<head>[^*_\n]{1,150})\1(?P<aside> \([^()\n]{1,150}\))?(?:[.:]| [—–-])?\s+")
_HEAD_END = re.compile(r"(?:[.:]| [—–-]+)\s+")
_LAST_BRACKETS = re.compile(r"\(([^()\n]{1,150})\)\.?$")
_FEW_WORDS = re.compile(r"[\s,;&]*(?:[^\W\d_][\w'’–-]*+[\s,;&]*+){0,4}")
_OF_ANOTHER = re.compile(r" (?:of|in|from) [\[A-Z](?!ection|ppendix|hapter)")
_ANOTHERS = re.compile(r"(?:\d{4}[a-z]?\)?|al\.|(?<!paper)(?<!review)['’]s|\]|\[[^\[\]]*,),? \(?$")
_TITLE = re.compile(r"(?:, | \()(?P<title>[^\W\da-z_][^\W\d_]+(?:[ '’–-][^\W\d_]+){0,3})(?= \(|$)")


class Located(NamedTuple):
    at: str
    title: str
    text: str


def named(text: str) -> list[str]:
    """Each place in one spelling: `thm-2.4` for "Theorem 2.4"."""
    return [name for found in _LOCATOR.finditer(text) for name in _names(found)]


def own_statements(at: str) -> list[str]:
    """The statements that stand at a place. In brackets, a theorem may be one of another work."""
    outside = [name for f in _LOCATOR.finditer(at) if not _in_brackets(at, f.start()) for name in _names(f)]
    return [name for name in named(at) if is_statement(name) and (name in outside or name.startswith("eq-"))]


def cited(text: str) -> list[str]:
    """The statements named, short of another work's, as in "Lemma 2 of Stein" and "Stein's Lemma 2"."""
    return [
        name
        for found in _LOCATOR.finditer(text)
        if not _OF_ANOTHER.match(text, found.end())
        and not _ANOTHERS.search(text, max(found.start() - 30, 0), found.start())
        for name in filter(is_statement, _names(found))
    ]


def is_statement(name: str) -> bool:
    return name.partition("-")[0] in _STATEMENTS


def located(text: str) -> Located:
    """A bullet's place. One that only heads the text is taken off it."""
    bold = _BOLD.match(text)
    heads = [(bold["head"].rstrip(".:") + (bold["aside"] or ""), bold.end())] if bold else []
    inside = {at for found in _LOCATOR.finditer(text, 0, 250) for at in range(*found.span())}
    ends = (end for end in _HEAD_END.finditer(text, 0, 200) if end.start() not in inside)
    for head, end in [*heads, *((text[: end.start()], end.end()) for end in ends)]:
        if _is_head(head) and text[end:] and not text[: end - 1].endswith("al."):
            title = _TITLE.search(head)
            return Located(head, title["title"] if title else "", text[end:])
    first, last = _LOCATOR.match(text.lstrip("*_")), _LAST_BRACKETS.search(text.partition("\n-")[0][-200:])
    return Located(first[0] if first else last[1] if last and _LOCATOR.match(last[1]) else "", "", text)


def _is_head(head: str) -> bool:
    """A locator with a name at most, as in "Thm 2.4, Riesz (p. 23)", and so no sentence."""
    if not _LOCATOR.search(head):
        return False
    rest = _BRACKETS.sub("", _LOCATOR.sub("", head))
    lower = [word for word in re.findall(r"[\w'’–-]+", rest) if word.islower() and word != "and"]
    return bool(_FEW_WORDS.fullmatch(rest)) and (not lower or rest.lstrip().startswith(","))


def _in_brackets(text: str, position: int) -> bool:
    return text.count("(", 0, position) > text.count(")", 0, position)


def _names(found: re.Match[str]) -> list[str]:
    kind = next(kind for kind in (*_STATEMENTS, *_PLACES) if found[kind])
    return [f"{kind}-{number}" for number in re.findall(_NUMBER, found["numbers"])]
