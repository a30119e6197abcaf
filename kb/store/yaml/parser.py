"""YAML text to dicts, lists and strings. Every scalar stays text; the schema gives it a type."""

from collections.abc import Callable
from typing import Any, NamedTuple

import yaml
from yaml import AliasEvent, CBaseLoader, MappingEndEvent, MappingStartEvent, ScalarEvent, SequenceEndEvent

from kb.store.yaml.pitfalls import (
    HOW_TO_QUOTE,
    MAX_DEPTH,
    TOO_DEEP,
    Fault,
    fault_at,
    quoting_faults,
    syntax_fault,
)


class Parsed(NamedTuple):
    data: Any
    """None when the text could not be parsed to its end."""
    faults: list[Fault]


class _Refused(Exception):
    pass


def parse(text: str) -> Parsed:
    """An empty value is left out, as if its key were absent, except under `extra`."""
    reader = _Reader(text)
    try:
        data = reader.document()
    except yaml.YAMLError as error:
        return Parsed(None, [*reader.faults, syntax_fault(error, text)])
    except _Refused:
        return Parsed(None, reader.faults)
    return Parsed(data, reader.faults + quoting_faults(text))


class _Reader:
    """Works on the parser's events: only they show an alias, and a limit can stop them early."""

    def __init__(self, text: str) -> None:
        self.next: Callable[[], Any] = CBaseLoader(text).get_event
        self.faults: list[Fault] = []

    def document(self) -> Any:
        self.next()
        if isinstance(self.next(), yaml.StreamEndEvent):
            return {}
        data = self.value(self.next(), 0, False)
        self.next()
        if isinstance(second := self.next(), yaml.DocumentStartEvent) and self.value(self.next(), 0, False):
            self.fault(second, "syntax", "a file holds one record, and '---' starts a second one here")
        return data or {}

    def value(self, event: Any, depth: int, keep_empty: bool) -> Any:
        kind = type(event)
        if kind is AliasEvent:
            self.fault(
                event, "alias", f"'*{event.anchor}' is a YAML alias: write the value out, or {HOW_TO_QUOTE}"
            )
            return ""
        if event.anchor or (event.tag and event.tag != "tag:yaml.org,2002:str"):
            what = "'&' starts a YAML anchor for an alias" if event.anchor else "'!' starts a YAML tag"
            self.fault(event, "alias" if event.anchor else "tag", f"{what}: remove it, or {HOW_TO_QUOTE}")
        if kind is ScalarEvent:
            return event.value
        if depth >= MAX_DEPTH:
            self.fault(event, "limit", TOO_DEEP)
            raise _Refused
        if kind is MappingStartEvent:
            return self.mapping(depth + 1, keep_empty)
        items = []
        while type(event := self.next()) is not SequenceEndEvent:
            if (item := self.value(event, depth + 1, keep_empty)) or keep_empty:
                items.append(item)
        return items

    def mapping(self, depth: int, keep_empty: bool) -> dict[str, Any]:
        data: dict[str, Any] = {}
        seen: dict[str, Any] = {}
        while type(event := self.next()) is not MappingEndEvent:
            key = self.value(event, depth, keep_empty)
            if type(key) is not str:
                self.fault(event, "syntax", f"a key must be plain text; if this is text, {HOW_TO_QUOTE}")
                key = ""
            value = self.value(self.next(), depth, keep_empty or (depth == 1 and key.lower() == "extra"))
            if seen.setdefault(key, event) is not event:
                lines = f"line {seen[key].start_mark.line + 1} and line {event.start_mark.line + 1}"
                self.fault(event, "duplicate-key", f"duplicate key '{key}', on {lines}")
            elif value or keep_empty:
                data[key] = value
        return data

    def fault(self, event: Any, code: str, message: str) -> None:
        self.faults.append(fault_at(event.start_mark, code, message))
