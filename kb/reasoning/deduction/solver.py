"""Asks z3 about clauses. It speaks SMT-LIB, since z3's Python objects cost more than the solving."""

import re
import threading
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

EFFORT = 20_000_000
"""For one question, in z3's own steps, which unlike seconds are the same on every machine."""
_TURN = threading.Lock()
"""A context of z3 serves one thread at a time, and a live site has several."""
Clauses = Sequence[Sequence[int]]


class TooHard(Exception):
    pass


def forced(clauses: Clauses) -> list[int]:
    """The literals that hold wherever the clauses do, which must be somewhere."""
    variables = " ".join(map(_term, _variables(clauses)))
    script = _declared(clauses) + "".join(f"(assert {_either(clause)})" for clause in clauses)
    with _TURN:
        answer = _run(f"{script}(get-consequences () ({variables}))")
    if not answer.startswith("sat"):
        raise TooHard
    return [
        -int(number) if denied else int(number) for denied, number in re.findall(r"(not )?p(\d+)", answer)
    ]


def cores(clauses: Clauses, suppositions: Iterable[Sequence[int]]) -> list[list[int] | None]:
    """For each list of literals, the places of some clauses that rule it out. None if none do."""
    named = "".join(f"(assert (! {_either(clause)} :named c{place}))" for place, clause in enumerate(clauses))
    found: list[list[int] | None] = []
    with _TURN:
        _run(_declared(clauses) + named)
        for literals in suppositions:
            answer = _run(f"(check-sat-assuming ({' '.join(map(_term, literals))}))")
            if answer not in ("sat", "unsat"):
                raise TooHard
            places = re.findall(r"c(\d+)", _run("(get-unsat-core)")) if answer == "unsat" else None
            found.append(places and sorted(map(int, places)))
    return found


def _declared(clauses: Clauses) -> str:
    start = f"(reset)(set-option :produce-unsat-cores true)(set-option :rlimit {EFFORT})(set-logic QF_FD)"
    return start + "".join(f"(declare-const p{variable} Bool)" for variable in _variables(clauses))


def _variables(clauses: Clauses) -> list[int]:
    return sorted({abs(literal) for clause in clauses for literal in clause})


def _either(clause: Sequence[int]) -> str:
    return f"(or {' '.join(map(_term, clause))})"


@cache
def _term(literal: int) -> str:
    return f"p{literal}" if literal > 0 else f"(not p{-literal})"


def _run(script: str) -> str:
    import z3

    return str(z3.Z3_eval_smtlib2_string(_context().ref(), script)).strip()


@cache
def _context() -> Any:
    import z3

    return z3.Context()
