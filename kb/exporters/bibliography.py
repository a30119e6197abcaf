"""The literature records as BibTeX."""

import re
from typing import Any

from kb.importers.readers.bibtex import VENUES, entry_fields, record_fields
from kb.model.address import kind_of
from kb.model.records import Record
from kb.notation import bibtex_text
from kb.reasoning.report import Report

_WORD = re.compile(r"[^\s,{}()=\\#%\"@~]+")
_KEYS = {"title", "authors", "year", "venue", "doi", "arxiv", "url", "tags", "summary"}


def as_bibtex(report: Report) -> str:
    entries: dict[str, str] = {}
    for record_id, found in report.records.items():
        if kind_of(record_id) == "LIT" and not found.record.placeholder:
            original = _original(found.record)
            key = original["key"] if original["key"].lower() not in ("", *entries) else record_id
            fields = _fields(found.record, original["fields"])
            kind = original["type"] or ("article" if "journal" in fields else "misc")
            lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
            entries[key.lower()] = f"@{kind}{{{key},\n{lines}}}\n"
    return "\n".join(entries.values())


def _original(record: Record) -> dict[str, Any]:
    """What an import kept of the entry. Anyone may have edited it since, so nothing is taken on trust."""
    kept = _mapping(record.extra.get("bibtex"))
    kind, key = (word if _WORD.fullmatch(word := str(kept.get(name, ""))) else "" for name in ("type", "key"))
    fields = {
        name: value if bibtex_text.is_balanced(value) else bibtex_text.encode(value)
        for name, value in _mapping(kept.get("fields")).items()
        if _WORD.fullmatch(name) and isinstance(value, str)
    }
    return {"type": "" if kind in ("string", "comment", "preamble") else kind, "key": key, "fields": fields}


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _fields(record: Record, original: dict[str, str]) -> dict[str, str]:
    """The original spelling of a field, with its braces and name order, wherever it still says the same."""
    data = record.model_dump(include=_KEYS, exclude_defaults=True, mode="json")
    fields, said = entry_fields(data), entry_fields(record_fields(original))
    fields |= {name: value for name, value in original.items() if said.get(name) in (None, fields.get(name))}
    if record.venue != record_fields(original).get("venue", ""):
        name = next(
            (name for name in VENUES if name in original), "journal" if record.doi else "howpublished"
        )
        fields[name] = bibtex_text.encode(record.venue)
    if "author" not in fields and isinstance(first := record.extra.get("first_author"), str):
        fields |= {"author": bibtex_text.encode(first), "note": "First author only"}
    return {name: value for name, value in fields.items() if value}
