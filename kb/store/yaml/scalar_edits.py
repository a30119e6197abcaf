"""Changes some words of a scalar, and leaves its quotes and line breaks where they are."""

import re
from difflib import SequenceMatcher

from kb.store.yaml.emitter import WIDTH, escaped, looks_typed
from kb.store.yaml.parser import parse

_SPACE = re.compile(r"([ \t\r\n]+)")


def reworded(source: str, style: str, old: str, new: str, column: int, newline: str) -> str | None:
    """The scalar's new source, or None if its style cannot hold the text. Its key or dash is at `column`."""
    if style in ("|", ">"):
        header, _, body = source.partition("\n")
        opening, closing = f"{header}\n{body.removesuffix(body.lstrip())}", ""
        if old.endswith("\n") != new.endswith("\n"):
            opening = style + "-" * old.endswith("\n") + opening[1:].removeprefix("-")
        body = body.lstrip()
    else:
        opening = closing = style
        body = source.removeprefix(style).removesuffix(style)
    tokens = _SPACE.split(body)
    before, after = (_SPACE.split(text if closing else text.removesuffix("\n")) for text in (old, new))
    if len(tokens) != len(before) or "\n" not in source or (not style and looks_typed(new)):
        return None

    margin = re.findall(r"\n( *)", opening if style in ("|", ">") else source)[-1]
    pieces = _patched(tokens, before, after)
    text = opening
    for number, (piece, kept) in enumerate(pieces):
        following = pieces[number + 1][0] if number + 1 < len(pieces) else ""
        overlong = len(text) - text.rfind("\n") + len(following) > WIDTH
        if kept:
            text += piece
        elif "\n" in piece:
            text += newline * (piece.count("\n") + (style != "|")) + margin + piece.rpartition("\n")[2]
        else:
            text += newline + margin if piece == " " and overlong and style != "|" else escaped(piece, style)
    text += closing
    return text if parse(f"{' ' * column}key: {text}\n") == ({"key": new}, []) else None


def _patched(tokens: list[str], before: list[str], after: list[str]) -> list[tuple[str, bool]]:
    """The new words and spaces, each with whether it is the old source, kept as it was."""
    # Only words are compared: spaces would match everywhere.
    matcher = SequenceMatcher(None, before[::2], after[::2], autojunk=len(before) > 2000)
    pieces = [(token, False) for token in after]
    used = set()
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        if kind != "equal" and (end - start != new_end - new_start or end - start > 3):
            continue
        for step in range(-1, 2 * (end - start)):
            was, now = 2 * start + step, 2 * new_start + step
            if was in used or not (0 <= was < len(before) and 0 <= now < len(after)):
                continue
            if before[was] == after[now] and not (pieces[now][1] and "\n" in pieces[now][0]):
                pieces[now] = (tokens[was], True)
                used.add(was)
    return pieces
