"""Follows `from`: the formulas that records take from one another, and the symbols that come with them."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from kb.model.address import join, record_of, split
from kb.model.problems import Finding
from kb.model.records import Record
from kb.reasoning.flow import ordered
from kb.terms.scope import Scope

MAX_IMPORTS = 50
"""How many times `from` may be followed for one formula."""


class Imports:
    def __init__(
        self, records: Mapping[str, Record], targets: Mapping[str, str], scope_of: Callable[[str], Scope]
    ) -> None:
        self.targets = targets
        """What each `from` names, by the address that has it. Empty where it names no formula."""
        self.origins: dict[str, str] = {}
        """Where each sound one is written out."""
        self._faults: dict[str, str] = {}
        self._uses: dict[str, list[str]] = {}
        """The other imports that each one reaches in the record that it names."""
        self._brought: dict[str, dict[str, str]] = {}
        """The symbols that each one reaches."""
        self._scopes: dict[str, Scope] = {}
        for record_id in dict.fromkeys(map(record_of, filter(None, (*targets, *targets.values())))):
            # An import has no text until it is followed, so that whatever uses a faulty one is broken.
            texts = {name: formula.text for name, formula in records[record_id].formulas.items()}
            self._scopes[record_id] = replace(scope_of(record_id), formulas=texts)
        order = self._sound()
        # A formula may use a symbol that its record has only through another import.
        while sum(map(self._merge_symbols, order)):
            pass
        for address in order:
            self._follow(address)

    def scope(self, record_id: str) -> Scope:
        return self._scopes[record_id]

    @property
    def findings(self) -> list[Finding]:
        return [
            Finding(record_of(address), ("formulas", split(address)[1], "from"), "error", "import", message)
            for address, message in self._faults.items()
        ]

    def _reached(self, address: str) -> Scope:
        record_id, name = split(self.targets[address])
        return self._scopes[record_id].reach(name)

    def _sound(self) -> list[str]:
        """The imports that can be followed, each after those that it reaches."""
        uses = self._uses
        for address, target in self.targets.items():
            if target and record_of(target) == record_of(address):
                self._faults[address] = (
                    "'from' names another record's formula; here, write its name as the text"
                )
            elif target and not split(target)[1].isidentifier():
                self._faults[address] = f"no formula can use {target}, as its name has a - or a ."
            elif target:
                reached = (join(record_of(target), name) for name in self._reached(address).formulas)
                uses[address] = [other for other in reached if other in self.targets]
        order, cycles = ordered(uses)
        for cycle in cycles:
            self._faults[cycle[0]] = (
                f"formulas come from one another in a cycle: {' → '.join([*cycle, cycle[0]])}"
            )
        counts: dict[str, int] = {}
        for address in order:
            if all(other in counts for other in uses[address]):
                if (count := 1 + sum(map(counts.__getitem__, uses[address]))) <= MAX_IMPORTS:
                    counts[address] = count
                else:
                    self._faults[address] = (
                        f"it follows 'from' more than {MAX_IMPORTS} times, which is the limit"
                    )
        return list(counts)

    def _merge_symbols(self, address: str) -> bool:
        """Whether its record has gained any."""
        record_id, target = record_of(address), self.targets[address]
        scope, theirs = self._scopes[record_id], self._reached(address)
        self._brought[address] = brought = {**theirs.symbols}
        for other in self._uses[address]:
            brought |= self._brought[other]
        for name, kind in brought.items():
            if (here := "a formula" if name in scope.formulas else scope.symbols.get(name, kind)) != kind:
                self._faults[address] = f"'{name}' is {kind} in {target}, but {here} here; rename one of them"
        new = {name: kind for name, kind in brought.items() if name not in {*scope.symbols, *scope.formulas}}
        tex = {name: text for name, text in self._scopes[record_of(target)].tex.items() if name in new}
        self._scopes[record_id] = replace(scope, symbols={**scope.symbols, **new}, tex={**scope.tex, **tex})
        return bool(new)

    def _follow(self, address: str) -> None:
        if address in self._faults or any(other not in self.origins for other in self._uses[address]):
            return
        (record_id, name), target = split(address), self.targets[address]
        scope = self._scopes[record_id]
        self.origins[address] = self.origins.get(target, target)
        self._scopes[record_id] = replace(
            scope,
            formulas={other: text for other, text in scope.formulas.items() if other != name},
            imports={**scope.imports, name: (split(target)[1], self._reached(address))},
        )
