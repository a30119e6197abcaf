"""The geometry of embedded finite laws, from expectations of the kernel alone."""

from kernels import tensor
from laws import independent, marginals


def inner(k, p, q):
    """⟨μ_P, μ_Q⟩ = E k(X, Y), for independent X ∼ P and Y ∼ Q."""
    return sum(p[x] * q[y] * k(x, y) for x in p for y in q)


def mmd_squared(k, p, q):
    return inner(k, p, p) - 2 * inner(k, p, q) + inner(k, q, q)


def hsic(k, l, joint):
    """The squared MMD, under k ⊗ l, between a joint law and the product of its marginals."""
    return mmd_squared(tensor(k, l), joint, independent(*marginals(joint)))
