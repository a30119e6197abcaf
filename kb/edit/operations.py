"""The edits that the command line and the browser share. Each plans its changes and writes nothing."""

import re
from collections import Counter
from collections.abc import Collection
from datetime import date
from itertools import groupby
from typing import Any

from kb.edit import corrections
from kb.edit.changes import Changes
from kb.edit.keys import assigned
from kb.edit.long_form import edited, put, read_long
from kb.edit.templates import template
from kb.model.address import FOLDERS, ID, canonical, kind_of, natural, record_of, split, usual_folder
from kb.model.problems import KbError
from kb.model.shapes import record_shape
from kb.notation.quotations import replaced
from kb.project import Project
from kb.store.records import RecordFile


def new(project: Project, kind: str, title: str, wanted: str = "") -> tuple[str, Changes]:
    """A record with the wanted ID or else the next free one, filed as the others of its kind are."""
    kind = next((key for key, folder in FOLDERS.items() if folder == kind.lower()), kind.upper())
    if "-" in kind or len(kind) > 40 or not ID.fullmatch(f"{kind}-1"):
        raise KbError(f"'{kind}' cannot be a kind: use one word, such as {', '.join(FOLDERS)}")
    if not (title := " ".join(title.split())):
        raise KbError("a record needs a title")
    record_id = _chosen_id(project, kind, wanted.strip()) if wanted else _next_id(project, kind)
    path = f"{_folder(project, kind)}/{record_id}.yaml"
    status = project.settings.statuses().get(kind, ("",))[0]
    return record_id, {path: template(path, kind, {"title": title, "status": status})}


def _used_ids(project: Project) -> dict[str, str]:
    """With what has each. Old links, or old lines of `kb.lock`, would pass to a new record with one."""
    used = dict.fromkeys(map(record_of, project.lock.lines), "kb.lock still has lines for it")
    for file in project.files.values():
        used |= dict.fromkeys(file.record.formerly if file.record else (), f"it is a former ID of {file.id}")
    return used | {record_id: f"it is the ID of {file.path}" for record_id, file in project.by_id.items()}


def _chosen_id(project: Project, kind: str, wanted: str) -> str:
    """The kind may be left out."""
    record_id = canonical(wanted) if wanted.upper().startswith(f"{kind}-") else f"{kind}-{wanted}"
    if not ID.fullmatch(record_id) or len(record_id) > 100:
        raise KbError(
            f"'{wanted}' cannot be an ID: write a kind, a dash and a number or a word, such as {kind}-042"
        )
    if "-" in wanted and kind_of(wanted) != kind:
        raise KbError(
            f"the ID of a {kind} starts with {kind}-; for '{wanted}', write {record_id} if you mean that"
        )
    for used, holder in _used_ids(project).items():
        if used.lower() == record_id.lower():
            raise KbError(f"{record_id} is taken: {holder}", status=1)
    return record_id


def _next_id(project: Project, kind: str) -> str:
    found = (re.match(rf"{kind}-([0-9]+)", canonical(record_id)) for record_id in _used_ids(project))
    last = max((match[1] for match in found if match), key=int, default="000")
    return f"{kind}-{int(last) + 1:0{len(last)}}"


def _folder(project: Project, kind: str) -> str:
    folders = Counter(
        path.rpartition("/")[0] for path, file in project.files.items() if kind_of(file.id) == kind
    )
    if folders:
        return folders.most_common(1)[0][0]
    sorted_by_kind = any(path.count("/") > 1 for path in project.files)
    return usual_folder(kind) if sorted_by_kind else "records"


def set_value(project: Project, address: str, key: str, value: Any, note: str = "") -> Changes:
    """Give a dotted key, in a record or in something that it names, a value. An empty one removes the key."""
    file, steps = _place(project, address)
    try:
        long = read_long(file.content)
    except KbError as error:
        raise KbError(f"{file.path}: {error}", status=1) from None
    long = assigned(long, record_shape(), [*steps, *key.split(".")], value)
    content = edited(file.content, long or {})
    return {file.path: with_history(content, note) if note.strip() else content}


def _place(project: Project, address: str) -> tuple[RecordFile, list[str]]:
    # A record that did not load can be mended through its ID.
    if file := project.by_id.get(canonical(address)):
        return file, []
    address = project.report.address(address)
    record_id, name = split(address)
    return project.by_id[record_id], [project.report.groups[address], name] if name else []


def promote(project: Project, record_id: str) -> Changes:
    """Make a theory active, if nothing stands in the way."""
    address = project.report.address(record_id)
    if address not in project.report.records:
        raise KbError(f"{address} is not a record; name a theory, such as {record_of(address)}")
    record = project.report.records[address]
    if obstacles := record.obstacles:
        raise KbError("\n  ".join([f"{address} cannot be promoted:", *obstacles]), status=1)
    names = ", ".join(condition.address for condition in record.conditions)
    return set_value(project, address, "status", "active", f"Promoted to active, having met {names}.")


def apply(project: Project, address: str, only: Collection[int] | None = None) -> Changes:
    """Put a correction's `suggest` wherever its `quote` stands in the target, or at the numbered places."""
    correction = corrections.open_correction(project.report, address)
    places = corrections.places(project.report, address)
    chosen = corrections.chosen(places, only)
    file = project.by_id[record_of(correction.target)]
    long = read_long(file.content)
    for (path, text), here in groupby(chosen, lambda place: (place.path, place.text)):
        put(long, path, replaced(text, [place.span for place in here], correction.bearing.suggest.strip()))
    share = f" in {len(chosen)} of {len(places)} places" if chosen != places else ""
    note = f"Applied the correction {correction.address}{share}."
    return {file.path: with_history(edited(file.content, long), note)}


def with_history(content: bytes, note: str, today: date | None = None) -> bytes:
    """The file with one more entry in its history, at the end where the newest one is."""
    long = read_long(content)
    history = long.get("history", [])
    versions = [str(entry.get("version", "")) for entry in history if isinstance(entry, dict)]
    versions = [version for version in versions if re.search(r"(?<![0-9])[0-9]{1,12}\Z", version)]
    latest = max(versions, key=natural, default=str(len(history)))
    version = re.sub(r"[0-9]+\Z", lambda number: str(int(number[0]) + 1), latest)
    entry = {"version": version, "date": today or date.today(), "note": note}
    newest_first = bool(versions) and versions[0] == latest != versions[-1]
    return edited(content, long | {"history": [entry, *history] if newest_first else [*history, entry]})
