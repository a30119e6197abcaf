"""Turns what a source says of other records into kb's links, and notes which of them are not there."""

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any, NamedTuple

from kb.importers import earlier_claims, footnotes, macros, mathematics, prose
from kb.importers.drafts import NUMBERED, Draft, unused
from kb.importers.images import Images
from kb.importers.links import Links
from kb.model.address import ID, canonical, kind_of, record_of
from kb.model.problems import Problem
from kb.model.records import Record
from kb.model.roles import NAMED_GROUPS
from kb.notation.spans import CODE_OR_MATH, MENTION, WIKI, longest_known, without_code
from kb.project import Project

_RELATION = re.compile(r"paper|answers|extends|refines|supersedes|corrects|contradicts|rests_on|\w+ed_by")
_MENTION_IN_PROSE = re.compile(f"{CODE_OR_MATH.pattern}|{MENTION.pattern}", re.DOTALL)


class Linking(NamedTuple):
    """How it went for one draft."""

    problems: list[Problem]
    resolved: dict[str, str | None]
    """Each reference that was looked up on the way, with what it meant."""


class References:
    """The records that there will be after an import, and the kinds that tell an ID from a look-alike."""

    def __init__(self, project: Project, drafts: Mapping[str, Draft], images: Images) -> None:
        """`drafts` are by the ID that each will have."""
        self._report, self._macros, self._images = project.report, project.settings.macros, images
        self.linkings: dict[str, Linking] = {}
        """By a draft's ID."""
        self._resolved: dict[str, str | None] = {}
        self.earlier: dict[str, Record] = {}
        """By a draft's ID, the record whose claims are to stay as an earlier kb read them."""
        self._arriving: dict[str, str] = {}
        for record_id, draft in drafts.items():
            self.expect(record_id, draft)
        self.old_kinds = {*project.settings.statuses(), *map(kind_of, project.by_id)}
        self.kinds = {"LIT", *self.old_kinds, *map(kind_of, drafts)}
        self._links = Links(project, drafts, self.resolve, self.kinds)
        for draft in drafts.values():
            if draft.format != "latex":
                self.kinds.update(list(map(kind_of, self._surely_records(draft))))

    def expect(self, record_id: str, draft: Draft) -> None:
        """Learn the addresses that a draft brings."""
        names = ["", *(f"/{name}" for group in NAMED_GROUPS for name in draft.data.get(group, ()))]
        for alias in (*draft.formerly, draft.id):
            self._arriving |= {(alias + name).lower(): record_id + name for name in names}

    def resolve(self, reference: str) -> str | None:
        found = self._resolved[reference] = self._meant(reference)
        return found

    def agrees_with(self, linking: Linking) -> bool:
        return all(self._meant(reference) == found for reference, found in linking.resolved.items())

    def _meant(self, reference: str) -> str | None:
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

    def leading(self, text: str, draft: Draft) -> list[str]:
        """The other records, or things in them, that a text starts by naming."""
        named = self._links.leading(text, draft)
        known = [(longest_known(each, self.resolve) or [self.missing(each)])[0] for each in named]
        return [each for each in dict.fromkeys(known) if each and each != draft.id]

    def linked(self, source: Draft, wanted: set[str]) -> dict[str, Any]:
        """The draft's data, with its references as kb spells them. The absent ones are added to `wanted`."""
        draft = deepcopy(replace(source, problems=[]))
        data, self._resolved = draft.data, {}
        if draft.format == "note":
            footnotes.carry(draft)
            macros.gather(draft, self._images.vaults)
        for holder, key in prose.places(data):
            holder[key] = self._spelt(holder[key], draft, wanted)
        if record := self.earlier.get(draft.id):
            earlier_claims.keep(
                draft,
                source.data.get("claims", {}),
                record,
                lambda text: self._with_mentions(self._links.as_mentions(text, draft), set()),
            )
        if draft.format != "latex":
            mathematics.report_faults(draft, self._macros)
        problems = list(draft.problems)
        for key, value in draft.loose.items():
            targets, others = self._targets(value, draft, wanted)
            if targets:
                holder = data if key == "source" else data.setdefault("links", {})
                holder[key] = targets
            if others is not None:
                extra = data.setdefault("extra", {})
                extra[unused(key, extra, "_{}")] = others
        self.linkings[source.id] = Linking(problems, dict(self._resolved))
        return data

    def _spelt(self, text: str, draft: Draft, wanted: set[str]) -> str:
        if draft.format != "bibtex":
            text = self._images.spelt(text, draft)
        if draft.format == "note":
            text = self._links.spelt(text, draft)
        return text if draft.format == "latex" else self._with_mentions(text, wanted)

    def _surely_records(self, draft: Draft) -> Iterator[str]:
        """The targets of relative links and of plain relations show that their kinds exist."""
        for key, value in draft.loose.items():
            if _RELATION.fullmatch(key):
                yield from (
                    word for word in _items(value) if re.fullmatch(r"[A-Z]+-(\d{3,}|tmp\w+)", str(word))
                )
        if isinstance(paper := draft.loose.get("paper"), str) and NUMBERED.fullmatch(paper):
            yield paper
        for holder, key in prose.places(draft.data):
            if "](" in holder[key]:
                yield from self._links.targets(holder[key], draft)

    def _with_mentions(self, text: str, wanted: set[str]) -> str:
        """With a backslash in what only looks like an address, or like mathematics."""
        starts = {}
        for mention in dict.fromkeys(MENTION.findall(without_code(text))):
            if kind_of(mention) not in self.kinds or self.resolve(mention):
                continue
            if absent := self.missing(mention):
                wanted.add(absent)
            known = longest_known(mention, self.resolve)
            start = absent or (known[0] if known else kind_of(mention))
            if _would_mislead(start, mention.removeprefix(start), self.kinds):
                starts[mention] = start

        def ended(found: re.Match[str]) -> str:
            # A backslash does not show, and ends the mention.
            start = starts.get(found[0])
            return f"{start}\\{found[0].removeprefix(start)}" if start else found[0]

        return mathematics.escape_money(_MENTION_IN_PROSE.sub(ended, text) if starts else text)

    def _targets(self, value: Any, draft: Draft, wanted: set[str]) -> tuple[list[str], Any]:
        """The records that a value names, and what is left of it."""
        targets, others = [], []
        for item in _items(value):
            word = canonical(item.strip().strip("[]")) if isinstance(item, str) else ""
            if isinstance(item, str) and (link := WIKI.fullmatch(item.strip())):
                word = self._links.named(link["target"].partition("#")[0], draft) or word
            if ID.match(word) and self.resolve(word):
                targets.append(word)
            elif (NUMBERED.fullmatch(word) or word == item) and word and self.missing(word) == word:
                targets.append(word)
                wanted.add(word)
            else:
                others.append(item)
        return list(dict.fromkeys(targets)), (others or None) if targets else value


def _would_mislead(start: str, rest: str, kinds: set[str]) -> bool:
    """`NOTE-1/C9` looks like an address, and `NOTE-taking-101` like an ID."""
    if "-" not in start:
        return any(map(str.isdecimal, rest))
    return "/" not in start and rest[:1] == "/" and not rest[1].isdecimal() and kind_of(rest[1:]) not in kinds


def _items(value: Any) -> Sequence[Any]:
    if isinstance(value, str) and all(map(ID.fullmatch, words := re.split(r"\s*[,;]\s*", value))):
        return words
    return value if isinstance(value, list) else [value]
