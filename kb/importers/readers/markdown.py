"""A Markdown file to a draft: its ID, title, sections and claims."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from kb.importers import footnotes, prose
from kb.importers.drafts import Draft, as_id, bad_file, slug
from kb.importers.readers import attributes, blocks, claims, divs, frontmatter
from kb.model.address import ID
from kb.model.digests import unwrapped

_CODE = (
    r"(?s:^[ ]*~~~.*?^[ ]*~~~|^[ ]*```.*?^[ ]*```)"
    r"|(?<!`)(?P<ticks>`{1,32}+)(?!`)(?:.|\n(?!\n))+?(?<!`)(?P=ticks)(?!`)"
)
_COMMENT = re.compile(
    rf"{_CODE}|(?P<own_line>^[ ]*)?<!--(?P<comment>(?s:.*?))-->(?(own_line)[ ]*\n?)"
    # Without this, each comment that is never closed would be searched to the end.
    r"|<!--(?s:.*)",
    re.MULTILINE,
)
_OBSIDIAN_COMMENT = re.compile(r"(?<!\S)%%(?P<comment>(?:[^%]|%(?!%))*+)%%")
_UNREAD = re.compile(
    r"\{\{<(?! *include )[^\n<>]{1,200}>\}\}|</(?:div|details|table|span|center|figure|sub|sup|iframe|video)>"
)
"""Quarto's shortcodes, and HTML."""
_TILDE_FENCE = re.compile(r"^( *)~~~([^~`\n]*\n(?:(?!```|~~~)[\s\S])*^ *)~~~$", re.MULTILINE)
_NAMED = re.compile(rf"(?P<id>{ID.pattern})(?:\s*[:—–]\s*|\s+-\s+|$)")
_REFERENCE = re.compile(r"(?<![\[\]\w])\[(?P<words>[^\[\]]+)\](?:\[(?P<label>[^\[\]]*)\]|(?![(:]))")


class _Section(NamedTuple):
    heading: str
    lines: list[str]
    code: set[int]
    """Which of the lines are in blocks of code."""


def read(file: Path, text: str) -> Draft:
    return from_parts(file, text, *frontmatter.split(str(file), text))


def from_parts(file: Path, text: str, front: dict[str, Any], comments: list[str], body: str) -> Draft:
    if not front and not body.strip():
        raise bad_file(str(file), 1, "empty", "the file is empty")
    draft = Draft(str(file), text)
    frontmatter.read(front, draft)
    body = "\n".join(map(str.rstrip, body.split("\n")))
    # Lint knows code by its backticks.
    body = _TILDE_FENCE.sub(r"\1```\2```", body) if "~~~" in body else body
    body = _with_links_spelt_out(_with_math_unfenced(_without_comments(body, comments)))
    for words in dict.fromkeys(found.part() for found in prose.find(_UNREAD, body)):
        draft.report(
            "warning", "kept-as-source", f"'{words}' is not understood, and is shown as written", words
        )
    body = divs.take(draft, footnotes.take(draft, attributes.take(draft, body)))
    heading, sections = _outline(body, has_title="title" in draft.data and file.suffix.lower() == ".qmd")
    _name(draft, file, heading)
    if comments:
        draft.keep("comments", comments)
    if draft.labels:
        draft.keep("labels", draft.labels)
    _fill(draft, sections)
    return draft


def _without_comments(body: str, comments: list[str]) -> str:
    """kb would show a comment as text."""

    def take(match: re.Match[str]) -> str:
        if match["comment"] is None:
            return match[0]
        comments.append(match["comment"].strip())
        return ""

    def take_obsidians(found: prose.Found) -> str:
        comments.append(found.part("comment").strip())
        return ""

    return prose.substitute(
        _OBSIDIAN_COMMENT, take_obsidians, _COMMENT.sub(take, body) if "<!--" in body else body
    )


