"""Spells a source's links as kb does: relative links, wiki links, and Pandoc's `@thm-a` and `@doe2020`."""

import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from kb.importers import prose
from kb.importers.drafts import NUMBERED, Draft, as_id, literature_id
from kb.importers.names import Names
from kb.importers.prose import Found
from kb.importers.readers.attributes import as_name
from kb.importers.readers.divs import KINDS
from kb.importers.readers.markdown import made_up_id
from kb.model.address import canonical, join, kind_of, record_of
from kb.notation.spans import MENTION, WIKI, longest_known, without_code
from kb.project import Project

_SUFFIX = r"\.(?:md|markdown|qmd|txt)"
_TO_A_RECORD = re.compile(
    r"(?<!!)\[\[(?P<id>[\w.-]+)(?:\|(?P<alias>[^\[\]]+))?\]\]"
    r"|(?<!!)\[(?P<words>(?:[^\[\]]|\[[^\[\]]*\])*+)\]"
    rf"\((?P<angle><)?(?P<file>(?(angle)[^:<>\n#]|[^:()<>\s#])+{_SUFFIX})(?:#(?P<anchor>[^()\s>]*))?>?\)"
)
_AT = re.compile(
    r"(?P<bracket>\[)?(?:(?<![\w@/\\=-])|(?<=\[)-)@(?P<key>\w++(?:[:.+-]\w++)*+)(?P<closed>(?(bracket)\]?))"
)
_POWER_SERIES = re.compile(r"\w(?:_?\d)?(?:, ?\w(?:_?\d)?)*")
"""As in K[[t]]."""
_LEADING = re.compile(r"[*_]*(?:(?:,? and |, | & )[*_]*|(?:On|For|Re:?) [*_]*)?")


