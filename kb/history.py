"""What has changed in the statements since a git commit."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from kb.model.address import natural, record_of
from kb.model.digests import unwrapped
from kb.model.records import Record, Route
from kb.model.status import UNVERIFIED, URGENT_FIRST
from kb.project import Project
from kb.reasoning.report import Report
from kb.reasoning.statements import StatementReport, some_of
from kb.store.checkout import Checkout, checkout, holder
from kb.store.records import id_of

MOST_BYTES = 1_000_000
"""Of the Markdown. GitHub drops a step's summary that is over 1 MiB."""
_SHORT = 300
_SOME_OF_EACH = 20
_NOT_COMPARED, _SUSPECT = "Not compared", "Suspect, until `kb confirm`"
_WORST_FIRST = ("standing", "suspect", "removed", "text", "needs", "added")

_PUNCTUATION = re.compile(r"[\\`*_{}\[\]<>&|~$!]")
# GitHub would notify @name, and link #12 and addresses, even after a backslash.
_LIVE = re.compile(r"@(?=\w)|#(?=\d)|:(?=[/\w+-]+:|//)|(?<=www)(?=\.)|(?<=GH)(?=-\d)")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class State(NamedTuple):
    text: str
    """With its `states`, if it has any."""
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


class Since(NamedTuple):
    ref: str
    changes: list[Difference]
    suspect: dict[str, tuple[str, ...]]
    """The premises that have become suspect since, by the statement that uses them."""
    no_results: list[str]
    """The statements whose checks have no results as they then were."""
    not_compared: Mapping[str, str] = MappingProxyType({})
    """The files and folders whose old version git cannot give, each with the reason."""

    def as_json(self) -> dict[str, Any]:
        return {
            "since": self.ref,
            "changes": [difference.as_json() for difference in self.changes],
            "suspect": self.suspect,
            "no_results": self.no_results,
            "not_compared": dict(self.not_compared),
            "note": self.note,
        }

    @property
    def note(self) -> str:
        if not self.no_results:
            return ""
        return (
            f"There are no results for the checks of {some_of(self.no_results)} as they were at {self.ref}, "
            "so a change in standing that rests on those checks may be missing here."
        )


def since(project: Project, ref: str) -> Since:
    """Nothing is run. The old records are judged by today's results, where those apply."""
    old = checkout(project.root, ref, project.files)
    now, then = project.report, _report_of(old, project)
    known = {
        (_current(now, address, then), _current(now, premise, then))
        for address, statement in then.statements.items()
        for premise in statement.suspect
    }
    suspect = {
        address: new
        for address, statement in now.statements.items()
        if (new := tuple(premise for premise in statement.suspect if (address, premise) not in known))
    }
    no_results = [
        _current(now, address, then)
        for address, statement in then.statements.items()
        if any(
            check.outcome == "pending" or (not check.check.holds and not check.results)
            for check in statement.checks
        )
    ]
    return Since(ref, _differences(now, then), suspect, no_results, dict(sorted(old.unknown.items())))


def _differences(now: Report, then: Report) -> list[Difference]:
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
    text = unwrapped(statement.statement.text)
    if facts := then.deductions.stated.get(statement.address):
        text += f" ({'; '.join(str(fact.readdressed(lambda a: _current(now, a, then))) for fact in facts)})"
    return State(text, statement.standing, tuple(needs))


def _report_of(old: Checkout, project: Project) -> Report:
    """What git cannot give is taken as it is today, so that what rests on it can still be compared."""
    ids = set(map(id_of, old.files))
    changes: dict[str, bytes | None] = {
        path: None
        for path in project.files.keys() - old.files.keys()
        if id_of(path) in ids or not holder(path, old.unknown)
    }
    changes |= {
        path: content
        for path, content in old.files.items()
        if path not in project.files or project.files[path].content != content
    }
    if "kb.lock" not in old.unknown:
        changes.setdefault("kb.lock", None)
    return project.with_changes(changes).report


