"""Between results and `certificates/`: what is tried first, what is believed, and what is kept."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from kb.model.results import Result, blank
from kb.project import Project
from kb.reasoning.check_reports import CheckReport
from kb.reasoning.records import RecordReport
from kb.reasoning.statements import StatementReport
from kb.store.certificates import (
    Certificate,
    Certificates,
    Damaged,
    matched,
    read_certificates,
    stored_or_none,
)
from kb.terms.question import Question


def paired(
    statement: StatementReport, stored: Certificates
) -> Iterator[tuple[CheckReport, Certificate | None]]:
    """Each of its checks that a certificate could prove, with the stored one."""
    checks = [check for check in statement.checks if check.question and check.question["goal"] == "hold"]
    return zip(
        checks, matched(stored.get(statement.name, ()), [check.check.holds for check in checks]), strict=True
    )


def to_try(project: Project, statements: Iterable[StatementReport]) -> dict[str, Certificate]:
    """By the check's key."""
    files: dict[str, Certificates] = {}
    found: dict[str, Certificate] = {}
    for statement in statements:
        if statement.record not in files:
            files[statement.record] = stored_or_none(project.root, statement.record)
        found |= {check.key: entry for check, entry in paired(statement, files[statement.record]) if entry}
    return found


def rechecked(project: Project, new: Mapping[str, Result]) -> dict[str, Result]:
    """Only this process's own kernel makes a result certified, whatever a worker says."""
    questions = {
        c.key: c.question for s in project.report.statements.values() for c in s.checks if c.question
    }
    return {key: _rechecked(questions.get(key), result) for key, result in new.items()}


def _rechecked(question: Question | None, result: Result) -> Result:
    result.pop("proof", None)
    certificate, partial = result.pop("certificate", None), result.pop("partial", None)
    for step in result.get("steps", ()):
        step["certified"] = False
    if question is None or (certificate is None and partial is None):
        return result
    from kb.kernel.inference import Refusal
    from kb.relations.certification import certified, certified_steps

    try:
        if certificate is not None and result["outcome"] == "passed":
            accepted = certified(question, certificate)
            result["proof"] = accepted["proof"]
            if "steps" in accepted:
                result["steps"] = accepted["steps"]
        elif partial is not None:
            for step in result.get("steps", [])[: certified_steps(question, partial)]:
                step["certified"] = step["outcome"] == "passed"
    except Refusal as refusal:
        return blank("broken", f"The kernel refuses the certificate that its worker sent: {refusal}.")
    return result


def outdated_files(project: Project) -> dict[str, Certificates]:
    """What the files should hold, for each record whose file holds something else."""
    folder = project.root / "certificates"
    filed = {file.stem for file in folder.glob("*.json")} if folder.is_dir() else set()
    changed = {}
    for record in project.report.records.values():
        if record.id in filed or any(check.question for s in record.statements for check in s.checks):
            try:
                stored = read_certificates(project.root, record.id)
            except Damaged:
                # What it held may yet be mended, so it is replaced only by something.
                stored = None
            if (wanted := _wanted(record, stored or {})) != stored and (wanted or stored):
                changed[record.id] = wanted
    return changed


def _wanted(record: RecordReport, stored: Certificates) -> Certificates:
    found = {
        s.name: [e for pair in paired(s, stored) if (e := _entry(*pair))]
        for s in record.statements
        if s.checks
    }
    return {name: entries for name, entries in found.items() if entries}


def _entry(check: CheckReport, stored: Certificate | None) -> Certificate | None:
    result = check.results.get(check.key)
    if result is None or result["outcome"] == "broken":
        return stored
    if "proof" not in result:
        return None
    holds = " ".join(check.check.holds.split())
    found: dict[str, Any] = {"holds": holds, **json.loads(result["proof"])["certificate"]}
    if stored and stored != found and check.question:
        from kb.kernel.inference import Refusal
        from kb.relations.certification import certified

        # A colleague's proof is as good as ours, and replacing it would only make a diff.
        with suppress(Refusal):
            return {"holds": holds, **json.loads(certified(check.question, stored)["proof"])["certificate"]}
    return found
