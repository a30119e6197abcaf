"""Record IDs, their kinds, and the addresses of things inside records."""

import re

ID = re.compile(r"[A-Za-z][A-Za-z0-9]*-\w(?:[\w.-]*\w)?")
NAME = re.compile(r"(?!index\.html$)\w(?:[\w.-]*\w)?")
"""A name is also a folder of the site, beside the record's own `index.html`."""

FOLDERS = {"THEORY": "theory", "NOTE": "notes", "QUESTION": "questions", "LIT": "literature"}


def kind_of(record_id: str) -> str:
    return record_id.partition("-")[0].upper()


def usual_folder(kind: str) -> str:
    return f"records/{FOLDERS.get(kind, kind.lower())}"


def join(record_id: str, name: str) -> str:
    return f"{record_id}/{name}"


def split(address: str) -> tuple[str, str]:
    """The record's ID and the name in it, which is empty for the record itself."""
    record_id, _, name = address.partition("/")
    return record_id, name


def record_of(address: str) -> str:
    return split(address)[0]


def name_of(address: str) -> str:
    return split(address)[1]


def relative(address: str, within: str) -> str:
    """As a reference inside a record may write it."""
    return address.removeprefix(join(within, ""))


def canonical(record_id: str) -> str:
    """`note-838` is `NOTE-838`."""
    kind, dash, rest = record_id.partition("-")
    return kind.upper() + dash + rest


def natural(address: str) -> list[str]:
    """A sort key that puts `C2` before `C10`."""
    return [part.zfill(12) if part.isdecimal() else part for part in re.split(r"(\d+)", address)]
