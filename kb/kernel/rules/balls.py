"""Strict comparisons, by Arb's rigorous enclosures."""

from flint import acb, arb

from kb.kernel.inference import Inference, defined, require
from kb.kernel.values import enclosure, possible_signs, rational
from kb.terms.sorts import SIGNS
from kb.terms.term import Term, make

MAX_BITS = 4096
MAX_BOXES = 2000


def ball(bits: str, claim: Term, *box: Term) -> Inference:
    """A strict comparison holds if the enclosure of left minus right has only the right sign.

    Each of `box` lists a term and two numbers between which it lies. Boxes are halved until each decides.
    """
    require(claim.head in ("<", ">", "!=") and 2 <= int(bits) <= MAX_BITS, "a ball decides only strictly")
    require(
        all(side.head == "list" and [end.head for end in side.args[1:]] == ["number"] * 2 for side in box),
        "bad box",
    )
    parts = [side.args[0] for side in box]
    waiting = [[(rational(side.args[1]), rational(side.args[2])) for side in box]]
    for _ in range(MAX_BOXES):
        sides = waiting.pop()
        given = {part: acb(arb(low).union(arb(high))) for part, (low, high) in zip(parts, sides, strict=True)}
        if (
            not possible_signs(enclosure(claim.args[0] - claim.args[1], given, int(bits)))
            <= SIGNS[claim.head]
        ):
            require(sides, "the ball does not decide this")
            at = max(range(len(sides)), key=lambda at: sides[at][1] - sides[at][0])
            low, high = sides[at]
            waiting += [
                [*sides[:at], half, *sides[at + 1 :]]
                for half in ((low, (low + high) / 2), ((low + high) / 2, high))
            ]
        if not waiting:
            break
    require(not waiting, "the boxes do not decide this")
    bounds = [
        make(sign, side.args[0], end)
        for side in box
        for sign, end in zip((">=", "<="), side.args[1:], strict=True)
    ]
    return Inference([defined(claim), *bounds], claim)
