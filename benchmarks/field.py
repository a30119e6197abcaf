"""A seeded field of 250 properties, 900 implications and 220 objects, for `kb deduce`."""

import json
import random
from pathlib import Path

import corpus
import z3

PROPERTIES, IMPLICATIONS, OBJECTS = 250, 900, 220
STATED = 10
"""Traits of each object. Each has a statement of its own, as each implication does."""

Trait = tuple[int, bool]


def write_field(root: Path, *, tangled: bool = False) -> None:
    """In a nested field, stronger properties imply weaker ones, and a few exclude one another.

    In a tangled one they are drawn with no order and with any sign, so that much follows only by cases.
    """
    chance, solver = random.Random(0), z3.SolverFor("QF_FD")
    atoms = [z3.Bool(f"p{number}") for number in range(PROPERTIES)]

    def formula(trait: Trait) -> z3.BoolRef:
        return atoms[trait[0]] if trait[1] else z3.Not(atoms[trait[0]])

    theorems: list[dict[str, object]] = []
    while len(theorems) < IMPLICATIONS:
        *premises, conclusion = (_tangled if tangled else _nested)(chance)
        solver.push()
        solver.add(z3.Implies(z3.And(*map(formula, premises)), formula(conclusion)))
        # Every property stays possible, and so does its absence.
        if solver.consequences([], atoms) != (z3.sat, []):
            solver.pop()
        else:
            theorems.append({"if": list(map(_written, premises)), "then": _written(conclusion)})
    properties = {f"p{number}": f"Property {number}." for number in range(PROPERTIES)}
    _write(root, "FIELD-1", {"properties": properties})
    for start in range(0, IMPLICATIONS, 30):
        _write(root, f"THEOREMS-{start // 30}", {"results": _results(theorems[start : start + 30])})
    for number in range(OBJECTS):
        traits: list[Trait] = []
        for property in chance.sample(range(PROPERTIES), PROPERTIES):
            both = [(property, True), (property, False)]
            if len(traits) < STATED and all(
                solver.check(*map(formula, [*traits, t])) == z3.sat for t in both
            ):
                traits.append(chance.choice(both))
        facts: list[dict[str, object]] = [{"object": "it", "has": _written(trait)} for trait in traits]
        _write(
            root,
            f"OBJECT-{number}",
            {"objects": {"it": {"title": f"Object {number}"}}, "results": _results(facts)},
        )


def _nested(chance: random.Random) -> list[Trait]:
    count = chance.choices([2, 3, 4], [55, 35, 10])[0]
    *premises, conclusion = sorted(chance.sample(range(PROPERTIES), count), reverse=True)
    return [*((each, chance.random() > 0.05) for each in premises), (conclusion, chance.random() > 0.08)]


def _tangled(chance: random.Random) -> list[Trait]:
    count = chance.choices([2, 3, 4], [12, 58, 30])[0]
    return [(each, chance.random() > 0.5) for each in chance.sample(range(PROPERTIES), count)]


def _written(trait: Trait) -> str:
    return f"{'' if trait[1] else 'not '}FIELD-1/p{trait[0]}"


def _results(facts: list[dict[str, object]]) -> dict[str, object]:
    return {
        f"R{number}": {"text": "As stated.", "states": fact, "support": {"by": "citation"}}
        for number, fact in enumerate(facts)
    }


def _write(root: Path, record_id: str, groups: dict[str, object]) -> None:
    corpus.write(root / f"records/{record_id}.yaml", json.dumps({"title": record_id, **groups}, indent=1))
