"""Relations that follow from known ones on z3's word, with no witness."""

import re
from typing import Any

from kb.kernel.algebra import Algebra, Polynomial, atoms_in
from kb.kernel.inference import Inference, defined, require
from kb.terms.sorts import SIGNS
from kb.terms.term import ZERO, Term, make, negated
from kb.terms.types import is_linear

RLIMIT = 4_000_000
"""Of z3's own measure of work. It reads no clock, so a step that passes here passes anywhere."""


def z3(over: str, claim: Term, equations: Term, *facts: Term) -> Inference:
    """A relation holds if no values of its atoms make some facts true and it false.

    The atoms range over the reals, or with the word `integers`, over their own sorts.
    """
    require(equations.head == "list", "the equations are a list")
    script = Script(Algebra(equations.args), integers=over == "integers")
    solver = script.solver([script.formula(fact) for fact in (*facts, negated(claim))], RLIMIT)
    require(str(solver.check()) == "unsat", "z3 does not confirm this")
    # That a condition is not a fact makes it false only if it has a value.
    conditions = [defined(fact.args[0]) for fact in facts if fact.head == "implies"]
    return Inference([defined(claim), *equations.args, *facts, *conditions], claim)


class Script:
    """Writes relations in SMT-LIB, with a variable for each real atom."""

    def __init__(self, algebra: Algebra, *, integers: bool) -> None:
        self.algebra, self.integers = algebra, integers
        self.places: set[int] = set()

    def formula(self, fact: Term) -> str:
        if fact.head == "implies":
            return f"(or {self._plain(negated(fact.args[0]))} {self._plain(fact.args[1])})"
        return self._plain(fact)

    def _plain(self, relation: Term) -> str:
        if relation.head in ("and", "or"):
            unit = "true" if relation.head == "and" else "false"
            return f"({relation.head} {unit} {' '.join(map(self._plain, relation.args))})"
        require(relation.head in SIGNS, "z3 is told only of comparisons")
        texts, seen = [self._comparison(relation)], set[int]()
        # A norm obeys its definition only where it has a value, as it has in a comparison that is true.
        for text in texts:
            for at in sorted(set(map(int, re.findall(r"g(\d+)", text))) - seen):
                seen.add(at)
                texts += [self._power(at)] if self.algebra.atoms[at].head == "norm" else []
        return f"(and {' '.join(texts)})" if texts[1:] else texts[0]

    def _comparison(self, relation: Term) -> str:
        left, right = relation.args
        if is_linear(left.sort):
            left, right = make("inner", left - right, left - right), ZERO
        real, imaginary, bottom = map(self._polynomial, self.algebra.parts(self.algebra.form(left - right)))
        zero = f"(and (= {real} 0) (= {imaginary} 0))"
        order = {"==": zero, "!=": f"(not {zero})"}.get(relation.head)
        if order is None and left.sort == right.sort == "integer" and relation.head in ("<", ">"):
            order = f"(>= {real} {bottom})" if relation.head == ">" else f"(<= {real} (- {bottom}))"
            order = order if bottom == "1" else None
        if bottom == "1":
            return order or f"({relation.head} {real} 0)"
        opposite = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}.get(relation.head)
        if order:
            return f"(and (not (= {bottom} 0)) {order})"
        return (
            f"(or (and (> {bottom} 0) ({relation.head} {real} 0)) (and (< {bottom} 0) ({opposite} {real} 0)))"
        )

    def _polynomial(self, polynomial: Polynomial) -> str:
        if polynomial.is_one():
            return "1"
        places = atoms_in(polynomial)
        require(0 not in places and polynomial.total_degree() <= 100, "z3 cannot be told of this")
        self.places.update(places)
        terms = []
        for powers, c in polynomial.terms():
            factors = "".join(f" g{at}" * int(powers[at]) for at in places)
            terms.append(f"(* (/ {c.p if c >= 0 else f'(- {-c.p})'} {c.q}) 1{factors})")
        return f"(+ 0 0 {' '.join(terms)})"

    def _power(self, at: int) -> str:
        degree, value = self.algebra.powers[at]
        real, _, bottom = map(self._polynomial, self.algebra.parts(self.algebra.form(value)))
        self.places.add(at)
        return f"(= (* {bottom} {f'g{at} ' * degree}) {real})"

    def preamble(self) -> str:
        """The variables, and what the equations say of their powers."""
        atoms = [(at, self.algebra.atoms[at]) for at in list(self.algebra.powers)[1:]]
        powers = [
            f"(assert {self._power(at)})" for at, a in atoms if a.sort != "complex" and a.head != "norm"
        ]
        whole = {at for at in self.places if self.integers and self.algebra.atoms[at].sort == "integer"}
        declared = [f"(declare-const g{at} {'Int' if at in whole else 'Real'})" for at in sorted(self.places)]
        return "".join(declared + powers)

    def new_solver(self, rlimit: int) -> Any:
        import z3

        solver = z3.SimpleSolver() if self.integers else z3.Tactic("qfnra-nlsat").solver()
        solver.set("rlimit", rlimit)
        return solver

    def solver(self, formulas: list[str], rlimit: int) -> Any:
        solver = self.new_solver(rlimit)
        solver.from_string(self.preamble() + "".join(f"(assert {formula})" for formula in formulas))
        return solver
