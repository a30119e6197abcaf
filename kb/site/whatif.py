"""`kb impact` for everything that a record's page offers to drop. Its script only shows the answers."""

from functools import lru_cache
from typing import Any

from kb.model.address import join, natural, record_of, relative
from kb.reasoning.impact import Price
from kb.reasoning.records import RecordReport
from kb.reasoning.report import Report
from kb.reasoning.routes import ROUTE_WORDS
from kb.reasoning.statements import some_of

MOST_NAMED = 12
"""Of the statements affected in other records. The rest are counted."""
MOST_FOREIGN = 40
"""Of the premises and assumptions from other records that a page offers."""


def price_words(price: Price, within: str) -> str:
    words = "by " + " or ".join(ROUTE_WORDS[kind] for kind in price.routes)
    extra = [relative(address, within) for address in sorted(price.assumptions)]
    return f"{words}, now also assuming {some_of(extra)}" if extra else words


class WhatIf:
    def __init__(self, report: Report) -> None:
        self.report = report
        # A much-used premise is asked about by every record that uses it.
        self.impact = lru_cache(maxsize=512)(report.impact)

    def answers(self, record: RecordReport) -> dict[str, dict[str, Any]]:
        return {target: self._answer(record, target) for target in self._targets(record)}

    def _targets(self, record: RecordReport) -> list[str]:
        report = self.report
        own = [join(record.id, name) for name in record.record.assumptions]
        own += [s.address for s in record.statements if report.users(s.address)]
        used = {a for s in record.statements for a in (*s.needs, *report.premises(s.address))}
        foreign = [
            a
            for a in used
            if record_of(a) != record.id and (a in report.statements or a in report.assumptions)
        ]
        return own + sorted(foreign, key=natural)[:MOST_FOREIGN]

    def _answer(self, record: RecordReport, target: str) -> dict[str, Any]:
        impact = self.impact(target)

        def named(addresses: list[str]) -> list[str]:
            here = [address for address in addresses if record_of(address) == record.id]
            here.sort(key=lambda address: self.report.statements[address].group != "claims")
            return here + [address for address in addresses if record_of(address) != record.id][:MOST_NAMED]

        lost, kept = named(impact.lost), named(list(impact.kept))
        return {
            "lost": lost,
            "kept": {address: price_words(impact.kept[address], record.id) for address in kept},
            "more_lost": len(impact.lost) - len(lost),
            "more_kept": len(impact.kept) - len(kept),
            "conditions": [condition.address for condition in impact.conditions[:MOST_NAMED]],
        }
