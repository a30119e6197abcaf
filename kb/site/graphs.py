"""The dependency graph around some statements. Premises meet in a route, and routes meet in a statement."""

import textwrap
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from kb.reasoning.flow import reachable
from kb.reasoning.report import Report
from kb.reasoning.routes import ResolvedRoute
from kb.reasoning.statements import StatementReport
from kb.site.layout import Arrow, Layout, lay_out

MOST_STATEMENTS, MOST_USERS, MOST_ROUTES = 24, 4, 6
STATEMENT, ROUTE = (156, 72), (88, 20)


class Junction(NamedTuple):
    statement: str
    route: ResolvedRoute
    alternative: bool
    """Whether its statement has another route."""
    left_out: int
    """How many of its premises are not drawn."""


class Drawing(NamedTuple):
    statements: list[StatementReport]
    junctions: list[Junction]
    """In `layout`, their boxes follow the statements'."""
    arrows: dict[Arrow, str]
    """Each is a `premise`, a statement's only `route`, or an `alternative`."""
    layout: Layout
    premises_left_out: int
    users_left_out: int
    routes_left_out: int
    centre: list[str]


@lru_cache(maxsize=4096)
def caption_lines(title: str) -> list[str]:
    """As much of a title as fits a statement's box."""
    return textwrap.wrap(title[:100], 21, max_lines=2, placeholder="…")


def draw(report: Report, centre: Sequence[StatementReport], *, with_users: bool) -> Drawing | None:
    """The nearest premises of `centre` and perhaps its users. None when it has neither."""
    starts = [s.address for s in centre if report.premises(s.address) or report.users(s.address)]
    below = [address for address in reachable(starts, report.premises) if address in report.statements]
    users = dict.fromkeys(u for start in starts if with_users for u in report.users(start))
    above = [user for user in users if user not in below[:MOST_STATEMENTS]]
    shown = below[:MOST_STATEMENTS] + above[:MOST_USERS]
    places = {address: number for number, address in enumerate(shown)}
    statements = [report.statements[address] for address in shown]
    junctions: list[Junction] = []
    arrows: dict[Arrow, str] = {}
    routes_left_out = 0
    for number, statement in enumerate(statements):
        if not any(premise in places for premise in report.premises(statement.address)):
            continue
        routes = statement.routes + statement.idle_routes
        if statement.address in above:
            routes = tuple(route for route in routes if any(premise in starts for premise in route.uses))
        routes_left_out += len(routes[MOST_ROUTES:])
        for route in routes[:MOST_ROUTES]:
            here = len(shown) + len(junctions)
            alternative = len(statement.routes) > 1 and route in statement.routes
            left_out_here = len(set(route.uses) - places.keys())
            junctions.append(Junction(statement.address, route, alternative, left_out_here))
            arrows[here, number] = "alternative" if alternative else "route"
            arrows |= {(places[premise], here): "premise" for premise in route.uses if premise in places}
    if not arrows:
        return None
    layout = lay_out((STATEMENT,) * len(shown) + (ROUTE,) * len(junctions), tuple(arrows))
    left_out = len(below[MOST_STATEMENTS:]), len(above[MOST_USERS:]), routes_left_out
    return Drawing(statements, junctions, arrows, layout, *left_out, starts)
