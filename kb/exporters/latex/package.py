r"""The package that gives a paper `\kbformula`."""

from contextlib import suppress

from kb.exporters.latex import mathematics
from kb.exporters.latex.characters import code, folded, resource
from kb.notation.tokens import LatexError
from kb.reasoning.pieces import formula_piece
from kb.reasoning.report import Report
from kb.terms.errors import FormulaError


def package(report: Report) -> str:
    doubts = _doubts(report)
    lines = []
    for address in filter(report.formula_source, report.groups):
        doubt = doubts.get(report.origin(address), "")
        lines.append(f"\\kb@formula{{{address}}}{{{_printed(report, address)}}}{{{doubt}}}\n")
    return resource("kbformulas.sty") + folded("".join(lines))


def _printed(report: Report, address: str) -> str:
    with suppress(FormulaError, LatexError):
        return mathematics.inline(formula_piece(report, address).tex)
    # The paper's preamble may know no other characters.
    return code(report.formula_source(address).encode("ascii", "backslashreplace").decode())


def _doubts(report: Report) -> dict[str, str]:
    """Why a formula should not be taken for checked, by its origin."""
    passed, failed = set[str](), set[str]()
    for statement in report.statements.values():
        for check in statement.checks:
            if check.outcome == "failed" or (check.outcome == "passed" and check.check.refutes):
                failed.update(map(report.origin, check.reads))
            elif check.verdict == "passed":
                passed.update(map(report.origin, check.reads))
    formulas = {report.origin(address) for address, group in report.groups.items() if group == "formulas"}
    return {
        **dict.fromkeys(formulas - passed, "no check that reads it has passed"),
        **dict.fromkeys(formulas & failed, "a check that reads it fails, or refutes its statement"),
    }
