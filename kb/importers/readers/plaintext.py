"""A note typed as plain text, read by spelling its title, headings, bullets and tables as Markdown."""

import re
from pathlib import Path

from kb.importers import prose
from kb.importers.drafts import Draft
from kb.importers.readers import frontmatter, markdown

_MARKS = "•◦▪▫‣●○■·"
_BULLET = re.compile(rf"(\s*)(?:[{_MARKS}]\s*|[-*–]\s+|(\d+[.)])\s+)(\S.*)")
_CLAIMS_HEADER = re.compile(r"\s*(?:(?:id|#)\s+)?claim\s+(?:strength|support)\b", re.IGNORECASE)
_USUAL_HEADINGS = re.compile(
    r"(?:\d+\.? )?(?:abstract|assumptions|bearing on the record|claims|concepts|connections"
    r"|contributions?|key insights?|key results|limitations|methods?|open questions"
    r"|references|results|summary):?",
    re.IGNORECASE,
)
_BAR = re.compile(r"\|")
_SHORT_PHRASE = re.compile(r"[^\W\d_][\w'’&/(), -]{1,58}[\w)]")


def read(file: Path, text: str) -> Draft:
    front, comments, body = frontmatter.split(str(file), text)
    lines = [line.rstrip() for line in body.strip().replace("\f", "\n").split("\n")]
    title = lines[0].lstrip("# ")
    if len(title) > 300 or _BULLET.match(title) or _USUAL_HEADINGS.fullmatch(title) or "\t" in title:
        title = ""
    rest = _spelt_out(["", *lines[bool(title) :], ""])
    return markdown.from_parts(file, text, front, comments, "\n".join([f"# {title}" * bool(title), *rest]))


def _spelt_out(lines: list[str]) -> list[str]:
    out: list[str] = []
    open_items: list[tuple[int, int]] = []  # for each level of a list: its indent, and that of its text
    number = 1
    while number < len(lines) - 1:
        line = lines[number]
        if rows := _table(lines, number):
            out += ["", *_pipe_table([cells for _, cells in rows]), ""]
            number = rows[-1][0]
        elif _is_heading(lines, number):
            out += ["", f"## {line.strip().rstrip(':')}", ""]
            open_items.clear()
        elif bullet := _BULLET.fullmatch(line):
            out.append(_item(bullet, open_items))
        elif line:
            if not lines[number - 1] and not line[0].isspace():
                open_items.clear()
            out.append(" " * (open_items[-1][1] if open_items else 0) + line.strip())
        elif out and out[-1]:
            out.append("")
        number += 1
    return out


def _is_heading(lines: list[str], number: int) -> bool:
    above, line, below = lines[number - 1], lines[number].strip(), lines[number + 1]
    if re.fullmatch(r"[-=]{3,}", below):
        return False  # Markdown reads it as it is.
    if _USUAL_HEADINGS.fullmatch(line):
        return not above or line[0].isupper()
    if above or not _SHORT_PHRASE.fullmatch(line) or len(line.split()) > 7:
        return False
    # It stands alone, and has something under it.
    following = next(filter(None, lines[number + 1 : number + 5]), "")
    alone = not below or bool(_BULLET.match(below))
    return alone and bool(following) and not _USUAL_HEADINGS.fullmatch(following)


def _item(bullet: re.Match[str], open_items: list[tuple[int, int]]) -> str:
    indent = len(bullet[1].expandtabs(4))
    while open_items and open_items[-1][0] >= indent:
        open_items.pop()
    marker = " " * (open_items[-1][1] if open_items else 0) + (bullet[2] or "-") + " "
    open_items.append((indent, len(marker)))
    return marker + bullet[3]


def _table(lines: list[str], start: int) -> list[tuple[int, list[str]]]:
    """The rows from this line on, with their line numbers. Blank lines do not end a table."""
    tabbed = "\t" in lines[start].strip() and not _BULLET.match(lines[start])
    if not tabbed and not _CLAIMS_HEADER.match(lines[start]):
        return []
    rows = []
    for number in range(start, len(lines)):
        # An editor may have turned the tabs into spaces.
        cells = lines[number].split("\t") if tabbed else re.split(r"\s{2,}", lines[number].strip())
        if len(cells) > 1 and not lines[number].lstrip().startswith(tuple(_MARKS)):
            rows.append((number, cells))
        elif lines[number]:
            break
    return rows if len(rows) > 1 else []


def _pipe_table(rows: list[list[str]]) -> list[str]:
    width = max(map(len, rows))
    header, *body = [[_cell(cell) for cell in row] + [""] * (width - len(row)) for row in rows]
    return [f"| {' | '.join(row)} |" for row in (header, ["---"] * width, *body)]


def _cell(cell: str) -> str:
    """A spreadsheet puts quotes around a cell, and doubles those inside."""
    if quoted := re.fullmatch(r'"((?:[^"]|"")*)"', cell := cell.strip()):
        cell = quoted[1].replace('""', '"')
    # In mathematics, `\|` would be a norm.
    return prose.substitute(_BAR, lambda bar: "\\|", cell)
