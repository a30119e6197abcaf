"""Every rule of inference, by the name that certificates use."""

from kb.kernel.inference import Rule
from kb.kernel.rules import (
    arithmetic,
    balls,
    chance,
    derivatives,
    growth,
    integrals,
    lemmas,
    limits,
    logic,
    matrices,
    solver,
    sums,
    termwise,
)

# fmt: off
RULES: dict[str, Rule] = {
    rule.__name__: rule
    for rule in (
        logic.typed, logic.either, logic.cases, logic.specialise, logic.congruence, logic.branch,
        logic.principal, logic.polynomial, logic.induction,
        arithmetic.arithmetic, solver.z3, lemmas.lemma, balls.ball,
        derivatives.derivative, derivatives.quotient, derivatives.monotone,
        termwise.alike, termwise.compare, termwise.linear, termwise.split, termwise.empty, termwise.exists,
        sums.single, sums.telescope, sums.shift, sums.swap, sums.series,
        integrals.antiderivative, integrals.improper, integrals.reverse, integrals.substitution,
        limits.continuous, limits.compose, limits.squeeze, limits.unbounded, limits.hopital, limits.sides,
        growth.ratio, growth.bounded, growth.chain, termwise.spread, matrices.extremal, matrices.entrywise,
        chance.dominated, chance.images, chance.copies, chance.restated, chance.determined, chance.density,
    )
}
# fmt: on
