"""Turns what a source says of other records into kb's links, and notes which of them are not there."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from kb.importers.drafts import NUMBERED, Draft, as_id, unused
from kb.importers.readers.markdown import CODE, made_up_id
from kb.model.address import ID, canonical, join, kind_of, record_of
from kb.notation.mathml import LatexError, mathml
from kb.notation.spans import FORMULA, MATH, MENTION, longest_known, without_code
from kb.project import Project

_RELATION = re.compile(r"paper|answers|extends|refines|supersedes|corrects|contradicts|rests_on|\w+ed_by")
_LINK = re.compile(
    rf"{CODE}|\[\[(?P<wiki>[\w.-]+)(?:\|(?P<alias>[^\[\]]+))?\]\]"
    r"|(?<!!)\[(?P<words>(?:[^\[\]]|\[[^\[\]]*\])*+)\]"
    r"\(<?(?P<target>[^:()<>\s#]+\.(?:md|markdown|txt))(?:#(?P<anchor>[^()\s]*))?>?\)",
    re.MULTILINE,
)
_NOT_TEX = re.compile(r"\d[\d.,]*[kKMB]?,? [a-z]{2,} [^\\=]*|[^\\]*\w[/:(–]")
_DOLLARS = re.compile(rf"\\[$`\\]|{CODE}|(?s:{MATH.pattern})", re.MULTILINE)


class References:
    """The records that there will be after an import, and the kinds that tell an ID from a look-alike."""

    def __init__(self, project: Project, drafts: Mapping[str, Draft]) -> None:
        """`drafts` are by the ID that each will have."""
        self._report, self._files = project.report, project.by_id
        self._by_path = {os.path.normpath(draft.file): draft.id for draft in drafts.values()}
        self._arriving: dict[str, str] = {}
        for record_id, draft in drafts.items():
            for alias in (*draft.formerly, draft.id):
                self._arriving[alias.lower()] = record_id
                for name in draft.data.get("claims", ()):
                    self._arriving[join(alias, name).lower()] = join(record_id, name)
        self.old_kinds = {*project.settings.statuses(), *map(kind_of, project.by_id)}
        self.kinds = {"LIT", *self.old_kinds, *map(kind_of, drafts)}
        for draft in drafts.values():
            self.kinds.update(map(kind_of, self._surely_records(draft)))

    def resolve(self, reference: str) -> str | None:
        if found := self._arriving.get(reference.lower()):
            return found
        found = self._report.resolve(reference)
        if found is None:
            return reference if record_of(reference) in self._report.unloaded else None
        return self._arriving.get(found.lower(), found)

    def missing(self, mention: str) -> str | None:
        """The ID of the absent record that a mention such as `NOTE-5` or `NOTE-5-style` is of."""
        if kind_of(mention) not in self.kinds or longest_known(mention, self.resolve):
            return None
        start = re.match(r"[A-Za-z0-9]+-(?:tmp\w+|\w*\d\w*)", mention)
        return start[0] if start and len(start[0]) < 100 else None

    def linked(self, draft: Draft, wanted: set[str]) -> dict[str, Any]:
        """The draft's data, with its references as kb spells them. The absent ones are added to `wanted`."""
        data = deepcopy(draft.data)
        for holder, key in _prose(data):
            text = _LINK.sub(lambda match: self._as_mention(match, draft), holder[key])
            holder[key] = _with_safe_dollars(self._mentions(text, wanted))
        for key, value in draft.loose.items():
            targets, others = self._targets(value, wanted)
            if targets:
                holder = data if key == "source" else data.setdefault("links", {})
                holder[key] = targets
            if others is not None:
                extra = data.setdefault("extra", {})
                extra[unused(key, extra, "_{}")] = others
        return data

    def _surely_records(self, draft: Draft) -> Iterator[str]:
        """The targets of relative links and of plain relations show that their kinds exist."""
        for key, value in draft.loose.items():
            if _RELATION.fullmatch(key):
                yield from (
                    word for word in _items(value) if re.fullmatch(r"[A-Z]+-(\d{3,}|tmp\w+)", str(word))
                )
        if isinstance(paper := draft.loose.get("paper"), str) and NUMBERED.fullmatch(paper):
            yield paper
        for holder, key in _prose(draft.data):
            if "](" in holder[key]:
                yield from filter(None, (self._target(link, draft) for link in _LINK.finditer(holder[key])))

    def _target(self, link: re.Match[str], draft: Draft) -> str | None:
        if link["wiki"]:
            return as_id(link["wiki"]) if kind_of(link["wiki"]) in self.kinds else None
        if not link["target"] or link["target"].startswith("//"):
            return None
        path, stem = _located(draft.file.rpartition(os.sep)[0], link["target"])
        if path in self._by_path or NUMBERED.fullmatch(stem):
            return self._by_path.get(path) or as_id(stem)
        # A file that an earlier import brought in.
        if known := longest_known(stem, self.resolve):
            return canonical(known[0])
        return made_up if self.resolve(made_up := made_up_id(Path(path))) else None

    def _as_mention(self, link: re.Match[str], draft: Draft) -> str:
        if not (target := self._target(link, draft)):
            return link[0]
        if link["anchor"] and self.resolve(join(target, link["anchor"])):
            target += f"/{link['anchor']}"
        words = link["words"] or link["alias"] or ""
        if words.strip("`").upper() in ("", record_of(target).upper()):
            words = target
        elif target not in MENTION.findall(without_code(words)):
            words += f" ({target})"
        # After a slash, a hyphen or a full stop, an ID would be read as part of a longer word.
        before = link.string[link.start() - 1 : link.start()]
        lead = " " * bool(re.match(r"[\w/.-]", before) and words.startswith(target))
        return lead + words + " " * link.string[link.end() : link.end() + 1].isalnum()

    def _mentions(self, text: str, wanted: set[str]) -> str:
        for mention in dict.fromkeys(MENTION.findall(without_code(text))):
            if kind_of(mention) not in self.kinds or self.resolve(mention):
                continue
            if absent := self.missing(mention):
                wanted.add(absent)
            known = longest_known(mention, self.resolve)
            start = absent or (known[0] if known else kind_of(mention))
            if _would_mislead(start, mention.removeprefix(start), self.kinds):
                # A backslash does not show, and ends the mention.
                rest = re.escape(mention.removeprefix(start))
                pattern = rf"{CODE}|(?<![\w/.-])(?P<start>{re.escape(start)})(?={rest}\b)"
                text = re.sub(pattern, lambda m: m[0] + "\\" * bool(m["start"]), text, flags=re.MULTILINE)
        return text

    def _targets(self, value: Any, wanted: set[str]) -> tuple[list[str], Any]:
        """The records that a value names, and what is left of it."""
        targets, others = [], []
        for item in _items(value):
            word = canonical(item.strip().strip("[]")) if isinstance(item, str) else ""
            if ID.match(word) and self.resolve(word):
                targets.append(word)
            elif (NUMBERED.fullmatch(word) or word == item) and word and self.missing(word) == word:
                targets.append(word)
                wanted.add(word)
            else:
                others.append(item)
        return list(dict.fromkeys(targets)), (others or None) if targets else value


