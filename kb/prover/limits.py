"""Limits: by continuity, by the table, and from each side. Quotients have a module of their own."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from kb.kernel.algebra import normal
from kb.kernel.context import strict_parts
from kb.kernel.inference import both, defined, equal
from kb.kernel.ranges import span
from kb.prover import patterns, quotients
from kb.prover.draft import ALGEBRA, FAILURES, Draft, Stuck, first, stuck
from kb.prover.matching import about, pattern_of, statement
from kb.prover.polynomials import atoms, factored, is_atom, listed
from kb.prover.reduction import under
from kb.prover.rewriting import simplified
from kb.prover.samples import value
from kb.prover.signs import sign_of
from kb.terms.binding import bind, body_at, substituted, with_body
from kb.terms.domains import domain, is_exact
from kb.terms.sorts import SIGNS
from kb.terms.term import INFINITIES, INFINITY, TRUE, ZERO, Term, having, is_within, make, replaced, walk

MAX_DEPTH = 24


def evaluate(draft: Draft, node: Term) -> Term:
    draft.prove(both(*(defined(end) for end in node.args[1:] if end not in INFINITIES)))
    if node.args[1] == INFINITY and having(node, "Expectation"):
        with suppress(*FAILURES):
            return under(draft, node)
    t = draft.variable(node.value[0], node)
    if node.value != ("real", "+-") or node.args[1] in INFINITIES:
        return equal(node, Approach(draft, node, t).of(body_at(node, t)))
    with suppress(*FAILURES):
        return equal(node, Approach(draft, node, t).directly(body_at(node, t)))
    sides = {
        side: Approach(draft, bind("Limit", t, body_at(node, t), node.args[1], side=side), t) for side in "+-"
    }
    for side, other in ("+-", "-+"):
        with suppress(*FAILURES):
            found = sides[side].of(body_at(node, t))
            with suppress(*FAILURES):
                return draft.apply("sides", node, found)
            for part in filter(is_exact, atoms(body_at(node, t))):
                with suppress(*FAILURES):
                    near = sides[other].function(sides[other].closeness)
                    return draft.apply(f"sides {side}", node, found, sides[side].function(part), near)
    raise Stuck


def by_quotients(draft: Draft, node: Term) -> Term:
    """A derivative at a corner of one of its parts."""
    t, point = draft.variable("real", node), node.args[1]
    ratio = (body_at(node, t) - body_at(node, point)) / (t - point)
    return draft.apply("quotient", node, evaluate(draft, bind("Limit", t, ratio, point, side="+")).args[1])


def _strict_walk(term: Term) -> list[Term]:
    return [*(each for part in strict_parts(term) for each in _strict_walk(part)), term]


@dataclass(frozen=True)
class Approach:
    """One way to approach a point. Its methods give limits, and leave the facts that say so in the draft."""

    draft: Draft
    like: Term
    t: Term
    depth: int = 0

    @property
    def point(self) -> Term:
        return self.like.args[1]

    @property
    def closeness(self) -> Term:
        if self.point in INFINITIES:
            return make(">", *(self.t, ZERO)[:: INFINITIES[self.point]])
        if self.t.sort == "complex":
            return TRUE
        return make(
            ">", Fraction(1, 2), self.t - self.point if self.like.value[1] == "+" else self.point - self.t
        )

    def node(self, body: Term) -> Term:
        return with_body(self.like, self.t, body)

    def function(self, body: Term) -> Term:
        return bind("lambda", self.t, body)

    def of(self, body: Term) -> Term:
        draft, node = self.draft, self.node(body)
        if node not in draft.values:
            if ("limit", node) in draft.failed or self.depth > MAX_DEPTH:
                raise Stuck
            draft.failed["limit", node] = 0
            deeper = replace(self, depth=self.depth + 1)
            found = first(
                lambda: self.directly(body),
                lambda: deeper._reshaped(body),
                lambda: self.by_table(body),
                lambda: deeper._around_floor(body),
            )
            draft.values[node] = equal(node, found)
        return draft.values[node].args[1]

    def _settle(self, fact: Term) -> Term:
        """The limit in its simplest form."""
        node, found = fact.args
        self.draft.values[node] = fact
        if found not in INFINITIES and (simplest := simplified(self.draft, found)) != found:
            with suppress(*FAILURES):
                self.draft.values[node] = self.draft.prove(equal(node, simplest))
        return self.draft.values[node].args[1]

    def directly(self, body: Term, *parts: Term) -> Term:
        """By continuity, in the variable and in these parts."""
        limits = {part: self.of(part) for part in parts}
        if not parts and self.t in body.free:
            if self.point in INFINITIES:
                raise Stuck
            there = substituted(body, {self.t: self.point})
            if not having(there, "apply", "if") and not all(
                value(there, s).is_finite() for s in self.draft.samples[:2]
            ):
                raise Stuck
        pairs = [listed(self.function(part), limit) for part, limit in limits.items()]
        return self._settle(self.draft.apply("continuous", self.node(body), *pairs))

    def by_table(self, body: Term) -> Term:
        if self.t.sort != "integer":
            raise Stuck
        near, _ = self.near(body)
        return self._settle(patterns.by_lemma(self.draft, self.node(body), near))

    def near(self, *terms: Term, signed: tuple[Term, ...] = ()) -> tuple[Term, Draft]:
        """A neighbourhood in which these terms have values, and those that are `signed` keep their signs."""
        is_polynomial = not any(
            self.t in part.free and ((is_atom(part) and part.args) or domain(part) != TRUE)
            for term in terms
            for part in walk(term)
        )
        bounds = [] if is_polynomial and not signed else [self.closeness]

        def inner() -> Draft:
            return self.draft.inner(self.t, span(self.like, self.t, both(*bounds))[0])

        def keep_sign(gap: Term) -> bool:
            with suppress(*FAILURES):
                gap = normal(gap) if is_within(gap, "real") else make("Abs", gap)
                bounds.append(make(">", gap, 0) if self._sign(self.of(gap)) > 0 else make(">", 0, gap))
                return True
            return False

        ahead = inner()
        for part in dict.fromkeys(each for term in terms for each in _strict_walk(term)):
            if self.t not in part.free:
                continue
            gaps = [c.args[0] - c.args[1] for c in having(part.args[0], *SIGNS)] if part.head == "if" else []
            gaps += (
                [part.args[0]]
                if part.head in ("Abs", "sign", "Heaviside") and is_within(part.args[0], "real")
                else []
            )
            gaps += [part.args[0] - part.args[1]] if part.head in ("Max", "Min") else []
            gaps += (
                [part.args[2] - part.args[1]]
                if part.head in ("Sum", "Product") and part.args[2] != INFINITY
                else []
            )
            if not ahead.can(domain(part)):
                gaps += [c.args[0] - c.args[1] for c in having(domain(part), *SIGNS)[:2] if self.t in c.free]
            if [gap for gap in gaps if self.t in gap.free and keep_sign(gap)]:
                ahead = inner()
        if [term for term in signed if keep_sign(term)]:
            ahead = inner()
        return self.function(both(*bounds)), ahead

    def _sign(self, limit: Term) -> int:
        if limit in INFINITIES:
            return INFINITIES[limit]
        with suppress(*FAILURES):
            return {">": 1, "<": -1}.get(sign_of(self.draft, limit, ALGEBRA, strict=True).head) or stuck()
        if limit != ZERO and is_within(limit, "real"):
            self.draft.doubt(
                make(">", limit, 0) if not self.draft.can(make("<=", limit, 0)) else equal(limit, 0)
            )
        raise Stuck

    def like_that_of(self, body: Term, other: Term, found: Term) -> Term:
        """The limit of the body, given that of another term which equals it near the point."""
        if body != other:
            self.draft.apply("alike", self.node(body), self.function(other), self.near(body, other)[0], found)
        return found

    def _reshaped(self, body: Term) -> Term:
        plain = simplified(self.near(body)[1], body, "light")
        if plain != body:
            return self.like_that_of(body, plain, self.of(plain))
        if body == self.t or body == normal(-self.t):
            return self._of_variable(body)
        if atoms(body, deep=False) == (body,):
            return self._of_call(body)
        with suppress(*FAILURES):
            return quotients.of_quotient(self, body)
        gathered = quotients.with_logs_gathered(self, body)
        return self.like_that_of(body, gathered, self.of(gathered))

    def _around_floor(self, body: Term) -> Term:
        """floor(u) lies between u - 1 and u."""
        for step in (atom for atom in atoms(body, deep=False) if atom.head == "floor"):
            bounds = [normal(replaced(body, {step: step.args[0] - below})) for below in (1, 0)]
            found, near = self.of(bounds[0]), self.near(body, *bounds)[0]
            for pair in (bounds, bounds[::-1]):
                with suppress(*FAILURES):
                    return self.draft.apply(
                        "squeeze", self.node(body), *map(self.function, pair), near, found
                    ).args[1]
        raise Stuck

    def _of_variable(self, body: Term) -> Term:
        way = INFINITIES[self.point]
        outward = self.t if way > 0 else -self.t
        name = ("negated-" if way < 0 else "") + ("index" if self.t.sort == "integer" else "variable")
        self.draft.values[self.node(outward)] = self.draft.apply(f"lemma limit-{name}")
        return (
            self.like_that_of(body, outward, INFINITY)
            if normal(outward) == body
            else self.scaled(body, outward)
        )

    def scaled(self, body: Term, scale: Term) -> Term:
        """By comparison with something that tends to infinity."""
        if self.of(scale) != INFINITY:
            scale = normal(-scale) if scale != -self.t else scale
            if scale not in (self.t, normal(-self.t)):
                self.draft.values[self.node(scale)] = self._negated(scale)
            self.of(scale)
        ratio = self.of(body / scale)
        sign = self._sign(ratio) if ratio not in INFINITIES else stuck()
        return self.draft.apply(
            f"unbounded {'>' if sign > 0 else '<'}", self.node(body), self.function(scale)
        ).args[1]

    def _negated(self, body: Term) -> Term:
        """The fact that a body tends to infinity, given that its negation tends to minus that."""
        inner = normal(-body)
        found = self.through("limit-negated-variable", [], inner)
        return equal(self.node(body), self.like_that_of(body, -inner, found))

    def through(self, name: str, values: list[Term], inner: Term) -> Term:
        """A lemma's limit, with something in place of its variable."""
        outer, found = self.draft.apply(f"lemma {name}", *values).args
        near = (
            self.near(inner, signed=tuple(a for a, _ in factored(inner).powers))[0]
            if outer.args[1] not in INFINITIES
            else self.function(TRUE)
        )
        return self.draft.apply("compose", outer, self.node(inner), near, found).args[1]

    def _of_call(self, call: Term) -> Term:
        moving = [arg for arg in call.args if self.t in arg.free]
        if call.variable or call.head == "if":
            raise Stuck
        limits = [self.of(arg) for arg in moving]
        if not any(limit in INFINITIES for limit in limits):
            with suppress(*FAILURES):
                return self.directly(call, *(arg for arg in moving if arg != self.t))
        if len(moving) != 1:
            raise Stuck
        x = self.draft.variable("real")
        for name in about("Limit", ""):
            variables, relation = pattern_of(name)
            outer = relation.args[0]
            if outer.args[0].head == call.head and outer.args[1] == limits[0] and outer.value[0] == "real":
                for guess in (
                    [[]] if not variables else [[a] for arg in call.args for a in (arg, normal(-arg))]
                ):
                    with suppress(*FAILURES):
                        theirs = body_at(statement(name, guess)[1].args[0], x)
                        whole = substituted(theirs, {x: moving[0]})
                        if normal(whole) == call:
                            return self.like_that_of(call, whole, self.through(name, guess, moving[0]))
        raise Stuck

    def attempt(self, body: Term) -> Term | None:
        with suppress(*FAILURES):
            return self.of(body)
        return None
