"""What a goal's conditions say of how its samples must be built."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from kb.terms import chance
from kb.terms.binding import body_at, opened, whenever
from kb.terms.domains import type_fact
from kb.terms.goal import Goal
from kb.terms.reader import has_law
from kb.terms.sorts import REALS
from kb.terms.term import OUTCOME, SPACE, TRUE, Term, conjuncts, having, joined, make, size, walk
from kb.terms.types import is_linear, shape_of

DIMENSION = size("dimension_")
"""Of the space of vectors."""


class Rule(NamedTuple):
    """A condition read as a definition, such as `c == 2*a`, or `r(t + 1) <= r(t)/2` with equality."""

    condition: Term
    variables: tuple[Term, ...]
    offsets: tuple[int, ...]
    """What each argument adds to its variable."""
    guard: Term
    body: Term
    equation: Term
    sign: str
    """How the condition compares the symbol with the body."""


def by_name(symbols: frozenset[Term]) -> list[Term]:
    return sorted(symbols, key=lambda each: each.value)


def arguments(call: Term) -> list[Term]:
    return [arg for arg in call.args[1:] if arg.sort != "outcome"]


def member(function: Term) -> Term | None:
    """The random symbol that a function of the outcome is, or is a member of."""
    return function.args[0].args[0] if function.args and function.args[0].head == "apply" else None


def offset(term: Term, variable: Term) -> int | None:
    """The whole number that a term adds to a variable, if that is all that it does."""
    if term.head in ("+", "-") and len(term.args) == 2:
        for own, other in (term.args, term.args[::-1])[: 1 + (term.head == "+")]:
            if own == variable and other.head == "number" and other.sort == own.sort == "integer":
                return int(other.value) * (1 if term.head == "+" else -1)
    return 0 if term == variable else None


def unwrapped(relation: Term, *others: Term) -> tuple[list[Term], Term, Term]:
    """The variables of nested `forall`s, what they must meet, and what is then said."""
    variables: list[Term] = []
    guards: list[Term] = []
    while relation.head == "forall" and relation.args[0].head == "implies":
        is_outcome = relation.value[0] == "outcome"
        variable = OUTCOME if is_outcome else opened(relation, *others, *variables)[0]
        guard, relation = body_at(relation, variable).args
        variables.append(variable)
        guards += conjuncts(guard)
    return variables, joined("and", guards), relation


def is_endless(node: Term) -> bool:
    """Whether a `forall` is over more than outcomes or a finite range of integers."""
    ends = {each.head[0] for each in conjuncts(node.args[0].args[0])} if node.args[0].args else set()
    return node.value[0] != "outcome" and not (node.value[0] == "integer" and ends >= {"<", ">"})


def _is_only_looked_up(node: Term) -> bool:
    """Whether each variable of a `forall` is an integer, or only ever the whole argument of a function."""
    variables, _, claim = unwrapped(node)
    dense = {each for each in variables if each.sort not in ("integer", "outcome")}
    return all(part.head == "apply" or dense.isdisjoint(part.args) for part in walk(claim))


def split(relation: Term) -> list[Term]:
    """Its conjuncts, through `forall` too. The outcome goes innermost, where few variables depend on it."""
    parts = []
    for part in conjuncts(relation):
        if part.head != "forall" or part.args[0].head != "implies":
            parts.append(part)
            continue
        variable, body = opened(part)
        guard, claim = body.args
        for each in split(claim):
            if variable.sort == "outcome" and guard == TRUE and each.head == "forall":
                inner, said = opened(each, variable)
                if said.head == "implies" and variable not in said.args[0].free:
                    parts += split(whenever(inner, said.args[0], whenever(variable, TRUE, said.args[1])))
                    continue
            is_idle = guard == TRUE and variable not in each.free
            parts.append(each if is_idle else whenever(variable, guard, each))
    return parts


class Setting:
    def __init__(self, goal: Goal) -> None:
        # On a finite space every expectation exists, and only a symbol with a law leaves such spaces.
        supposed = [each for each in goal.supposed if not having(each, "Expectation")]
        conditions = [part for each in (*goal.conditions, *supposed) for part in split(each)]
        self.whole = make("and", goal.relation, *conditions)
        self.symbols = by_name(frozenset(DIMENSION if s == SPACE else s for s in self.whole.free))
        self.sizes = {size(n) for part in walk(self.whole) for n in shape_of(part.sort)} | {DIMENSION}
        self.calls = {call.args[0]: call for call in having(self.whole, "apply")}
        self.constants = sorted({part.value for part in having(self.whole, "number")})
        self.laws: dict[Term, Term] = {}
        for condition in list(conditions):
            self._note_law(condition, conditions)
        types = [type_fact(each, each) for each in self.symbols if each.sort in REALS]
        self.conditions = sorted(dict.fromkeys(c for c in (*types, *conditions) if c != TRUE), key=_stage)
        premises = having(goal.relation, "not")
        endless = [
            node for each in (*conditions, *premises) for node in having(each, "forall") if is_endless(node)
        ]
        self.quantified = {each for node in endless for each in node.free if each.sort == "function"}
        """The functions of which infinitely much is asked."""
        self.formulaic = {
            s for node in endless if not (node.loose or _is_only_looked_up(node)) for s in node.free
        }
        """Those among them that a table cannot serve."""
        self.symmetric = {
            c.args[1] for c in conditions if c.head == "==" and c.args[0].args == c.args[1:]
            and c.args[0].head == "transpose"
        }  # fmt: skip
        self.twins: dict[Term, Term] = {}
        """For a random symbol, the one whose values it takes so as to have the same law."""
        for condition in conditions:
            if condition.head == "same_law" and all(pair := [member(arg) for arg in condition.args]):
                old, new = (self.twins.get(each, each) for each in pair if each)
                if chance.is_random(old) and chance.is_random(new):
                    self.twins = {k: old if v == new else v for k, v in self.twins.items()} | {new: old}
        for twin, owner in self.twins.items():
            if law := self.laws.get(twin) or self.laws.get(owner):
                self.laws = {twin: law, owner: law} | self.laws
        self.rules: dict[Term, Rule] = {}
        for condition in sorted(conditions, key=lambda each: unwrapped(each)[2].head != "=="):
            for symbol, rule in _rules(condition):
                is_taken = symbol in (*self.rules, *self.laws, *self.twins, *self.twins.values())
                if not is_taken and _is_founded(symbol, self.rules | {symbol: rule}):
                    self.rules[symbol] = rule
                    break
        self._lend_laws()

    @property
    def borrowers(self) -> list[Term]:
        return [symbol for symbol, rule in self.rules.items() if rule.condition == TRUE]

    def _lend_laws(self) -> None:
        """A variable with no law may equal one that has a law, which is how the two come to be dependent."""
        single = [call for call in self.calls.values() if call.args[0].value[1] == "random"]
        lender = next((call.args[0] for call in single if call.args[0] in self.laws), None)
        for symbol in (call.args[0] for call in single):
            if lender and symbol not in self.laws and symbol not in self.rules:
                own, body = (make("apply", each, OUTCOME, value=(0,)) for each in (symbol, lender))
                self.rules[symbol] = Rule(TRUE, (), (), TRUE, body, make("==", own, body), "==")

    def _note_law(self, condition: Term, conditions: list[Term]) -> None:
        """A symbol with a law is drawn from it, which meets that condition and the one on its support."""
        variables, guard, law = unwrapped(condition)
        symbol = member(law.args[0]) if law.head == "law" else None
        if not symbol or not chance.is_random(symbol) or symbol in self.laws or len(variables) > 1:
            return
        is_whole = arguments(law.args[0].args[0]) == variables or make("iid", symbol) in conditions
        if is_whole and all(each.free.isdisjoint(variables) for each in law.args[1:]):
            self.laws[symbol] = law
            support = chance.support(law)
            met = [condition, *split(whenever(variables[0], guard, support) if variables else support)]
            conditions[:] = [each for each in conditions if each not in met]
            # It is drawn even where its range is empty, so the parameters must make a law there too.
            conditions += conjuncts(has_law(law.args[0], law.value, law.args[1:]).args[0]) * (guard != TRUE)


def _stage(condition: Term) -> int:
    """What is mended later must keep what was mended earlier, so sizes come first, and all points last."""
    if all(each.sort == "integer" for each in condition.free):
        return 0
    if all(each.sort in REALS for each in condition.free):
        return 1
    if condition.head in ("independent", "iid", "same_law"):
        return 2
    return 3 + any(map(is_endless, having(condition, "forall")))


def _rules(condition: Term) -> Iterator[tuple[Term, Rule]]:
    every, guard, claim = unwrapped(condition)
    variables = [each for each in every if each != OUTCOME]
    if claim.head not in (("==", "<=", ">=") if variables else ("==",)) or OUTCOME in guard.free:
        return
    mirrored = {"<=": ">=", ">=": "<="}.get(claim.head, "==")
    left, right = claim.args
    for side, body, sign in ((left, right, claim.head), (right, left, mirrored)):
        symbol, places = (side.args[0], arguments(side)) if side.head == "apply" else (side, [])
        offsets = [offset(*pair) for pair in zip(places, variables, strict=False)]
        fits = symbol.head == "symbol" and (side.sort == "real" or is_linear(side.sort))
        fits &= body.sort != "complex" and not (side.head == "apply" and any(side.value))
        fits &= len(places) == len(variables) and (OUTCOME in side.free) == (OUTCOME in every)
        fits &= sign == "==" or symbol in body.free  # A plain bound is better met by a table.
        if fits and None not in offsets and not any(each.sort == "function" for each in guard.free):
            steps = tuple(each or 0 for each in offsets)
            yield symbol, Rule(condition, tuple(variables), steps, guard, body, make("==", side, body), sign)


def _is_founded(start: Term, rules: dict[Term, Rule]) -> bool:
    """Whether every way back to a symbol leads to an earlier index, above some least one."""

    def lead(rule: Rule, symbol: Term) -> float:
        has_floor = any(c.head[0] == ">" and c.args[:1] == rule.variables for c in conjuncts(rule.guard))
        calls = [arguments(call) for call in having(rule.body, "apply") if call.args[0] == symbol]
        steps = [offset(at[0], rule.variables[0]) if has_floor and len(at) == 1 else None for at in calls]
        return max((inf if step is None else step - rule.offsets[0] for step in steps), default=inf)

    def returns(symbol: Term, ahead: float, seen: set[Term]) -> bool:
        rule = rules[symbol]
        for other in (rule.body.free | rule.guard.free) & rules.keys():
            total = ahead + lead(rule, other)
            if total >= 0 if other == start else other not in seen and returns(other, total, seen | {other}):
                return True
        return False

    return not returns(start, 0, set())
