"""`kb import --structure`: the bullets of a reading note become assumptions, results and bearings."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from kb.importers import locators
from kb.importers.drafts import Draft, first_words, slug
from kb.importers.readers import blocks, claims
from kb.notation.spans import MENTION

Targets = Callable[[str], list[str]]
"""The records that a text starts by naming."""

_HEADING = re.compile(
    r"[\W\d_]*(?:(?:the|key|main|standing|principal) )*"
    r"(?:(?P<assumptions>assumptions?|hypotheses)|(?P<results>results?|theorems)"
    r"|(?P<bearings>bearings?(?: on (?:the|this|our) record)?))[\W\d_]*",
    re.IGNORECASE,
)
_DENIAL = re.compile(
    r"\b(?:not|no|never|without|unlike|despite|contrary|contradicts?|cf|but see)\b|n['’]t", re.I
)
_UNASSERTED = re.compile(
    r"\b(?:conjectur\w+|retracted|withdrawn|dropped|removed|disproved|refuted|unproved|unproven"
    r"|(?:left|remains?|still) open|open (?:problem|question)s?)\b",
    re.IGNORECASE,
)
_NOT_ASSUMED = re.compile(
    r"[\W_]*(?:no\b[^.;]*|[^.;]*\bnot )(?:assumed?|required?|needed|need)\b[^.;]*\.?", re.IGNORECASE
)
_NOTHING = re.compile(r"[\W_]*(?:none(?: \w+)?|nothing(?: \w+)?|n/a|tbd|todo)?[\W_]*", re.IGNORECASE)
_LABEL = re.compile(
    r"[*_(\[]*(?:(?:Assumption|Hypothesis) \(?)?([A-Z]{1,2}\d{1,3}|(?<=[ns] )\d[\d.]*\b)[*_)\].:]"
)


def apply(draft: Draft, targets: Targets) -> None:
    """A bullet leaves its section only if it gives an entry."""
    sections = draft.data.get("sections", {})
    for heading, text in list(sections.items()):
        lines: list[str | None] = list(text.split("\n"))
        for group, start, stop, bullet in _bullets(heading, text):
            if not _NOTHING.fullmatch(bullet) and _add(draft, group, bullet, targets):
                lines[start:stop] = [None] * (stop - start)
        if rest := "\n".join(line for line in lines if line is not None).strip("\n"):
            sections[heading] = rest
        else:
            del sections[heading]
    if not sections:
        draft.data.pop("sections", None)
    _connect_claims(draft)


def _bullets(heading: str, text: str) -> Iterator[tuple[str, int, int, str]]:
    """Each outermost bullet under a known heading: its group, its lines, and its text."""
    lines, tokens = text.split("\n"), blocks.parse(text)
    groups = {0: _group(heading)}
    denied = False
    for number, token in enumerate(tokens):
        if token.type == "heading_open" and token.level == 0:
            depth, denied = int(token.tag[1]), False
            groups = {above: group for above, group in groups.items() if above < depth}
            words = tokens[number + 1].content
            groups[depth] = _group(words) or ("" if _is_denial(words) else groups[max(groups)])
        elif token.type == "paragraph_open" and token.level == 0:
            # "It does not assume:"
            words = tokens[number + 1].content
            denied = words.rstrip("*_").endswith(":") and _is_denial(words.rpartition(". ")[2])
        elif token.type == "list_item_open" and token.level == 1 and token.map:
            if (group := groups[max(groups)]) and not denied:
                yield group, token.map[0], token.map[1], blocks.item_text(lines[slice(*token.map)])


def _is_denial(words: str) -> bool:
    return bool(_DENIAL.search(words) or _UNASSERTED.search(words))


def _group(heading: str) -> str:
    found = _HEADING.fullmatch(heading[:100])
    return (found and found.lastgroup) or ""


def _add(draft: Draft, group: str, bullet: str, targets: Targets) -> bool:
    if group == "bearings":
        found = targets(bullet)
        for target in found:
            draft.add(
                group, f"on-{slug(target).lower()}", {"target": target, "relation": "informs", "text": bullet}
            )
        return bool(found)
    if group == "assumptions" and _NOT_ASSUMED.fullmatch(bullet[:300]):
        return False
    at, title, text = locators.located(bullet)
    # Several bullets may share a page or a section, and must not trade names when one is put first.
    places = locators.own_statements(at)
    entry: dict[str, Any] = {"text": text} | ({"at": at} if at else {})
    if group == "assumptions":
        label = _LABEL.match(bullet)
        name = (label[1] if label[1][0].isalpha() else f"A{label[1]}") if label else first_words(text)
    else:
        # "Def. 3.1 and Lemma 3.1" is named for what it asserts.
        theorems = [place for place in places if place.startswith(("thm-", "lemma-", "prop-", "cor-"))]
        name = [*theorems, *places, first_words(text)][0]
        entry |= {"title": title} if title else {}
        is_asserted = not name.startswith("conj-") and not _UNASSERTED.search(
            f"{at} {text.partition('. ')[0]}"
        )
        if (at or claims.paper_of(draft)) and is_asserted:
            cites = {"cites": [paper]} if (paper := claims.paper_of(draft)) else {}
            entry["support"] = [{"by": "citation"} | cites | ({"at": at} if at else {})]
    draft.add(group, name or group.removesuffix("s"), entry)
    return True


def _connect_claims(draft: Draft) -> None:
    """A claim uses each result that its support cell names, if just one stands at that place."""
    results: dict[str, list[str]] = {}
    for name, result in draft.data.get("results", {}).items():
        for place in dict.fromkeys(locators.own_statements(result.get("at", ""))):
            results.setdefault(place, []).append(name)
    for name, cell in draft.support_cells.items():
        claim = draft.data["claims"][name]
        uses: dict[str, None] = {}
        for clause in cell.split(";"):
            if _DENIAL.search(clause) or _is_elsewhere(clause, draft):
                continue
            for place in locators.cited(clause):
                if len(found := results.get(place, [])) == 1:
                    uses[found[0]] = None
                elif found:
                    message = f"{name} does not use '{place}', since {len(found)} results stand there"
                    draft.report("warning", "ambiguous", message, claim["text"])
        if uses:
            claim["support"][0]["uses"] = list(uses)


def _is_elsewhere(clause: str, draft: Draft) -> bool:
    others = set(MENTION.findall(clause)) - {draft.id, claims.paper_of(draft)}
    return any(other.startswith(("LIT-", "NOTE-", "THEORY-")) for other in others) or "[[" in clause
