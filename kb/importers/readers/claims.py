"""A table of claims to claims. A route says no more than its cell does."""

import re
from itertools import pairwise
from typing import Any

from kb.importers import prose
from kb.importers.drafts import Draft, as_id, slug, unused
from kb.model.address import NAME
from kb.notation.scanning import mathematics
from kb.notation.spans import MENTION, WIKI

_COLUMNS = {
    spelling: column
    for column, spellings in {
        "id": ("id", "#", "no", "no.", "name"),
        "claim": ("claim", "claims"),
        "strength": ("strength",),
        "support": ("support", "evidence"),
    }.items()
    for spelling in spellings
}
_BAR = re.compile(r"(?<!\\)\|")
_SPACED_BAR = re.compile(r"(?<= )\|(?= )")
_FREE_BAR = re.compile(r"(?<= )\|(?= )(?![^(\[{⟨]*[)\]}⟩])")
_RULE = re.compile(r"[\s|:]*-[\s|:-]*")
_STRENGTH = re.compile(r"\b(?:strong|moderate|weak)\b", re.IGNORECASE)
_BLANK = re.compile(r"(?:none|n/?a|null|nil|tbd|todo|[-–—?]*)\.?", re.IGNORECASE)
_NO_SUPPORT = re.compile(
    r"(?:none|no|not|nothing|unsupported|unproven|unproved|unverified|untested|conjectured?|speculation"
    r"|(?:only |merely |bare )?(?:asserted|assertion|assumed))\b(?![.-]\s?\w)",
    re.IGNORECASE,
)
_LOCATOR = re.compile(
    r"§|\bcite[ds]\b|\bet al\b|\b(?:thm|theorem|lemma|prop|proposition|cor|corollary|def|definition|remark|eq"
    r"|equation|fig|figure|table|app|appendix|sec|section|ch|chapter|pp?)s?\b\.?\s*\(?(?:\d|(?-i:[A-Z]))",
    re.IGNORECASE,
)
_OWN = re.compile(r"\b(?:my|our|own|record['’]s|reader['’]s) (?:inference|argument|reasoning)", re.IGNORECASE)


def take(draft: Draft, heading: str, lines: list[str], code: set[int], remarks: list[str]) -> list[str]:
    """Move the rows of each claims table into the draft, and return the other lines."""
    taken: set[int] = set()
    columns: list[str] = []
    frame: list[int] = []  # the header, rule and empty rows, which go only if the table gives a claim
    for number, line in enumerate(lines):
        if not line.strip():
            continue
        if number in code or "|" not in line:
            columns = []
        elif header := _header(line, heading):
            columns, frame = header, [number]
        elif not columns or _ends_table(lines, number):
            columns = []
        elif _RULE.fullmatch(line) or not line.strip(" |\t"):
            frame.append(number)
        elif _add_row(draft, columns, line, remarks):
            frame.append(number)
            taken.add(frame[0])
        if frame and frame[0] in taken:
            taken.update(frame)
            del frame[1:]
    return [line for number, line in enumerate(lines) if number not in taken]


def _header(line: str, heading: str) -> list[str]:
    if "|" not in line or "claim" not in line.lower():
        return []
    names = [_plain(cell) for cell in _BAR.split(_inside(line))]
    columns: dict[str, None] = {}
    for name in names:
        columns[unused(_COLUMNS.get(name.lower(), name), columns, " {}")] = None
    about_claims = "strength" in columns or "support" in columns or "claim" in heading.lower()
    return list(columns) if "claim" in columns and about_claims else []


def _ends_table(lines: list[str], number: int) -> bool:
    """After a blank line a table goes on, but only with a row that looks like one and is not a new header."""
    if lines[number - 1].strip():
        return False
    following = lines[number + 1] if number + 1 < len(lines) else ""
    return lines[number].lstrip()[0] != "|" or (following.count("-") > 1 and bool(_RULE.fullmatch(following)))


def _inside(line: str) -> str:
    return re.sub(r"^\||(?<!\\)\|$", "", line.strip())


def _plain(cell: str) -> str:
    return cell.strip(" \t*_`")


