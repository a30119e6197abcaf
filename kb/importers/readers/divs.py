"""Quarto's and Pandoc's divs: a theorem becomes a statement, its proof a route, a remark a callout."""

import re
from dataclasses import dataclass, field
from typing import Any

from kb.importers.drafts import NO_ARGUMENT, Draft, first_words
from kb.importers.readers import attributes, blocks
from kb.model.digests import unwrapped

KINDS = {
    **{"thm": "theorem", "lem": "lemma", "prp": "proposition", "cor": "corollary"},
    **{"cnj": "conjecture", "def": "definition", "exm": "example", "exr": "exercise"},
    **{"rem": "remark", "sol": "solution", "alg": "algorithm"},
    **{"fig": "figure", "tbl": "table", "lst": "listing", "sec": "section"},
}
"""By the prefix of a Quarto label."""
_GROUPS = {
    **dict.fromkeys(("theorem", "lemma", "proposition", "corollary"), "results"),
    **{"conjecture": "claims", "claim": "claims", "definition": "definitions"},
}
_ASIDES = ("proof", "example", "exercise", "remark", "solution", "algorithm", "note", "tip", "warning")
_WRAPPERS = ("hidden", "figure", "table", "listing", "center", "columns", "column", "panel-tabset")
"""They only arrange what is in them."""
_MAX_DEPTH = 20


@dataclass
class _Div:
    start: int
    stop: int
    """The lines of its fences."""
    info: str
    heading: str = ""
    first: int = 0
    """The first line after the heading that opens it."""
    inner: list["_Div"] = field(default_factory=list)
    section: int = 0
    """How many of the document's headings come before it."""


def take(draft: Draft, body: str) -> str:
    """Move the statements into the draft. A link to each stays where it stood."""
    if ":::" not in body:
        return body
    lines = body.split("\n")
    divs = _tree(draft, body, lines)
    return "\n".join(_Reading(draft, lines).between(0, len(lines), divs))


def _tree(draft: Draft, body: str, lines: list[str]) -> list[_Div]:
    opened, tokens, section = [_Div(0, 0, "")], blocks.parse(body), 0
    for number, token in enumerate(tokens):
        if not token.map:
            continue
        line, div = token.map[0], opened[-1]
        if token.type == "div_start" and (token.level or len(opened) > _MAX_DEPTH):
            _keep(draft, lines[line], "it is nested in a list, in a quotation or too deep")
        elif token.type == "div_start":
            opened.append(_Div(line, line, token.info, first=line + 1, section=section))
        elif token.type == "div_end" and not token.level and len(opened) > 1:
            opened.pop().stop = line
            opened[-1].inner.append(div)
        elif token.type == "heading_open" and len(opened) == 1:
            section += 1
        elif token.type == "heading_open" and tokens[number - 1].type == "div_start":
            div.heading, div.first = unwrapped(tokens[number + 1].content), token.map[1]
    for div in opened[1:]:
        _keep(draft, lines[div.start], "no ':::' closes it")
    return [inner for div in opened for inner in div.inner]


def _keep(draft: Draft, fence: str, cause: str) -> None:
    draft.report("warning", "kept-as-source", f"'{fence.strip()[:80]}' stays as written: {cause}", fence)


