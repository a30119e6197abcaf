from kb.exporters.latex import export_latex
from kb.model.roles import TARGETS
from kb.reasoning.routes import OUTRIGHT

from sandbox import Sandbox


def imported_again(box):
    found = export_latex(box.load(), box.root / "out")
    other = Sandbox(box.root / "other")
    assert "0 errors, 0 warnings" in other.kb("import", found.document)
    other.kb("lint")
    return other.load().report


def graph(report):
    """A check's givens count as the plan that they become."""
    statements = {}
    for address, found in report.statements.items():
        routes = [route._replace(text="", at="") for route in found.routes if route.by != "check"]
        plans = dict.fromkeys(check.given for check in found.checks if check.given)
        routes += [OUTRIGHT._replace(by="plan", uses=given) for given in plans]
        statements[address] = (routes, found.assumes, list(found.parts), list(found.sharpens))
    return (
        {address: group for address, group in report.groups.items() if group in TARGETS["citable"]},
        {record_id: found.status for record_id, found in report.records.items()},
        {address: list(implied) for address, implied in report.assumptions.items()},
        statements,
    )


def test_the_shipped_record_comes_back(box):
    box.copy_shipped_record()
    before, after = box.load().report, imported_again(box)
    assert graph(after) == graph(before)
    summary = before.entry("THEORY-009").summary
    assert after.entry("THEORY-009").summary.split() == summary.split()


def test_awkward_records_come_back(box, awkward):
    after = imported_again(box)
    assert graph(after) == graph(box.load().report)
    assert after.entry("NOTE-1").authors == ("Erdős, P.", "Ng")
    assert [check.lean for check in after.entry("NOTE-1/C1").checks] == ["Nat.α_le'"]
    assert after.entry("LIT-é_a").placeholder
    assert after.resolve("NOTE-1/old_1") == "NOTE-1/C1"
    assert after.statements["NOTE-1/中"].standing == "out"


def test_what_a_check_disputes_or_takes_as_given_does_not_come_back_supported(box):
    box.record(
        "NOTE-1",
        """
        title: T
        symbols: {x: real}
        claims:
          false: {text: A., support: [{by: proof}], checks: [{holds: x > 0, refutes: true}]}
          above: {text: B., support: [{by: proof, uses: [false]}]}
          cited: {text: C., support: [{by: citation}], checks: [{holds: x**2 >= 0, complete: true}]}
          follows: {text: D., checks: [{holds: x**2 > -1, complete: true, given: [cited]}]}
        """,
    )
    standings = {found.name: found.standing for found in imported_again(box).statements.values()}
    assert standings == {"false": "out", "above": "undermined", "cited": "supported", "follows": "open"}


def test_a_paper_that_uses_the_package_imports_its_formulas(box):
    box.record("NOTE-1", "title: T\nsymbols: {x: real}\nformulas: {a_b: x + 1}")
    export_latex(box.load(), box.root / "out")
    paper = r"""
        \documentclass{article}\usepackage{kbformulas}\newtheorem{theorem}{Theorem}
        \begin{document}\begin{theorem}\label{main}\kbformula{NOTE-1/a_b} grows.\end{theorem}\end{document}
        """
    assert "0 errors, 0 warnings" in box.kb("import", box.write("out/paper.tex", paper))
    (found,) = box.load().report.statements.values()
    assert found.statement.text == r"$\formula{NOTE-1/a_b}$ grows."
