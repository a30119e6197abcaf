"""The faults in a record's types, formulas and relations."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from kb.formulas.outline import variables
from kb.formulas.shapes import is_of_tables, shape_fault
from kb.formulas.usage import faults, law_faults, size_faults
from kb.model.problems import Finding, KeyPath, Severity
from kb.model.records import SILENT
from kb.model.shapes import Filled
from kb.terms.errors import FormulaError
from kb.terms.parser import parse
from kb.terms.scope import Scope
from kb.terms.types import law_of

ROLES = ("formula", "relation", "type", "law")
Text = tuple[KeyPath, str, str]
"""Its path, the kind of its role, and itself."""


def formula_findings(record_id: str, keys: Sequence[Filled], scope: Scope) -> list[Finding]:
    """`keys` is all that is filled in the record, and `scope` what its names mean."""
    texts = list(_texts(keys))
    found: list[Finding] = []
    misshapen: list[tuple[KeyPath, str, FormulaError]] = []

    def report(path: KeyPath, fault: FormulaError, severity: Severity = "error") -> None:
        found.append(Finding(record_id, path, severity, "formula", fault.message, fault.near))

    faulty_types = set()
    for path, role, text in texts:
        if role in ("type", "law"):
            law = text if role == "law" else law_of(text)
            for fault in law_faults(law, scope) if law else size_faults(text, scope):
                faulty_types.add(path[1])
                report(path, fault)
    for path, role, text in texts:
        if role in ("type", "law"):
            continue
        parameters = _parameters(path, scope)
        is_value = path[-2] in ("where", "with") and path[0] != "formulas" and role == "formula"
        written = faults(
            text, scope, relation=role == "relation" or None, parameters=parameters, function=is_value
        )
        for fault in written:
            # A fault inside a formula that it uses is reported at that formula.
            if not fault.within:
                report(path, fault)
        if written or parameters or (is_value and parse(text).head == "name"):
            continue
        if misfit := shape_fault(text, scope, relation=role == "relation"):
            if faulty_types.isdisjoint(scope.reach(text).symbols) and not _is_template(path, texts, scope):
                misshapen.append((path, text, misfit))
    at_fault = {path[1] for path, _, _ in misshapen if path[0] == "formulas"}
    for path, text, fault in misshapen:
        if at_fault.isdisjoint(scope.reach(text).formulas):
            report(path, fault, "warning" if is_of_tables(text, scope) else "error")
    return found


def _texts(keys: Sequence[Filled]) -> Iterator[Text]:
    for path, role, value in keys:
        if value == SILENT and path[0] == "assumptions":
            continue
        if role.kind in ROLES and isinstance(value, str):
            yield path, role.kind, value
        elif role.kind in ROLES:
            yield from (((*path, number), role.kind, text) for number, text in enumerate(value))


def _parameters(path: KeyPath, scope: Scope) -> Sequence[str]:
    return scope.parameters.get(str(path[1]), ()) if path[0] == "formulas" else ()


def _is_template(path: KeyPath, texts: Sequence[Text], scope: Scope) -> bool:
    """Whether it is a formula that is used where one of its symbols is bound, and so has another type."""
    if path[0] != "formulas":
        return False
    name = str(path[1])
    symbols = scope.reach(scope.formulas[name]).symbols
    for other, role, text in texts:
        if role in ("formula", "relation") and name in scope.reach(text).formulas:
            with suppress(FormulaError):
                if symbols.keys() & {*variables(parse(text)), *_parameters(other, scope)}:
                    return True
    return False
