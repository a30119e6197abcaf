"""THEORY-009: the embedding by Riesz and by Bochner, for min(x, y) on [0, 1], where ⟨f, g⟩ = ∫ f′g′."""

import numpy as np
import sympy as sp

from kb import expect

x, t = sp.symbols("x t", positive=True)


def representer(density):
    """The h with ∫ f′h′ = ∫ f · density for every f. By parts, h″ = −density and h(0) = h′(1) = 0."""
    slope = sp.integrate(density, (x, t, 1))
    return sp.integrate(slope.subs(t, x), (x, 0, t))


def test_the_representer_is_the_mean_feature():
    """The representer, which is found without the kernel, is E min(t, X)."""
    b, c = sp.symbols("b c", real=True)
    density = 1 + b * (x - sp.Rational(1, 2)) + c * (x**2 - sp.Rational(1, 3))
    mean_feature = sp.integrate(x * density, (x, 0, t)) + sp.integrate(t * density, (x, t, 1))
    expect.identical(representer(density), mean_feature)


def test_simple_functions_converge_to_the_representer():
    """Σ P(cell) k(midpoint, ·) over n cells is within O(1/n) of the representer, in the norm of H."""
    slope = sp.lambdify(t, representer(2 * x).diff(t))
    grid = (np.arange(4096) + 0.5) / 4096
    steps = np.array([4, 16, 64, 256])
    errors = []
    for n in steps:
        edges = np.linspace(0, 1, n + 1)
        midpoints, mass = (edges[:-1] + edges[1:]) / 2, np.diff(edges**2)
        # The slope of min(m, ·) is the indicator of [0, m).
        simple_slope = (grid[:, None] < midpoints) @ mass
        errors.append(np.sqrt(np.mean((simple_slope - slope(grid)) ** 2)))
    # The slope is off by a sawtooth of height 2t/n, whose squared norm is ∫ (2t/n)²/12 = 1/9n².
    expect.close(errors, 1 / (3 * steps), rtol=0.01)