@lru_cache(maxsize=50_000)
def _located(folder: str, target: str) -> tuple[str, str]:
    """The path that a relative link leads to, and that file's bare name."""
    path = Path(folder, unquote(target))
    return os.path.normpath(path), path.stem


def _would_mislead(start: str, rest: str, kinds: set[str]) -> bool:
    """`NOTE-1/C9` looks like an address, and `NOTE-taking-101` like an ID."""
    if "-" not in start:
        return any(map(str.isdecimal, rest))
    return "/" not in start and rest[:1] == "/" and not rest[1].isdecimal() and kind_of(rest[1:]) not in kinds


def _items(value: Any) -> Sequence[Any]:
    if isinstance(value, str) and all(map(ID.fullmatch, words := re.split(r"\s*[,;]\s*", value))):
        return words
    return value if isinstance(value, list) else [value]


def _prose(data: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str]]:
    """Each piece of prose that a reader can give, as its holder and its key."""
    claims = list(data.get("claims", {}).values())
    routes = [route for claim in claims for route in claim.get("support", ())]
    places = [
        (data, "title"),
        (data, "summary"),
        *((data["sections"], heading) for heading in data.get("sections", ())),
        *((entry, "text") for entry in (*claims, *routes, *data.get("promote_when", {}).values())),
        *((revision, "note") for revision in data.get("history", ())),
    ]
    return ((holder, key) for holder, key in places if key in holder)


def _with_safe_dollars(text: str) -> str:
    # Escaping one pair can pair up two others.
    while "$" in text and (escaped := _DOLLARS.sub(_escape_unless_tex, text)) != text:
        text = escaped
    return text


def _escape_unless_tex(match: re.Match[str]) -> str:
    """Dollars around what reads as money or a path, or cannot be typeset, are only dollars."""
    tex = match["inline"] or match["display"] or ""
    if not _NOT_TEX.fullmatch(tex):
        with suppress(LatexError):
            mathml(FORMULA.sub("{x}", tex), display=True)
            return match[0]
    return re.sub(r"(?<!\\)\$", r"\\$", match[0])
