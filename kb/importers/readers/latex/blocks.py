"""Spells lists, tables and emphasis in Markdown, and keeps a paper's own characters from being read as it."""

import re
import string
from collections.abc import Callable

from kb.importers.readers.latex.marks import MARK
from kb.importers.readers.latex.vocabulary import AND, BOLD, ITALIC, LINE_BREAK

CELL, CAPTION = "\ue017", "\ue018"
INDENT = "\ue019"
"""A space of a list's margin, which outlasts the tidying of others."""
SYNTAX = "\ue01a"
"""Comes before a line's own `-`, `1.`, `>`, `#` or `|`, which is then not escaped."""
TIE, AFTER_A_BREAK = "\ue01d", "\ue01e"
"""A space at which no line is broken, and the start of a line that a mark has made."""
_WIDTH = 96
_CLOSERS = {ITALIC: "\ue01b", BOLD: "\ue01c"}
_STARS = {ITALIC: "*", BOLD: "**"}
_ROMAN = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_COUNTERS = {"arabic": "1", "alph": "a", "Alph": "A", "roman": "i", "Roman": "I"}
MARGIN = re.compile(rf"(?:{INDENT}|{SYNTAX}(?:- |\d+\. |> ?))*")
_MARGIN = MARGIN.pattern


def escaped(text: str) -> str:
    return re.sub(r"[\\*_`$]|&(?=#?\w+;)|(?<=\[)\^", r"\\\g<0>", text)


def unescaped(text: str) -> str:
    return re.sub(r"\\(.)|[\ue012-\ue01f]", lambda found: found[1] or "", text)


def emphasised(text: str, style: str) -> str:
    """Markdown's emphasis ends with its line, and has no space just inside it."""
    text = text.replace(style, "").replace(_CLOSERS[style], "")
    line = rf"(?m)^({_MARGIN}[ {LINE_BREAK}]*+)([^{SYNTAX}\n]*[^{SYNTAX}\n {LINE_BREAK}])"
    return re.sub(line, rf"\1{style}\2{_CLOSERS[style]}", text)


def item(marker: str, body: str) -> str:
    return SYNTAX + marker + _tidied(body).replace("\n", "\n" + INDENT * len(marker))


def heading(level: int, title: str) -> str:
    return f"{SYNTAX}{'#' * (level + 1)} {one_line(title)}\n\n"


def quotation(body: str) -> str:
    return "\n\n" + "\n".join(f"{SYNTAX}> {line}" for line in _tidied(body).split("\n")) + "\n\n"


def table(rows: list[list[str]]) -> str:
    cells = [
        [one_line(part).replace("|", "\\|") for cell in row for part in cell.split(CELL)] for row in rows
    ]
    if not (cells := [row for row in cells if any(row)]):
        return ""
    width = max(map(len, cells))
    padded = [row + [""] * (width - len(row)) for row in (cells[0], ["---"] * width, *cells[1:])]
    return "\n\n" + "\n".join(f"{SYNTAX}| {' | '.join(row)} |" for row in padded) + "\n\n"


def one_line(text: str) -> str:
    return " ".join(re.sub(f"[{LINE_BREAK}{INDENT}{SYNTAX}]", " ", text).split())


def item_labels(options: str) -> Callable[[int], str] | None:
    r"""What `[(i)]` or `[label=(\alph*)]` puts before each item. None for plain numbers."""
    option = re.search(r"label\s*=\s*([^,]*)", options)
    pattern = option[1] if option else "" if "=" in options or re.search("[a-z]{3}", options) else options
    named = re.search(r"\\(arabic|[aA]lph|[rR]oman)\s*(?:\*|\{\w+\})", pattern)
    # Without a command, the counter is the last of these letters that is outside braces.
    sign = named or re.search(r"[1aAiI](?![^{]*\})(?!.*[1aAiI])", pattern)
    if not sign:
        return None
    kind = _COUNTERS[sign[1]] if named else sign[0]
    before, after = (
        re.sub(r"\\[A-Za-z]+\s*|[{}$]", "", each) for each in (pattern[: sign.start()], pattern[sign.end() :])
    )

    def label(number: int) -> str:
        if kind == "1" or not 0 < number <= 26:
            return f"{before}{number}{after}"
        small = (
            string.ascii_lowercase[number - 1] if kind in "aA" else "x" * (number // 10) + _ROMAN[number % 10]
        )
        return before + (small.upper() if kind.isupper() else small) + after

    return (
        None if (kind, before, after.strip(".")) == ("1", "", "") else lambda number: escaped(label(number))
    )


def _tidied(text: str) -> str:
    lines = (line.strip(" " + LINE_BREAK) for line in re.sub(" +", " ", text).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line * bool(line.strip(INDENT)) for line in lines)).strip("\n")


def finished(text: str) -> str:
    """Markdown at last. The marks that remain stand for what must not be touched."""
    text = _tidied(text.replace(AND, " and ").replace(CELL, " ").replace(CAPTION, ""))
    text = re.sub(
        rf"(?m)^({_MARGIN}).*{LINE_BREAK}.*",
        lambda line: re.sub(
            f" ?{LINE_BREAK}[ {LINE_BREAK}]*", lambda _: "\\\n" + continued(line[1]), line[0]
        ),
        text,
    )
    text = re.sub(rf"(?m)^({_MARGIN}) *(\d+(?=[.)](?: |$))|(?=[-+>#=|~]))", r"\1\2\\", text)
    text = re.sub(r"\](?=\()", "]\u2060", text)
    for style, closer in _CLOSERS.items():
        # Inside a word, kb reads a star as a product.
        text = re.sub(
            rf"{style}([^{style}{closer}]*){closer}",
            lambda span: _starred(span, _STARS[span[0][0]]),
            text.replace(closer + style, ""),
        )
    return re.sub("[\ue012-\ue01f]", "", text.replace(INDENT, " "))


def _starred(span: re.Match[str], stars: str) -> str:
    inner, before, after = (
        span[1],
        span.string[span.start() - 1 : span.start()],
        span.string[span.end() :][:1],
    )
    words = inner.strip()
    if not words or re.match(r"[\w)\]|']", before) or re.match(r"[\w(\[|]", after) or MARK.match(after):
        return inner
    return inner.replace(words, f"{stars}{words}{stars}")


def continued(margin: str) -> str:
    """What starts the next line of the list item or quotation that a line with this margin is in."""
    return re.sub(rf"{SYNTAX}(?:- |\d+\. )", lambda marker: INDENT * (len(marker[0]) - 1), margin)


def margin_of(line: str) -> str:
    """What continues a finished line's list item or quotation."""
    return re.sub("[^>]", " ", "".join(re.findall(r"^(?: |> ?|- |\d+\. )*", line)))


def wrapped(text: str) -> str:
    """A line is broken only before a word, where that changes nothing."""
    # A display ends its line, and so may the text around it.
    text = re.sub(rf"(?<=\$\$|\\\])\n[ >]*{AFTER_A_BREAK} *(?=\n|\Z)", "", text)
    lines = []
    for line in re.sub(f"{AFTER_A_BREAK} *", "", text).split("\n"):
        margin = margin_of(line)
        first, *words = re.split(r"(?<=[^\s\\]) (?=[^\W\d_]|\$[^$]|\()", line[len(margin) :].rstrip(" "))
        lines.append((line[: len(margin)] + first).rstrip(" "))
        for word in words:
            if len(lines[-1]) + len(word) < _WIDTH or first.startswith(("|", "#", "[^")):
                lines[-1] += f" {word}"
            else:
                lines.append(margin + word)
    return "\n".join(lines).replace(TIE, " ")
