"""The supported statements' `states` as one theory. An answer is as trustworthy as what it rests on."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, Literal, NamedTuple

from kb.model.address import name_of, record_of
from kb.model.problems import KbError, nearest
from kb.model.roles import SUBJECTS
from kb.model.traits import Trait, read_trait
from kb.reasoning.deduction.stated import Stated, stated
from kb.reasoning.deduction.theory import Argument, Contradiction, Theory
from kb.reasoning.flow import reachable
from kb.reasoning.index import Index
from kb.reasoning.statements import StatementReport, some_of
from kb.reasoning.trust import is_doubtful


class Grounds(NamedTuple):
    because: list[str]
    needs: frozenset[str]
    """All that those statements need."""
    weakest: str | None
    """The one that deserves least trust."""

    def as_json(self) -> dict[str, Any]:
        return {"because": self.because, "needs": sorted(self.needs), "weakest": self.weakest}


class Answer(NamedTuple):
    answer: Literal["follows", "counterexample", "open"]
    argument: Argument | None = None
    objects: Sequence[str] = ()
    """The counterexamples."""


class Deductions:
    """Everything is by address, and is worked out when it is first asked for."""

    def __init__(
        self,
        index: Index,
        statements: Mapping[str, StatementReport],
        weaknesses: Callable[[str], list[str]],
        is_doubted: Callable[[str], bool],
    ) -> None:
        self._index, self._statements = index, statements
        self.stated = {address: stated(self._index, address) for address in self._index.marked("stating")}
        """Whatever the statement's standing."""
        self._in_force = {a: each for a, each in self.stated.items() if statements[a].standing == "supported"}
        self.doubted = set(filter(is_doubted, self._in_force))
        """Those that take part, though they or their premises are failing, broken, stale or suspect."""
        self.weaknesses = cache(weaknesses)
        self._frailty = cache(self._frailty_of)
        self._traits: dict[str, dict[str, bool]] = {}

    # What words mean.

    @cached_property
    def properties(self) -> list[str]:
        return [address for address, group in self._index.groups.items() if group == "properties"]

    @cached_property
    def objects(self) -> list[str]:
        return [address for address, group in self._index.groups.items() if group == "objects"]

    @cached_property
    def records(self) -> list[str]:
        """The IDs of those that have properties, objects or `states`."""
        return list(dict.fromkeys(map(record_of, (*self.properties, *self.objects, *self.stated))))

    def title(self, address: str) -> str:
        """Of a property or an object, if it has one."""
        return self._index.entry(address).title if self._index.groups.get(address) in SUBJECTS else ""

    def short(self, address: str) -> str:
        """Its name, unless that is another's too."""
        return address if self._names[name_of(address)] > 1 else name_of(address)

    def knows(self, item: Stated) -> bool:
        """Whether all of its references are good."""
        named = {trait.property for trait in (*item.premises, *item.conclusions)}
        return named <= self._declared and (
            not item.object or self._index.groups.get(item.object) == "objects"
        )

    def find_object(self, words: str) -> str:
        return self._find(words.strip(), self.objects, "object")

    def find_trait(self, words: str) -> Trait:
        """As a user types it, such as `not compact`."""
        name, value = read_trait(words)
        return Trait(self._find(name, self.properties, "property"), value)

    def find_traits(self, words: str) -> list[Trait]:
        """With commas between them. A title may have commas of its own."""
        found, pieces = [], words.rstrip(", ").split(",")
        while pieces:
            end = len(pieces)
            while end > 1 and not self._matches(read_trait(",".join(pieces[:end])).property, self.properties):
                end -= 1
            found.append(self.find_trait(",".join(pieces[:end])))
            del pieces[:end]
        return found

    def _find(self, words: str, among: Sequence[str], noun: str) -> str:
        """By its address, name or title. Else a `KbError` that says why not."""
        if not words:
            raise KbError(f"an empty word names no {noun}")
        found = self._matches(words, among)
        if len(found) == 1:
            return found[0]
        if found:
            raise KbError(f"'{words}' could be {some_of(found)}; give its address")
        choices = among if "/" in words else [*map(name_of, among), *map(self.title, among)]
        raise KbError(f"there is no {noun} '{words}'{nearest(words, choices)}")

    def _matches(self, words: str, among: Sequence[str]) -> list[str]:
        if (address := self._index.resolve(words) or "") in among:
            return [address]
        return (
            [each for each in among if name_of(each) == words]
            or [each for each in among if self.title(each) == words]
            or [each for each in among if name_of(each).lower() == words.lower()]
            or [each for each in among if self.title(each).lower() == words.lower()]
            or [each for each in among if _bare(words) in (_bare(name_of(each)), _bare(self.title(each)))]
        )

    # What follows.

    def traits(self, subject: str) -> dict[str, bool]:
        """Whether an object has each property, as far as that follows."""
        if subject not in self._traits:
            found = self._theory.traits(subject).items()
            self._traits[subject] = {name: value for name, value in found if name in self._declared}
        return self._traits[subject]

    def why(self, subject: str, property: str) -> Argument:
        """For one of its `traits`."""
        return self._theory.why(subject, Trait(property, self.traits(subject)[property]))

    def having(self, traits: Sequence[Trait]) -> list[str]:
        """The objects that are known to have all of these."""
        found = self._holders.get(traits[0], ()) if traits else filter(self.is_sound, self.objects)
        return [each for each in found if all(self.traits(each).get(name) is value for name, value in traits)]

    def related(self, subjects: Iterable[str], group: str) -> list[str]:
        """The properties or objects that the supported statements connect with these, however remotely."""
        found = {each for subject in subjects for each in self._fields.get(subject, ())}
        return sorted((a for a in found if self._index.groups.get(a) == group), key=self._places.__getitem__)

    def ask(self, premises: Sequence[Trait], conclusions: Sequence[Trait] = ()) -> Answer:
        """With no conclusion, it follows if nothing can have the premises, and any example refutes it."""
        if argument := self._theory.implies(premises, conclusions):
            return Answer("follows", argument)
        if premises or not conclusions or self._theory.implies(conclusions, ()):
            found = self.having(premises)
        else:
            found = self.related([name for name, _ in conclusions], "objects")
        found = [each for each in found if not conclusions or self._lacks(each, conclusions)]
        return Answer("counterexample" if found else "open", objects=found)

    def settled(self, item: Stated) -> Answer:
        """What the supported statements make of an item of `states`."""
        if not self.knows(item):
            return Answer("open")
        if not item.object:
            return self.ask(item.premises, item.conclusions)
        if argument := self._theory.implies((), item.conclusions, item.object):
            return Answer("follows", argument)
        is_refuted = self._lacks(item.object, item.conclusions)
        return Answer("counterexample", objects=[item.object]) if is_refuted else Answer("open")

    def without(self, lost: Collection[str]) -> dict[str, list[Trait]]:
        """For each object that has any, the traits that no longer follow once these statements are out."""
        if self._in_force.keys().isdisjoint(lost):
            return {}
        rest = Theory(self.properties, {a: each for a, each in self._in_force.items() if a not in lost})
        found = {}
        for subject in self.objects:
            kept = rest.traits(subject)
            if gone := [Trait(*trait) for trait in self.traits(subject).items() if trait[0] not in kept]:
                found[subject] = gone
        return found

    @cached_property
    def contradictions(self) -> list[Contradiction]:
        """No statement can be left out of one."""
        least = map(self._theory.least, self._theory.contradictions) if self._in_force else ()
        return list({frozenset(each.statements): each for each in least}.values())

    def contradicting(self, subject: str) -> list[Contradiction]:
        """Why nothing is deduced of an object, if so. `contradictions` may have this under another's name."""
        return [each for each in self._theory.contradictions if each.object in ("", subject)]

    def is_sound(self, subject: str) -> bool:
        """False for an object in a contradiction, of which nothing is deduced."""
        return self._theory.is_sound(subject)

    @property
    def gave_up(self) -> bool:
        """Whether z3 has met a question that is too hard, so that answers may be missing."""
        return bool(self._in_force) and self._theory.gave_up

    # How far to trust it.

    def grounds(self, because: Iterable[str]) -> Grounds:
        because = list(dict.fromkeys(because))
        needs = frozenset[str]().union(*[self._statements[address].needs for address in because])
        return Grounds(because, needs, max(because, key=self._frailty, default=None))

    def witnessed(self, subject: str, premises: Sequence[Trait], conclusions: Sequence[Trait]) -> Grounds:
        """On which a counterexample has the premises and lacks a conclusion."""
        arguments = [self.why(subject, name) for name, _ in premises]
        arguments += filter(None, [self._theory.implies(conclusions, (), subject)])
        return self.grounds(address for argument in arguments for address in argument.because)

    def _frailty_of(self, address: str) -> tuple[int, ...]:
        s = self._statements[address]
        doubts = (s.verification == "failing", s.at_risk, is_doubtful(s), address in self.doubted)
        is_unproved = s.verification != "proved"
        return *doubts, len(self.weaknesses(address)), s.kind != "definition", is_unproved, not s.certified

    def _lacks(self, subject: str, traits: Sequence[Trait]) -> bool:
        """Whether it lacks one of these, even if nobody can say which."""
        known = self.traits(subject)
        if any(known.get(name) is (not value) for name, value in traits):
            return True
        unknown = [trait for trait in traits if trait.property not in known]
        return len(unknown) > 1 and bool(self._theory.implies(unknown, (), subject))

    @cached_property
    def _theory(self) -> Theory:
        return Theory(self.properties, self._in_force, self.doubted)

    @cached_property
    def _fields(self) -> dict[str, list[str]]:
        neighbours: dict[str, list[str]] = defaultdict(list)
        for first, *rest in (item.subjects for items in self._in_force.values() for item in items):
            neighbours[first] += rest
            for each in rest:
                neighbours[each].append(first)
        found: dict[str, list[str]] = {}
        for subject in neighbours:
            if subject not in found:
                field = reachable([subject], neighbours.get)
                found |= dict.fromkeys(field, field)
        return found

    @cached_property
    def _places(self) -> dict[str, int]:
        return {address: place for place, address in enumerate((*self.properties, *self.objects))}

    @cached_property
    def _names(self) -> Counter[str]:
        return Counter(map(name_of, (*self.properties, *self.objects)))

    @cached_property
    def _declared(self) -> set[str]:
        return set(self.properties)

    @cached_property
    def _holders(self) -> dict[tuple[str, bool], list[str]]:
        found: dict[tuple[str, bool], list[str]] = {}
        for subject in self.objects:
            for trait in self.traits(subject).items():
                found.setdefault(trait, []).append(subject)
        return found


def _bare(words: str) -> str:
    """`$T_2$` is `t2`. Signs stay, since `~compact` is not `compact`, nor `< c` the same as `= c`."""
    return re.sub(r"[\s$\\{}_]|(?<=[\w$}])-(?=[\w$])", "", words.lower()) or words
