"""Between results and `certificates/`: what is tried first, what is believed, and what is kept."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from kb.model.results import Result, blank
from kb.project import Project
from kb.reasoning.check_reports import CheckReport
from kb.reasoning.report import Holder
from kb.store.certificates import (
    Certificate,
    Certificates,
    Conflicted,
    Damaged,
    matched,
    read_certificates,
    salvaged,
)
from kb.terms.question import Question


def paired(holder: Holder, stored: Certificates) -> Iterator[tuple[CheckReport, Certificate | None]]:
    """Each of its checks that a certificate could prove, with the stored one."""
    checks = [check for check in holder.checks if check.question and check.question["goal"] == "hold"]
    return zip(
        checks, matched(stored.get(holder.name, ()), [check.check.holds for check in checks]), strict=True
    )


def to_try(project: Project, holders: Iterable[Holder]) -> dict[str, Certificate]:
    """By the check's key."""
    files: dict[str, Certificates] = {}
    found: dict[str, Certificate] = {}
    for holder in holders:
        if holder.record not in files:
            files[holder.record] = salvaged(project.root, holder.record)
        found |= {check.key: entry for check, entry in paired(holder, files[holder.record]) if entry}
    return found


def rechecked(project: Project, new: Mapping[str, Result]) -> dict[str, Result]:
    """Only this process's own kernel makes a result certified, whatever a worker says."""
    questions = {c.key: c.question for holder in project.report.checked for c in holder.checks if c.question}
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
    holders: dict[str, list[Holder]] = {record_id: [] for record_id in filed & project.report.records.keys()}
    for holder in project.report.checked:
        if any(check.question for check in holder.checks):
            holders.setdefault(holder.record, []).append(holder)
    changed = {}
    for record_id, each in holders.items():
        try:
            stored = read_certificates(project.root, record_id)
            if (wanted := _wanted(each, stored)) != stored:
                changed[record_id] = wanted
        except Damaged as damage:
            # What it held may yet be mended, so it is replaced only by something.
            if (wanted := _wanted(each, damage.salvage())) or isinstance(damage, Conflicted):
                changed[record_id] = wanted
    return changed


def _wanted(holders: Iterable[Holder], stored: Certificates) -> Certificates:
    found = {h.name: [entry for pair in paired(h, stored) if (entry := _entry(*pair))] for h in holders}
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
