"""How fast the empirical embedding converges."""

import numpy as np
from embeddings import inner, mmd_squared
from examples import P, show_points
from kernels import gaussian, linear, minimum, separation
from laws import empirical, expectation, independent
from plots import BLUE, GREEN, ORANGE, chart
from scipy.integrate import quad
from scipy.stats import binom
from sympy import Rational, exp, lambdify, limit, log, oo, sqrt, symbols

import kb
from kb import expect

n, delta, c_k = symbols("n delta C_k", positive=True)


def simulated_squared_errors(size, rng):
    """‖μ̂ − μ‖² under γ₁ for 2,000 samples from N(0, 1), whose embedding is exp(−t²/4)/√2."""
    x = rng.standard_normal((2000, size))
    within = gaussian()(x[:, :, None], x[:, None, :]).mean(axis=(1, 2))
    across = np.exp(-(x**2) / 4).mean(axis=1) / np.sqrt(2)
    return within - 2 * across + 1 / np.sqrt(3)


def heavy_tailed_error(size):
    """E|mean| = (2/π) ∫ (1 − φ(t))/t² dt, where φ(t) = exp(−|t/n|^(3/2))ⁿ belongs to the sample mean."""
    integral, _ = quad(lambda t: -np.expm1(-size * (t / size) ** 1.5) / t**2, 0, np.inf)
    return 2 / np.pi * integral


