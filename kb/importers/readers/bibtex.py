"""BibTeX entries to drafts of literature records."""

import logging
import re
from pathlib import Path
from typing import Any

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import parse_single_name_into_parts, split_multiple_persons_names
from bibtexparser.model import Entry, ParsingFailedBlock

from kb.importers.drafts import Draft, bad_file, slug
from kb.importers.readers.bibtex_strings import Strings
from kb.model.address import ID, canonical
from kb.model.digests import digest, unwrapped
from kb.notation import bibtex_text

VENUES = ("journal", "journaltitle", "booktitle", "school", "institution", "howpublished", "publisher")
_COMMENTED = re.compile(r"^[ \t]*%[ \t%]*(?:@|\w+\s*=).*|(?<=[}\"],)[ \t]+%[^{}\"\n]*$", re.MULTILINE)
"""A field or entry switched off with %, or a remark after a field. biber allows these."""

# Each fault is reported here, with its file.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())
logging.getLogger("pylatexenc").addHandler(logging.NullHandler())


def read(file: Path, text: str) -> list[Draft]:
    """An entry that cannot be read gives a draft with an error, so that the others still go in."""
    library = parse_string(_COMMENTED.sub("", text), parse_stack=[])
    strings = Strings(str(file), len(text), library.strings)
    # All are written out first, so that a file past a limit is refused before the slow work.
    values = {
        id(entry): [strings.value(str(field.value), entry) for field in entry.fields]
        for entry in library.entries
    }
    drafts = []
    for block in library.blocks:
        draft = Draft(str(file), block.raw or "", (block.start_line or 0) + 1, "bibtex")
        if isinstance(block, Entry):
            _read_entry(draft, block, values[id(block)])
        elif isinstance(block, ParsingFailedBlock):
            cause = str(getattr(block.error, "abort_reason", block.error)).partition(". Note:")[0]
            draft.report("error", "syntax", f"this entry is left out: {cause.strip()}")
        else:
            continue
        drafts.append(draft)
    if not drafts:
        raise bad_file(str(file), 1, "empty", "the file holds no BibTeX entry, such as @article{key, ...}")
    return drafts


def _read_entry(draft: Draft, entry: Entry, values: list[str | None]) -> None:
    fields: dict[str, str] = {}
    for field, value in zip(entry.fields, values, strict=True):
        if cause := _fault(field.key, value, fields):
            return draft.report(
                "error", "syntax", f"this entry is left out: '{unwrapped(field.key)}' {cause}", field.key
            )
        if value and value.strip():
            fields[field.key.lower()] = unwrapped(value)
    if not (key := entry.key.strip()):
        return draft.report("error", "syntax", "this entry is left out: it has no citation key")
    # The key alone gives the ID, so that it does not depend on the order or the company of entries.
    is_id = key.upper().startswith("LIT-") and ID.fullmatch(key)
    draft.id = canonical(key) if is_id else f"LIT-{slug(key) or digest(key)}"
    draft.data = record_fields(fields)
    if "title" not in draft.data:
        draft.data["title"] = key
        draft.report("warning", "missing-key", f"'{key}' has no title, so its key stands in")
    # What an export would spell the same need not be kept twice.
    plain = entry_fields(draft.data)
    kept = {name: value for name, value in fields.items() if plain.get(name) != value}
    draft.keep("bibtex", {"type": entry.entry_type.lower(), "key": key} | ({"fields": kept} if kept else {}))
    return None


def _fault(name: str, value: str | None, earlier: dict[str, str]) -> str:
    if re.search(r"[\s%]", name):
        return "is not a field's name"
    if value is None:
        return "is not followed by a comma"
    return "is given twice" if name.lower() in earlier else ""


def record_fields(fields: dict[str, str]) -> dict[str, Any]:
    """What a record makes of an entry's fields."""
    venue = next((fields[name] for name in VENUES if name in fields), "")
    year = re.search(r"\d{4}", fields.get("date", ""))
    authors = split_multiple_persons_names(fields.get("author", ""))
    keywords = re.split(r"\s*[,;]\s*", bibtex_text.decode(fields.get("keywords", "")))
    data = {
        "title": bibtex_text.decode(fields.get("title", "")),
        "authors": list(filter(None, map(_person, authors))),
        "year": bibtex_text.decode(fields.get("year", "")) or (year and year[0]),
        "venue": bibtex_text.decode(venue),
        "doi": re.sub(r"(?i)^(?:https?://(?:dx\.)?doi\.org/|doi:\s*)", "", _verbatim(fields.get("doi", ""))),
        "arxiv": _arxiv(fields),
        "url": _verbatim(fields.get("url", "")),
        "tags": list(dict.fromkeys(filter(None, keywords))),
        "summary": bibtex_text.decode(fields.get("abstract", "")),
    }
    return {key: value for key, value in data.items() if value}


def entry_fields(data: dict[str, Any]) -> dict[str, str]:
    """The reverse, but for the venue, whose field depends on the type of the entry."""
    authors = [bibtex_text.encode(author) for author in data.get("authors", ())]
    fields = {
        "title": bibtex_text.encode(data.get("title", "")),
        "author": " and ".join(f"{{{a}}}" if re.search(r"(?i),|\band\b", a) else a for a in authors),
        "year": bibtex_text.encode(data.get("year", "")),
        "doi": _percent_encoded(data.get("doi", "")),
        "eprint": _percent_encoded(data.get("arxiv", "")),
        "archiveprefix": "arXiv" if data.get("arxiv") else "",
        "url": _percent_encoded(data.get("url", "")),
        "keywords": bibtex_text.encode(", ".join(data.get("tags", ()))),
        "abstract": bibtex_text.encode(data.get("summary", "")),
    }
    return {name: value for name, value in fields.items() if value}


def _person(name: str) -> str:
    parts = parse_single_name_into_parts(name, strict=False)
    return bibtex_text.decode(" ".join([*parts.first, *parts.von, *parts.last, *parts.jr]))


def _arxiv(fields: dict[str, str]) -> str:
    archive = fields.get("archiveprefix") or fields.get("eprinttype", "")
    eprint = re.sub(r"(?i)^arxiv:", "", _verbatim(fields.get("eprint", "")))
    if eprint and (archive.lower() == "arxiv" or (not archive and re.match(r"\d{4}\.\d{4}", eprint))):
        return eprint
    named = re.search(r"(?i)arxiv:\s*(\d{4}\.\d{4,5})", fields.get("journal", ""))
    return named[1] if named else ""


def _verbatim(value: str) -> str:
    return re.sub(r"\\url\b|[{}]|\\(?=[_%&#~$])", "", value)


def _percent_encoded(value: str) -> str:
    """BibTeX reads these fields as they stand, so only what could end the field is changed."""
    return re.sub(r"[{}\\\s]", lambda match: f"%{ord(match[0]):02X}", value)
