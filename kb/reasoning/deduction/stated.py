"""A statement's `states`, with every reference resolved."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from kb.model.address import join, record_of
from kb.model.traits import Trait, read_trait
from kb.reasoning.index import Index


class Stated(NamedTuple):
    """An implication has no object, and an object's traits are conclusions with no premise."""

    object: str
    premises: tuple[Trait, ...]
    conclusions: tuple[Trait, ...]

    @property
    def subjects(self) -> list[str]:
        """Its object and its properties."""
        return [*filter(None, [self.object]), *(name for name, _ in (*self.premises, *self.conclusions))]

    def readdressed(self, new: Callable[[str], str]) -> "Stated":
        premises, conclusions = (tuple(Trait(new(name), value) for name, value in each) for each in self[1:])
        return Stated(self.object and new(self.object), premises, conclusions)

    def __str__(self) -> str:
        premises, conclusions = (", ".join(map(str, each)) for each in (self.premises, self.conclusions))
        return f"{premises} ⇒ {conclusions}" if premises else f"{self.object or 'everything'}: {conclusions}"


def stated(index: Index, address: str) -> list[Stated]:
    """A bad reference stays: to drop a hypothesis would make an implication say more."""
    if "stating" not in index.marks.get(address, ""):
        return []
    within = record_of(address)

    def resolved(reference: str) -> str:
        return index.resolve(reference, within) or (
            reference if "/" in reference else join(within, reference)
        )

    def traits(texts: Iterable[str]) -> tuple[Trait, ...]:
        return tuple(dict.fromkeys(Trait(resolved(name), value) for name, value in map(read_trait, texts)))

    return [
        Stated(fact.object and resolved(fact.object), traits(fact.if_), traits(fact.then or fact.has))
        for fact in index.entry(address).states
    ]
