"""Embeddings and covariance operators as matrices, in the coordinates of a finite feature map.

A feature map φ sends a point to a column. Its entries are an orthonormal basis of the space whose
kernel is φ(x)·φ(y), so a column c stands for the function c·φ, and a transpose is an adjoint.
"""

from laws import marginals
from sympy import Matrix


def powers(*exponents):
    """The feature map x ↦ (x^a, x^b, …)."""
    return lambda x: Matrix([x**exponent for exponent in exponents])


def kernel_of(phi):
    return lambda x, y: phi(x).dot(phi(y))


def mean(f, p):
    """E f(X), for f with matrix values. For a feature map this is the embedding μ_P."""
    first, *others = (weight * f(x) for x, weight in p.items())
    return sum(others, first)


def covariance(phi, p):
    """The uncentred C_XX = E φ(X) ⊗ φ(X)."""
    return mean(lambda x: phi(x) * phi(x).T, p)


def cross_covariance(phi, psi, joint):
    """The uncentred C_YX = E ψ(Y) ⊗ φ(X), which maps the space of φ to that of ψ."""
    return mean(lambda pair: psi(pair[1]) * phi(pair[0]).T, joint)


def centred_cross_covariance(phi, psi, joint):
    p_x, p_y = marginals(joint)
    return cross_covariance(phi, psi, joint) - mean(psi, p_y) * mean(phi, p_x).T


def conditional_embedding(phi, psi, joint):
    """U = C_YX C_XX⁻¹."""
    p_x, _ = marginals(joint)
    return cross_covariance(phi, psi, joint) * covariance(phi, p_x).inv()
