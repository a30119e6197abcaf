"""Finds the mathematics in a Markdown text, as its blocks allow."""

import re
from collections.abc import Iterator

from kb.notation.spans import CODE_OR_MATH, Span, span_of

_MAY_HAVE_BLOCKS = re.compile(r"^[ \t]*(?:(?:[-+*]|\d+[.)]) +)?>|^(?: {4}|\t)|~~~", re.MULTILINE)


def mathematics(text: str) -> Iterator[Span]:
    r"""Outside code: between dollar signs, `\(` or `\[`, or an environment such as `align`."""
    if "$" in text or "\\" in text:
        yield from filter(None, map(span_of, CODE_OR_MATH.finditer(running_text(text))))


def running_text(text: str) -> str:
    """As long as the text, with spaces for its blocks of code and for the marks of its quotations."""
    if "\n" not in text or not _MAY_HAVE_BLOCKS.search(text):
        return text
    # Few texts need the parser, and importing it would slow every command.
    from kb.notation.markdown import without_block_marks

    return without_block_marks(text)
