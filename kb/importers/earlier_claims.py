"""Keeps the claims that an earlier kb read in another way, for as long as their source stays the same.

That kb took `\\|` in a table for a bar, escaped the dollars of TeX that it could not typeset, and left wiki
links, footnotes, comments and images alone.
Reading a claim anew would turn its checks stale, though nobody changed it.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from kb.importers.drafts import Draft
from kb.importers.merge import item_hash
from kb.model.digests import unwrapped
from kb.model.records import Record


def is_earlier(record: Record) -> bool:
    """Whether such a kb imported it. It did not note the name of the file."""
    return record.imported.get("format") == "note" and "file" not in record.imported


def keep(draft: Draft, given: dict[str, Any], record: Record, linked: Callable[[str], str]) -> None:
    """`given` are the claims as the table has them, and `linked` spells links as that kb did."""
    for name, claim in given.items():
        stored = record.claims.get(name)
        texts = [stored.text, *(route.text for route in stored.support)] if stored else []
        read = draft.data["claims"][name]
        for (path, cell), (_, entry) in zip(_parts(claim), _parts(read), strict=True):
            was = record.imported.get(f"claims/{name}/{path}")
            if was in (None, item_hash(entry["text"])):
                continue
            readings = [linked(cell["text"]), linked(cell["text"].replace("\\|", "|"))]
            bare = {_unescaped(reading) for reading in readings}
            readings += [text for text in texts if _unescaped(text) in bare]
            if old := next((reading for reading in readings if item_hash(reading) == was), None):
                if notes := re.search(r"(?ms)^\[\^[^\]]+\]: .*", entry["text"]):
                    draft.add_section("Footnotes", notes[0])
                entry["text"] = old
                message = f"{name} stays as an earlier kb read it; to read it anew, use --prefer source"
                draft.report("warning", "kept-as-read", message, cell["text"])


def _parts(claim: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    yield "text", claim
    yield from (("support/text", route) for route in claim.get("support", ()) if "text" in route)


def _unescaped(text: str) -> str:
    return unwrapped(re.sub(r"\\{1,2}(?=[$|])|%%.*?%%", "", text))
