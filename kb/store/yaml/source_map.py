"""Where each entry of a YAML file starts and ends, and the comments around it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode

_SKIPPED = re.compile(r"(?:\s|#.*)*+")
_BLANK_LINES = re.compile(r"(?:\r?\n[ \t]*)+\Z")


@dataclass(eq=False)
class Value:
    data: Any
    style: str
    """A scalar's first character (none if plain); `block`; `flow`; or `pair`, as inside `[a: b]`."""
    start: int
    end: int
    """A block takes in its last line break, and a scalar does not."""
    entries: list["Member"] = field(default_factory=list)
    column: int = 0
    compact: bool = False
    """A block that begins on the line of a dash. Any other begins at the start of a line."""

    def is_airy(self) -> bool:
        """Whether blank lines usually set off its longer entries."""
        gaps = [entry.above[:1] in ("\r", "\n") for entry in self.entries[1:] if entry.value.style == "block"]
        return 2 * sum(gaps) > len(gaps)


@dataclass(eq=False)
class Member:
    key: Value | None
    value: Value
    visible: bool
    """False for an empty value that reading leaves out."""
    start: int
    opened: int
    """Just after the colon or dash."""
    end: int
    above: str = ""
    """The blank lines and comments between it and the entry before."""

    @property
    def name(self) -> str | None:
        return self.key.data if self.key else None


class SourceMap:
    """Of a text that `parse` accepts, and that ends with a line break."""

    def __init__(self, text: str) -> None:
        self.text = text
        node = yaml.compose(text, yaml.CBaseLoader)
        self.root = self._value(node, text.rfind("\n", 0, node.start_mark.index), None) if node else None

    def indents(self) -> tuple[int, int]:
        """How far the file indents a mapping, and a list, under a key."""
        found: dict[type, int] = {}
        for value in _walk(self.root) if self.root else ():
            for entry in value.entries:
                if entry.key and entry.value.style == "block":
                    found.setdefault(type(entry.value.data), entry.value.column - value.column)
        return found.get(dict, 2), found.get(list, found.get(dict, 2))

    def comments(self, entry: Member) -> list[str]:
        """Those after its colon or dash, each with the spaces before it."""
        outside, position = [], entry.opened
        for value in _walk(entry.value):
            if isinstance(value.data, str):
                header = value.style in ("|", ">")
                outside.append(
                    self.text[position : self.text.find("\n", value.start) if header else value.start]
                )
                position = value.end
        outside.append(self.text[position : entry.end])
        return re.findall(r"[ \t]*#[^\r\n]*", "\n".join(outside))

    def _value(self, node: Node, opened: int, keep_empty: bool | None) -> Value:
        """`keep_empty` is None at the root, where the key `extra` turns it on."""
        start, end = node.start_mark.index, node.end_mark.index
        if isinstance(node, ScalarNode):
            if node.style in ("|", ">"):
                kept = node.value.endswith("\n\n")
                source = self.text[start:end]
                end = start + len(re.sub(r"\r?\n *\Z", "", source) if kept else _BLANK_LINES.sub("", source))
            return Value(node.value, node.style or "", start, end)
        if getattr(node, "flow_style", False):
            bracketed = self.text[start] == ("{" if isinstance(node, MappingNode) else "[")
            value = Value(None, "flow" if bracketed else "pair", start, end)
        else:
            compact = opened >= 0 and self.text.find("\n", opened) >= start
            start = start if compact else self._line_end(opened)
            value = Value(None, "block", start, start, compact=compact)
        for child in node.value:
            value.entries.append(self._entry(child, value, keep_empty))
        seen = {entry: entry.value.data for entry in value.entries if entry.visible}
        is_mapping = isinstance(node, MappingNode)
        value.data = {e.name: data for e, data in seen.items()} if is_mapping else list(seen.values())
        return value

    def _entry(self, child: Any, parent: Value, keep_empty: bool | None) -> Member:
        text, block = self.text, parent.style == "block"
        key, node = (self._value(child[0], 0, False), child[1]) if isinstance(child, tuple) else (None, child)
        start = self._skip(parent.end) if block else key.start if key else node.start_mark.index
        opened = start + block
        if key:
            colon = self._skip(key.end)
            opened = colon + 1 if text[colon : colon + 1] == ":" else key.end
        is_extra = keep_empty is None and key is not None and key.data.lower() == "extra"
        value = self._value(node, opened, bool(keep_empty) or is_extra)
        if value.start == value.end:
            value.start = value.end = opened
        entry = Member(key, value, bool(value.data or keep_empty), start, opened, value.end)
        if block:
            line = text.rfind("\n", 0, start) + 1
            entry.above, parent.column = text[parent.end : line], start - line
            entry.end = parent.end = value.end if value.style == "block" else self._line_end(value.end)
        return entry

    def _skip(self, position: int) -> int:
        skipped = _SKIPPED.match(self.text, position)
        return skipped.end() if skipped else position

    def _line_end(self, position: int) -> int:
        return self.text.find("\n", position) + 1 if position >= 0 else 0


def _walk(value: Value) -> Iterator[Value]:
    yield value
    for entry in value.entries:
        if entry.key:
            yield entry.key
        yield from _walk(entry.value)
