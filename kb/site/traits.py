"""Deductions as the site arranges them: the table of objects, and what is known about each implication."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from kb.model.address import record_of
from kb.model.traits import Trait
from kb.reasoning.deduction.deductions import Answer
from kb.reasoning.deduction.stated import Stated
from kb.reasoning.report import Report
from kb.site.prose import Prose

FEW_IMPLICATIONS = 20
"""They stand under the table. More get pages of their own."""
_MOST_CELLS = 5000
"""That are filled, on one page of the table."""
_MOST_COLUMNS = 300
"""Past this, a page leaves out the properties or the objects that have nothing to do with it."""
Words = Callable[[str, str], str]
"""From a record's prose to plain text."""


class Question(NamedTuple):
    premises: Sequence[Trait]
    conclusions: Sequence[Trait]
    answer: Answer


class Traits:
    def __init__(self, report: Report) -> None:
        self.report = report

    @cached_property
    def implications(self) -> list[tuple[str, Stated]]:
        """Each with its statement. Those that take part come first."""
        stated = self.report.deductions.stated
        found = [(address, item) for address, items in stated.items() for item in items if not item.object]
        return sorted(found, key=lambda pair: self.report.statements[pair[0]].standing != "supported")

    @cached_property
    def about(self) -> dict[str, list[tuple[str, Stated]]]:
        """For each property, the implications that name it. For each object, what is stated of it."""
        found: dict[str, list[tuple[str, Stated]]] = {}
        for address, items in self.report.deductions.stated.items():
            for item in items:
                for subject in [item.object] if item.object else dict.fromkeys(item.subjects):
                    found.setdefault(subject, []).append((address, item))
        return found

    def converse(self, item: Stated) -> Question:
        return self._asked(item.conclusions, item.premises)

    def without(self, item: Stated, premise: Trait) -> Question:
        return self._asked([each for each in item.premises if each != premise], item.conclusions)

    def witnesses(self, answer: Answer, conclusions: Sequence[Trait]) -> list[tuple[str, list[Trait]]]:
        """Where there are several conclusions, each object with what it has instead, unlike ones first."""
        if len(conclusions) < 2:
            return [(subject, []) for subject in answer.objects]
        alike: dict[tuple[Trait, ...], list[str]] = {}
        for subject in answer.objects:
            known = self.report.deductions.traits(subject)
            instead = (
                Trait(name, not value) for name, value in conclusions if known.get(name) is (not value)
            )
            alike.setdefault(tuple(instead), []).append(subject)
        ranked = sorted((n, s, instead) for instead, each in alike.items() for n, s in enumerate(each))
        return [(subject, list(instead)) for _, subject, instead in ranked]

    def _asked(self, premises: Sequence[Trait], conclusions: Sequence[Trait]) -> Question:
        return Question(premises, conclusions, self.report.deductions.ask(premises, conclusions))

    @cached_property
    def rows_to_a_page(self) -> int:
        deductions = self.report.deductions
        widest = max((len(deductions.traits(subject)) for subject in deductions.objects), default=0)
        return min(100, max(5, _MOST_CELLS // (widest or 1)))

    def columns(self, objects: Sequence[str]) -> list[str]:
        deductions = self.report.deductions
        if len(deductions.properties) <= _MOST_COLUMNS:
            return deductions.properties
        known = {name for subject in objects for name in deductions.traits(subject)}
        return list(filter(known.__contains__, deductions.properties))

    def cells(self, subject: str) -> dict[str, str]:
        """The classes of each cell that is filled."""
        deductions, found = self.report.deductions, {}
        for name in deductions.traits(subject):
            argument = deductions.why(subject, name)
            is_doubted = not deductions.doubted.isdisjoint(argument.because)
            found[name] = " ".join(["kb-given"] * argument.is_stated + ["kb-warn"] * is_doubted)
        return found

    def open_properties(self, subject: str) -> list[str]:
        deductions = self.report.deductions
        named = self._near(subject, "properties", deductions.properties) * deductions.is_sound(subject)
        return [name for name in named if name not in deductions.traits(subject)]

    def open_objects(self, property: str) -> list[str]:
        deductions = self.report.deductions
        sound = filter(deductions.is_sound, self._near(property, "objects", deductions.objects))
        return [subject for subject in sound if property not in deductions.traits(subject)]

    def _near(self, address: str, group: str, every: list[str]) -> list[str]:
        return self.report.deductions.related([address], group) if len(every) > _MOST_COLUMNS else every

    def example(self, words: Words) -> str:
        """A search to suggest."""
        return ", not ".join(self._called(words, each) for each in self.report.deductions.properties[:2])

    def _called(self, words: Words, address: str) -> str:
        deductions = self.report.deductions
        return words(deductions.title(address), record_of(address)) or deductions.short(address)

    def files(self, prose: Prose) -> dict[str, Callable[[], object]]:
        return {"data/traits.json": partial(self._data, prose)} if self.report.deductions.properties else {}

    def _data(self, prose: Prose) -> object:
        """For `traits.js`. A literal is a property's place, counted from 1, and negative for its absence."""
        deductions = self.report.deductions
        places = {address: place for place, address in enumerate(deductions.properties, 1)}

        def named(address: str) -> dict[str, str]:
            return {"address": address, "title": self._called(prose.words, address)}

        def literals(traits: Sequence[tuple[str, bool]]) -> list[int]:
            return [places[name] * (1 if value else -1) for name, value in traits]

        statements = self.report.statements
        rules = [(a, item) for a, item in self.implications if statements[a].standing == "supported"]
        return {
            "needs": {a: self.report.strongest(statements[a].needs) for a, _ in rules if statements[a].needs},
            "doubted": sorted(deductions.doubted),
            "properties": [
                named(each) | {"source": deductions.title(each)} for each in deductions.properties
            ],
            "objects": [
                named(subject) | {"traits": literals(list(deductions.traits(subject).items()))}
                for subject in filter(deductions.is_sound, deductions.objects)
            ],
            "rules": [
                [address, sorted({*(-each for each in literals(item.premises)), conclusion})]
                for address, item in rules
                if deductions.knows(item)
                for conclusion in literals(item.conclusions)
            ],
        }
