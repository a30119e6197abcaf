"""The Markdown of records: CommonMark with tables, no HTML, and plain-text mathematics left as typed."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

_OPERATOR = re.compile(
    r"(?<=[\w)\]|'])\*+(?=[\w(\[|])"  # f*g
    r"|(?<=[\^_])\*"  # T^*
    r"|(?<=[^\s(\[*_\"'“‘—/-])_(?=[^\W_]|[{(])"  # |f|_H
)
_LINK = re.compile(
    r"(?:https?://|mailto:|#)\S+|[\w.][\w./%-]*(?:/|\.[A-Za-z]{2,4})(?:[#?]\S*)?", re.IGNORECASE
)
_TABLE_ROW = re.compile(r"^\| (?![ :|-]*$).* \|$", re.MULTILINE)
_BARS = re.compile(r"(?<!\\)\|+(?![\s|])[^|]*(?<![\s\\])\|+|(?<=[^\s\\])\|(?=\S)")
_MARKUP = re.compile(r"[*`\[\\<&\n\r\0]|(?<![^\W_])_|^[\s#>+~-]|^\d+[.)]|\s$")


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Only what looks like an address, so that `E[f](x)` stays text, as `javascript:` does."""
        return bool(_LINK.fullmatch(url))


@cache
def parser() -> MarkdownIt:
    markdown = _Parser("commonmark", {"html": False}).enable("table").disable("reference")
    markdown.inline.ruler.before("emphasis", "operator", _operator)
    return markdown


def is_plain(text: str) -> bool:
    """Whether parsing would change nothing. Most fields are so, and parsing is most of a page's cost."""
    return not _MARKUP.search(text)


def with_bars_kept(text: str) -> str:
    """In a table whose cells are set off by spaces, `|x|` and `P(Y|X)` do not end a cell."""
    return _TABLE_ROW.sub(lambda row: _BARS.sub(lambda bars: bars[0].replace("|", "\\|"), row[0]), text)


def _operator(state: StateInline, silent: bool) -> bool:
    match = _OPERATOR.match(state.src, state.pos)
    if match:
        state.pending += "" if silent else match[0]
        state.pos = match.end()
    return bool(match)
