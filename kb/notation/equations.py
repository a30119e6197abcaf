r"""Gives displayed equations their numbers, and finds their `\label`s."""

import re
from typing import NamedTuple

from kb.notation.tokens import Stream, Tokens, tokenize, written

_ONE_NUMBER = ("equation", "multline", "dmath")
_BY_ROW = ("align", "gather", "eqnarray", "IEEEeqnarray", "flalign", "alignat", "xalignat")
ENVIRONMENTS = (*_ONE_NUMBER, *_BY_ROW)
"""Those that are numbered unless they have a star."""
MAY_NUMBER = re.compile(rf"\\(?:begin\s*\{{(?:{'|'.join(ENVIRONMENTS)})|label|tag)")


class Numbered(NamedTuple):
    tex: str
    r"""With a `\tag` or `\notag` on each row."""
    labels: dict[str, str]
    """The tag, as TeX's text, that each label stands for."""
    last: int
    """The number that the next equation follows."""


def numbered(tex: str, last: int) -> Numbered:
    """A row that has a label is always numbered. Raises `LatexError`."""
    if not MAY_NUMBER.search(tex):
        return Numbered(tex, {}, last)
    rows = _Rows(last)
    stream, out, found = Stream(tokenize(tex)), list[str](), False
    while stream:
        if (token := stream.take()) != r"\begin":
            out.append(token)
        elif (name := stream.word()).rstrip("*") in ENVIRONMENTS:
            out += [rf"\begin{{{name}}}", *rows.of(stream, name), rf"\end{{{name}}}"]
            found = True
        else:
            out.append(rf"\begin{{{name}}}")
    if not found:
        out = [r"\begin{equation*}", *rows.of(Stream(tokenize(tex)), "equation*"), r"\end{equation*}"]
    return Numbered(written(out), rows.labels, rows.last)


def labels_in(tex: str) -> list[str]:
    return [" ".join(label.split()) for label in re.findall(r"\\label\s*(?:\[\w*\])?\{([^{}]*)\}", tex)]


class _Rows:
    def __init__(self, last: int) -> None:
        self.last, self.labels = last, dict[str, str]()

    def of(self, stream: Stream, environment: str) -> Tokens:
        """Reads to the environment's end."""
        out: Tokens = []
        while True:
            row, is_last = self._row(stream, environment)
            out += row
            if is_last:
                return out
            out.append("\\\\")

    def _row(self, stream: Stream, environment: str) -> tuple[Tokens, bool]:
        row, labels, depth = list[str](), list[str](), 0
        tag, star, counts, is_last = "", "", not environment.endswith("*"), True
        while stream:
            token = stream.take()
            if token == r"\end" and depth == 0:
                stream.argument()
                break
            if token == "\\\\" and depth == 0 and environment.rstrip("*") in _BY_ROW:
                is_last = False
                break
            depth += (token in ("{", r"\begin")) - (token in ("}", r"\end"))
            if token == r"\label":
                stream.optional()
                labels.append(stream.word())
            elif token == r"\tag":
                star, tag = "*" * stream.skip("*"), stream.word()
                # The usual way to number one row of a starred display.
                tag, counts = ("", True) if tag == r"\theequation" else (tag, counts)
            elif token in (r"\notag", r"\nonumber"):
                counts = False
            else:
                row.append(token)
        if not tag and (labels or (counts and written(row).strip())):
            self.last += 1
            tag = str(self.last)
        self.labels |= dict.fromkeys(labels, tag)
        return [*row, rf"\tag{star}{{{tag}}}" if tag else r"\notag"], is_last
