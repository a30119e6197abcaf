"""Asks z3 whether a claim follows from the facts and from lemmas about its atoms.

A lemma is brought in only when z3's counterexample breaks it, which keeps each question small.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations, islice, product
from typing import Any, NamedTuple

from kb.kernel.algebra import Algebra, normal
from kb.kernel.inference import defined
from kb.kernel.rules import RULES
from kb.kernel.rules.solver import RLIMIT, Script
from kb.kernel.table import entries
from kb.kernel.values import enclosure
from kb.prover.draft import FAILURES, QUICK, Draft, Stuck
from kb.prover.matching import about, instances, statement, subject
from kb.prover.polynomials import atoms, is_atom, listed, scaled, size, summands
from kb.prover.rewriting import Workspace, sides
from kb.prover.samples import may_hold
from kb.prover.signs import atom_sign, by_ball
from kb.terms.binding import whenever
from kb.terms.sorts import BINDERS, SIGNS
from kb.terms.term import TRUE, Term, having, is_within, joined, make, negated, number
from kb.terms.types import is_linear

MAX_ROUNDS = 14
SECONDS = 0.5
"""For one question."""


class Offer(NamedTuple):
    fact: Term
    prove: Callable[[], object]


def by_z3(draft: Draft, claim: Term, workspace: Workspace | None = None) -> Term:
    """With no workspace, only the signs of atoms are added to the facts."""
    facts = relevant(draft, claim)
    extra = [fact for fact in (*draft.instances, *draft.hints) if _is_plain(fact)]
    if workspace:
        workspace.add(sides(*facts, *extra))
    present = (
        workspace.present() if workspace else [a for gap in sides(claim, *facts) for a in atoms(normal(gap))]
    )
    offers = [Offer(fact, lambda: None) for fact in facts]
    offers += [offer for atom in dict.fromkeys(present) for offer in _basics(draft, atom)]
    later = sorted(_lemmas(draft, workspace), key=lambda offer: size(offer.fact)) if workspace else []
    later = [*_whole_values(draft, workspace, claim), *later] if workspace else []
    later = [*(Offer(fact, lambda: None) for fact in extra), *later]
    wholes = any(atom.sort == "integer" and atom.head != "symbol" for atom in present)
    wholes = wholes or (bool(present) and all(atom.sort == "integer" for atom in present))
    for integers in (False, True)[: 1 + (wholes and bool(workspace))]:
        with suppress(*FAILURES):
            algebra = workspace.algebra if workspace else Algebra()
            needed = _Dialogue(draft, Script(algebra, integers=integers), claim).needed(offers, later)
            for offer in needed:
                offer.prove()
            used = [offer.fact for offer in needed]
            equations = workspace.cited(sides(claim, *used), with_powers=True) if workspace else listed()
            rule = "z3 integers" if integers else "z3"
            if not _is_cheap(draft, rule, claim, equations, used):
                raise Stuck
            return draft.apply(rule, claim, equations, *used, effort=QUICK)
    raise Stuck


def relevant(draft: Draft, claim: Term) -> list[Term]:
    """The facts that z3 can be told of, and that share a symbol with the claim or with one another."""
    usable = [fact for fact in dict.fromkeys(draft.facts) if _is_plain(fact)]
    symbols = set(claim.free)
    for _ in usable:
        symbols.update(*(fact.free for fact in usable if not fact.free.isdisjoint(symbols)))
    return [fact for fact in usable if not fact.free.isdisjoint(symbols) or not fact.free or not claim.free]


def _is_plain(fact: Term) -> bool:
    if fact.head in ("and", "or"):
        return all(map(_is_plain, fact.args))
    with suppress(*FAILURES):
        return fact.head in SIGNS and bool(normal(fact.args[0] - fact.args[1]))
    return False


def _basics(draft: Draft, atom: Term) -> Iterator[Offer]:
    if not atom.free and is_within(atom, "real"):
        ball = enclosure(atom, {}, 64).real
        if ball.is_finite() and abs(ball) < 10**30:
            scale = 10**6 if abs(ball) > 0.01 else 10**30
            middle = int((ball.mid() * scale).floor().unique_fmpz() or 0)
            for head, end in ((">", middle - 1), ("<", middle + 2)):
                fact = make(head, atom, number(Fraction(end, scale)))
                yield Offer(fact, partial(by_ball, draft, fact))
    elif signed := atom_sign(draft, atom):
        yield Offer(signed, lambda: None)


def _lemmas(draft: Draft, workspace: Workspace) -> Iterator[Offer]:
    """Those that speak only of atoms that are there, after those that bring in their own."""
    found: dict[Term, Offer] = {}
    for uses in (("relate",), ("", "sign")):
        present = [
            atom
            for atom in workspace.seen
            if atom.args and not atom.variable and (atom.free or atom.head != "**")
        ][:30]
        for name in dict.fromkeys(name for atom in present for name in about(atom.head, *uses)):
            for values in instances(name, present):
                with suppress(*FAILURES):
                    needs, says = statement(name, values)
                    fact = says if needs == TRUE else whenever(None, needs, says)
                    if fact not in found and _is_useful(draft, workspace, name, needs, says):
                        found[fact] = Offer(fact, partial(_cite, draft, name, values, needs, says))
    yield from found.values()
    present = workspace.present()
    yield from (offer for atom in present for offer in _basics(draft, atom))
    calls = [a for a in present if a.args and a.free and a.head not in (*BINDERS, "if")]
    calls = [call for call in calls if not any(is_linear(arg.sort) for arg in call.args)]
    for one, other in combinations(calls, 2):
        with suppress(*FAILURES):
            yield Offer(
                RULES["congruence"]("", one, other).conclusion, partial(draft.apply, "congruence", one, other)
            )


def _whole_values(draft: Draft, workspace: Workspace, claim: Term) -> Iterator[Offer]:
    """That 2*x is whole if x is, and x if x + k is zero. z3's own search for integers would never end."""
    floors = [atom for atom in workspace.present() if atom.head == "floor" and atom.free][:6]
    gaps = [*(floor.args[0] - floor for floor in floors), *(make("re", gap) for gap in sides(claim))]
    for floor, gap in product(floors, gaps):
        with suppress(*FAILURES):
            u, zero = floor.args[0], workspace.simplest(gap)
            k = normal(u - _fractional(u) / _fractional(zero) * zero)
            if k.sort == "integer" and k != floor:
                needs, says = statement("floor-exact", [k, u])
                prove = partial(_cite, draft, "floor-exact", [k, u], needs, says)
                yield Offer(whenever(None, needs, says), prove)


