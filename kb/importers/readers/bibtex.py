"""BibTeX entries to drafts of literature records."""

import logging
import re
from pathlib import Path
from typing import Any

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import parse_single_name_into_parts, split_multiple_persons_names
from bibtexparser.model import DuplicateFieldKeyBlock, Entry, ParsingFailedBlock

from kb.importers.drafts import Draft, bad_file, literature_id
from kb.importers.readers.bibtex_strings import Strings
from kb.model.digests import unwrapped
from kb.notation import bibtex_text

VENUES = ("journal", "journaltitle", "booktitle", "school", "institution", "howpublished", "publisher")
_COMMENTED = re.compile(r"^[ \t]*%[ \t%]*(?:@|\w+\s*=).*|(?<=[}\"],)[ \t]+%[^{}\"\n]*$", re.MULTILINE)
"""A field or entry switched off with %, or a remark after a field. biber allows these."""
_INHERITED = (*VENUES, "title", "author", "editor", "year", "date", "month", "series", "volume", "address")
"""What `crossref` hands down. A volume's DOI, abstract and keywords are not those of a paper in it."""
_MAX_INHERITED = 2000
_OTHERS = "et al."

Fields = dict[str, str]

# Each fault is reported here, with its file.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())
logging.getLogger("pylatexenc").addHandler(logging.NullHandler())


def read(file: Path, text: str) -> list[Draft]:
    """An entry that cannot be read gives a draft with an error, so that the others still go in."""
    library = parse_string(_COMMENTED.sub("", text), parse_stack=[])
    strings = Strings(str(file), len(text), library.strings)
    blocks = [b.ignore_error_block if isinstance(b, DuplicateFieldKeyBlock) else b for b in library.blocks]
    # All are written out first, so that a file past a limit is refused before the slow work.
    values = {
        id(entry): [strings.value(str(field.value), entry) for field in entry.fields]
        for entry in blocks
        if isinstance(entry, Entry)
    }
    drafts, entries = [], []
    for block in blocks:
        if not isinstance(block, Entry | ParsingFailedBlock):
            continue
        drafts.append(draft := Draft(str(file), block.raw or "", (block.start_line or 0) + 1, "bibtex"))
        if isinstance(block, ParsingFailedBlock):
            cause = str(getattr(block.error, "abort_reason", block.error)).partition(". Note:")[0]
            draft.report("error", "syntax", f"this entry is left out: {cause.strip()}")
        elif (fields := _fields(draft, block, values[id(block)])) is not None:
            entries.append((draft, block, fields))
    if not drafts:
        raise bad_file(str(file), 1, "empty", "the file holds no BibTeX entry, such as @article{key, ...}")
    by_key = {entry.key.strip().lower(): fields for _, entry, fields in entries}
    for draft, entry, fields in entries:
        _fill(draft, entry, _with_inherited(draft, fields, by_key))
    return drafts


def _fields(draft: Draft, entry: Entry, values: list[str | None]) -> Fields | None:
    """None for an entry that cannot be read."""
    given: dict[str, dict[str, None]] = {}
    for field, value in zip(entry.fields, values, strict=True):
        if value is None or re.search(r"[\s%]", field.key):
            cause = (
                "is not a field's name" if re.search(r"[\s%]", field.key) else "is not followed by a comma"
            )
            draft.report(
                "error", "syntax", f"this entry is left out: '{unwrapped(field.key)}' {cause}", field.key
            )
            return None
        if value.strip():
            given.setdefault(field.key.lower(), {})[unwrapped(value)] = None
    if not entry.key.strip():
        draft.report("error", "syntax", "this entry is left out: it has no citation key")
        return None
    fields, repeated = {}, {}
    for name, (first, *others) in given.items():
        fields[name] = ", ".join([first, *others]) if name == "keywords" else first
        if others and name != "keywords":
            repeated[name] = others
            message = f"'{name}' is given more than once; the first is used, and the rest kept under 'extra'"
            draft.report("warning", "kept-aside", message, others[0])
    if repeated:
        draft.keep("repeated_fields", repeated)
    return fields


def _with_inherited(draft: Draft, fields: Fields, by_key: dict[str, Fields]) -> Fields:
    """Filled in from the entry that `crossref` names, and from the one that this names in turn."""
    fields, parent = dict(fields), fields
    for _ in range(3):
        if not (key := parent.get("crossref")) or by_key.get(key.lower()) is parent:
            break
        if key.lower() not in by_key:
            message = f"'crossref' names '{key}', which is not in this file, so nothing is taken from it"
            draft.report("warning", "unknown-reference", message, key)
            break
        parent = by_key[key.lower()]
        offered = {name: parent[name] for name in _INHERITED if name in parent}
        if "title" in fields and "title" in parent and not offered.keys() & {"journal", "journaltitle"}:
            offered.setdefault("booktitle", parent["title"])
        if fields.keys() & {"year", "date"}:
            offered = {name: value for name, value in offered.items() if name not in ("year", "date")}
        fields |= {
            n: value for n, value in offered.items() if n not in fields and len(value) <= _MAX_INHERITED
        }
    return fields


def _fill(draft: Draft, entry: Entry, fields: Fields) -> None:
    key = entry.key.strip()
    draft.id = literature_id(key)
    draft.data = record_fields(fields) | draft.data
    if "title" not in draft.data:
        draft.data["title"] = key
        draft.report("warning", "missing-key", f"'{key}' has no title, so its key stands in")
    venue = next((name for name in VENUES if name in fields), "")
    for name in ("title", "author", venue, "keywords", "abstract"):
        if unknown := bibtex_text.unknown_commands(fields.get(name, "")):
            message = f"'{name}' keeps as source what kb does not understand: {', '.join(unknown)}"
            draft.report("warning", "kept-as-source", message, unknown[0])
    # What an export would spell the same need not be kept twice.
    plain = entry_fields(draft.data)
    kept = {name: value for name, value in fields.items() if plain.get(name) != value}
    draft.keep("bibtex", {"type": entry.entry_type.lower(), "key": key} | ({"fields": kept} if kept else {}))


def record_fields(fields: dict[str, str]) -> dict[str, Any]:
    """What a record makes of an entry's fields."""
    venue = next((fields[name] for name in VENUES if name in fields), "")
    year = re.search(r"\d{4}", fields.get("date", ""))
    # bibtexparser drops a command that starts a name after "and".
    people = split_multiple_persons_names(re.sub(r"\\(?![{}])", "\x01", fields.get("author", "")))
    authors = [person.replace("\x01", "\\") for person in people]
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
    authors = ["others" if name == _OTHERS else bibtex_text.encode(name) for name in data.get("authors", ())]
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
    if name.lower() == "others":
        return _OTHERS
    # biblatex's long form, which Better BibTeX writes: family=Berg, given=Ada, prefix=van der
    if re.match(r"(?:family|given|prefix)\s*=", name):
        named = {key.strip(): part for key, _, part in (each.partition("=") for each in name.split(","))}
        words = [named.get(key, "") for key in ("given", "prefix", "family", "suffix")]
    else:
        # bibtexparser would take the tilde of `Mu\~noz` for a space.
        parts = parse_single_name_into_parts(name.replace(r"\~", "\\\0"), strict=False)
        words = [*parts.first, *parts.von, *parts.last, *parts.jr]
    return bibtex_text.decode(" ".join(words).replace("\0", "~"))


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
