"""A proof under construction. It applies the kernel's rules, and proves the premises that they ask for."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, NamedTuple, NoReturn

from kb.kernel.context import Context, Lines
from kb.kernel.inference import Refusal
from kb.kernel.rules import RULES
from kb.prover import samples
from kb.terms.binding import fresh, whenever
from kb.terms.errors import FormulaError
from kb.terms.prefix import prefix
from kb.terms.sorts import NUMBERS
from kb.terms.term import TRUE, Term, conjuncts

QUICK, ALGEBRA, CALCULUS = 0, 1, 4
"""Efforts: signs alone; rewriting and lemmas too; and from 2 on, so many rounds of calculus and cases."""


class Stuck(Exception):
    """This line of search leads nowhere."""

    unclosed: "tuple[Draft, Term] | None" = None
    """The innermost claim that had to be proved, and was not."""


class OutOfTime(Exception):
    unclosed: "tuple[Draft, Term] | None" = None
    """The innermost claim that was getting full effort."""


FAILURES = (Stuck, Refusal, FormulaError, RecursionError)


class Step(NamedTuple):
    line: int
    uses: Lines
    rule: str
    args: tuple[Term, ...]
    """For a proof within the proof: what it assumes, what it shows, and perhaps its variable."""
    inner: "list[Step] | None" = None


@dataclass
class Draft:
    strategy: Callable[["Draft", Term, int], None]
    """Makes a claim a fact with some effort, or raises one of `FAILURES`."""
    evaluator: Callable[["Draft", Term], Term]
    deadline: float
    samples: list[samples.Sample]
    symbols: frozenset[Term]
    context: Context = field(default_factory=Context)
    facts: list[Term] = field(default_factory=list)
    """Those worth telling z3 of: what is assumed, and what was proved for its sake."""
    values: dict[Term, Term] = field(default_factory=dict)
    """For a sum, an integral, a limit, a derivative or a choice, the fact that gives its value."""
    signs: dict[Term, Term] = field(default_factory=dict)
    """For an atom, the fact that gives its sign."""
    steps: list[Step] = field(default_factory=list)
    doubts: list[Term] = field(default_factory=list)
    """Relations that it would have helped to know, on which a proof may split."""
    failed: dict[object, int] = field(default_factory=dict)
    """What has been tried in vain, or is being tried, with the effort."""
    sought: set[object] = field(default_factory=set)
    """What is being evaluated, here or in an outer proof, so that its own premises do not ask for it."""
    lines: Iterator[int] = field(default_factory=count)

    # The rest serves goals about vectors, matrices, chance or all points, which are `structured`.
    structured: bool = False
    about: Term = TRUE
    """What is to be proved in the end."""
    instances: list[Term] = field(default_factory=list)
    """Of general facts."""
    hints: list[Term] = field(default_factory=list)
    """Facts that z3 is told of only if its counterexample breaks them."""
    equations: list[Term] = field(default_factory=list)
    """Facts to rewrite with, in order."""
    algebra: Any = None
    done: set[Any] = field(default_factory=set)
    """What has been looked at for equations."""
    reducing: bool = False

    def assume(self, relation: Term) -> None:
        self.context.add(relation, next(self.lines))
        self.facts += conjuncts(relation)

    def knows(self, claim: Term) -> bool:
        return self.context.find(claim) is not None

    def evaluate(self, node: Term) -> Term:
        """The fact that gives a sum, an expectation or the like its value."""
        return self.evaluator(self, node)

    @contextmanager
    def seeking(self, what: object) -> Iterator[None]:
        """So that its own premises do not ask for it."""
        if what in self.sought:
            raise Stuck
        self.sought.add(what)
        try:
            yield
        finally:
            self.sought.discard(what)

    def check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime

    def prove(self, claim: Term, effort: int = ALGEBRA) -> Term:
        self.check_time()
        if not self.knows(claim):
            if self.failed.get(claim, -1) >= effort:
                raise Stuck
            self.failed[claim] = effort
            try:
                self.strategy(self, claim, effort)
                if not self.knows(claim):
                    raise Stuck
            except (Stuck, OutOfTime) as failure:
                if isinstance(failure, Stuck) or effort == CALCULUS:
                    failure.unclosed = failure.unclosed or (self, claim)
                raise
        return claim

    def can(self, claim: Term, effort: int = QUICK) -> bool:
        with suppress(*FAILURES):
            self.prove(claim, effort)
            return True
        return False

    def briefly(self, attempt: Callable[[], Term]) -> Term:
        """With part of the time that is left, so that one hopeless attempt does not starve the next."""
        deadline = self.deadline
        self.deadline -= 0.4 * (deadline - time.monotonic())
        try:
            return attempt()
        except OutOfTime:
            raise Stuck from None
        finally:
            self.deadline = deadline

    def is_plausible(self, claim: Term) -> bool:
        return all(samples.may_hold(claim, sample) for sample in self.samples)

    def doubt(self, relation: Term) -> None:
        if relation not in self.doubts:
            self.doubts.append(relation)

    def apply(self, rule: str, *args: Term, effort: int = ALGEBRA) -> Term:
        """The rule's conclusion, now a fact."""
        name, _, word = rule.partition(" ")
        premises, conclusion = RULES[name](word, *args)
        if conclusion not in self.context.facts:
            if not all(map(self.is_plausible, premises)):
                for premise in premises:
                    if not self.is_plausible(premise) and any(
                        samples.may_hold(premise, s) for s in self.samples
                    ):
                        self.doubt(premise)
                raise Stuck
            uses = frozenset().union(*(self.context.find(self.prove(p, effort)) or () for p in premises))
            self._add(conclusion, uses, rule, args)
        return conclusion

    def variable(self, sort: str, like: Term | None = None) -> Term:
        return fresh(sort, *self.symbols, like=like)

    def inner(self, variable: Term | None, assumed: Term) -> "Draft":
        """Where more is assumed. Unless it is given to `close`, it serves only to look ahead."""
        new = [variable] if variable else []
        numbers = [each for each in new if each.sort in NUMBERS]
        inner = replace(
            self, samples=samples.extended(self.samples, numbers, assumed), symbols=self.symbols.union(new),
            context=self.context.inner(), facts=list(self.facts), values=dict(self.values),
            signs=dict(self.signs), steps=[], doubts=[], failed={}, instances=list(self.instances),
            hints=list(self.hints), equations=list(self.equations), algebra=None, done=set(self.done),
            reducing=False,
        )  # fmt: skip
        inner.assume(assumed)
        return inner

    def close(self, inner: "Draft", variable: Term | None, assumed: Term, shown: Term) -> Term:
        if (uses := inner.context.find(shown)) is None:
            raise Stuck
        fact = whenever(variable, assumed, shown)
        self._add(fact, uses, "", (assumed, shown, *([variable] if variable else [])), inner.steps)
        return fact

    def _add(
        self, fact: Term, uses: Lines, rule: str, args: tuple[Term, ...], inner: list[Step] | None = None
    ) -> None:
        line = next(self.lines)
        self.context.add(fact, line)
        self.steps.append(Step(line, uses, rule, args, inner))

    def written(self, claims: list[Term]) -> list[Any]:
        """The steps on which the claims rest, as a certificate holds them."""
        return _written(self.steps, set().union(*(self.context.find(claim) or () for claim in claims)))


def _written(steps: list[Step], needed: set[int]) -> list[Any]:
    kept: list[Any] = []
    for step in reversed(steps):
        if step.line in needed:
            needed |= step.uses
            if step.inner is None:
                kept.append([step.rule, *map(prefix, step.args)])
                continue
            assumed, shown, *variables = step.args
            let = {"let": [variables[0].name, variables[0].sort]} if variables else {}
            kept.append(
                {
                    **let,
                    "assume": prefix(assumed),
                    "proof": _written(step.inner, needed),
                    "show": prefix(shown),
                }
            )
    return kept[::-1]


def first(*attempts: Callable[[], Term]) -> Term:
    """What the first attempt that does not fail gives."""
    for attempt in attempts:
        with suppress(*FAILURES):
            return attempt()
    raise Stuck


def stuck() -> NoReturn:
    """For a branch of an expression."""
    raise Stuck