def _with_math_unfenced(body: str) -> str:
    """GitHub and GitLab display a block of code whose language is `math`."""
    if "```math" not in body:
        return body
    lines = body.split("\n")
    for token in blocks.parse(body):
        if token.type == "fence" and token.info.strip() == "math" and token.map:
            first, last = token.map[0], token.map[1] - 1
            if last > first + 1 and token.markup in lines[last]:
                lines[first] = lines[first].partition(token.markup)[0] + "$$"
                lines[last] = lines[last].partition(token.markup)[0] + "$$"
    return "\n".join(lines)


def _with_links_spelt_out(body: str) -> str:
    """Each section is shown alone, and so cannot see a link that another defines."""
    found: dict[str, Any] = {}
    if "]:" in body:
        blocks.parse(body, found)

    def spell_out(link: prose.Found) -> str:
        target = found["references"].get(unwrapped(link.part("label") or link.part("words")).upper())
        return f"[{link.part('words')}]({target['href']})" if target else link.part()

    return prose.substitute(_REFERENCE, spell_out, body) if found.get("references") else body


def _outline(body: str, *, has_title: bool) -> tuple[str, list[_Section]]:
    """The title's heading, and the sections. The first is what stands before any heading."""
    tokens, lines = blocks.parse(body), body.split("\n")
    code = {n for t in tokens if t.type in ("fence", "code_block") and t.map for n in range(*t.map)}
    in_divs = blocks.in_divs(tokens)
    headings = [
        (int(token.tag[1]), unwrapped(tokens[number + 1].content), token.map[0], token.map[1])
        for number, token in enumerate(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map and number not in in_divs
    ]
    title = ""
    if headings and headings[0][0] == 1 and not has_title:
        _, title, start, end = headings.pop(0)
        lines[start:end] = [""] * (end - start)
    deepest = max(2, min((heading[0] for heading in headings), default=0))
    cuts = [(1, "Preamble", 0, 0), *(heading for heading in headings if heading[0] <= deepest)]
    stops = [start for _, _, start, _ in cuts[1:]] + [len(lines)]
    return title, [
        _Section(heading, lines[first:stop], {n - first for n in code if first <= n < stop})
        for (_, heading, _, first), stop in zip(cuts, stops, strict=True)
    ]


def _name(draft: Draft, file: Path, heading: str) -> None:
    """Settle the ID and the title. A heading that says anything more is kept."""
    named = _NAMED.match(heading)
    in_heading = as_id(named["id"]) if named else None
    # `ADR-001-use-yaml.md` is ADR-001 if its heading says so.
    starts_name = in_heading and re.match(rf"{re.escape(in_heading)}\b", file.stem, re.IGNORECASE)
    in_name = None if starts_name else as_id(file.stem)
    draft.id = draft.id or in_name or in_heading or made_up_id(file)
    if named and in_heading in (draft.id, *draft.formerly):
        heading = heading[named.end() :]
    title = draft.data.setdefault("title", heading or file.stem)
    if heading and heading.casefold() != title.casefold():
        draft.keep("heading", heading)


def made_up_id(file: Path) -> str:
    """`log.d/2026/03/02.md` is LOG-2026-03-02. Elsewhere, `tail bounds.md` is NOTE-tail-bounds."""
    path = file.absolute().with_suffix("")
    for folder in path.parents:
        if re.fullmatch(r"[A-Za-z]+\.d", folder.name):
            return f"{folder.stem.upper()}-{slug(path.relative_to(folder).as_posix())}"
    return f"NOTE-{slug(file.stem)}"


def _fill(draft: Draft, sections: list[_Section]) -> None:
    remarks: list[str] = []
    empty = []
    for number, section in enumerate(sections):
        rest = claims.take(draft, section.heading, section.lines, section.code, remarks)
        if text := "\n".join(map(str.rstrip, rest)).strip("\n"):
            draft.add_section(section.heading or "Untitled", text)
        elif number and section.heading.lower() != "claims":
            empty.append(section.heading)
    if remarks:
        draft.add_section("Notes on the claims", "\n".join(remarks))
    if empty:
        draft.keep("empty_sections", empty)
