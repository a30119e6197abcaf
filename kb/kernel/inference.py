"""What a rule is: a function from some terms to the premises that it needs and what follows from them.

A *fact* is a relation that has a value and is true. So every side of a known comparison has a value.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from kb.terms.term import INFINITIES, Term, joined, make


class Refusal(Exception):
    """The kernel does not accept a step."""


class Inference(NamedTuple):
    premises: Sequence[Term]
    conclusion: Term


Rule = Callable[..., Inference]
"""Its first argument is the step's word, such as a lemma's name. The rest are terms."""


def require(holds: object, why: str) -> None:
    if not holds:
        raise Refusal(why)


def defined(term: Term) -> Term:
    return make("defined", term)


def ends_defined(binder: Term) -> list[Term]:
    return [defined(end) for end in binder.args[1:] if end not in INFINITIES]


def equal(left: Term, right: Term | int) -> Term:
    return make("==", left, right)


def both(*parts: Term) -> Term:
    return joined("and", parts)
