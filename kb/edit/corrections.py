"""The places at which a correction can be applied."""

from collections.abc import Collection
from typing import NamedTuple

from kb.model.address import record_of
from kb.model.problems import KbError, KeyPath
from kb.notation.plurals import counted
from kb.notation.quotations import occurrences
from kb.reasoning.bearings import BearingReport
from kb.reasoning.report import Report

_CONTEXT = 40


class Occurrence(NamedTuple):
    number: int
    """From 1."""
    path: KeyPath
    text: str
    span: tuple[int, int]

    def as_json(self) -> dict[str, int | str]:
        """With its key as `kb set` spells it, and the words around it on one line."""
        start, end = self.span
        before = "…" * (start > _CONTEXT) + self.text[max(start - _CONTEXT, 0) : start]
        after = self.text[end : end + _CONTEXT] + "…" * (len(self.text) > end + _CONTEXT)
        parts = {"before": before, "quote": self.text[start:end], "after": after}
        flat = {name: words.replace("\n", " ") for name, words in parts.items()}
        return {"number": self.number, "key": ".".join(map(str, self.path)), **flat}


def open_correction(report: Report, address: str) -> BearingReport:
    """Or the reason why there is nothing to apply at this address."""
    address = report.address(address)
    record = report.records[record_of(address)]
    found = next((b for b in record.bearings if b.address == address), None)
    if found is None or found.bearing.relation != "corrects":
        waiting = ", ".join(b.address for b in record.open_corrections)
        hint = f"those open on {record.id} are {waiting}" if waiting else "name a bearing that corrects"
        raise KbError(f"{address} is not a correction; {hint}")
    if not found.bearing.suggest.strip() or not found.bearing.quote.strip():
        raise KbError(f"{address} needs both a 'quote' and a 'suggest' to be applied", status=1)
    if found.correction == "applied":
        raise KbError(f"{address} is already applied", status=1)
    target = report.address(found.target)
    if found.correction != "open":
        raise KbError(f"the quote of {address} is not in {target}, as whole words", status=1)
    return found


def places(report: Report, address: str) -> list[Occurrence]:
    correction = open_correction(report, address)
    found = [
        (path, text, span)
        for path, text in report.correctable_texts(correction.target)
        for span in occurrences(text, correction.bearing.quote, correction.bearing.suggest)
    ]
    return [Occurrence(number, *place) for number, place in enumerate(found, 1)]


def chosen(among: list[Occurrence], numbers: Collection[int] | None) -> list[Occurrence]:
    """None stands for all."""
    if numbers is None:
        return among
    if not numbers:
        raise KbError("choose at least one occurrence")
    if unknown := set(numbers).difference(place.number for place in among):
        count = counted(len(among), "place")
        raise KbError(f"there is no occurrence {min(unknown)}: the quote stands in {count}, counted from 1")
    return [place for place in among if place.number in numbers]
