"""Gives a YAML file new data by changing only the text that must change."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Mapping
from typing import Any

from kb.model.problems import KbError
from kb.store.yaml.emitter import Layout, as_read, in_flow, one_line
from kb.store.yaml.item_matches import pair_items, pair_keys
from kb.store.yaml.parser import parse
from kb.store.yaml.scalar_edits import reworded
from kb.store.yaml.source_map import Member, SourceMap, Value

Slot = tuple[Member | None, str | None, Any]
"""An entry of the new collection: the one that it was, if any, then its key (None in a list) and value."""


def read_data(content: bytes) -> dict[str, Any]:
    """The plain data of a file that can be edited."""
    try:
        data, faults = parse(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise KbError("the file is not UTF-8 text; save it as UTF-8 first", status=1) from None
    for fault in faults:
        if data is None or fault.code != "quoting":
            raise KbError(f"line {fault.line} must be mended in a text editor: {fault.message}", status=1)
    if not isinstance(data, dict):
        raise KbError("the file does not hold 'key: value' lines; mend it in a text editor", status=1)
    return data


def rewrite(content: bytes, data: Mapping[str, Any], *, reorder: bool = False) -> bytes:
    """The file, changed as little as possible so that it parses to `data`; or a `KbError`.

    A new key goes after the one that it follows in `data`. Old keys move only under `reorder`.
    """
    data = as_read(data)
    if read_data(content) == data and not reorder:
        return content
    text = content.decode("utf-8-sig")
    allowed = len(parse(text).faults)
    for cautious in (False, True):
        ended = _Splicer(text, cautious=cautious, reorder=reorder).document(data)
        unended = [re.sub(r"\r?\n\Z", "", ended)] if text and not text.endswith("\n") else []
        for attempt in (*unended, ended):
            parsed = parse(attempt)
            if parsed.data == data and len(parsed.faults) <= allowed:
                return BOM_UTF8 * content.startswith(BOM_UTF8) + attempt.encode()
    if re.search("[\ud800-\udfff]", json.dumps(data, ensure_ascii=False)):
        raise KbError("the new text is not valid Unicode, so it cannot be written")
    limits = "".join(f": {fault.message}" for fault in parsed.faults if fault.code == "limit")
    raise KbError(f"this edit would not read back as it was given{limits or '; use a text editor'}", status=1)


class _Splicer:
    def __init__(self, text: str, *, cautious: bool, reorder: bool) -> None:
        self.newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
        self.text = text + self.newline * (text[-1:] not in "\n")
        self.outline = SourceMap(self.text)
        self.layout = Layout(*self.outline.indents(), cautious)
        self.reorder = reorder

    def document(self, data: dict[str, Any]) -> str:
        root, text = self.outline.root, self.text
        if root is None or root.style not in ("block", "flow"):
            return text + self._native(self.layout.document(data))
        body = self._block(root, data) if root.style == "block" else self._flow(root, data)
        return text[: root.start] + body + text[root.end :]

    def _native(self, lines: str) -> str:
        return lines.replace("\n", self.newline)

    def _same(self, old: Value, new: Any) -> bool:
        return bool(old.data == new) and not (self.reorder and repr(old.data) != repr(new))

    def _slots(self, old: Value, new: Any) -> list[Slot]:
        """Entries with empty values are invisible in the data, and stay where they are."""
        seen = [entry for entry in old.entries if entry.visible]
        slots: list[Slot]
        if isinstance(new, list):
            pairs = pair_items(old.data, new)
            slots = [(seen[pairs[n]] if n in pairs else None, None, item) for n, item in enumerate(new)]
        else:
            by_key = {entry.name: entry for entry in old.entries}
            was = pair_keys(old.data | {key: new[key] for key in new if key in by_key}, new)
            slots = [(by_key.get(was.get(key)), key, item) for key, item in new.items()]
            if not self.reorder:
                slots = _in_file_order(slots)
        for number, entry in enumerate(old.entries):
            if not entry.visible and all(slot[0] is not entry for slot in slots):
                earlier = [n for n, slot in enumerate(slots) if slot[0] in old.entries[:number]]
                slots.insert(max(earlier, default=-1) + 1, (entry, entry.name, entry.value.data))
        return slots

    def _block(self, old: Value, new: Any) -> str:
        """Whole lines. The comments above an entry move with it, and outlive it."""
        slots = self._slots(old, new)
        kept = {slot[0] for slot in slots}
        above, orphans = {}, ""
        for entry in old.entries:
            if entry in kept:
                above[entry], orphans = orphans + entry.above, ""
            elif entry.above.strip():
                orphans += entry.above
        text = ""
        for was, key, value in slots:
            if was:
                lines = " " * old.column + self._entry(was, key, value, old.column)
            else:
                fresh = self.layout.item(value, old.column) if key is None else None
                lines = self._native(fresh or self.layout.pair(key or "", value, old.column))
            gap = above[was] if was else ""
            if not text and was is not old.entries[0]:
                gap = gap.lstrip("\r\n")
            elif text and was in (None, old.entries[0]) and lines.count("\n") > 1 and old.is_airy():
                gap = self.newline + gap
            text += self._gap(gap, text, old.column) + lines
        text += self._gap(orphans, text, old.column)
        return text.lstrip() if old.compact else text

    def _gap(self, gap: str, before: str, column: int) -> str:
        """A block scalar swallows the deep comments after it, and under `|+` the blank lines too."""
        if not self.layout.cautious:
            return gap
        gap = re.sub(rf"(?m)^ {{{column},}}", " " * column, gap)
        return re.sub(r"\A\s*\n", "", gap) if before.endswith(self.newline * 2) else gap

    def _entry(self, was: Member, key: str | None, new: Any, column: int) -> str:
        """From the key or dash to the end of the value's last line."""
        text, old = self.text, was.value
        head = self._head(was, key, flow=False)
        # A comment that was harmless after one key can look like text cut short after another.
        requote = self.layout.cautious and key != was.name and not old.style
        if self._same(old, new) and not requote:
            return head + text[was.opened : was.end]
        if (source := self._changed(old, new, column)) is not None:
            return head + text[was.opened : old.start] + source + text[old.end : was.end]
        if key is not None and old.style == "block" and isinstance(old.data, dict) and isinstance(new, list):
            return head + text[was.opened : old.start] + self._listed(old, new)
        if key is None:
            lines = self.layout.after_dash(new, column, old.style)
        else:
            lines = self.layout.after_colon(new, column, column + len(head), old.style)
        first, _, rest = lines.partition("\n")
        if not rest and old.style in ("", "'", '"') and old.start < old.end and isinstance(new, str):
            return head + text[was.opened : old.start] + first.lstrip() + text[old.end : was.end]
        # The value changes its shape. Its first comment stays on the first line, and the others go above.
        comments = self.outline.comments(was)
        moved = "".join(f"{comment.lstrip()}\n{' ' * column}" for comment in comments[1:])
        comment = re.sub("^#", " #", comments[0]) if comments else ""
        return self._native(moved) + head + self._native(f"{first}{comment}\n{rest}")

    def _listed(self, old: Value, new: list[Any]) -> str:
        """A mapping that stood for a list of one becomes an item, and keeps its text."""
        items = [self._native(self.layout.item(item, old.column)) for item in new]
        for place in pair_items([old.data], new):
            if isinstance(new[place], dict) and new[place]:
                lines = re.sub(r"(?m)^(?=[^\r\n])", "  ", self._block(old, new[place]))
                items[place] = re.sub(r"(?m)^( *)  (?=[^\s#])", r"\1- ", lines, count=1)
        return "".join(items) or self._native(f"{' ' * old.column}[]\n")

    def _head(self, was: Member, key: str | None, *, flow: bool) -> str:
        if was.key is None or key is None or key == was.name:
            return self.text[was.start : was.opened]
        name = one_line(key, was.key.style, flow=flow)
        return self.text[was.start : was.key.start] + name + self.text[was.key.end : was.opened]

    def _changed(self, old: Value, new: Any, column: int) -> str | None:
        """The value's new source, if it can keep its shape and style."""
        if isinstance(new, str):
            if not isinstance(old.data, str) or self.layout.cautious:
                return None
            return reworded(self.text[old.start : old.end], old.style, old.data, new, column, self.newline)
        if type(new) is not type(old.data) or not new:
            return None
        if old.style == "block":
            return self._block(old, new)
        words = isinstance(new, list) and all(isinstance(item, str) for item in new)
        return self._flow(old, new) if old.style == "flow" and (old.entries or words) else None

    def _flow(self, old: Value, new: Any) -> str:
        """What follows an entry (comma, comment, line break) stays with it, as far as it can."""
        if not old.entries:
            return in_flow(new)
        text, entries = self.text, old.entries
        opening = text[old.start : entries[0].start]
        ends = [*(entry.start for entry in entries[1:]), old.end - 1]
        after = {entry: text[entry.end : end] for entry, end in zip(entries, ends, strict=True)}
        usual = after[entries[0]] if entries[1:] else "," + (opening[1:] if "\n" in opening else " ")
        slots = self._slots(old, new)
        source = opening
        for number, (was, key, value) in enumerate(slots, 1):
            last, own = number == len(slots), after[was] if was else ""
            if not was or last != (was is entries[-1]):
                own = self._separator(after[entries[-1]] if last else usual, own)
            source += self._flow_entry(was, key, value)
            source += " " * (source.endswith(":") and not own[:1].isspace()) + own
        return source + text[old.end - 1]

    def _separator(self, pattern: str, own: str) -> str:
        """One like `pattern`, with the comments of `own` in place of that one's."""
        comma, newline, rest = re.sub(r"[ \t]*#[^\r\n]*", "", pattern).partition(self.newline)
        comments: list[str] = re.findall(r"[ \t]*#[^\r\n]*", own)
        if not comments:
            return comma + newline + rest
        margin = rest if newline else own.rpartition("\n")[2]
        return comma.rstrip() + " " * comments[0].startswith("#") + self.newline.join([*comments, margin])

    def _flow_entry(self, was: Member | None, key: str | None, new: Any) -> str:
        if was and key == was.name and self._same(was.value, new):
            return self.text[was.start : was.end]
        if was is None or was.value.start == was.value.end:
            return in_flow(new) if key is None else f"{in_flow(key)}: {in_flow(new)}"
        old = was.value
        head = self._head(was, key, flow=True) + self.text[was.opened : old.start]
        if self._same(old, new):
            return head + self.text[old.start : old.end]
        if isinstance(new, str):
            quotes = old.style if isinstance(old.data, str) else ""
            return head + one_line(new, quotes or "'" * self.layout.cautious, flow=True)
        same_shape = old.style == "flow" and type(new) is type(old.data) and new
        return head + (self._flow(old, new) if same_shape else in_flow(new))


def _in_file_order(slots: list[Slot]) -> list[Slot]:
    places, place = [], -1
    for entry, _, _ in slots:
        place = entry.start if entry else place
        places.append(place)
    return [slots[number] for number in sorted(range(len(slots)), key=places.__getitem__)]
