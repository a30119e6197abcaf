"""The Markdown of records: CommonMark with tables and footnotes, no HTML, and plain mathematics as typed."""

import re
from bisect import bisect_left
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.footnote import footnote_plugin

from kb.notation.spans import CODE_OR_MATH, span_of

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
_MAY_OPEN = re.compile(r"\$\$?|`+|\\.")
_OPENS_A_BLOCK = re.compile(
    r">|(?:[-+*]|\d{1,9}[.)]|#{1,6})(?:\s|$)|```|~~~|:::|\||\[\^[^\]]+\]:|[-*_ ]{3,}$"
)
_UNDERLINE = re.compile(r"(?:=+|-+)\s*")
_NO_MATHEMATICS = re.compile(r"#{1,6} |```|~~~|:::")
_CALLOUT = re.compile(r"\[!(?P<kind>[\w-]+)\][+-]?(?P<title>.*)")
_MARKUP = re.compile(r"[*`\[\\<&\n\r\0]|(?<![^\W_])_|^[\s#>+~-]|^\d+[.)]|\s$")


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Only what looks like an address, so that `E[f](x)` stays text, as `javascript:` does."""
        return bool(_LINK.fullmatch(url))


@cache
def parser() -> MarkdownIt:
    markdown = _Parser("commonmark", {"html": False}).enable("table").disable("reference")
    markdown.inline.ruler.before("emphasis", "operator", _operator)
    markdown.core.ruler.after("block", "callouts", _callouts)
    # Moving footnotes to the end would drop those that nothing refers to.
    return markdown.use(footnote_plugin, inline=False, move_to_end=False)


def _whole_equations(markdown: MarkdownIt) -> None:
    """A plugin: no line inside mathematics starts a list, a quotation or a heading, or ends a paragraph."""
    markdown.block.ruler.before("table", "equation", _paragraph_with_an_equation)


def without_block_marks(text: str) -> str:
    """As long as the text, with spaces for its blocks of code and for the marks of its quotations."""
    lines = text.split("\n")
    # The parser would take a lone CR for the end of a line.
    for token in _block_parser().parse(text.replace("\r", " ")):
        if token.map and token.type in ("fence", "code_block"):
            lines[slice(*token.map)] = (" " * len(line) for line in lines[slice(*token.map)])
        elif token.map and token.type == "inline":
            for number, content in enumerate(token.content.split("\n")[1:], token.map[0] + 1):
                margin = max(len(lines[number].rstrip()) - len(content.strip()), 0)
                lines[number] = lines[number][:margin].replace(">", " ") + lines[number][margin:]
    return "\n".join(lines)


def new_block_parser() -> MarkdownIt:
    """It finds the blocks, and leaves what is in them unread."""
    markdown = MarkdownIt("commonmark", {"html": False}).disable(["inline", "text_join"])
    return markdown.use(_whole_equations).use(footnote_plugin, inline=False, move_to_end=False)


@cache
def _block_parser() -> MarkdownIt:
    return new_block_parser().disable("reference")


def _paragraph_with_an_equation(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    enders = state.md.block.ruler.getRules("paragraph")

    def starts_block(line: int) -> bool:
        is_indented = state.sCount[line] - state.blkIndent > 3
        return not is_indented and any(rule(state, line, end, True) for rule in enders)

    if state.is_code_block(start) or _OPENS_A_BLOCK.match(_line(state, start)):
        return False
    line, is_held = start, False
    while line < end and (line == start or not (state.isEmpty(line) or starts_block(line))):
        if line > start and _UNDERLINE.fullmatch(_line(state, line)) and not is_held:
            return False
        last = _last_line_of_mathematics(state, line, end)
        line, is_held = last + 1, is_held or last > line
    if is_held and not silent:
        state.line = line
        state.push("paragraph_open", "p", 1).map = [start, line]
        inline = state.push("inline", "", 0)
        inline.content = state.getLines(start, line, state.blkIndent, False).strip()
        inline.map, inline.children = [start, line], []
        state.push("paragraph_close", "p", -1)
    return is_held


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _last_line_of_mathematics(state: StateBlock, line: int, end: int) -> int:
    """Of what is open at the end of this line. A heading or a fence shows that a `$$` was never closed."""
    at = state.bMarks[line]
    while opening := _MAY_OPEN.search(state.src, at, state.eMarks[line]):
        found = CODE_OR_MATH.match(state.src, opening.start(), state.eMarks[end - 1])
        at = opening.end()
        if found and found.end() <= state.eMarks[line]:
            at = found.end()
        elif found and span_of(found):
            last = bisect_left(state.eMarks, found.end(), line, end)
            if not any(_NO_MATHEMATICS.match(_line(state, each)) for each in range(line + 1, last + 1)):
                line, at = last, found.end()
    return line


def _callouts(state: StateCore) -> None:
    """`> [!note] Title` leads its quotation in bold."""
    for quotation, inline in zip(state.tokens, state.tokens[2:], strict=False):
        if quotation.type == "blockquote_open" and (head := _CALLOUT.match(inline.content)):
            lead = ": ".join(filter(None, (head["kind"].capitalize(), head["title"].strip())))
            inline.content = f"**{lead}**  {inline.content[head.end() :]}".rstrip()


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
