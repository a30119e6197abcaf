"""Random edits, renames, runs and confirmations, against a model of what a person has vouched for."""

import random
import shutil
from dataclasses import dataclass, field

import pytest
import yaml

from kb.edit.changes import commit
from kb.model.status import GREEN
from kb.server import drafts

from sandbox import Sandbox

TESTS = """
import kb
from kb import expect
from library import LIMIT

def test_plain():
    assert open("data.txt").read() != "0"

def test_limit():
    expect.at_most(1, LIMIT)

def test_against():
    assert LIMIT < 9
"""
RECORD = r"""
title: t
symbols: {x: real}
formulas: {gap: x**2 + 1, shown: x + 1}
assumptions:
  small: {text: Small., condition: x < 1}
  tiny: {text: Tiny., condition: x < 0, implies: small}
claims:
  lemma: {text: Lemma 0., support: [{by: citation}]}
  whole: {text: Whole 0., checks: [{holds: gap > 0, complete: true}]}
  bound:
    text: Bound 0, $\formula{shown}$.
    assumes: [tiny]
    support: [{uses: [lemma]}]
    checks: [{holds: shown < 5}, {run: "checks/test_a.py::test_against", without: tiny}]
  tested:
    text: Tested 0.
    support: [{uses: [whole]}]
    checks: [{run: "checks/test_a.py::test_plain"}, {run: "checks/test_a.py::test_limit"}]
  top: {text: Top 0., support: [{uses: [bound, tested]}]}
"""
USES = {"bound": ["lemma"], "tested": ["whole"], "top": ["bound", "tested"]}
CHECKED = ("whole", "bound", "tested")


