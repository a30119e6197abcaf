"""A certificate, and the check of it against a goal.

A certificate is JSON: a `proof` of the relation, a `point`, and a proof that this `meets` the conditions.
A proof is a list of steps. A step is a list of a rule's name and its terms, or else a proof within a proof:
`{"let": [name, sort], "assume": relation, "proof": [...], "show": relation}`, whose `let` may be left out.

A point gives each symbol a term. Random symbols are built from *sources*, which it names with a prime and
gives a law, as in `"S'": "Normal 0 1"`. Each is an iid sequence, and they are independent of one another.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from kb.kernel.context import Context, Lines
from kb.kernel.inference import Refusal, require
from kb.kernel.rules import RULES
from kb.terms import chance
from kb.terms.binding import bind, substituted, total, whenever
from kb.terms.domains import fits, type_fact
from kb.terms.goal import Goal
from kb.terms.prefix import from_prefix, prefix
from kb.terms.reader import has_law
from kb.terms.term import OUTCOME, TRUE, Term, having, make, symbol

MAX_STEPS = 5000
MAX_TEXT = 50_000
"""In characters, of one term."""


class Line(NamedTuple):
    """Lines are numbered by their place in a proof, from 0."""

    depth: int
    rule: str
    """With its word, as in `lemma exp-add`; or `condition`, `given`, `assume` or `show`."""
    fact: Term
    uses: Lines = frozenset()
    variable: Term | None = None


def check(goal: Goal, certificate: Any) -> list[Line]:
    """The lines of the proof, the relation last. Raises `Refusal`, and nothing else, whatever it is given."""
    with _refusing():
        symbols, written = _by_name(*goal.claims, *goal.hypotheses), certificate["point"]
        laws = {source(name): text for name, text in written.items() if name not in symbols}
        point = {symbols[name]: _term(written[name], _by_name(*laws)) for name in written if name in symbols}
        check_proof(certificate["meets"], point_claims(goal, point), source_facts(laws))
        return check_proof(
            certificate["proof"], goal.claims, *map(goal.usable, (goal.hypotheses, goal.given))
        )


def check_proof(
    steps: Any, claims: Sequence[Term], hypotheses: Sequence[Term] = (), given: Sequence[Term] = ()
) -> list[Line]:
    """That the claims follow from the hypotheses, which perhaps nothing meets."""
    with _refusing():
        return _Proof().run(steps, claims, hypotheses, given)


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        # Whatever went wrong, nothing was concluded.
        raise Refusal(f"it is malformed ({type(error).__name__}: {str(error)[:200]})") from None


def _by_name(*terms: Term) -> dict[str, Term]:
    free = {each for term in terms for each in term.free}
    symbols = {each.name: each for each in free}
    require(len(symbols) == len(free), "a name has two types")
    return symbols


def point_claims(goal: Goal, point: Mapping[Term, Term]) -> list[Term]:
    """What shows that the point has the symbols' types and meets the conditions, so that some point does."""
    claims = []
    for each in sorted(frozenset().union(*(h.free for h in goal.hypotheses)), key=lambda each: each.name):
        require(each in point, f"the point has no value for {each.name}")
        value = point[each]
        require(fits(each, value) and value.head != "symbol", f"the point's {each.name} is of the wrong sort")
        is_plain = each.value[1] == "function" and all(f.value[0] == "real" for f in having(value, "lambda"))
        claims += [make("smooth", value)] if is_plain else [total(value), type_fact(each, value)]
    return [*claims, *(substituted(hypothesis, point) for hypothesis in goal.hypotheses)]


def source(name: str) -> Term:
    require(re.fullmatch(r"S[0-9]*'", name), "the point has a value for what is no symbol")
    return symbol(name, "function -> random")


def source_facts(laws: Mapping[Term, str]) -> list[Term]:
    """What is true of some variables on a product space, whatever the laws."""
    facts = [make("independent", *laws)] if laws else []
    for each, text in laws.items():
        (name, *parameters), i = text.split(), symbol("i'", "integer")
        member = bind("lambda", OUTCOME, make("apply", each, i, OUTCOME, value=(0, 0)))
        valid, law = has_law(member, name, [_term(word, {}) for word in parameters]).args
        require(Context().find(valid) is not None, "a source has no law")
        facts += [make("iid", each), whenever(i, TRUE, make("and", law, chance.support(law)))]
    return facts


def _term(text: Any, symbols: Mapping[str, Term]) -> Term:
    require(isinstance(text, str) and len(text) <= MAX_TEXT, "a term is too long, or is not text")
    return from_prefix(text, symbols)


class _Proof:
    def __init__(self) -> None:
        self.lines: list[Line] = []

    def run(
        self, steps: Any, claims: Sequence[Term], hypotheses: Sequence[Term], given: Sequence[Term]
    ) -> list[Line]:
        context = Context()
        for hypothesis in hypotheses:
            self._add(context, Line(0, "condition", hypothesis))
        for statement in given:
            self._add(context, Line(0, "given", statement))
        self._steps(steps, context, _by_name(*claims, *hypotheses, *given), 0)
        for claim in claims:
            self._add(context, Line(0, "show", claim, self._needed(context, claim)))
        return self.lines

    def _steps(self, steps: Any, context: Context, symbols: Mapping[str, Term], depth: int) -> None:
        require(isinstance(steps, list), "a proof is a list")
        for step in steps:
            if isinstance(step, dict):
                self._within(step, context, symbols, depth)
                continue
            name, _, word = step[0].partition(" ")
            require(name in RULES, f"there is no rule '{name[:40]}'")
            premises, conclusion = RULES[name](word, *(_term(text, symbols) for text in step[1:]))
            uses = frozenset().union(*(self._needed(context, premise) for premise in premises))
            self._add(context, Line(depth, step[0], conclusion, uses))

    def _within(self, step: Any, context: Context, symbols: Mapping[str, Term], depth: int) -> None:
        """What follows from an assumption about a new variable holds for all values that meet it."""
        variable, inner = None, context.inner()
        if "let" in step:
            name, sort = step["let"]
            require(re.fullmatch(r"\w+'+", name) and name not in symbols, "a variable is not new")
            variable = symbol(name, sort)
            require(variable.sort == sort != "function", "a variable has a sort, and is no function")
            symbols = {**symbols, name: variable}
        assumed, shown = _term(step["assume"], symbols), _term(step["show"], symbols)
        first = len(self.lines)
        self._add(inner, Line(depth + 1, "assume", assumed, variable=variable))
        self._steps(step["proof"], inner, symbols, depth + 1)
        uses = self._needed(inner, shown) | {first}
        self._add(context, Line(depth, "show", whenever(variable, assumed, shown), uses))

    def _needed(self, context: Context, premise: Term) -> Lines:
        if (lines := context.find(premise)) is None:
            raise Refusal(f"after {len(self.lines)} lines, a premise is not known: {prefix(premise)[:200]}")
        return lines

    def _add(self, context: Context, line: Line) -> None:
        require(len(self.lines) < MAX_STEPS, "the proof has too many steps")
        require(line.fact.sort == "relation" and not line.fact.loose, "a step concludes no relation")
        context.add(line.fact, len(self.lines))
        self.lines.append(line)
