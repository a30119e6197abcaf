"""Deduction on seeded small theories, against a listing of every way to give an object its properties."""

import random
from collections import Counter
from itertools import product

import pytest

from kb.model.records import Record
from kb.model.status import STATUSES
from kb.model.traits import Trait
from kb.reasoning.deduction.stated import Stated
from kb.reasoning.deduction.theory import Theory
from kb.reasoning.facts import Facts
from kb.reasoning.report import Report

OBJECTS = ["N-1/x", "N-1/y", "N-1/z"]


class Case:
    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        self.properties = [f"N-1/p{n}" for n in range(chance.randint(3, 7))]
        self.worlds = [
            set(map(Trait, self.properties, values))
            for values in product((True, False), repeat=len(self.properties))
        ]
        sizes = chance.choice([[0, *[1] * 9, *[2] * 9], [2, 2, 3], [2]])
        self.said, results = {}, {}
        for number in range(chance.randint(3, 4 * len(self.properties))):
            items = [self.item(sizes) for _ in range(chance.choice([1, 1, 1, 2, 3]))]
            fate = chance.choice([{"support": {"by": "citation"}}] * 8 + [{}, {"withdrawn": "Wrong."}])
            results[f"s{number}"] = {"text": "It is so.", "states": list(map(written, items)), **fate}
            self.said[f"N-1/s{number}"] = items
        self.supported = {f"N-1/{name}" for name, entry in results.items() if "support" in entry}
        self.unproved = {f"N-1/{name}" for name, entry in results.items() if len(entry) == 2}
        subjects = {"properties": self.properties, "objects": OBJECTS}
        subjects = {group: {address[4:]: "Words." for address in each} for group, each in subjects.items()}
        record = Record.model_validate({"title": "T", "results": results, **subjects})
        self.report = Report(Facts({"N-1": record}, STATUSES))
        self.deductions = self.report.deductions

    def traits(self, count):
        pick = self.chance.choices if self.chance.random() < 0.1 else self.chance.sample
        return [Trait(name, self.chance.random() < 0.5) for name in pick(self.properties, k=count)]

    def item(self, sizes):
        if self.chance.random() < 0.2:
            return self.chance.choice(OBJECTS), [], self.traits(self.chance.choice([1, 1, 2]))
        return "", self.traits(self.chance.choice(sizes)), self.traits(self.chance.choice([1, 1, 1, 2]))

    def models(self, statements, subject=""):
        items = [
            item for statement in statements for item in self.said[statement] if item[0] in ("", subject)
        ]
        return [w for w in self.worlds if all(w >= {*then} or not w >= {*given} for _, given, then in items)]

    def entail(self, statements, premises, conclusions, subject=""):
        meeting = [world for world in self.models(statements, subject) if world >= {*premises}]
        return all(conclusions and world >= {*conclusions} for world in meeting)

    def known(self, statements, subject):
        models = self.models(statements, subject)
        return dict(set.intersection(*models)) if models else {}

    def answer(self, premises, conclusions):
        if not self.models(self.supported):
            return "open", []
        if self.entail(self.supported, premises, conclusions):
            return "follows", []
        found = [
            subject
            for subject in OBJECTS
            if (models := self.models(self.supported, subject))
            and all(w >= {*premises} and not (conclusions and w >= {*conclusions}) for w in models)
        ]
        return "counterexample" if found else "open", found

    def assert_just_enough(self, argument, premises, conclusions, subject=""):
        because = set(argument.because)
        assert because <= self.supported
        assert self.entail(because, premises, conclusions, subject)
        assert not any(self.entail(because - {each}, premises, conclusions, subject) for each in because)
        assert {step.statement for step in argument.steps} - {""} == because
        shown = set()
        for statement, given, conclusion in argument.steps:
            if statement:
                assert self.entail([statement], given, [conclusion] if conclusion else [], subject)
            assert argument.method == "cases" or shown >= {*given}
            shown.add(conclusion)
        if argument.method == "chain" and conclusions:
            supposed = {step.conclusion for step in argument.steps if not step.statement}
            assert supposed <= {*premises}


def written(item):
    subject, premises, conclusions = item
    given, then = list(map(str, premises)), list(map(str, conclusions))
    return {"object": subject, "has": then} if subject else {"if": given, "then": then}


@pytest.fixture(scope="module")
def cases():
    return [Case(seed) for seed in range(400)]


def test_each_object_gets_all_that_follows_and_just_enough_statements(cases):
    methods = Counter()
    for case, subject in product(cases, OBJECTS):
        assert case.deductions.traits(subject) == case.known(case.supported, subject)
        for trait in map(Trait._make, case.deductions.traits(subject).items()):
            argument = case.deductions.why(subject, trait.property)
            case.assert_just_enough(argument, [], [trait], subject)
            methods[argument.method] += 1
    assert min(methods[method] for method in ("chain", "contradiction", "cases")) > 50


def test_questions_get_the_right_answer(cases):
    answers = Counter()
    for case, (given, then) in product(cases, [(0, 1), (1, 1), (2, 1), (1, 2), (2, 0), (3, 2)]):
        premises, conclusions = case.traits(given), case.traits(then)
        answer = case.deductions.ask(premises, conclusions)
        assert (answer.answer, list(answer.objects)) == case.answer(premises, conclusions)
        if answer.argument:
            case.assert_just_enough(answer.argument, premises, conclusions)
        for subject in answer.objects:
            because = case.deductions.witnessed(subject, premises, conclusions).because
            assert not premises or case.entail(because, [], premises, subject)
            assert not conclusions or case.entail(because, conclusions, [], subject)
        answers[answer.answer] += 1
    assert len(answers) == 3
    assert min(answers.values()) > 200


def test_a_contradiction_is_found_whenever_there_is_one_and_has_nothing_to_spare(cases):
    def clash(case, statements):
        return not all(case.models(statements, subject) for subject in OBJECTS)

    for case in cases:
        assert bool(case.deductions.contradictions) == clash(case, case.supported)
        for subject, statements in case.deductions.contradictions:
            assert set(statements) <= case.supported
            assert not case.models(statements, subject)
            assert not any(clash(case, set(statements) - {each}) for each in statements)
    assert 50 < sum(bool(case.deductions.contradictions) for case in cases) < 300


def test_what_is_lost_with_a_statement(cases):
    losses = 0
    for case in cases:
        for statement in sorted(case.supported)[:2]:
            lost = case.deductions.without([statement])
            for subject in OBJECTS:
                before, after = (case.known(case.supported - gone, subject) for gone in (set(), {statement}))
                assert set(lost.get(subject, ())) == before.items() - after.items()
            losses += bool(lost)
    assert losses > 100


def test_an_open_statement_is_on_the_work_list_just_when_it_follows(cases):
    listed = 0
    for case in (case for case in cases if not case.deductions.contradictions):
        following = {
            statement
            for statement in case.unproved
            if all(case.entail(case.supported, given, then, of) for of, given, then in case.said[statement])
        }
        assert {task.address for task in case.report.work if task.kind == "already-follows"} == following
        listed += len(following)
    assert listed > 20


def test_in_a_small_table_a_long_statement_makes_no_other_seem_needed():
    def implies(a, b):
        return Stated("", (Trait(f"p{a}", True),), (Trait(f"p{b}", True),))

    facts = {"long": [implies(n, n + 1) for n in range(30)], "shortcut": [implies(0, 29)]}
    theory = Theory([], facts | {"start": [Stated("x", (), (Trait("p0", True),))]})
    assert theory.why("x", Trait("p30", True)).because == ["start", "long"]