def coin_errors(size):
    """Each positive error |mean| of tosses of ±1, and the probability of one at least as large."""
    heads = np.arange(size // 2 + 1, size + 1)
    return (2 * heads - size) / size, 2 * binom.sf(heads - 1, size, 0.5)


def test_expected_error_over_all_samples():
    """The average of ‖μ̂ − μ‖² over every possible sample, against the formula."""
    show_points()
    sizes = range(1, 5)
    diagonal, k_pp = expectation(lambda x: minimum(x, x), P), inner(minimum, P, P)

    def average(size):
        return expectation(
            lambda sample: mmd_squared(minimum, empirical(sample), P), independent(*[P] * size)
        )

    expect.exact(
        [average(size) for size in sizes],
        [kb.formula("NOTE-838/expected_error", k_diagonal=diagonal, k_PP=k_pp, n=size) for size in sizes],
    )


def test_error_falls_as_the_root_of_n(seed):
    """Simulated squared errors have the stated mean, proportional to 1/n, and stay inside the bound.

    Five means at five standard errors each: with the skew of the errors, about one false alarm in 10⁵ seeds.
    """
    rng = np.random.default_rng(seed)
    errors = {size: simulated_squared_errors(size, rng) for size in (3, 6, 12, 24, 48)}
    mean_square = lambdify(n, kb.formula("NOTE-838/gaussian_error", n=n))
    bound = lambdify(n, kb.formula("NOTE-838/deviation_bound", n=n, C_k=1, delta=Rational(1, 20)))
    stable = lambdify(n, kb.formula("NOTE-838/stable_error", n=n))
    heavy = {size: heavy_tailed_error(size) for size in (3, 12, 48, 192, 768, 3072)}

    for size, squares in errors.items():
        expect.mean(squares, mean_square(size), seed=seed, label=f"n = {size}")
    quantiles = [np.sqrt(np.quantile(squares, 0.95)) for squares in errors.values()]
    expect.less(quantiles, [bound(size) for size in errors], label="the 95th percentile against the bound")
    expect.close(
        list(heavy.values()), [stable(size) for size in heavy], rtol=1e-6, label="the heavy-tailed law"
    )
    draw_convergence(errors, mean_square, bound, heavy)


def draw_convergence(errors, mean_square, bound, heavy):
    sizes = np.array(list(heavy))
    simulated = [np.sqrt(squares.mean()) for squares in errors.values()]
    figure, axes = chart("sample size $n$", r"error $\|\hat\mu_P - \mu_P\|$", xscale="log", yscale="log")
    axes.plot(
        sizes, list(heavy.values()), "s:", color=ORANGE, label=r"heavy tails, unbounded kernel: $n^{-1/3}$"
    )
    axes.plot(sizes, bound(sizes), "--", color=GREEN, label=r"bound for $C_k = 1$, $\delta = 0.05$")
    axes.plot(sizes, np.sqrt(mean_square(sizes)), color=BLUE, label=r"Gaussian kernel, exact: $n^{-1/2}$")
    axes.plot(list(errors), simulated, "o", color=BLUE, label="Gaussian kernel, simulated")
    axes.set_ylim(bottom=0.004)
    axes.legend(frameon=False, fontsize="small", loc="lower left")
    expect.figure(
        figure,
        "With a Gaussian kernel and normal data, the root mean square error runs parallel to the bound. With "
        "the linear kernel and a stable law of index 3/2, the mean error falls more slowly and crosses it.",
    )


def test_bound_covers_the_exact_tail():
    """Each error that a coin on ±3 can make is within the bound, when δ is the chance of one so large."""
    bound = lambdify((n, delta), kb.formula("NOTE-838/deviation_bound", n=n, delta=delta, C_k=linear(3, 3)))

    def tightest(size):
        errors, chances = coin_errors(size)
        return np.max(3 * errors / bound(size, np.minimum(chances, 1)))

    expect.at_most([tightest(size) for size in range(1, 301)], 1, label="error over bound, for each n")


def test_bound_inverts_the_tail_inequality():
    """McDiarmid gives exp(−2ε²/Σcᵢ²), with cᵢ = 2√C/n here. At the bound, that equals δ."""
    epsilon, t = symbols("epsilon t", positive=True)
    tail = kb.formula("NOTE-838/tail_bound", n=n, C_k=c_k, epsilon=epsilon)
    bound = kb.formula("NOTE-838/deviation_bound", n=n, C_k=c_k, delta=exp(-t))

    expect.identical(tail, exp(-2 * epsilon**2 / (n * (2 * sqrt(c_k) / n) ** 2)), label="the tail bound")
    expect.identical(tail.subs(epsilon, bound - sqrt(c_k / n)), exp(-t), label="its value when δ = exp(−t)")


def test_factor_two_is_needed():
    """Without the 2, 29 tosses of ±1 have an error of 27/29 or more with a chance that the bound forbids."""
    size, error = 29, Rational(27, 29)
    chance = Rational(2 * (1 + size), 2**size)  # at most one toss differs from the rest

    def fails(size):
        errors, chances = coin_errors(size)
        return np.any(errors > np.sqrt(1 / size) + np.sqrt(-np.log(np.minimum(chances, 1)) / size) + 1e-12)

    expect.less(
        sqrt(Rational(1, size)) + sqrt(log(1 / chance) / size), error, label="the bound against the error"
    )
    expect.exact(next(filter(fails, range(1, 301))), size, label="the first n that fails")


def test_heavy_tails_slow_the_rate():
    """For a stable law of index 3/2 under the linear kernel, √n times the mean error is unbounded."""
    sizes, closed = (1, 5, 40, 1000), kb.formula("NOTE-838/stable_error", n=n)

    expect.close(
        [heavy_tailed_error(size) for size in sizes], [closed.subs(n, size) for size in sizes], rtol=1e-6
    )
    expect.exact(limit(sqrt(n) * closed, n, oo), oo, label="√n times the error")


def test_repeated_draw_never_converges():
    """Twelve copies of one toss of ±1 have error 1 whichever way it falls, and that is above the bound."""
    coin = empirical([-1, 1])
    errors = [sqrt(mmd_squared(linear, empirical([toss] * 12), coin)) for toss in coin]

    expect.less(kb.formula("NOTE-838/deviation_bound", n=12, C_k=1, delta=Rational(1, 20)), errors)


def test_indefinite_kernel_escapes_its_diagonal():
    """−|x − y| vanishes on the diagonal, so the bound is 0, yet one toss always has a positive error."""
    coin = empirical([0, 1])

    def k(x, y):
        return -separation(x, y)

    bound = kb.formula("NOTE-838/deviation_bound", n=1, C_k=c_k, delta=Rational(1, 20))
    errors = [sqrt(mmd_squared(k, empirical([toss]), coin)) for toss in coin]

    expect.less(bound.subs(c_k, max(k(x, x) for x in coin)), errors)