def _fractional(term: Term) -> Term:
    """Its summands that move and need not be whole."""
    return joined(
        "+", [scaled(c, part) for c, part in summands(term) if part.free and part.sort != "integer"]
    )


def _is_useful(draft: Draft, workspace: Workspace, name: str, needs: Term, says: Term) -> bool:
    if (
        draft.samples
        and not having(needs, "==")
        and not any(may_hold(needs, sample) for sample in draft.samples)
    ):
        return False
    if not says.free and needs != TRUE and not may_hold(needs, {}):
        return False
    new = [normal(atom) for gap in sides(says) for atom in atoms(gap) if atom.head != "symbol"]
    new = [atom for atom in new if is_atom(atom) and atom.head != "symbol" and atom not in workspace.seen]
    lead = subject(name) if entries()[name].get("use") == "relate" else None
    if any(atom.head == lead if lead else atom.free for atom in new):
        return False
    if new:
        draft.prove(defined(says), QUICK)
        workspace.add(new)
    return True


def _cite(draft: Draft, name: str, values: list[Term], needs: Term, says: Term) -> None:
    inner = draft if needs == TRUE else draft.inner(None, needs)
    inner.samples = inner.samples if inner is draft else []
    inner.apply(f"lemma {name}", *values)
    if inner is not draft:
        draft.close(inner, None, needs, says)


class _Dialogue:
    def __init__(self, draft: Draft, script: Script, claim: Term) -> None:
        self.draft, self.script, self.claim = draft, script, claim

    def needed(self, offers: list[Offer], later: list[Offer]) -> list[Offer]:
        import z3

        texts = {}
        for offer in (*offers, *later):
            with suppress(*FAILURES):
                texts[offer] = self.script.formula(offer.fact)
        denial = self.script.formula(negated(self.claim))
        preamble = self.script.preamble()
        parsed = list(
            z3.parse_smt2_string(preamble + "".join(f"(assert {t})" for t in (denial, *texts.values())))
        )
        self.base = parsed[: len(parsed) - len(texts)]
        self.formulas = dict(zip(texts, parsed[len(self.base) :], strict=True))
        used = [offer for offer in offers if offer in texts]
        for _ in range(MAX_ROUNDS):
            answer, model = self._ask(used, SECONDS * (1 if later else 3))
            if answer == "unsat":
                return self._fewest(used)
            waiting = (
                [offer for offer in later if offer in texts and offer not in used] if answer == "sat" else []
            )
            broken = [o for o in waiting if z3.is_false(model.eval(self.formulas[o], model_completion=True))]
            if not broken:
                break
            used += islice((offer for offer in broken if self.draft.can(defined(_said(offer.fact)))), 3)
        raise Stuck

    def _fewest(self, used: list[Offer]) -> list[Offer]:
        for offer in reversed(used):
            rest = [other for other in used if other is not offer]
            if self._ask(rest, SECONDS / 10)[0] == "unsat":
                used = rest
        return used

    def _ask(self, used: list[Offer], seconds: float) -> tuple[str, Any]:
        solver = _limited(self.script.new_solver(RLIMIT // 10), self.draft, seconds)
        solver.add(*self.base, *(self.formulas[offer] for offer in used))
        answer = str(solver.check())
        return answer, _rounded(solver.model()) if answer == "sat" else None


def _rounded(model: Any) -> Any:
    """No limit of z3's covers working a formula out at algebraic numbers, which can take hours."""
    import z3

    for name in model.decls():
        if name.arity() == 0 and z3.is_algebraic_value(model[name]):
            model.update_value(name, model[name].approx(30))
    return model


def _said(fact: Term) -> Term:
    return make("and", *fact.args) if fact.head == "implies" else fact


def _limited(solver: Any, draft: Draft, seconds: float) -> Any:
    solver.set("timeout", max(1, int(1000 * min(seconds, draft.deadline - time.monotonic()))))
    return solver


def _is_cheap(draft: Draft, rule: str, claim: Term, equations: Term, facts: list[Term]) -> bool:
    """Whether the kernel's own question takes a tenth of its limit, so that another z3 can answer it too."""
    script = Script(Algebra(equations.args), integers=rule != "z3")
    solver = script.solver([script.formula(fact) for fact in (*facts, negated(claim))], RLIMIT // 10)
    return str(_limited(solver, draft, 4 * SECONDS).check()) == "unsat"
