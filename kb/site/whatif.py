"""`kb impact` for everything that a record's page offers to drop. Its script only shows the answers."""

from functools import lru_cache
from typing import Any

from kb.model.address import join, natural, record_of, relative
from kb.reasoning.impact import Price
from kb.reasoning.records import RecordReport
from kb.reasoning.report import Report
from kb.reasoning.routes import ROUTE_WORDS

MOST_INLINE = 12
"""A longer answer that spans records has a file, or each of their pages would repeat it."""
MOST_FOREIGN = 40
"""Of the premises and assumptions from other records that a page offers."""
FOLDER = "data/impact/"
Answer = dict[str, Any]


def price_words(price: Price, within: str) -> str:
    words = "by " + " or ".join(ROUTE_WORDS[kind] for kind in price.routes)
    extra = [relative(address, within) for address in sorted(price.assumptions)]
    return f"{words}, now also assuming {', '.join(extra)}" if extra else words


class WhatIf:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.impact = lru_cache(maxsize=512)(report.impact)
        self._has_file: dict[str, bool] = {}

    def answers(self, record: RecordReport) -> dict[str, Answer | None]:
        """None for one that has a file."""
        return {t: None if self.has_file(t) else self._answer(t) for t in self._targets(record)}

    def files(self, record: RecordReport) -> list[str]:
        """Of what is in this record."""
        return [f"{FOLDER}{target}.json" for target in self._own(record) if self.has_file(target)]

    def file(self, url: str) -> Answer | None:
        target = url.removeprefix(FOLDER).removesuffix(".json")
        is_known = url == f"{FOLDER}{target}.json" and self._can_be_dropped(target)
        return self._answer(target) if is_known and self.has_file(target) else None

    def has_file(self, target: str) -> bool:
        if target not in self._has_file:
            impact = self.impact(target)
            affected = [*impact.lost, *impact.kept, *(condition.address for condition in impact.conditions)]
            affected += self.report.discharging(impact)
            is_spread = any(record_of(address) != record_of(target) for address in affected)
            self._has_file[target] = is_spread and len(affected) > MOST_INLINE
        return self._has_file[target]

    def _can_be_dropped(self, address: str) -> bool:
        return address in self.report.statements or address in self.report.assumptions

    def _own(self, record: RecordReport) -> list[str]:
        found = [join(record.id, name) for name in record.record.assumptions]
        return found + [s.address for s in record.statements if self.report.users(s.address)]

    def _targets(self, record: RecordReport) -> list[str]:
        report = self.report
        used = {a for s in record.statements for a in (*s.needs, *report.premises(s.address))}
        foreign = [a for a in used if record_of(a) != record.id and self._can_be_dropped(a)]
        return self._own(record) + sorted(foreign, key=natural)[:MOST_FOREIGN]

    def _answer(self, target: str) -> Answer:
        impact = self.impact(target)
        return {
            "lost": sorted(impact.lost, key=lambda address: self.report.statements[address].kind != "claim"),
            "kept": {
                address: price_words(price, record_of(address)) for address, price in impact.kept.items()
            },
            "discharging": self.report.discharging(impact),
            "conditions": [condition.address for condition in impact.conditions],
        }
