"""A statement's derivations as a tree, and their weakest links."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from kb.reasoning.routes import ResolvedRoute
from kb.reasoning.statements import StatementReport
from kb.reasoning.support import Support
from kb.reasoning.trust import is_doubtful, trouble


class Step(NamedTuple):
    """A row of the tree. Statements are at even depths, and their routes at odd ones."""

    depth: int
    address: str
    route: ResolvedRoute | None = None
    repeated: bool = False
    """A statement whose routes stand further up."""
    live: bool = True
    """False for a plan, a route with a premise that is not supported, and a check that proves nothing."""

    def as_json(self) -> dict[str, Any]:
        by = self.route.by if self.route else None
        return {
            "depth": self.depth,
            "address": self.address,
            "by": by,
            "repeated": self.repeated,
            "live": self.live,
        }


class Why(NamedTuple):
    address: str
    tree: list[Step]
    every: frozenset[str]
    """The assumptions that every derivation needs."""
    some: frozenset[str]
    """Those that only some do."""
    weakest: dict[str, list[str]]
    """The premises that deserve least trust, worst first, each with its weaknesses."""


def why(
    statements: Mapping[str, StatementReport], support: Support, address: str, some: frozenset[str]
) -> Why:
    tree: list[Step] = []
    seen: dict[str, None] = {}
    stack = [Step(0, address)]
    while stack:
        step = stack.pop()
        if step.route:
            stack += [Step(step.depth + 1, premise) for premise in reversed(step.route.uses)]
        elif step.address in seen:
            step = step._replace(repeated=True)
        elif step.address in statements:
            seen[step.address] = None
            idle = statements[step.address].idle_routes
            for route in reversed(statements[step.address].routes + idle):
                live = route not in idle and None not in map(support.needs.get, route.uses)
                live = live and route.by != "plan"
                stack.append(Step(step.depth + 1, step.address, route, live=live))
        tree.append(step)
    weak = {
        premise: found for premise in list(seen)[1:] if (found := weaknesses(statements[premise], support))
    }
    worst = sorted(weak, key=lambda premise: (not is_doubtful(statements[premise]), -len(weak[premise])))
    return Why(address, tree, statements[address].needs, some, {premise: weak[premise] for premise in worst})


def weaknesses(statement: StatementReport, support: Support) -> list[str]:
    found = []
    if is_doubtful(statement):
        found.append(trouble(statement))
    elif statement.standing != "supported":
        found.append(statement.standing)
    kinds = {route.by for route in support.live_routes(statement.address)}
    if kinds and kinds <= {"citation", "inference"} and statement.kind != "definition":
        found.append(
            "only " + " or ".join("cited" if kind == "citation" else "inferred" for kind in sorted(kinds))
        )
    if statement.verification == "pending" or (
        statement.verification == "unchecked" and statement.kind != "definition"
    ):
        found.append(statement.verification)
    return found
