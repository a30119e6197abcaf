"""The derivatives of terms in vectors and matrices: their side conditions, and their values against numpy."""

import random

import numpy as np
import pytest
from array_oracle import grown, value

from kb.kernel.certificate import check_proof
from kb.kernel.inference import Refusal
from kb.kernel.rules import RULES
from kb.kernel.slopes import continuity, differentiated
from kb.terms.binding import derivative
from kb.terms.errors import FormulaError
from kb.terms.prefix import prefix
from kb.terms.reader import read
from kb.terms.scope import Scope
from kb.terms.term import TRUE, symbol

# fmt: off
SCOPE = Scope({
    "t": "real", "k": "integer", "n": "positive integer", "u": "vector", "v": "vector",
    "A": "matrix(n, n)", "B": "matrix(n, n)", "x": "matrix(n, 1)", "y": "matrix(n, 1)",
    "phi": "function -> vector",
}, {})
T = symbol("t", "real")
CONDITIONS = [
    ("det(A + t*B)", "det(A + t*B) != 0"),
    ("norm(u + t*v)", "norm(u + t*v) != 0"),
    ("norm(t*A)**3", "norm(t*A) != 0"),
    ("trace(A*norm(t*u))", "norm(t*u) != 0"),
    ("norm(Abs(t)*u)**2", "t != 0"),
    ("(t*A)[floor(t), 1]", "floor(t) != t"),
]
"""A term, and what its derivative needs beyond a value."""
ORDERED = [
    "x.T*(A + t*B)*(B + t*A.T)*y", "x.T*(A + t*B)**-1*y", "x.T*(A + t*B)**3*y", "((A + t*B)*A).T[1, 2]",
    "det(A + t*B)", "inner(A*(t*B), (A + t*B)*B)", "x.T*Sum((A + k*t*B)**2, (k, 1, 3))*y",
    "(A*(B*t)/(1 + t**2))[2, 1]",
]
"""Each has another derivative if its factors are taken to commute."""
GRAMMAR = {
    "N": ["t", "2", "t**2", "t", "N*N", "N - N", "trace(Q)", "det(Q)", "norm(Q)", "norm(C)**2", "C.T*Q*C",
          "inner(Q, Q)", "Q[1, n]", "C[2]", "inner(U, U)", "norm(U)", "N/(1 + N**2)"],
    "Q": ["A", "B", "A + t*B", "t*A.T - B", "Q*Q", "Q + Q", "Q - Q", "-Q", "N*Q", "Q.T", "C*C.T", "Q**2",
          "Q**3", "(Q + 7*eye(n)/3)**-1", "Q/(1 + t**2)"],
    "C": ["x", "y", "x + t*y", "t*x", "Q*C", "C - C", "N*C"],
    "U": ["u", "v", "u + t*v", "t*u", "U - U", "N*U", "U/(2 + t)"],
}
# fmt: on


def term(source):
    return read(source, SCOPE)


def point_from(seed):
    draw = np.random.default_rng(seed).normal
    shapes = {"u": 3, "v": 3, "A": (3, 3), "B": (3, 3), "x": (3, 1), "y": (3, 1)}
    return {"n": 3, "t": 0.7} | {name: draw(size=shape) for name, shape in shapes.items()}


def estimate(body, point, step):
    above, below = (value(body, point | {"t": point["t"] + way * step}) for way in (1, -1))
    return (above - below) / (2 * step)


def close(one, other):
    return np.isclose(one, other, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize(("source", "condition"), CONDITIONS)
def test_a_derivative_is_refused_without_its_side_condition(source, condition):
    node, needed = derivative(term(source), T), term(condition)
    premises, conclusion = RULES["derivative"]("", node)
    assert needed in premises
    proof = [["derivative", prefix(node)]]
    check_proof(proof, [conclusion], premises)
    with pytest.raises(Refusal, match="a premise is not known"):
        check_proof(proof, [conclusion], [each for each in premises if each != needed])


@pytest.mark.parametrize("source", ["norm(u + t*v)**2", "trace((A + t*B)**2)", "inner(t*u, v)"])
def test_a_polynomial_needs_no_side_condition(source):
    assert set(differentiated(term(source), T)[1]) <= {TRUE}


def test_the_derivative_of_an_inverse_is_refused_where_it_has_no_value():
    node = derivative(term("trace((t*A)**-1)"), T)
    proof, conclusion = [["derivative", prefix(node)]], RULES["derivative"]("", node).conclusion
    check_proof(proof, [conclusion], [term("det(t*A) != 0")])
    with pytest.raises(Refusal, match="a premise is not known"):
        check_proof(proof, [conclusion], [term("det(A) != 0")])


@pytest.mark.parametrize(
    ("source", "why"),
    [
        ("trace((t*A)**k)", "no rule for this power"),
        ("trace((t*A)**-2)", "no rule for this power"),
        ("trace((t*A)**0)", "no rule for this power"),
        ("trace((t*A)**13)", "no rule for this power"),
        ("trace(A**floor(t))", "no rule for this power"),
        ("opnorm(A + t*B)", "not known to be smooth"),
        ("mineig(A + t*B)", "not known to be smooth"),
    ],
)
def test_what_has_no_rule_is_refused(source, why):
    with pytest.raises(Refusal, match=why):
        differentiated(term(source), T)


def test_an_index_that_moves_is_refused():
    with pytest.raises(Refusal, match="an index moves"):
        differentiated(term("A[k, 1]"), symbol("k", "integer"))


@pytest.mark.parametrize("source", ["A[floor(t), 1]", "trace(A**floor(t))", "norm(phi(t))"])
def test_what_may_jump_is_not_taken_to_be_continuous(source):
    with pytest.raises((Refusal, FormulaError)):
        continuity(term(source), T, inside=False)


@pytest.mark.parametrize("source", ORDERED)
def test_factors_keep_their_order(source):
    body, point = term(source), point_from(0)
    assert close(value(differentiated(body, T)[0], point), estimate(body, point, 1e-6))


def test_random_derivatives_agree_with_finite_differences():
    compared = 0
    for seed in range(200):
        source = grown("N*N + trace(Q*Q)", GRAMMAR, random.Random(seed), 3)
        body, point = term(source), point_from(seed)
        slope, conditions = differentiated(body, T)
        if any(abs(value(each.args[0], point)) < 1e-3 for each in conditions if each.head == "!="):
            continue
        # Two steps that disagree mean rounding or a pole nearby, and say nothing of the rule.
        if close(found := estimate(body, point, 1e-5), estimate(body, point, 1e-6)):
            assert close(value(slope, point), found), source
            compared += 1
    assert compared > 150
