"""Plain data to new YAML text that reads back as the same data."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

WIDTH = 100

_UNPRINTABLE = "\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff"
_NEEDS_ESCAPE = re.compile(f"[{_UNPRINTABLE}]")
# kb takes "\nu" for a TeX command eaten by the quotes, so before a letter a newline is "\x0A".
_ESCAPED = re.compile(rf'(?P<short>["\\]|[\n\t](?![A-Za-z]))|[\n\t{_UNPRINTABLE}]')
_SHORT_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}
_NOT_PLAIN = re.compile(r"""\A(?:[\s,\[\]{}#&*!|>'"%@`]|[-?:](?:\s|\Z)|---|\.\.\.|\Z)|[\n\t]|: | #|[\s:]\Z""")
_NOT_PLAIN_IN_FLOW = re.compile(r"[,\[\]{}?]|\A:")
_LOOKS_TYPED = re.compile(
    r"true|false|yes|no|on|off|null|~|=|<<|[-+]?\.(?:inf|nan)|0[xob][\da-f_]+"
    r"|[-+]?\.?\d[\d_.:]*(?:e[-+]?\d+)?|\d{4}-\d\d?-\d\d?(?:[t ][\d :.+z-]+)?",
    re.IGNORECASE,
)
_TYPED_KEYS = {"complete", "refutes", "placeholder", "version", "year", "date"}
_FOLD = re.compile(r"(?<=\S) (?=\S)")


class Typed(str):
    """A number, a date or a boolean, which other YAML readers should also take for one."""


def as_read(value: Any, key: str = "", depth: int = 0, keep_empty: bool = False) -> Any:
    """The data as `parse` gives it: every scalar is text, and empty values stay only under `extra`."""
    if isinstance(value, str):
        return Typed(value) if key in _TYPED_KEYS else value
    if isinstance(value, Mapping):
        data = {}
        for name, item in value.items():
            keep = keep_empty or (depth == 0 and str(name).lower() == "extra")
            if (read := as_read(item, name, depth + 1, keep)) or keep_empty:
                data[str(name)] = read
        return data
    if isinstance(value, list | tuple):
        items = (as_read(item, "", depth + 1, keep_empty) for item in value)
        return [item for item in items if item or keep_empty]
    return "" if value is None else Typed(str(value).lower() if isinstance(value, bool) else value)


def looks_typed(text: str) -> bool:
    """Whether other YAML readers would take this text for something else, if it had no quotes."""
    return not isinstance(text, Typed) and bool(_LOOKS_TYPED.fullmatch(text))


def escaped(text: str, style: str) -> str:
    """The text as it stands between the quotes of a style."""

    def escape(match: re.Match[str]) -> str:
        code = ord(match[0])
        return _SHORT_ESCAPES.get(match["short"]) or (f"\\x{code:02X}" if code < 256 else f"\\u{code:04X}")

    return _ESCAPED.sub(escape, text) if style == '"' else text.replace("'", "''") if style == "'" else text


def one_line(text: str, style: str = "", *, flow: bool = False) -> str:
    """A scalar in this style of quotes, or else in the lightest that can hold it."""
    if style == '"' or "\n" in text or _NEEDS_ESCAPE.search(text):
        style = '"'
    elif style or _NOT_PLAIN.search(text) or looks_typed(text) or (flow and _NOT_PLAIN_IN_FLOW.search(text)):
        style = "'"
    return style + escaped(text, style) + style


def in_flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{in_flow(key)}: {in_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(in_flow, value)) + "]"
    return one_line(value, flow=True)


class Layout(NamedTuple):
    """A file's habits. Each method gives whole lines, for a key or dash that stands at `column`."""

    indent: int = 2
    dash_indent: int = 2
    cautious: bool = False
    """Quote all text on one line, where no neighbouring comment or blank line can change its meaning."""

    def document(self, data: dict[str, Any]) -> str:
        text, after_group = "", False
        for key, value in data.items():
            group = isinstance(value, dict) or (isinstance(value, list) and isinstance(value[0], dict))
            text += "\n" * bool(text and (group or after_group)) + self.pair(key, value, 0)
            after_group = group
        return text

    def pair(self, key: str, value: Any, column: int) -> str:
        head = f"{' ' * column}{one_line(key)}:"
        return head + self.after_colon(value, column, len(head))

    def item(self, value: Any, column: int) -> str:
        return f"{' ' * column}-{self.after_dash(value, column)}"

    def after_colon(self, value: Any, column: int, used: int, style: str = "") -> str:
        if isinstance(value, str):
            return f" {self._scalar(value, column + self.indent, used, style)}\n"
        if not value:
            return f" {in_flow(value)}\n"
        indent = self.indent if isinstance(value, dict) else self.dash_indent
        return "\n" + self._block(value, column + indent)

    def after_dash(self, value: Any, column: int, style: str = "") -> str:
        if isinstance(value, str) or not value:
            return self.after_colon(value, column, column + 1, style)
        return self._block(value, column + 2)[column + 1 :]

    def _block(self, value: dict[str, Any] | list[Any], column: int) -> str:
        if isinstance(value, dict):
            return "".join(self.pair(key, item, column) for key, item in value.items())
        return "".join(self.item(item, column) for item in value)

    def _scalar(self, text: str, column: int, used: int, style: str) -> str:
        quotes = style if style in ("'", '"') else "'" * (self.cautious and not isinstance(text, Typed))
        body = text.removesuffix("\n")
        long = used + len(text) >= WIDTH and " " in text
        wanted = "\n" in text or style in ("|", ">") or (long and not quotes)
        if self.cautious or not wanted or not body or body != body.strip() or _NEEDS_ESCAPE.search(body):
            return one_line(text, quotes)
        literal = "\n" in body or style == "|"
        lines = body.split("\n") if literal else _folded(body, max(WIDTH - column, 40))
        header = ("|" if literal else ">") + ("-" if body == text else "")
        return "\n".join([header, *(line and " " * column + line for line in lines)])


def _folded(text: str, width: int) -> Iterator[str]:
    line, *words = _FOLD.split(text)
    for word in words:
        if len(line) + len(word) >= width:
            yield line
            line = word
        else:
            line += " " + word
    yield line
