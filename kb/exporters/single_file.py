"""The whole project as JSON, and the writing of an export that is one file."""

from pathlib import Path
from typing import Any

from kb.model.problems import KbError
from kb.project import Project
from kb.store.atomic import replace
from kb.store.folders import real


def as_json(project: Project) -> dict[str, Any]:
    """What `kb status --json` gives, with each record's file and content."""
    exported = project.report.as_json()
    for record_id, found in project.report.records.items():
        content = found.record.model_dump(mode="json", exclude_unset=True, exclude={"imported"})
        exported["records"][record_id] |= {"file": project.by_id[record_id].path, "content": content}
    return exported


def write(project: Project, file: Path, text: str) -> None:
    if any(real(file).is_relative_to(project.root / name) for name in ("records", "checks", "kb.lock")):
        raise KbError(f"{file} is part of the project; choose another --output")
    if file.exists() and not file.is_file():
        raise KbError(f"{file} is not a regular file; choose another --output")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        replace(real(file), text.encode())
    except OSError as error:
        raise KbError(f"cannot write {file}: {error.strerror}") from None
