"""The YAML at the top of a Markdown file. What does not fit a field of kb's is kept under `extra`."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from kb.importers.drafts import Draft, as_id, bad_file
from kb.model.address import ID, canonical
from kb.model.digests import unwrapped
from kb.model.spellings import fold_key, read_date
from kb.store.yaml.parser import parse

_OPENING = re.compile(r"\s*^---[ \t]*\n", re.MULTILINE)
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
_NOTHING: tuple[object, ...] = ("", "null", "~", [], {})


def split(file: str, text: str) -> tuple[dict[str, Any], list[str], str]:
    """The front matter with every scalar as text, the comments in it, and the rest of the file."""
    if not (opening := _OPENING.match(text)):
        return {}, [], text
    above = opening[0].count("\n")
    if not (closing := _CLOSING.search(text, opening.end())):
        raise bad_file(file, above, "syntax", "the front matter that starts here has no closing '---' line")
    source = text[opening.end() : closing.start()]
    for line, _, code, message in parse(source).faults:
        raise bad_file(file, above + line, code, message)
    # Loaded again because kb's own reading leaves out empty values.
    front = yaml.load(source, yaml.CBaseLoader) or {}
    if not isinstance(front, dict):
        raise bad_file(file, above + 1, "syntax", "front matter holds 'key: value' lines")
    return front, list(_comments(source)) if "#" in source else [], text[closing.end() :]


def _comments(source: str) -> Iterator[str]:
    end = 0
    for token in yaml.scan(source, yaml.CBaseLoader):
        for comment in re.findall(r"#(.*\S)", source[end : token.start_mark.index]):
            yield comment.strip()
        end = token.end_mark.index


def read(front: dict[str, Any], draft: Draft) -> None:
    for spelt, value in front.items():
        key = fold_key(spelt.strip())
        if key not in _READERS or key in draft.data:
            draft.loose[spelt if key in draft.loose else key] = value
        elif value not in _NOTHING:
            try:
                draft.data[key] = _READERS[key](value)
            except ValueError as error:
                draft.keep(key, value)
                draft.report("warning", "kept-aside", f"'{key}' is kept under 'extra': {error}", f"{spelt}:")
    if "history" in draft.data:
        revisions = (_revision(entry, draft) for entry in draft.data["history"])
        draft.data["history"] = list(filter(None, revisions))
    if isinstance(given := draft.loose.get("id"), str) and (record_id := as_id(given)):
        draft.id = record_id
        del draft.loose["id"]
    if "year" not in draft.data:
        if year := re.search(r"(?<!\d)\d{4}(?!\d)", str(draft.loose.get("published", ""))):
            draft.data["year"] = year[0]


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("it is not plain text")
    return value.strip()


def _line(value: Any) -> str:
    return unwrapped(_text(value))


def _lines(value: Any) -> list[str]:
    return [_line(item) for item in (value if isinstance(value, list) else [value]) if item]


def _words(value: Any) -> list[str]:
    words = _lines(re.split(r"[,;]\s*", value) if isinstance(value, str) else value)
    return list(dict.fromkeys(words))


def _ids(value: Any) -> list[str]:
    for word in _words(value):
        if not ID.fullmatch(word):
            raise ValueError(f"'{word}' is not an ID")
    return [canonical(word) for word in _words(value)]


def _date(value: Any) -> str:
    return str(read_date(_line(value)))


def _conditions(value: Any) -> dict[str, dict[str, str]]:
    if isinstance(value, list):
        return {f"condition-{n}": {"text": _text(item)} for n, item in enumerate(filter(None, value), 1)}
    return {"condition": {"text": _text(value)}}


def _history(value: Any) -> list[dict[str, str]]:
    entries = value if isinstance(value, list) else [value]
    mappings = [entry if isinstance(entry, dict) else {"note": entry} for entry in entries]
    return [{fold_key(key): _text(item) for key, item in entry.items() if item} for entry in mappings]


def _revision(entry: dict[str, str], draft: Draft) -> dict[str, str]:
    """Whatever else an entry says, an unclear date included, joins its note."""
    revision = {"version": entry.pop("version", "")}
    if "date" in entry:
        try:
            revision["date"] = _date(entry["date"])
            del entry["date"]
        except ValueError as error:
            draft.report("warning", "kept-aside", f"a date is kept in its note: {error}", entry["date"])
    note = entry.pop("note", "")
    revision["note"] = " ".join([note, *(f"({key}: {text})" for key, text in entry.items())]).strip()
    return {key: text for key, text in revision.items() if text}


_READERS = {
    **dict.fromkeys(("title", "status", "year", "venue", "doi", "arxiv", "url"), _line),
    "summary": _text,
    "date": _date,
    "tags": _words,
    "authors": _lines,
    "formerly": _ids,
    "history": _history,
    "promote_when": _conditions,
}
