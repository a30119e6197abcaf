"""Conditional mean embeddings, compared with plain probability on a table."""

from examples import PHI, PSI, TABLE, XS, YS, show_table
from laws import expectation, given, joint_law, marginals, swapped
from operators import (
    centred_cross_covariance,
    conditional_embedding,
    covariance,
    cross_covariance,
    mean,
    powers,
)
from sympy import Matrix, symbols

from kb import expect

P_X, _ = marginals(TABLE)
DIAGONAL = {(x, x): weight for x, weight in P_X.items()}
G = Matrix(symbols("g:2"))


def features(phi=PHI):
    """One column k_x for each x."""
    return Matrix.hstack(*map(phi, XS))


def conditional_laws(psi=PSI):
    """One column for each x: the embedding of the law of Y given X = x."""
    return Matrix.hstack(*(mean(psi, given(TABLE, x)) for x in XS))


def conditional_expectations(g):
    return Matrix([expectation(lambda y: g.dot(PSI(y)), given(TABLE, x)) for x in XS])


def test_covariance_maps_the_conditional_expectation():
    """C_XX h = C_XY g, where h is the quadratic through the three values of E[g(Y) | X = x]."""
    show_table()
    h = features().T.solve(conditional_expectations(G))

    expect.identical(covariance(PHI, P_X) * h, cross_covariance(PSI, PHI, swapped(TABLE)) * G)


def test_operator_embeds_each_conditional_law():
    """U k_x is the mean of the features of Y over row x of the table."""
    show_table()
    expect.exact(conditional_embedding(PHI, PSI, TABLE) * features(), conditional_laws())


def test_linear_features_give_only_a_regression_line():
    """When H and G hold only multiples of the identity, U k_x is not E[Y | X = x]."""
    show_table()
    line = powers(1)

    expect.different(conditional_embedding(line, line, TABLE) * features(line), conditional_laws(line))


def test_unseen_point_leaves_the_operator_undetermined():
    """If X is never 3, two operators solve U C_XX = C_YX, and they differ at x = 3."""
    joint = joint_law(XS, YS, [(1, 2), (3, 1), (0, 0)])
    c_xx, c_yx = covariance(PHI, marginals(joint)[0]), cross_covariance(PHI, PSI, joint)
    [null] = c_xx.nullspace()
    one = c_yx * c_xx.pinv()
    other = one + PSI(2) * null.T

    expect.exact([one * c_xx, other * c_xx], [c_yx, c_yx], label="both solve the equation")
    expect.different(one * PHI(3), other * PHI(3), label="their values at 3")


def test_adjoint_is_conditional_expectation():
    """The function U*g takes the value E[g(Y) | X = x] at each x, for every g."""
    show_table()
    adjoint = conditional_embedding(PHI, PSI, TABLE).T

    expect.identical(features().T * adjoint * G, conditional_expectations(G))


def test_operator_is_not_conditional_expectation():
    """With the features (1, x) on both sides, U* fixes the constant function and U does not."""
    u = conditional_embedding(PSI, PSI, joint_law(YS, YS, [(1, 2), (3, 1)]))
    one = Matrix([1, 0])

    expect.exact(u.T * one, one, label="U*1")
    expect.different(u * one, one, label="U1")


def test_centred_operators_keep_only_differences():
    """The centred operators give each conditional embedding less the embedding of the marginal of Y."""
    show_table()
    c_yx, c_xx = centred_cross_covariance(PHI, PSI, TABLE), centred_cross_covariance(PHI, PHI, DIAGONAL)
    mu_x, mu_y = mean(PHI, P_X), mean(PSI, marginals(TABLE)[1])

    expect.exact(c_yx, conditional_embedding(PHI, PSI, TABLE) * c_xx, label="the centred C_YX")
    expect.exact(
        Matrix.hstack(*(c_yx * c_xx.pinv() * (PHI(x) - mu_x) for x in XS)),
        Matrix.hstack(*(mean(PSI, given(TABLE, x)) - mu_y for x in XS)),
        label="differences from the mean",
    )


def test_centred_operators_embed_no_law():
    """With centred operators and a pseudo-inverse, C_YX C_XX⁻¹ k_x is not the conditional embedding."""
    show_table()
    c_yx, c_xx = centred_cross_covariance(PHI, PSI, TABLE), centred_cross_covariance(PHI, PHI, DIAGONAL)

    expect.different(c_yx * c_xx.pinv() * features(), conditional_laws())
