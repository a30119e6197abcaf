"""What `kb verify` prints."""

import shlex
from collections import Counter

from kb.cli.descriptions import (
    marks,
    print_declaration,
    print_evidence,
    print_implications,
    print_steps,
    verdict,
    wording,
)
from kb.cli.terminal import badge, has_fault, print_json, print_problems, problems_json, say, styled
from kb.notation.plurals import counted
from kb.reasoning.statements import StatementReport
from kb.reasoning.trust import changed_premises
from kb.runner.run import Run

_FAULTS = ("failed", "broken", "stale", "pending")
_MOST_ROWS = 200


def summarise(run: Run, *, strict: bool, as_json: bool, only_news: bool = False) -> bool:
    """Returns whether anything is at fault."""
    report = run.project.report
    asked = [report.statements[address] for address in run.statements]
    statements = [statement for statement in asked if statement.checks]
    suspects = [statement for statement in asked if statement.suspect]
    implying = [report.implications[address] for address in run.implying if address in report.implications]
    problems = [
        problem
        for problem in run.project.problems
        if strict or problem.severity == "error" or problem.code in ("unlinked-check", "merge")
    ]
    counts = Counter(check.outcome for statement in statements for check in statement.checks)
    ran = sum(check.key in run.ran for statement in statements for check in statement.checks)
    faulty = any(counts[outcome] for outcome in _FAULTS) or has_fault(problems, strict=strict)  # type: ignore[index]
    if as_json:
        by_address = {statement.address: statement.as_json() for statement in statements}
        print_json(
            {
                "statements": by_address,
                "suspect": {statement.address: statement.suspect for statement in suspects},
                "implications": {
                    each.address: {weaker: check.as_json() for weaker, check in each.pairs}
                    for each in implying
                },
                "outcomes": counts,
                "ran": ran,
                "problems": problems_json(problems),
            }
        )
        return faulty

    troubled = [s for s in statements if any(check.outcome in _FAULTS[:3] for check in s.checks)]
    if only_news:
        statements = [
            s for s in statements if s in troubled or any(check.key in run.ran for check in s.checks)
        ]
    rows = statements if len(statements) <= _MOST_ROWS else troubled
    width = max((len(statement.address) for statement in rows), default=0)
    for statement in rows:
        tally = Counter(f"{check.outcome}" for check in statement.checks)
        outcomes = ", ".join(f"{count} {outcome}" for outcome, count in tally.items())
        say(
            verdict(report, statement, 9),
            f" {statement.address:<{width}}  ",
            styled(outcomes, dim=True),
            *marks(report, statement),
        )
    for statement in troubled:
        _explain(statement, wording(report, statement.statement.text, statement.record))
    if rows:
        say()
    for each in implying:
        print_implications(each, faults_only=True)
    for statement in suspects[:_MOST_ROWS]:
        again = styled(f"kb confirm {statement.address}", "cyan")
        say(
            badge("suspect"),
            f"  {statement.address}: {changed_premises(statement)}; if it still holds: ",
            again,
        )
    if suspects[_MOST_ROWS:]:
        say(f"{len(suspects) - _MOST_ROWS:,} more are suspect; see `kb status --all`.")
    if run.lean_obstacle:
        say(f"The Lean checks did not run. {run.lean_obstacle[0].upper()}{run.lean_obstacle[1:]}.")
    for path in run.mended:
        say(f"Mended the merge conflict in {path}; commit it.")
    print_problems(problems)
    totals = (
        ", ".join(f"{count:,} {outcome}" for outcome, count in counts.most_common()) or "none is linked yet"
    )
    ending = "Interrupted; finished results are kept." if run.interrupted else f"Ran {ran:,}."
    say(
        styled(
            f"{counted(counts.total(), 'check')}: {totals}. {ending}", "red" if faulty else "green", bold=True
        )
    )
    return faulty


def _explain(statement: StatementReport, text: str) -> None:
    say()
    say(styled(statement.address, bold=True), f": {text}")
    for check in statement.checks:
        if check.outcome in ("failed", "broken"):
            say("  ", badge(check.outcome), f"  {check.check.subject}")
            print_evidence(check, "    ")
            print_steps(check, "    ")
            again = (
                f"pytest {shlex.quote(check.key)}" if check.check.run else f"kb verify {statement.address}"
            )
            say("    run it again: ", styled(again, "cyan"))
    if stale := [check for check in statement.checks if check.outcome == "stale"]:
        say("  ", badge("stale"), f"  {stale[0].message}")
    for check in stale:
        print_declaration(check, "    ")
    if any(check.own_outcome == "stale" for check in stale):
        say("    if its checks still match it: ", styled(f"kb confirm {statement.address}", "cyan"))