def _cells(line: str, columns: list[str]) -> list[str] | None:
    """Mathematics puts bare bars in cells: `|x|`, `P(A | B)`. None if the cells are then unclear."""
    row = _inside(line)
    cells = _BAR.split(row)
    if len(cells) > len(columns):
        hidden = WIKI.sub(lambda link: "_" * len(link[0]), prose.masked(row))
        cuts = [-1, *(bar.start() for bar in _BAR.finditer(hidden)), len(row)]
        if len(cuts) == len(columns) + 1:
            return [row[start + 1 : end] for start, end in pairwise(cuts)]
    while len(cells) > len(columns) and not cells[-1].strip():
        cells.pop()
    if len(cells) <= len(columns):
        return cells
    for bar in (_SPACED_BAR, _FREE_BAR):
        if len(spaced := bar.split(row)) == len(columns):
            return spaced
    strengths = [n for n, cell in enumerate(cells) if _STRENGTH.match(_plain(cell))]
    if columns == ["id", "claim", "strength", "support"] and len(strengths) == 1 and strengths[0] > 1:
        (at,) = strengths
        return [cells[0], "|".join(cells[1:at]), cells[at], "|".join(cells[at + 1 :])]
    return None


def _unescaped(draft: Draft, cell: str) -> str:
    r"""A table writes a bar as `\|`, which in TeX is the double bar of a norm."""
    pieces, done = [], 0
    for span in mathematics(cell) if "\\|" in cell else ():
        tex = cell[span.start : span.end]
        # `\\|` and `\|\|` are how those who know the table's rule write a norm.
        if "\\\\|" in tex or "\\|" not in tex.replace(r"\|\|", ""):
            continue
        pieces += [cell[done : span.start].replace("\\|", "|"), tex]
        done = span.end
        message = r"\| in mathematics is read as the double bar of a norm; \lvert, \rvert and \mid say a bar"
        draft.report("warning", "ambiguous", rf"{message} for certain, and \lVert and \rVert a norm", cell)
    return "".join([*pieces, cell[done:].replace("\\|", "|")])


def _add_row(draft: Draft, columns: list[str], line: str, remarks: list[str]) -> bool:
    cells = [_unescaped(draft, cell.strip()) for cell in _cells(line, columns) or ()]
    row = {column: cell for column, cell in zip(columns, cells, strict=False) if cell}
    if "claim" not in row:
        cause = "has no claim" if cells else "has more cells than the header; write a bar in a cell as \\|"
        draft.report("warning", "kept-aside", f"this row is kept as prose: it {cause}", line.strip())
        return False
    claim: dict[str, Any] = {"text": row["claim"]}
    name = _add(draft, row, claim)
    del row["claim"]
    if strength := _strength(row.get("strength", "")):
        claim["strength"] = strength
    if _plain(row.get("strength", "")).lower() == strength:
        row.pop("strength", None)
    if _BLANK.fullmatch(_plain(row.get("support", ""))):
        row.pop("support", None)
    support = "" if _NO_SUPPORT.match(_plain(row.get("support", "none"))) else row.pop("support")
    # What is left of the row stays beside the claim, since it often qualifies it.
    remark = "; ".join(f"{column}: {cell}" if column else cell for column, cell in row.items())
    if support:
        draft.support_cells[name] = support
        claim["support"] = [_route(draft, support) | {"text": f"{support} ({remark})" if remark else support}]
    elif remark:
        remarks.append(f"- **{name}** {remark}")
    return True


def _add(draft: Draft, row: dict[str, str], claim: dict[str, Any]) -> str:
    """The claim's name. An ID that is usable as it stands leaves the row."""
    claims = draft.data.setdefault("claims", {})
    given = _plain(row.get("id", "")).rstrip(".")
    wanted = given if NAME.fullmatch(given) else slug(given) or f"C{len(claims) + 1}"
    name = draft.add("claims", wanted, claim)
    if name == given:
        del row["id"]
    elif name != wanted:
        draft.report(
            "warning", "duplicate-name", f"a second claim '{wanted}' is named '{name}'", row["claim"]
        )
    return name


def _strength(cell: str) -> str:
    """Of "weak: asserted only" but not of "weak to moderate" or "not strong"."""
    words = {word.lower() for word in _STRENGTH.findall(cell)}
    return words.pop() if len(words) == 1 and _STRENGTH.match(_plain(cell)) else ""


def paper_of(draft: Draft) -> str | None:
    """The record of the paper that a note is a reading of."""
    paper = draft.loose.get("paper")
    return as_id(paper) if isinstance(paper, str) else None


def _route(draft: Draft, cell: str) -> dict[str, Any]:
    """Never a proof or an experiment: a cell that says "proved" only tells where one is."""
    paper = paper_of(draft)
    if _OWN.search(cell) or not (paper or _LOCATOR.search(cell) or "LIT-" in cell):
        return {"by": "inference"}
    elsewhere = any(found.startswith(("LIT-", "NOTE-")) for found in MENTION.findall(cell))
    return {"by": "citation"} | ({"cites": [paper]} if paper and not elsewhere else {})
