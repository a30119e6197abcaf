"""Walks and fixed points on a graph of addresses, with no recursion."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, MutableMapping, Sequence
from typing import TypeVar

T = TypeVar("T")
Edges = Mapping[str, Sequence[str]]


def reachable(starts: Iterable[T], neighbours: Callable[[T], Iterable[T] | None]) -> list[T]:
    """The starts and all that they lead to, nearest first."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for address in found:
        for other in neighbours(address) or ():
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def ordered(premises: Edges) -> tuple[list[str], list[list[str]]]:
    """The keys with premises before what uses them, as far as cycles allow, and those cycles."""
    order: list[str] = []
    cycles: list[list[str]] = []
    done: set[str] = set()
    reported: set[str] = set()
    for start in premises:
        if start in done:
            continue
        path = {start: iter(premises[start])}
        while path:
            address = next(reversed(path))
            for premise in path[address]:
                if premise in path:
                    if address not in reported and premise not in reported:
                        trail = list(path)
                        cycles.append(trail[trail.index(premise) :])
                        reported.update(cycles[-1])
                elif premise not in done and premise in premises:
                    path[premise] = iter(premises[premise])
                    break
            else:
                path.popitem()
                done.add(address)
                order.append(address)
    return order, cycles


def fixed_point(
    region: Sequence[str], evaluate: Callable[[str], T], values: MutableMapping[str, T], dependants: Edges
) -> None:
    """Update `values` until nothing in the region changes. In a good order, each is evaluated once."""
    queue = deque(region)
    settled: set[str] = set()
    while queue:
        address = queue.popleft()
        settled.add(address)
        if (value := evaluate(address)) != values.get(address):
            values[address] = value
            for dependant in dependants.get(address, ()):
                if dependant in settled:
                    settled.remove(dependant)
                    queue.append(dependant)
