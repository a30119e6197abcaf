"""What has changed in the statements since a git commit."""

import re
import subprocess
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from kb.model.address import natural, record_of
from kb.model.digests import unwrapped
from kb.model.problems import KbError
from kb.model.records import Record, Route
from kb.model.status import UNVERIFIED
from kb.project import Project
from kb.reasoning.report import Report
from kb.reasoning.statements import StatementReport

_PUNCTUATION = re.compile(r"[\\`*_{}\[\]<>&|~$!]")
# GitHub would notify @name, and link #12 and addresses, even after a backslash.
_LIVE = re.compile(r"@(?=\w)|#(?=\d)|:(?=[/\w+-]+:|//)|(?<=www)(?=\.)|(?<=GH)(?=-\d)")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class State(NamedTuple):
    text: str
    standing: str
    needs: tuple[str, ...]

    def as_json(self) -> dict[str, Any]:
        return {"text": self.text, "standing": self.standing, "needs": list(self.needs)}


class Difference(NamedTuple):
    address: str
    before: State | None
    """None for a statement that was added."""
    after: State | None
    """None for one that was removed."""

    @property
    def changed(self) -> list[str]:
        """Any of `text`, `standing` and `needs`; or `added`; or `removed`."""
        if self.before is None or self.after is None:
            return ["added" if self.after else "removed"]
        return [
            name for name, old, new in zip(State._fields, self.before, self.after, strict=True) if old != new
        ]

    def as_json(self) -> dict[str, Any]:
        return {
            "address": self.address,
            "changed": self.changed,
            "before": self.before and self.before.as_json(),
            "after": self.after and self.after.as_json(),
        }


def differences(project: Project, ref: str) -> list[Difference]:
    """Nothing is run. The old records are judged by today's results, where those apply."""
    now, then = project.report, _report_at(project, ref)
    hopeful = _if_checks_passed(then)
    after = {address: _state(statement, now, now) for address, statement in now.statements.items()}
    before = {}
    for old_address, statement in then.statements.items():
        address = _current(now, old_address, then)
        before[address] = state = _state(statement, now, then)
        possible = _state(hopeful.statements[old_address], now, then)
        # What an old check would have shown is not known, and so is no ground for reporting a change.
        if address in after and possible.standing == after[address].standing:
            before[address] = (
                possible
                if possible.needs == after[address].needs
                else state._replace(standing=possible.standing)
            )
    # A record with errors has no statements to compare, and they were neither added nor removed.
    unread = {*now.unloaded, *then.unloaded}
    return [
        Difference(address, before.get(address), after.get(address))
        for address in sorted(before.keys() | after.keys(), key=natural)
        if before.get(address) != after.get(address) and record_of(address) not in unread
    ]


def _if_checks_passed(report: Report) -> Report:
    """As if each `complete` or `refutes` check that has no result had passed."""
    records: dict[str, Record] = {}
    for found in report.statements.values():
        if found.verification not in UNVERIFIED or found.changed:
            continue
        update: dict[str, Any] = {}
        if any(check.complete for check in found.statement.checks):
            update["support"] = (*found.statement.support, Route.model_validate({"by": "proof"}))
        if any(check.refutes for check in found.statement.checks):
            update["withdrawn"] = "refuted"
        if update:
            record = records.get(found.record) or report.entry(found.record)
            group = getattr(record, found.group) | {found.name: found.statement.model_copy(update=update)}
            records[found.record] = record.model_copy(update={found.group: group})
    return report.with_records(records)


def _current(now: Report, address: str, then: Report) -> str:
    """What is only renamed has not changed."""
    found = now.resolve(address)
    return found if found and found not in then.groups else address


def _state(statement: StatementReport, now: Report, then: Report) -> State:
    needs = sorted((_current(now, need, then) for need in statement.needs), key=natural)
    return State(unwrapped(statement.statement.text), statement.standing, tuple(needs))


def _report_at(project: Project, ref: str) -> Report:
    old = dict(_files_at(project.root, ref))
    changes: dict[str, bytes | None] = dict.fromkeys(project.files.keys() - old.keys())
    changes |= {
        path: content
        for path, content in old.items()
        if path not in project.files or project.files[path].content != content
    }
    return project.with_changes(changes | {"kb.lock": old.get("kb.lock")}).report


def _files_at(root: Path, ref: str) -> Iterator[tuple[str, bytes]]:
    if _git(root, "rev-parse", "--git-dir").returncode:
        raise KbError(f"--since needs git, and {root} is not in a git repository that git can read")
    commit = _git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    if commit.returncode:
        raise KbError(f"git knows no commit, branch or tag '{ref}'; in a shallow clone, fetch it first")
    blobs = {}
    # Run in the project's folder, ls-tree gives paths from there.
    for row in _git(
        root, "ls-tree", "-rz", commit.stdout.decode().strip(), "--", "records", "kb.lock"
    ).stdout.split(b"\0"):
        facts, _, name = row.partition(b"\t")
        path = name.decode(errors="surrogateescape")
        if path == "kb.lock" or (path.lower().endswith((".yaml", ".yml")) and "/." not in path):
            blobs[path] = facts.split()[2]
    stream = BytesIO(
        _git(root, "cat-file", "--batch", given=b"".join(b + b"\n" for b in blobs.values())).stdout
    )
    for path in blobs:
        size = stream.readline().rpartition(b" ")[2].strip()
        if not size.isdigit():
            raise KbError(f"git cannot read {path} as it was at '{ref}'")
        yield path, stream.read(int(size) + 1)[:-1]


def _git(root: Path, *arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(["git", *arguments], cwd=root, input=given, capture_output=True, check=False)
    except FileNotFoundError:
        raise KbError("--since needs git, which is not installed") from None


def as_markdown(found: Sequence[Difference], ref: str) -> str:
    """For a pull request. Users' text is shown as it was typed."""
    if not found:
        return f"No statement has changed since {_escaped(ref)}.\n"
    lines = [f"## Statements changed since {_escaped(ref)}"]
    groups: dict[str, list[Difference]] = {"Changed": [], "Added": [], "Removed": []}
    for difference in found:
        both = difference.before and difference.after
        groups["Changed" if both else difference.changed[0].title()].append(difference)
    for heading, group in groups.items():
        if group:
            lines += ["", f"### {heading} ({len(group):,})", ""]
            lines += [line for difference in group for line in _item(difference)]
    return "\n".join(lines) + "\n"


def _item(difference: Difference) -> Iterator[str]:
    address, before, after = difference
    state = after or before
    assert state
    if not (before and after):
        yield f"- **{_escaped(address)}** ({'was ' * (not after)}{state.standing}): {_escaped(state.text)}"
        if after and after.needs:
            yield f"  - needs: {_escaped(', '.join(after.needs))}"
        return
    yield f"- **{_escaped(address)}**: {_escaped(after.text)}"
    if before.text != after.text:
        yield f"  - text was: {_escaped(before.text)}"
    if before.standing != after.standing:
        yield f"  - standing: {before.standing} → **{after.standing}**"
    for words, new, old in (("now needs", after, before), ("no longer needs", before, after)):
        if needs := [need for need in new.needs if need not in old.needs]:
            yield f"  - {words}: {_escaped(', '.join(needs))}"


def _escaped(text: str) -> str:
    text = _PUNCTUATION.sub(r"\\\g<0>", _CONTROL.sub("\ufffd", text))
    return _LIVE.sub(r"\g<0>&#8203;", text)
