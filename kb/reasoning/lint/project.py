"""Faults that change no status, and so are looked for only when someone asks."""

from collections.abc import Iterable, Iterator

from kb.model.address import kind_of, record_of, split
from kb.model.problems import Finding, Problem
from kb.model.results import covers, file_of, function_of
from kb.model.shapes import filled
from kb.notation.spans import longest_known
from kb.reasoning.facts import Facts
from kb.reasoning.graph import Graph
from kb.reasoning.index import Index
from kb.reasoning.lint.formulas import formula_findings
from kb.reasoning.statements import StatementReport
from kb.reasoning.verification import Outcomes
from kb.reasoning.worklist import hidden_assumptions


def unknown_formulas(facts: Facts, index: Index) -> Iterator[Finding]:
    for record_id, mentions in facts.mentions.items():
        for path, name, is_formula in mentions:
            address = (is_formula and index.resolve(name, record_id)) or ""
            if is_formula and index.groups.get(address) != "formulas" and not index.formula_source(address):
                if record_of(name) not in index.unloaded:
                    message = f"unknown formula '{name}'{index.suggestion(name, record_id, ('formulas',))}"
                    yield Finding(
                        record_id, path, "error", "unknown-reference", message, f"\\formula{{{name}"
                    )


def imported_formulas(index: Index) -> Iterator[Finding]:
    """The faults of `from`, and of the formulas in a record that has one, which it cannot show by itself."""
    imports = index.imports
    yield from imports.findings
    # What a faulty import would have declared is unknown.
    faulty = {record_of(address) for address in imports.targets if address not in imports.origins}
    for record_id in {*map(record_of, imports.targets)} - faulty:
        yield from formula_findings(record_id, filled(index.records[record_id]), index.scope(record_id))


def faulty_statements(
    graph: Graph, outcomes: Outcomes, statements: Iterable[StatementReport]
) -> Iterator[Finding]:
    for cycle in graph.cycles:
        node = graph.nodes[cycle[0]]
        message = f"a circle supports nothing: {' -> '.join([*cycle, cycle[0]])}"
        yield Finding(node.record, (node.group, node.name), "warning", "cycle", message)
    for s in statements:
        if hidden := hidden_assumptions(s):
            message = f"{s.name}: {hidden}; add it under 'assumes', or under a route's 'discharges'"
            yield Finding(s.record, (s.group, s.name, "assumes"), "warning", "hidden-assumption", message)
        for number, check in enumerate(s.checks):
            if check.check.run and (missing := outcomes.runs.missing(check.key)):
                path = (s.group, s.name, "checks", number, "run")
                yield Finding(s.record, path, "warning", "missing-check", missing.removeprefix("missing: "))


def unknown_mentions(facts: Facts, index: Index) -> Iterator[Finding]:
    kinds = {*facts.statuses, *map(kind_of, index.records)}
    for record_id, mentions in facts.mentions.items():
        for path, words, is_formula in mentions:
            if (
                is_formula
                or words in index.groups
                or kind_of(words) not in kinds
                or record_of(words) in index.unloaded
            ):
                continue
            if known := longest_known(words, index.resolve):
                # `NOTE-1/NOTE-2` and `NOTE-1/2` are lists, not addresses.
                rest = words.removeprefix(known[0])
                if (
                    "/" in known[0]
                    or not rest.startswith("/")
                    or rest[1].isdecimal()
                    or kind_of(rest[1:]) in kinds
                ):
                    continue
            elif not any(map(str.isdecimal, words)):
                continue
            message = f"the prose mentions '{words}', which is not here{index.suggestion(words)}"
            yield Finding(record_id, path, "warning", "unknown-mention", message, words)


def unread_formulas(facts: Facts, index: Index, known_read: Iterable[str]) -> Iterator[Finding]:
    # A fresh clone has no results, so an address written in a check's code counts as read.
    named = {index.resolve(address) for file in facts.code.values() for address in file.addresses}
    read = set(known_read)
    for address in filter(None, named):
        read.update(index.formulas_behind(address))
    shown = {
        index.resolve(name, record_id)
        for record_id, mentions in facts.mentions.items()
        for _, name, is_formula in mentions
        if is_formula
    }
    for address in sorted(filter(None, shown - read)):
        if index.groups[address] == "formulas" and index.origin(address) not in read:
            record_id, name = split(address)
            message = f"the formula '{name}' is shown, but no check reads it"
            yield Finding(record_id, ("formulas", name), "warning", "unread-formula", message)


def unlinked_checks(facts: Facts, statements: Iterable[StatementReport]) -> Iterator[Problem]:
    by_file: dict[str, set[str]] = {}
    for statement in statements:
        for check in statement.checks:
            by_file.setdefault(file_of(check.key), set()).add(function_of(check.key))
    for path, file in facts.code.items():
        runs = by_file.get(path, set())
        groups = runs.difference(file.tests or ())
        for test, line in (file.tests or {}).items():
            if test not in runs and not any(covers(run, test) for run in groups):
                message = f"no record links {test}; name it under a statement's 'checks'"
                yield Problem(path, line, 1, "warning", "unlinked-check", message)