class _Reading:
    def __init__(self, draft: Draft, lines: list[str]) -> None:
        self._draft, self._lines = draft, lines
        self._by_label: dict[str, dict[str, Any]] = {}
        self._latest: tuple[dict[str, Any], int] | None = None
        """The statement that a proof would be of, and its section."""

    def between(self, start: int, stop: int, divs: list[_Div]) -> list[str]:
        out = []
        for div in divs:
            out += self._lines[start : div.start]
            if lines := self._converted(div):
                out += [""] * bool(out and out[-1].strip()) + lines
            start = div.stop + 1
            follows = start < stop and bool(self._lines[start].strip())
            is_spaced = bool(out and not out[-1].strip())
            out += [""] * (follows and not is_spaced)
            start += start < stop and not follows and is_spaced
        return out + self._lines[start:stop]

    def _content(self, div: _Div, first: int) -> str:
        return "\n".join(self.between(first, div.stop, div.inner)).strip("\n")

    def _converted(self, div: _Div) -> list[str]:
        label, classes, values = attributes.read(div.info)
        named = [KINDS.get(name, name) for name in (*classes, label.partition("-")[0])]
        kind = next((name for name in named if name in _GROUPS or name in _ASIDES), "")
        kind = kind or next((name[8:] for name in classes if name.startswith("callout-")), "")
        given = values.get("name") or values.get("title") or ""
        title, first = (given, div.start + 1) if given else (div.heading, div.first)
        if kind in _GROUPS and any(map(str.strip, self._lines[first : div.stop])):
            return self._statement(div, kind, label, title, first)
        if (
            kind == "proof"
            and (statement := self._proved(div, f"@{values['of']}" if "of" in values else title)) is not None
        ):
            return self._proof(div, statement, title, first)
        if label:
            self._draft.labels.setdefault(label, "")
        if kind in ("example", "exercise"):
            self._latest = None
        if kind:
            content = self._content(div, first).split("\n")
            return [f"> {line}".rstrip() for line in (f"[!{kind}] {title}", "", *content)]
        content = self._content(div, div.start + 1).split("\n")
        if any(name in _WRAPPERS for name in named) and not div.heading:
            return content
        _keep(self._draft, self._lines[div.start], "kb does not know this kind of block")
        return [self._lines[div.start], "", *content, "", self._lines[div.stop]]

    def _statement(self, div: _Div, kind: str, label: str, title: str, first: int) -> list[str]:
        statement: dict[str, Any] = {"title": title} if title else {}
        words = first_words(title or " ".join(self._lines[first : min(div.stop, first + 9)]))
        name = self._draft.add(_GROUPS[kind], label or f"{kind}-{words}".rstrip("-"), statement)
        if label and name != label:
            message = f"a second statement '{label}' is named '{name}'"
            self._draft.report("warning", "duplicate-name", message, self._lines[div.start])
        self._by_label.setdefault(name, statement)
        if kind != "definition":
            self._latest = statement, div.section
        statement["text"] = self._content(div, first) or title or kind.capitalize()
        return [f"**{kind.capitalize()}** [[#{name}]]" + f" ({title})" * bool(title)]

    def _proved(self, div: _Div, title: str) -> dict[str, Any] | None:
        """The statement that a proof names, or else the last one, if that is plainly meant."""
        opening = title or next(filter(str.strip, self._lines[div.first : div.stop]), "")
        pattern = r"@([\w:-]+)" if title else r"^\W*(?i:(?:proof )?of) \W*@([\w:-]+)"
        naming = r"\bof\b" if title else r"^[\W_]*(?i:proof of)\b"
        if named := re.search(pattern, opening):
            found = self._by_label.get(attributes.as_name(named[1][0].lower() + named[1][1:]))
        elif self._latest and self._latest[1] == div.section and not re.search(naming, opening):
            is_another = re.search(r"(?i)second|third|another|alternat", title)
            found = self._latest[0] if is_another or "support" not in self._latest[0] else None
        else:
            found = None
        if found is None:
            message = 'this proof stays as prose; to give it to a statement above, add name="Proof of @label"'
            self._draft.report(
                "warning", "kept-aside", message, "\n".join(self._lines[div.start : div.start + 3])
            )
        return found

    def _proof(self, div: _Div, statement: dict[str, Any], title: str, first: int) -> list[str]:
        route = {"by": "sketch" if re.search(r"(?i)sketch|outline|idea", title) else "proof"}
        statement.setdefault("support", []).append(route)
        argument = self._content(div, first)
        if not argument.strip() or NO_ARGUMENT.fullmatch(argument):
            route["by"] = "plan"
        if text := "\n\n".join(filter(None, [title and f"*{title}*", argument])):
            route["text"] = text
        return []