class _Item(NamedTuple):
    heading: str
    kind: tuple[int, int]
    """The least matters most."""
    text: str


def as_markdown(found: Since) -> str:
    """For a pull request, in at most `MOST_BYTES`. Users' text is shown as it was typed."""
    items = list(_items(found, _escaped))
    if len((whole := _page(found, items, items)).encode()) <= MOST_BYTES:
        return whole
    items = list(_items(found, lambda text: _escaped(text[:_SHORT] + "…" * (len(text) > _SHORT))))
    # A few of each kind come first, or a flood of consequences would hide its one cause.
    counts, order = Counter[tuple[int, int]](), []
    for number, item in enumerate(items):
        counts[item.kind] += 1
        order.append((counts[item.kind] > _SOME_OF_EACH, item.kind, number))
    room, kept = MOST_BYTES - len(_page(found, items, [], cut=True).encode()), []
    for *_, number in sorted(order):
        room -= len(items[number].text.encode()) + 1
        if room >= 0:
            kept.append(number)
    return _page(found, items, [items[number] for number in sorted(kept)], cut=True)


def _page(found: Since, items: list[_Item], shown: list[_Item], *, cut: bool = False) -> str:
    ref, compared = _escaped(found.ref), " that could be compared" * bool(found.not_compared)
    is_news = found.changes or found.suspect
    lines = [
        f"## Statements changed since {ref}"
        if is_news
        else f"No statement{compared} has changed since {ref}."
    ]
    if cut:
        lines += [
            "",
            f"To fit in 1 MB, long texts are cut short and {len(items) - len(shown):,} of {len(items):,} "
            "entries are left out. `--json` has everything.",
        ]
    lines += ["", _escaped(found.note)] if found.note else []
    for heading in (_NOT_COMPARED, _SUSPECT, "Changed", "Added", "Removed"):
        if total := sum(item.heading == heading for item in items):
            texts = [item.text for item in shown if item.heading == heading]
            lines += ["", f"### {heading} ({total:,})", "", *texts]
            lines += [f"- … {total - len(texts):,} left out"] * (len(texts) < total)
    return "\n".join(lines) + "\n"


def _items(found: Since, show: Callable[[str], str]) -> Iterator[_Item]:
    for path, reason in found.not_compared.items():
        yield _Item(_NOT_COMPARED, (len(_WORST_FIRST), 0), f"- **{show(path)}**: {reason}")
    for address, premises in found.suspect.items():
        text = f"- **{_escaped(address)}** uses what has changed: {show(', '.join(premises))}"
        yield _Item(_SUSPECT, (_WORST_FIRST.index("suspect"), 0), text)
    for difference in found.changes:
        before, after, changed = difference.before, difference.after, difference.changed
        urgency = URGENT_FIRST.index(after.standing) if after else 0
        yield _Item(
            "Changed" if before and after else changed[0].title(),
            (min(map(_WORST_FIRST.index, changed)), urgency),
            "\n".join(_lines(difference, show)),
        )


def _lines(difference: Difference, show: Callable[[str], str]) -> Iterator[str]:
    address, before, after = difference
    state = after or before
    assert state
    if not (before and after):
        yield f"- **{_escaped(address)}** ({'was ' * (not after)}{state.standing}): {show(state.text)}"
        if after and after.needs:
            yield f"  - needs: {show(', '.join(after.needs))}"
        return
    yield f"- **{_escaped(address)}**: {show(after.text)}"
    if before.text != after.text:
        yield f"  - text was: {show(before.text)}"
    if before.standing != after.standing:
        yield f"  - standing: {before.standing} → **{after.standing}**"
    for words, new, old in (("now needs", after, before), ("no longer needs", before, after)):
        if needs := [need for need in new.needs if need not in old.needs]:
            yield f"  - {words}: {show(', '.join(needs))}"


def _escaped(text: str) -> str:
    text = _PUNCTUATION.sub(r"\\\g<0>", _CONTROL.sub("\ufffd", text))
    return _LIVE.sub(r"\g<0>&#8203;", text)