class Links:
    def __init__(
        self,
        project: Project,
        drafts: Mapping[str, Draft],
        resolve: Callable[[str], str | None],
        kinds: Collection[str],
    ) -> None:
        self._resolve, self._kinds, self._names = resolve, kinds, Names(project, drafts)
        self._by_path = {os.path.normpath(draft.file): draft.id for draft in drafts.values()}

    def spelt(self, text: str, draft: Draft) -> str:
        """A link that leads to no record stays, with a warning."""
        text = prose.substitute(WIKI, lambda found: self._wiki(found, draft), self.as_mentions(text, draft))
        return prose.substitute(_AT, lambda found: self._at(found, draft), text) if "@" in text else text

    def as_mentions(self, text: str, draft: Draft) -> str:
        """With an ID for each relative link and each `[[ID]]`."""
        return prose.substitute(_TO_A_RECORD, lambda found: self._as_mention(found, draft), text)

    def targets(self, text: str, draft: Draft) -> Iterator[str]:
        return filter(None, (self._target(found, draft) for found in prose.find(_TO_A_RECORD, text)))

    def leading(self, text: str, draft: Draft) -> list[str]:
        """The records and addresses that a text starts by naming, which may be absent."""
        named, at = list[str](), 0
        while (gap := _LEADING.match(text, at)) and (gap.end() > at or not named):
            if link := WIKI.match(text, gap.end()):
                target = self.named(link["target"].partition("#")[0], draft)
            elif link := _TO_A_RECORD.match(text, gap.end()):
                target = self._target(Found(link, text), draft)
            else:
                link = MENTION.match(text[: gap.end()].replace("_", " ") + text[gap.end() :], gap.end())
                target = link[0].rstrip("_") if link else None
            if not (link and target) or len(named) > 20:
                break
            named.append(target)
            at = link.end()
        return named

    def named(self, name: str, draft: Draft) -> str | None:
        """The record that a wiki link is to."""
        name = re.sub(rf"{_SUFFIX}$", "", name.strip())
        if not name:
            return draft.id
        if MENTION.fullmatch(canonical(name)) and self._resolve(name):
            return canonical(name)
        if len(found := self._names.record(name)) == 1:
            return found[0]
        stem = name.rpartition("/")[2]
        if (record_id := as_id(stem)) and kind_of(record_id) in self._kinds:
            return record_id
        return self._resolve(made_up_id(Path(f"{stem}.md")))

    def _target(self, link: Found, draft: Draft) -> str | None:
        if word := link.part("id"):
            # `[[note-taking]]` and `[[LIT-review]]` may be names of files.
            is_id = kind_of(word) in self._kinds and (self._resolve(word) or not self._names.record(word))
            return as_id(word) if is_id else None
        if link.part("file").startswith("//"):
            return None
        path, stem = _located(draft.file.rpartition(os.sep)[0], link.part("file"))
        if path in self._by_path or NUMBERED.fullmatch(stem):
            return self._by_path.get(path) or as_id(stem)
        # A file that an earlier import brought in.
        if known := longest_known(stem, self._resolve):
            return canonical(known[0])
        if self._resolve(made_up := made_up_id(Path(path))):
            return made_up
        return found[0] if len(found := self._names.file(stem)) == 1 else None

    def _as_mention(self, link: Found, draft: Draft) -> str:
        if not (target := self._target(link, draft)):
            return link.part()
        if (anchor := link.part("anchor")) and self._resolve(join(target, anchor)):
            target += f"/{anchor}"
        words = link.part("words") or link.part("alias")
        if words.strip("`").upper() in ("", record_of(target).upper()):
            words = target
        elif target not in MENTION.findall(without_code(words)):
            words += f" ({target})"
        # After a slash, a hyphen or a full stop, an ID would be read as part of a longer word.
        lead = " " * bool(re.match(r"[\w/.-]", link.before) and words.startswith(target))
        return lead + words + " " * link.after.isalnum()

    def _wiki(self, link: Found, draft: Draft) -> str:
        name, _, anchor = link.part("target").partition("#")
        embed = "!" * link.part().startswith("!")
        if link.before.isalnum() and _POWER_SERIES.fullmatch(name):
            return link.part()
        if not (target := self.named(name, draft)):
            # An image has had its warning.
            if not (embed and re.search(r"\.\w{3,4}$", name)):
                cause = "several records have" if self._names.record(name) else "no record has"
                message = f"{link.part()} stays as written: {cause} that name"
                draft.report("warning", "unknown-reference", message, f"[[{link.part('target')}")
            return link.part()
        words = link.part("alias")
        # kb has no anchor for a block, and one heading is enough to find a section.
        anchor = "" if anchor.startswith("^") else anchor.rpartition("#")[2]
        if not (words or embed) and canonical(name) != target:
            words = " > ".join(filter(None, (name.rpartition("/")[2], anchor)))
        return embed + _link(target, anchor, words)

    def _at(self, found: Found, draft: Draft) -> str:
        key = found.part("key")
        label = as_name(key)
        prefix = label.partition("-")[0].lower()
        holders = self._names.label(label)
        if prefix not in (*KINDS, "eq"):
            # Another record's claim `doe` is no match for `@doe`.
            holders = {draft.id: holders[draft.id]} if draft.id in holders else {}
        if draft.id in holders or len(holders) == 1:
            record_id = draft.id if draft.id in holders else next(iter(holders))
            if prefix == "eq":
                link = rf"\eqref{{{f'{record_id}#' * (record_id != draft.id)}{prefix}{label[2:]}}}"
            else:
                anchor, rest = holders[record_id], label.partition("-")[2]
                words = f"{KINDS[prefix].capitalize()} {rest}" if rest and prefix in KINDS else label
                link = _link(record_id, anchor, anchor if prefix == "sec" and anchor else words)
            return link if found.part("closed") else found.part("bracket") + link
        if self._resolve(paper := literature_id(key)):
            return found.part("bracket") + paper + found.part("closed")
        if "-" in label and prefix in (*KINDS, "eq"):
            cause = f"{'several records have' if holders else 'no record has'} that label"
        elif found.part("bracket") or "bibliography" in draft.loose or draft.file.endswith(".qmd"):
            cause = f"there is no {paper}; import the .bib file too"
        else:
            return found.part()
        draft.report("warning", "unknown-reference", f"@{key} stays as written: {cause}", f"@{key}")
        return found.part()


def _link(record_id: str, anchor: str, words: str) -> str:
    if re.search(r"[\[\]|\\]", anchor):
        anchor = ""
    words = re.sub(r"[\[\]]", "", words)
    return f"[[{record_id}{f'#{anchor}' * bool(anchor)}{f'|{words}' * bool(words)}]]"


@lru_cache(maxsize=50_000)
def _located(folder: str, target: str) -> tuple[str, str]:
    """The path that a relative link leads to, and that file's bare name."""
    path = Path(folder, unquote(target))
    return os.path.normpath(path), path.stem
