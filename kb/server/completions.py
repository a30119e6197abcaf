"""What a picker offers for the words typed so far."""

from collections.abc import Collection, Iterator
from itertools import islice

from kb.model.address import record_of
from kb.model.digests import unwrapped
from kb.model.spellings import TYPE_EXAMPLES
from kb.project import Project

_MOST = 20


def completions(project: Project, groups: Collection[str], words: str, within: str) -> list[dict[str, str]]:
    """Matches by name come before matches by text. The browser adds the entries of the record `within`."""
    wanted = words.lower().split()
    if "types" in groups:
        # All are offered, as the field starts with one of them in it.
        kinds = sorted(TYPE_EXAMPLES, key=lambda kind: not all(word in kind for word in wanted))
        return [{"value": kind, "text": ""} for kind in kinds]
    groups = ("formulas",) if "imports" in groups else groups
    by_name: list[tuple[str, str]] = []
    by_text: list[tuple[str, str]] = []
    for value, text in _candidates(project, groups, within):
        if all(word in value.lower() for word in wanted):
            by_name.append((value, text))
            if len(by_name) == _MOST:
                break
        elif len(by_text) < _MOST and all(word in f"{value} {text}".lower() for word in wanted):
            by_text.append((value, text))
    return [
        {"value": value, "text": unwrapped(text)[:120]} for value, text in islice(by_name + by_text, _MOST)
    ]


def _candidates(project: Project, groups: Collection[str], within: str) -> Iterator[tuple[str, str]]:
    report = project.report
    if "tags" in groups:
        yield from sorted({(tag, "") for record in report.records.values() for tag in record.record.tags})
    if "tests" in groups:
        yield from ((test, "") for file in project.code.values() for test in file.tests or ())
    for address, group in report.groups.items():
        if group in groups and record_of(address) != within:
            entry = report.entry(address)
            yield address, getattr(entry, "title", "") or getattr(entry, "text", "")
