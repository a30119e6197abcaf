"""Turns the references that people write into addresses."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any

from kb.model.address import canonical, join, record_of, split
from kb.model.digests import digest, unwrapped
from kb.model.outline import References, Shelf, place
from kb.model.problems import Finding, KeyPath, nearest
from kb.model.records import SILENT, Record
from kb.model.roles import NAMED_GROUPS, RECORD, TARGETS
from kb.model.shapes import filled
from kb.notation.conventions import Conventions, Equation
from kb.notation.scanning import mathematics
from kb.notation.spans import EQREF, without_code
from kb.notation.tokens import LatexError
from kb.reasoning.imports import Imports
from kb.terms.scope import Scope

_NOUNS = {
    RECORD: "a record", "symbols": "a symbol", "formulas": "a formula", "assumptions": "an assumption",
    "definitions": "a definition", "results": "a result", "claims": "a claim", "bearings": "a bearing",
    "promote_when": "a promotion condition", "properties": "a property", "objects": "an object",
}  # fmt: skip


class Index:
    def __init__(
        self, records: Mapping[str, Record], unloaded: Collection[str] = (), macros: tuple[str, ...] = ()
    ) -> None:
        self._macros = macros
        self.records = Shelf.of(records)
        self.unloaded = unloaded
        """The IDs of files that have errors. What refers into them is not blamed as well."""
        self.groups = dict.fromkeys(records, RECORD)
        """The group of every address."""
        self.marks: dict[str, str] = {}
        self.wordings: dict[str, str] = {}
        """The digest of each text that stands alone, with no formula, condition or macro."""
        for outline in self.records.outlines.values():
            self.groups.update(outline.groups)
            self.wordings.update({} if macros or outline.may_have_macros else outline.wordings)
            self.marks.update(outline.marks)
        self._scopes: dict[str, Scope] = {}
        self._conventions: dict[str, Conventions] = {}
        self._paths: dict[tuple[str, str], KeyPath] = {}

    def resolve(self, reference: str, within: str = "") -> str | None:
        """The address meant, allowing for letter case and former names."""
        if (local := join(within, reference)) in self.groups:
            return local
        if reference in self.groups:
            return reference
        (record, name), slash = split(reference), "/" in reference
        if not slash and within and (found := self._name_in(within, reference)):
            return found
        record_id = record if record in self.records else self._other_ids.get(record.lower())
        return self._name_in(record_id, name) if record_id and slash else record_id

    def entry(self, address: str) -> Any:
        """The record, statement, assumption or other entry at an address."""
        record_id, name = split(address)
        record = self.records[record_id]
        return getattr(record, self.groups[address])[name] if name else record

    def forget(self) -> None:
        self.records.close()
        self._scopes.clear()
        self._conventions.clear()

    def marked(self, mark: str) -> list[str]:
        """The addresses that have one of an outline's marks, such as `checked`."""
        return [address for address, marks in self.marks.items() if mark in marks]

    def scope(self, record_id: str) -> Scope:
        if record_id not in self._scopes:
            imports = "formula" in self.records.outlines[record_id].references
            self._scopes[record_id] = self.imports.scope(record_id) if imports else self._own_scope(record_id)
        return self._scopes[record_id]

    def _own_scope(self, record_id: str) -> Scope:
        scope = self.records[record_id].scope()
        if not (scope.tex and self._may_have_macros(record_id)):
            return scope
        letters = dict(scope.tex)
        for name, tex in scope.tex.items():
            with suppress(LatexError):
                letters[name] = self.conventions(record_id).expanded(tex)
        return replace(scope, tex=letters)

    def conventions(self, record_id: str) -> Conventions:
        if record_id not in self._conventions:
            keys = filled(self.records[record_id]) if record_id in self.records else ()
            self._conventions[record_id] = Conventions(keys, self._macros)
        return self._conventions[record_id]

    def notation_digests(self, address: str) -> dict[str, str]:
        """Of what an entry's text leaves to be said elsewhere: each macro, by name, and its `equations`."""
        record_id, text = record_of(address), self.entry(address).text
        found = {}
        if "\\" in text and self._may_have_macros(record_id):
            found = self.conventions(record_id).digests(span.tex for span in mathematics(text))
        equations = [
            (unwrapped(each.tex), self.conventions(home).digests([each.tex]))
            for reference in (EQREF.finditer(without_code(text)) if "ref" in text else ())
            for home, _, each in filter(None, [self.equation(reference["label"], record_id)])
        ]
        return found | ({"equations": digest(equations)} if equations else {})

    def equation(self, label: str, within: str) -> tuple[str, str, Equation] | None:
        """The record, the label there and the equation that `label` or `ID#label` means."""
        other, mark, name = label.partition("#")
        record_id, name = (self.resolve(other) or "", name) if mark else (within, label)
        found = self.conventions(record_id).labels.get(name)
        return (record_id, name, found) if found else None

    def _may_have_macros(self, record_id: str) -> bool:
        return bool(self._macros) or self.records.outlines[record_id].may_have_macros

    @cached_property
    def imports(self) -> Imports:
        targets = {}
        for record_id, outline in self.records.outlines.items():
            for address, (target,) in outline.references.get("formula", {}).get("from", {}).items():
                found = self.resolve(target, record_id) or ""
                targets[address] = found if self.groups.get(found) == "formulas" else ""
        return Imports(self.records, targets, self._own_scope)

    def origin(self, address: str) -> str:
        """Where a formula is written out, after following `from`."""
        is_imported = self.groups.get(address) == "formulas" and self.entry(address).from_
        return self.imports.origins.get(address, address) if is_imported else address

    def formulas_reached(self, record_id: str, *sources: str) -> list[str]:
        """The addresses of the formulas that texts of a record use, in any record."""
        found: dict[str, None] = {}
        waiting = [(record_id, self.scope(record_id).reach(*sources))]
        for home, scope in waiting:
            found |= dict.fromkeys(join(home, name) for name in (*scope.formulas, *scope.imports))
            for name, (_, theirs) in scope.imports.items():
                waiting.append((record_of(self.imports.targets[join(home, name)]), theirs))
        return list(found)

    def formulas_behind(self, address: str) -> list[str]:
        """A formula or an assumption, and the formulas that it uses."""
        record_id, name = split(address)
        source = (
            name
            if self.groups[address] == "formulas" and name.isidentifier()
            else self.formula_source(address)
        )
        return list(dict.fromkeys([address, self.origin(address), *self.formulas_reached(record_id, source)]))

    def altered(self, record_id: str, scope: Scope, texts: Mapping[str, str]) -> Scope:
        """A record's scope, or a part of it, with other texts for the formulas at some addresses."""
        imports = {
            name: (there, self.altered(record_of(self.imports.targets[join(record_id, name)]), theirs, texts))
            for name, (there, theirs) in scope.imports.items()
        }
        formulas = {name: texts.get(join(record_id, name), text) for name, text in scope.formulas.items()}
        return replace(scope, formulas=formulas, imports=imports)

    def formula_source(self, address: str) -> str:
        """The text of a formula or of an assumption's condition, in the names of its `origin`. Else empty."""
        group = self.groups.get(address)
        if group == "assumptions":
            condition: str = self.entry(address).condition
            return "" if condition == SILENT else condition
        return str(self.entry(self.origin(address)).text) if group == "formulas" else ""

    def formula_digest(self, reference: str) -> str | None:
        address = self.resolve(reference)
        source = self.formula_source(address) if address else ""
        if not address or not source:
            return None
        record_id, name = split(self.origin(address))
        scope = self.scope(record_id)
        return scope.digest(name if name in scope.parameters else source)

    def references(self, out: list[Finding]) -> References:
        """Resolve all that the records refer to, adding the faults to `out`.

        A bad target stays in its list: dropping a premise or an assumption would flatter a statement.
        """
        found: References = {}
        for to, wanted in TARGETS.items():
            written: References = defaultdict(dict)
            for outline in self.records.outlines.values():
                for key, holders in outline.references.get(to, {}).items():
                    written[key].update(holders)
            for key, holders in written.items():
                if not set(map(self.groups.get, chain.from_iterable(holders.values()))).issubset(wanted):
                    for holder, targets in holders.items():
                        holders[holder] = self._resolved(targets, key, holder, wanted, out)
                found[key] = found.get(key, {}) | holders
        return found

    def _resolved(
        self, targets: Sequence[str], key: str, holder: str, wanted: Collection[str], out: list[Finding]
    ) -> list[str]:
        within, found = record_of(holder), []
        for number, target in enumerate(targets):
            address = target if self.groups.get(target) in wanted else self.resolve(target, within)
            if address is None or self.groups[address] not in wanted:
                if (key, holder) not in self._paths:
                    self._paths |= {place(within, path): path for path, _, _ in filled(self.records[within])}
                out += self._fault(target, address, within, (*self._paths[key, holder], number), wanted)
                address = target if "/" in target else join(within, target)
            found.append(address)
        return found

    def suggestion(self, reference: str, within: str = "", wanted: Collection[str] = _NOUNS) -> str:
        """The ending of a message that offers the nearest address."""
        (record, name), slash = split(reference), "/" in reference
        home = self.resolve(record) if slash else within
        if slash and not home:
            return nearest(record, self.records)
        names = [
            n for group in NAMED_GROUPS if home and group in wanted for n in getattr(self.entry(home), group)
        ]
        if slash:
            return nearest(name, names).replace("'", f"'{home}/", 1)
        return nearest(reference, [*names, *(self.records if RECORD in wanted else ())]) or nearest(
            reference,
            (a for a, group in self.groups.items() if group in wanted and a.endswith(f"/{reference}")),
        )

    def _fault(
        self, reference: str, address: str | None, within: str, path: KeyPath, wanted: Collection[str]
    ) -> list[Finding]:
        if address:
            nouns = " or ".join(_NOUNS[group] for group in wanted)
            message = f"'{reference}' is {_NOUNS[self.groups[address]]}, and {nouns} is needed here"
            return [Finding(within, path, "error", "wrong-reference", message, reference)]
        if (home := canonical(record_of(reference))) in self.unloaded and home not in self.records:
            return []
        message = f"unknown reference '{reference}'{self.suggestion(reference, within, wanted)}"
        return [Finding(within, path, "error", "unknown-reference", message, reference)]

    def _name_in(self, record_id: str, name: str) -> str | None:
        if (exact := join(record_id, name)) in self.groups:
            return exact
        record = self.records[record_id]
        matches = [
            join(record_id, other)
            for group in NAMED_GROUPS
            for other, entry in getattr(record, group).items()
            # In a formula, N and n are different things.
            if (other.lower() == name.lower() and group not in ("symbols", "formulas"))
            or name in getattr(entry, "formerly", ())
        ]
        matches = matches or self._departures.get((record_id, name.lower()), [])
        return matches[0] if len(matches) == 1 else None

    @cached_property
    def _departures(self) -> dict[tuple[str, str], list[str]]:
        """Where statements are now, by the record that they left and their name there."""
        found: dict[tuple[str, str], list[str]] = {}
        for outline in self.records.outlines.values():
            for old, now in outline.arrivals:
                home, name = split(old)
                known = found.setdefault((self._other_ids.get(home.lower(), home), name.lower()), [])
                known += [now] * (now not in known)
        return found

    @cached_property
    def _other_ids(self) -> dict[str, str]:
        former = {
            old.lower(): now for now, outline in self.records.outlines.items() for old in outline.formerly
        }
        return former | {record_id.lower(): record_id for record_id in self.records}
