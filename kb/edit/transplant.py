"""Takes an entry's own lines to another file, so that its comments and its spelling go with it."""

import re
from contextlib import suppress
from typing import NamedTuple

from kb.edit.long_form import read_long
from kb.model.problems import KbError
from kb.model.shapes import record_shape
from kb.store.yaml.emitter import one_line
from kb.store.yaml.source_map import Member, SourceMap

Place = tuple[str, str]
"""A group, such as `claims`, and a name in it."""


class _Lines(NamedTuple):
    text: str
    """Of the whole file."""
    start: int
    """Of the comments just above the entry."""
    entry: Member
    end: int
    """Of the comments that are indented under it."""
    column: int


def as_written(content: bytes, place: Place, source: bytes, name: str) -> bytes:
    """With an entry spelt as `source` spells its equal, `name`. A group in brackets has no lines to take."""
    here, there = _lines(content, place), _lines(source, (place[0], name))
    if not (here and there and (key := there.entry.key)):
        return content
    word = there.text[key.start : key.end] if name == place[1] else one_line(place[1], key.style, flow=False)
    lines = there.text[there.start : key.start] + word + there.text[key.end : there.end]
    lines = re.sub(rf"(?m)^ {{0,{there.column}}}(?=[^\r\n])", " " * here.column, lines)
    lines = re.sub(r"\r?\n", "\r\n" if here.text.partition("\n")[0].endswith("\r") else "\n", lines)
    start = here.entry.start - here.column
    return _if_equal(content, here.text[:start] + lines + here.text[here.entry.end :])


def without_comments(content: bytes, place: Place) -> bytes:
    """Those around an entry, which would outlive it if it were simply removed."""
    if not (found := _lines(content, place)):
        return content
    text, start, entry, end, column = found
    return _if_equal(content, text[:start] + text[entry.start - column : entry.end] + text[end:])


def _if_equal(content: bytes, text: str) -> bytes:
    marked = "\ufeff".encode() * content.startswith("\ufeff".encode()) + text.encode()
    with suppress(KbError):
        if read_long(marked) == read_long(content):
            return marked
    return content


def _lines(content: bytes, place: Place) -> _Lines | None:
    text = content.decode("utf-8-sig")
    text += "\n" * (not text.endswith("\n"))
    root = SourceMap(text).root
    for group in root.entries if root else ():
        is_wanted = group.value.style == "block" and record_shape().key(group.name or "") == place[0]
        for entry in group.value.entries if is_wanted else ():
            if entry.name == place[1]:
                column = group.value.column
                above = re.findall(rf"(?m)(?:^ {{0,{column}}}#.*\n)*\Z", entry.above)[0]
                below = re.compile(rf"(?: {{{column + 1},}}#.*\n)*").findall(text, entry.end)[0]
                return _Lines(text, entry.start - column - len(above), entry, entry.end + len(below), column)
    return None
