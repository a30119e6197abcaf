"""Cross-covariance operators."""

from examples import PHI, PSI, TABLE, show_table
from laws import expectation, marginals, swapped
from operators import centred_cross_covariance, covariance, cross_covariance
from sympy import Matrix, integrate, oo, symbols

from kb import expect


def test_operator_represents_mixed_moments():
    """⟨g, C_YX f⟩ is E g(Y)f(X), or the covariance once centred, for all f and g on the table."""
    show_table()
    f, g = Matrix(symbols("f:3")), Matrix(symbols("g:2"))
    p_x, p_y = marginals(TABLE)
    moment = expectation(lambda pair: f.dot(PHI(pair[0])) * g.dot(PSI(pair[1])), TABLE)
    means = expectation(lambda x: f.dot(PHI(x)), p_x) * expectation(lambda y: g.dot(PSI(y)), p_y)
    c_yx, c_xx = cross_covariance(PHI, PSI, TABLE), covariance(PHI, p_x)

    expect.identical(g.dot(c_yx * f), moment, label="uncentred")
    expect.identical(g.dot(centred_cross_covariance(PHI, PSI, TABLE) * f), moment - means, label="centred")
    expect.exact(cross_covariance(PSI, PHI, swapped(TABLE)), c_yx.T, label="C_XY is the adjoint")
    expect.less(0, [c_xx[:i, :i].det() for i in (1, 2, 3)], label="the leading minors of C_XX")


def test_covariance_needs_a_second_moment():
    """For Y = X with density 2/x³ on [1, ∞), the function f(x) = x has a mean, but E f(Y)f(X) is infinite."""
    x = symbols("x", positive=True)
    density = 2 / x**3

    expect.less(integrate(x * density, (x, 1, oo)), 3, label="E f(X)")
    expect.exact(integrate(x * x * density, (x, 1, oo)), oo, label="E f(Y)f(X)")
