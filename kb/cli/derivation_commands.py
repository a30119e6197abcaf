"""`kb why` and `kb impact`."""

from typing import Annotated

import typer

from kb.cli.descriptions import (
    heading,
    headline,
    marks,
    print_addresses,
    print_suspects,
    route_line,
    verdict,
    wording,
)
from kb.cli.terminal import AsJson, badge, finish, print_json, say, styled
from kb.project import load
from kb.reasoning.derivations import Step, Why
from kb.reasoning.report import Report
from kb.reasoning.routes import ROUTE_WORDS

app = typer.Typer()

_DEEPEST = 24
"""Past this depth the tree gives a number instead of indenting further."""


@app.command()
def why(
    address: Annotated[str, typer.Argument(help="A statement, as ID/name.")], as_json: AsJson = False
) -> None:
    """A statement's derivations, its assumptions and its weakest links."""
    project = load()
    report = project.report
    answer = report.why(address)
    statement = report.statements[answer.address]
    if as_json:
        print_json(
            {
                "address": answer.address,
                "trust": report.trust(answer.address),
                "at_risk": statement.at_risk,
                "suspect": statement.suspect,
                "tree": [step.as_json() for step in answer.tree],
                "needs": sorted(answer.every),
                "sometimes_needs": sorted(answer.some),
                "weakest": answer.weakest,
            }
        )
    else:
        say(
            styled(answer.address, bold=True),
            f": {wording(report, statement.statement.text, statement.record)}",
        )
        say(report.trust(answer.address), "\n")
        for step in answer.tree:
            _print_step(report, answer, step)
        supported = statement.standing == "supported"
        print_addresses(report, "Every recorded route uses" if supported else "It assumes", answer.every)
        print_addresses(report, "Only some routes use", answer.some)
        if answer.weakest:
            heading("Weakest links")
        for premise, weaknesses in answer.weakest.items():
            say(f"  {premise}: {', '.join(weaknesses)}")
        print_suspects(project, statement)
    finish(project.errors)


def _print_step(report: Report, answer: Why, step: Step) -> None:
    margin = styled(
        "│ " * min(step.depth, _DEEPEST) + (f"[{step.depth}] " if step.depth > _DEEPEST else ""), dim=True
    )
    statement = report.statements.get(step.address)
    if step.route and statement:
        opening = "or " if statement.routes and step.route is not statement.routes[0] else ""
        is_route = step.route in statement.routes
        fault = " (a premise does not stand)" if is_route else " (it does not prove the statement at present)"
        say(
            margin,
            styled(opening + route_line(step.route), "cyan"),
            " (it is no argument yet)" if step.route.by == "plan" else "" if step.live else fault,
        )
    elif statement is None or step.repeated:
        say(margin, step.address, styled(" (see above)" if statement else " (not found)", dim=True))
    else:
        badges = (badge(statement.standing), " ", verdict(report, statement), *marks(report, statement))
        weak = (
            styled(f"  ← {', '.join(answer.weakest[step.address])}", "yellow")
            if step.address in answer.weakest
            else ""
        )
        say(margin, styled(step.address, bold=True), "  ", *badges, weak)


@app.command()
def impact(
    address: Annotated[str, typer.Argument(help="A statement or an assumption, as ID/name.")],
    as_json: AsJson = False,
) -> None:
    """What would fall if a statement were out, or an assumption were dropped."""
    project = load()
    report = project.report
    found = report.impact(address)
    discharging = report.discharging(found)
    consequences = report.deductions.without({found.address, *found.lost})
    if as_json:
        prices = {
            a: {"routes": p.routes, "assumptions": sorted(p.assumptions)} for a, p in found.kept.items()
        }
        conditions = [condition.address for condition in found.conditions]
        answer = {"lost": found.lost, "kept": list(found.kept), "prices": prices, "conditions": conditions}
        rare = {"discharging": discharging, "consequences": {o: dict(t) for o, t in consequences.items()}}
        print_json(answer | {key: value for key, value in rare.items() if value})
    else:
        say("Without ", styled(found.address, bold=True), f" ({headline(report, found.address)}):")
        print_addresses(report, f"Lost ({len(found.lost)})", found.lost)
        if found.kept:
            heading(f"Kept by another derivation ({len(found.kept)})")
        for kept, price in found.kept.items():
            more = (
                f"now also needs {', '.join(sorted(price.assumptions))}"
                if price.assumptions
                else "needs nothing more"
            )
            say(f"  {kept}  by {' or '.join(ROUTE_WORDS[kind] for kind in price.routes)}; {more}")
        print_addresses(report, f"Spared, as a route discharges it ({len(discharging)})", discharging)
        if consequences:
            heading(f"No longer deduced ({sum(map(len, consequences.values()))})")
        for subject, traits in consequences.items():
            say(f"  {subject}: {', '.join(map(str, traits))}")
        if found.conditions:
            heading("Promotion conditions affected")
        for condition in found.conditions:
            say(f"  {condition.address}  ({'met' if condition.met else 'unmet'} at present)")
        if not found.lost and not found.kept:
            say("\n" * bool(consequences), "No other supported statement rests on it.")
    finish(project.errors)
