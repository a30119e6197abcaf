"""The blocks of a Markdown source, with Pandoc's footnotes and fenced divs."""

import re
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from kb.notation.markdown import new_block_parser

_DIV_FENCE = re.compile(r":{3,}+[ \t]*+(?P<attributes>\{.*\}|[\w-]+(?:[ \t].*)?)?[ \t:]*+")
_MARKER = re.compile(r"[ \t]*(?:[-+*]|\d+[.)]|\[\^[^\]]+\]:)[ \t]*")


def parse(text: str, found: dict[str, Any] | None = None) -> list[Token]:
    """The definitions of links go into `found`."""
    return _parser().parse(text, found)


def in_divs(tokens: list[Token]) -> set[int]:
    """Which of the tokens are headings between a div's fences."""
    inside: set[int] = set()
    opened: list[list[int]] = []
    for number, token in enumerate(tokens):
        if token.type == "div_start":
            opened.append([])
        elif opened and token.type == "heading_open":
            opened[-1].append(number)
        elif opened and token.type == "div_end":
            inside.update(opened.pop())
    return inside


def item_text(lines: list[str]) -> str:
    """The content of a list's item or of a footnote, without its marker and its indentation."""
    marker = _MARKER.match(lines[0])
    assert marker
    width = 4 if "[" in marker[0] else len(marker[0].expandtabs(4))
    margin = re.compile(rf" {{0,3}}\t| {{0,{width}}}")
    rest = (line[found.end() :] if (found := margin.match(line)) else line for line in lines[1:])
    return "\n".join([lines[0][marker.end() :], *rest]).strip()


@cache
def _parser() -> MarkdownIt:
    markdown = new_block_parser()
    markdown.block.ruler.before("fence", "div", _div_fence, {"alt": ["paragraph", "reference", "blockquote"]})
    return markdown


def _div_fence(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A token for each fence. The container plugin cannot nest fences of one length, as Pandoc does."""
    fence = _DIV_FENCE.fullmatch(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line])
    if not fence or state.is_code_block(line):
        return False
    if not silent:
        token = state.push("div_start" if fence["attributes"] else "div_end", "", 0)
        token.info, token.map, state.line = fence["attributes"] or "", [line, line + 1], line + 1
    return True
