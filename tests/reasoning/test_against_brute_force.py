"""Standing, needs and impact, against a listing of what every derivation needs and contains."""

import random
from itertools import count, product

import pytest

from kb.model.records import Record
from kb.model.results import blank
from kb.reasoning.facts import Facts
from kb.reasoning.report import Report

ASSUMPTIONS = ["a", "b", "c", "d"]
STATEMENTS = ["p", "q", "r", "s", "t", "u"]


def random_record(rng):
    def some(names, most):
        return rng.sample(names, rng.randint(0, most))

    def route():
        return {
            "by": rng.choice(["proof", "citation", "inference"]),
            "uses": some(STATEMENTS, 2),
            "assumes": some(ASSUMPTIONS, 1),
            "discharges": some(ASSUMPTIONS, 1),
        }

    def statement():
        routes = [route() for _ in range(rng.choice([0, 1, 2, 2, 3]))]
        withdrawn = "gone" if rng.random() < 0.08 else ""
        checks = [
            {"holds": f"{next(numbers)} > 0", **rng.choice([{"complete": True}, {"refutes": True}, {}])}
            for _ in range(rng.choice([0, 0, 0, 1, 2]))
        ]
        assumes = some(ASSUMPTIONS, 1)
        return {"text": "x", "assumes": assumes, "support": routes, "withdrawn": withdrawn, "checks": checks}

    numbers = count()

    implies = {name: {"implies": some(ASSUMPTIONS, 1) if rng.random() < 0.4 else []} for name in ASSUMPTIONS}
    return {"title": "x", "assumptions": implies, "results": {name: statement() for name in STATEMENTS}}


def report_of(data, rng):
    """The report after a run with random results, which are also noted on `data`'s checks."""
    records = {"X-1": Record.model_validate(data)}
    before, results = Report(Facts(records, {})), {}
    for name, statement in data["results"].items():
        for check, found in zip(statement["checks"], before.statements[f"X-1/{name}"].checks, strict=True):
            check["ran"] = rng.choice(["symbolic", "symbolic", "exact", "numeric", "failed", "never"])
            if check["ran"] == "failed":
                results[found.key] = blank("failed", "")
            elif check["ran"] != "never":
                results[found.key] = blank("passed", "") | {"method": check["ran"]}
    lock = {address: [before.agreements.current(address)] for address in before.statements}
    return Report(Facts(records, {}, results={"checks": results, "mutations": {}}, lock=lock))


def passed(check):
    return check["ran"] not in ("failed", "never")


def is_refuted(statement):
    return any(check.get("refutes") and passed(check) for check in statement["checks"])


def is_out(statement):
    return statement["withdrawn"] or is_refuted(statement)


def is_proved(statement):
    checks = statement["checks"]
    complete = any(check.get("complete") and check["ran"] in ("symbolic", "exact") for check in checks)
    return complete and all(map(passed, checks)) and not is_refuted(statement)


def routes_of(statement, *, honour_out):
    if is_out(statement):
        if honour_out:
            return []
    elif any(check.get("refutes") for check in statement["checks"]):
        return []
    own_check = {"by": "check", "uses": [], "assumes": [], "discharges": []}
    return statement["support"] + [own_check] * is_proved(statement)


def grown(data, names):
    found = set(names)
    while more := {b for a in found for b in data["assumptions"][a]["implies"]} - found:
        found |= more
    return frozenset(found)


def derivations(data, *, honour_out=True):
    """For each statement, every (needs, statements contained, kind of first route) that a finite tree has."""
    found = {name: set() for name in STATEMENTS}
    while True:
        before = sum(map(len, found.values()))
        for name, statement in data["results"].items():
            for route in routes_of(statement, honour_out=honour_out):
                for below in product(*({tree[:2] for tree in found[premise]} for premise in route["uses"])):
                    inherited = frozenset().union(*(needs for needs, _ in below)) - grown(
                        data, route["discharges"]
                    )
                    needs = grown(data, statement["assumes"] + route["assumes"]) | inherited
                    found[name].add(
                        (needs, frozenset({name}).union(*(inside for _, inside in below)), route["by"])
                    )
        if sum(map(len, found.values())) == before:
            return found


def names(addresses):
    return {address.partition("/")[2] for address in addresses}


def common(trees):
    return frozenset.intersection(*(tree[0] for tree in trees))


@pytest.mark.parametrize("batch", range(8))
def test_random_graphs(batch):
    rng, seen = random.Random(batch), set()
    for _ in range(50):
        data = random_record(rng)
        report = report_of(data, rng)
        trees, otherwise = derivations(data), derivations(data, honour_out=False)
        for name, source in data["results"].items():
            statement = report.statements[f"X-1/{name}"]
            assert (statement.verification == "proved") == is_proved(source)
            assert (statement.verification == "refuted") == is_refuted(source)
            seen.add(statement.verification)
            unsupported = "out" if is_out(source) else "undermined" if otherwise[name] else "open"
            assert statement.standing == ("supported" if trees[name] else unsupported)
            assert names(statement.needs) == (
                common(trees[name]) if trees[name] else grown(data, source["assumes"])
            )
            ever = frozenset().union(*(tree[0] for tree in trees[name]))
            assert names(report.sometimes_needs(statement.address)) == ever - names(statement.needs)
        assert [len(report.counted_by(task)) for task in report.work] == [task.weight for task in report.work]
        for target in ASSUMPTIONS + STATEMENTS:
            impact = report.impact(f"X-1/{target}")
            avoiding = {
                s: {t for t in trees[s] if target not in t[0] | t[1]} for s in STATEMENTS if s != target
            }
            assert names(impact.lost) == {s for s, left in avoiding.items() if trees[s] and not left}
            assert names(impact.kept) == {s for s, left in avoiding.items() if left and left != trees[s]}
            spared = {
                s
                for s in STATEMENTS
                for route in routes_of(data["results"][s], honour_out=True)
                if avoiding.get(s)
                and target in grown(data, route["discharges"]) - grown(data, route["assumes"])
                and all(trees[premise] for premise in route["uses"])
                and names(impact.lost) & set(route["uses"])
            }
            assert names(report.discharging(impact)) == spared
            seen |= {"discharged"} if spared else set()
            for address, price in impact.kept.items():
                (name,) = names([address])
                assert names(price.assumptions) == common(avoiding[name]) - common(trees[name])
                assert set(price.routes) == {tree[2] for tree in avoiding[name]}
    assert seen >= {"proved", "refuted", "tested", "failing", "pending", "discharged"}


def test_a_deep_chain_needs_no_recursion():
    steps = {f"s{n}": {"text": "x", "support": [{"uses": f"s{n - 1}"}] * 2} for n in range(3000, 0, -1)}
    base = {"s0": {"text": "x", "assumes": "a", "support": "given"}}
    record = Record.model_validate({"title": "x", "assumptions": {"a": "a"}, "results": steps | base})
    report = Report(Facts({"X-1": record}, {}))
    assert report.statements["X-1/s3000"].needs == {"X-1/a"}
    assert len(report.impact("X-1/s0").lost) == 3000
    assert len(report.why("X-1/s3000").weakest) == 3000
    assert report.work[0][:2] == ("no-counterexample", "X-1/a")
