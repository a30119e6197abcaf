"""Random terms of vectors, matrices, sums and expectations, and their values by numpy alone."""

import re
from functools import reduce

import numpy as np

from kb.terms.types import shape_of

WEIGHTS = (0.2, 0.3, 0.5)
"""Of the outcomes."""
# fmt: off
OPERATIONS = {
    "+": lambda *args: sum(args), "-": np.subtract, "neg": np.negative, "/": np.divide,
    "*": lambda *args: reduce(np.dot, args), "Abs": abs, "cos": np.cos,
    "**": lambda a, k: np.linalg.matrix_power(a, round(k)) if np.ndim(a) else a**k,
    "transpose": np.transpose, "trace": np.trace, "det": np.linalg.det, "inner": np.vdot,
    "norm": np.linalg.norm, "opnorm": lambda a: np.linalg.norm(a, 2),
    "mineig": lambda a: np.linalg.eigvalsh(a + a.T)[0] / 2,
    "index": lambda a, i, j: a[int(i) - 1, int(j) - 1],
    "KroneckerDelta": lambda a, b: float(a == b), "apply": lambda f, *args: f[tuple(map(int, args))],
}
# fmt: on


def value(node, point, bound=()):
    """By numpy. A function is an array, and so is a random variable."""
    shape = [int(point.get(n, n)) for n in shape_of(node.sort)] or [3]
    match node.head:
        case "number":
            return float(node.value)
        case "symbol":
            return point[node.name]
        case "bound":
            return bound[node.value]
        case "zero" | "ones":
            return np.full(shape, float(node.head == "ones"))
        case "identity":
            return np.eye(shape[0])
        case "Expectation":
            return sum(p * value(node.args[0], point, (at, *bound)) for at, p in enumerate(WEIGHTS))
        case "Sum":
            low, high = (round(value(end, point, bound)) for end in node.args[1:])
            nothing = 0.0 if node.sort == "real" else np.zeros(shape)
            return sum((value(node.args[0], point, (k, *bound)) for k in range(low, high + 1)), nothing)
    return OPERATIONS[node.head](*(value(arg, point, bound) for arg in node.args))


def point_from(seed):
    """One that meets the `EQUATIONS`."""
    draw = np.random.default_rng(seed).normal
    m, n = 1 + seed % 2, 1 + seed % 3
    shapes = {"a": (), "u": 3, "v": 3, "f": 9, "phi": (9, 3), "X": 3, "V": (3, 3), "S": (9, 3)}
    shapes |= {"A": (n, n), "B": (n, n), "G": (m, n), "y": (n, 1)}
    point = {"m": m, "n": n} | {name: draw(size=shape) for name, shape in shapes.items()}
    point |= {"A": point["A"] + point["A"].T, "B": point["B"] - point["B"].T}
    return point | {"x": point["A"] @ point["y"], "c": np.vdot(point["u"], point["v"])}


# fmt: off
EQUATIONS = ["A.T == A", "B.T == -B", "A*y == x", "y.T*A == x.T", "A*A**-1 == eye(n)", "inner(u, v) == c"]
MATRICES = {
    "N": ["a", "2", "n", "N*N", "N - N", "trace(Q)", "det(Q)", "norm(Q)", "norm(C)**2", "opnorm(Q)",
          "mineig(Q)", "C.T*C", "inner(Q, Q)", "Q[1, n]", "Q[n, n]", "C[n]", "inner(U, U)", "norm(U)**3",
          "trace(G*Q*G.T)"],
    "Q": ["A", "B", "eye(n)", "ones(n, n)", "Q*Q", "Q*Q*Q", "Q + Q", "Q - Q", "N*Q", "Q.T", "C*C.T", "G.T*G",
          "Q**2", "Q**m", "A**-1", "(Q + 7*eye(n)/3)**-1", "Q/a"],
    "C": ["x", "y", "ones(n, 1)", "ones(n, m)*G*x", "Q*C", "C + C", "N*C", "-C"],
    "U": ["u", "v", "U + U", "U - U", "N*U", "U/a"],
}
SUMS = {
    "N": ["a", "f(K)", "X", "S(K)", "K", "N*N", "N*N", "N + N", "N - N", "N**2", "N/a", "N/(1 + f(K)**2)",
          "a/(1 + N**2)", "cos(N)", "Sum(N, R)", "Sum(N, R)", "Sum(N*N, R)", "Sum(KroneckerDelta(K, K)*N, R)",
          "inner(U, U)", "norm(U)**2", "Expectation(N)", "Sum(N*A, R)[1, n]"],
    "U": ["u", "phi(K)", "V", "v", "N*U", "U - U", "Sum(U, R)", "Expectation(U)"],
    "K": ["i", "t", "i", "t", "1", "n"],
    "R": ["(i, 1, n)", "(t, 1, n)", "(i, m, 3)", "(t, 1, i)", "(t, 3, n)"],
}
# fmt: on


def grown(text, grammar, draw, depth):
    """With each of the grammar's letters replaced, in the end by one of its first four forms."""

    def part(letter):
        forms = grammar[letter[0]]
        ends = [form for form in forms[:4] if not re.search("[NQCU]", form)]
        inner = grown(draw.choice(forms if depth > 0 or letter[0] == "R" else ends), grammar, draw, depth - 1)
        return inner if letter[0] in "KR" else f"({inner})"

    return re.sub(rf"\b[{''.join(grammar)}]\b", part, text)


def agree(one, other, point):
    return np.allclose(value(one, point), value(other, point), rtol=1e-6, atol=1e-6)
