"""A record's routes, checks and macros as mappings, so that they merge one by one, and as lists again."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from kb.importers.drafts import unused
from kb.importers.merge import Hashes, item_hash
from kb.model.roles import STATEMENTS
from kb.notation.macros import COMMAND

Data = dict[str, Any]

_ROUTE = re.compile(r"support(?: \+?\d+)?")
"""The source's first route is `support` and its next `support 2`. The user's are `support +1` and so on."""
_NO_TEXT = item_hash(None)


def keyed_source(theirs: Data) -> Data:
    """Changes `theirs`."""
    for _, statement in _statements(theirs):
        statement |= dict(zip(_slots(), statement.pop("support", ()), strict=False))
    return _keyed(theirs)


def keyed_record(ours: Data, theirs: Data, base: Hashes) -> Data:
    """Changes `ours`. An imported route is known by its text, wherever it now stands among the user's."""
    for (group, name), statement in _statements(ours):
        routes = statement.pop("support", [])
        keys: dict[int, str] = {}
        for slot in _slots():
            path, given = f"{group}/{name}/{slot}", theirs.get(group, {}).get(name, {}).get(slot)
            marks = [(base.get(f"{path}/text", _NO_TEXT), base[f"{path}/by"])] if f"{path}/by" in base else []
            if not (marks := marks + ([_mark(given)] if given else [])):
                break
            free = {n: _mark(route) for n, route in enumerate(routes) if n not in keys}
            found = [n for n, mark in free.items() if mark in marks]
            found += [
                n
                for n, (text, _) in free.items()
                if text in dict(marks) and (text != _NO_TEXT or len(routes) == 1)
            ]
            keys |= dict.fromkeys(found[:1], slot)
        statement |= {keys.get(n, f"support +{n}"): route for n, route in enumerate(routes)}
    return _keyed(ours)


def as_lists(data: Data) -> Data:
    """Changes `data`."""
    for _, statement in _statements(data):
        statement["support"] = [statement.pop(key) for key in list(statement) if _ROUTE.fullmatch(key)]
        statement["checks"] = list(statement.get("checks", {}).values())
        for key in ("support", "checks"):
            if not statement[key]:
                del statement[key]
    return data | ({"macros": list(data["macros"].values())} if "macros" in data else {})


def _keyed(data: Data) -> Data:
    for _, statement in _statements(data):
        checks: Data = {}
        for check in statement.pop("checks", ()):
            checks[unused(check.get("lean", "+"), checks, " {}")] = check
        statement |= {"checks": checks} if checks else {}
    macros: Data = {}
    for definition in data.pop("macros", ()):
        name = "".join(COMMAND.findall(definition)[1:2]).removeprefix("\\")
        macros[unused(name, macros, " {}")] = definition
    return data | ({"macros": macros} if macros else {})


def _statements(data: Data) -> Iterator[tuple[tuple[str, str], Data]]:
    return (((group, name), each) for group in STATEMENTS for name, each in data.get(group, {}).items())


def _slots() -> Iterator[str]:
    yield "support"
    yield from map("support {}".format, count(2))


def _mark(route: Data) -> tuple[str, str]:
    return item_hash(route.get("text")), item_hash(route.get("by"))
