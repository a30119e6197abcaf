"""Which checks read each formula, and whether what `kb mutate` found still applies."""

from collections.abc import Iterable, Mapping

from kb.model.digests import digest
from kb.reasoning.check_reports import CheckReport
from kb.reasoning.index import Index
from kb.reasoning.statements import StatementReport


def readers(statements: Iterable[StatementReport]) -> dict[str, dict[str, CheckReport]]:
    found: dict[str, dict[str, CheckReport]] = {}
    for statement in statements:
        for check in statement.checks:
            for formula in check.reads:
                found.setdefault(formula, {})[check.key] = check
    return found


def basis(index: Index, formula: str, checks: Mapping[str, CheckReport]) -> str:
    runs = {
        key: [(r["outcome"], r["code"], r.get("files"), r["read"]) for r in check.results.values()]
        for key, check in checks.items()
    }
    loose = index.groups.get(formula) == "formulas" and bool(index.entry(formula).loose)
    return digest(index.formula_digest(formula), loose, runs)