@dataclass
class World:
    """A statement is known by the first word of its text, which no edit changes."""

    box: Sandbox
    rng: random.Random
    record: str = "NOTE-1"
    count: int = 1
    vouched: dict = field(default_factory=dict)
    heard: dict = field(default_factory=dict)

    @property
    def path(self):
        return f"records/{self.record}.yaml"

    def read(self):
        data = yaml.safe_load(self.box.read(self.path))
        return data, {claim["text"].split()[0].lower(): name for name, claim in data["claims"].items()}

    def write(self, data):
        self.box.write(self.path, yaml.safe_dump(data, sort_keys=False))

    def says(self, key):
        data, names = self.read()
        words = [data["claims"][names[key]]["text"]]
        if key == "bound":
            conditions = [assumption["condition"] for assumption in data["assumptions"].values()]
            words += [data["formulas"]["shown"], data["symbols"]["x"], *conditions]
        return words

    def means(self, key):
        data, names = self.read()
        more = [data["formulas"]["gap"], data["symbols"]["x"]] if key == "whole" else []
        return self.says(key), more, ["without" in check for check in data["claims"][names[key]]["checks"]]

    def fresh(self, stem):
        self.count += 1
        return f"{stem}{self.count}"

    def reword(self):
        data, names = self.read()
        claim = data["claims"][self.rng.choice(list(names.values()))]
        first, _, rest = claim["text"].partition(" ")
        claim["text"] = f"{first} {self.rng.randrange(3)}{rest[1:]}"
        self.write(data)

    def change_mathematics(self):
        data, names = self.read()
        holder, key, values = self.rng.choice(
            [
                (data["formulas"], "gap", ["x**2 + 1", "x**4 + 1", "x + 1"]),
                (data["formulas"], "shown", ["x + 1", "x + 2"]),
                (data["symbols"], "x", ["real", "integer"]),
                (data["assumptions"]["tiny"], "condition", ["x < 0", "x < -1", "x < 7"]),
                (data["claims"][names["bound"]]["checks"][1], "without", [None]),
            ]
        )
        if value := self.rng.choice(values):
            holder[key] = value
        else:
            holder.pop(key, None)
        self.write(data)

    def change_code(self):
        file, template = self.rng.choice([("data.txt", "{}"), ("library.py", "LIMIT = {}")])
        self.box.write(file, template.format(self.rng.randrange(4)))

    def rename_record(self):
        data, new = self.read()[0], self.fresh("NOTE-")
        if way := self.rng.randrange(3):
            (self.box.root / self.path).unlink()
            if way == 1:
                data["formerly"] = [*data.get("formerly", ()), self.record]
            self.record = new
            self.write(data)
        else:
            self.box.rename(self.record, new)
            self.record = new

    def rename_statement(self):
        data, names = self.read()
        old, new, way = self.rng.choice(list(names.values())), self.fresh("s"), self.rng.randrange(3)
        if way == 0:
            self.box.rename(f"{self.record}/{old}", new)
            return
        data["claims"] = {new if name == old else name: claim for name, claim in data["claims"].items()}
        for route in (route for claim in data["claims"].values() for route in claim.get("support", ())):
            if "uses" in route:
                route["uses"] = [new if name == old else name for name in route["uses"]]
        if way == 1:
            data["claims"][new]["formerly"] = [*data["claims"][new].get("formerly", ()), old]
            self.write(data)
        else:
            text = yaml.safe_dump(data, sort_keys=False)
            draft = drafts.OpenRecord(id=self.record, base=self.box.read(self.path), text=text)
            commit(self.box.root, lambda project: drafts.plan(project, draft))

    def confirm(self):
        key, name = self.rng.choice(list(self.read()[1].items()))
        self.box.confirm(f"{self.record}/{name}")
        self.vouch(key)

    def vouch(self, key):
        if key in CHECKED:
            self.vouched[key] = self.means(key)
        self.heard[key] = {premise: self.says(premise) for premise in USES.get(key, ())}

    def verify(self):
        self.box.verify()

    def compare_with_the_model(self):
        project, names = self.box.load(), self.read()[1]
        assert not project.errors
        for key, name in names.items():
            found = project.report.statements[f"{self.record}/{name}"]
            suspect = [p for p, said in self.heard[key].items() if self.says(p) != said]
            assert found.suspect == tuple(f"{self.record}/{names[p]}" for p in suspect)
            if key in CHECKED:
                has_changed = self.means(key) != self.vouched[key]
                assert bool(found.changed) == has_changed
                assert not (has_changed and found.verification in GREEN)
                assert has_changed or found.verification != "stale"


def statuses(statements):
    return {
        address: (
            s.standing,
            s.verification,
            s.certified,
            s.at_risk,
            s.suspect,
            [c.outcome for c in s.checks],
        )
        for address, s in statements.items()
    }


@pytest.mark.parametrize("seed", range(3))
def test_statuses_equal_a_clean_runs_and_no_changed_meaning_is_green(box, tmp_path, seed):
    world = World(box, random.Random(seed))
    box.record("NOTE-1", RECORD)
    for file, content in {"checks/test_a.py": TESTS, "data.txt": "1", "library.py": "LIMIT = 1"}.items():
        box.write(file, content)
    assert all(s.verification in GREEN for s in box.verify().values() if s.checks)
    for key in world.read()[1]:
        world.vouch(key)
    edits = [world.reword, world.change_mathematics, world.change_code, world.confirm, world.confirm]
    renames = [world.rename_record, world.rename_statement]
    for turn in range(3):
        steps = [*world.rng.choices(edits, k=7), *world.rng.choices(renames, k=3), world.verify]
        for step in world.rng.sample(steps, len(steps)):
            step()
            world.compare_with_the_model()
        incremental = statuses(box.verify())
        world.compare_with_the_model()
        clean = Sandbox(tmp_path / f"clean-{turn}")
        ignored = shutil.ignore_patterns("build", "certificates", "__pycache__")
        shutil.copytree(box.root, clean.root, dirs_exist_ok=True, ignore=ignored)
        assert statuses(clean.verify(locked=True)) == incremental
