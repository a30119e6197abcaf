"""The sum, product and Bayes rules, compared with plain probability on a table."""

from examples import PHI, PRIOR, PSI, TABLE, XS, YS, show_table
from laws import given, image, law, marginals, swapped
from operators import conditional_embedding, covariance, cross_covariance, mean, powers
from sympy import Matrix, symbols

from kb import expect

ANY_PRIOR = dict(zip(XS, symbols("a b c"), strict=True))


def reweighted(prior, joint=TABLE):
    """The law Π(x) P(y | x)."""
    return {(x, y): prior[x] * given(joint, x)[y] for x, y in joint}


def kernel_posterior(psi, y):
    """C_XY (C_YY)⁻¹ l_y under the prior, with both operators taken from conditional embeddings."""
    c_yx = conditional_embedding(PHI, psi, TABLE) * covariance(PHI, PRIOR)
    squares = conditional_embedding(PHI, lambda y: (psi(y) * psi(y).T).vec(), TABLE) * mean(PHI, PRIOR)
    c_yy = squares.reshape(c_yx.rows, c_yx.rows)
    return c_yx.T * c_yy.solve(psi(y))


def posterior(y):
    return given(swapped(reweighted(PRIOR)), y)


def test_sum_rule():
    """U μ_Π embeds the law Σ Π(x) P(y | x), for every prior."""
    show_table()
    _, p_y = marginals(reweighted(ANY_PRIOR))

    expect.identical(conditional_embedding(PHI, PSI, TABLE) * mean(PHI, ANY_PRIOR), mean(PSI, p_y))


def test_product_rule():
    """U times the covariance operator of Π embeds the law Π(x) P(y | x), for every prior."""
    show_table()
    expect.identical(
        conditional_embedding(PHI, PSI, TABLE) * covariance(PHI, ANY_PRIOR),
        cross_covariance(PHI, PSI, reweighted(ANY_PRIOR)),
    )


def test_bayes_rule():
    """The operator formula embeds the posterior that Bayes' theorem gives."""
    show_table()
    for y in YS:
        expect.exact(kernel_posterior(PSI, y), mean(PHI, posterior(y)), label=f"y = {y}")


def test_bayes_rule_fails_with_too_few_features():
    """With only the feature y, the formula returns 0 at y = 0, which embeds no law."""
    expect.different(kernel_posterior(powers(1), 0), mean(PHI, posterior(0)))


def test_sum_rule_fails_when_the_conditional_changes():
    """U belongs to the old conditional, and misses the marginal once the two values of Y are exchanged."""
    show_table()
    exchanged = image(lambda pair: (pair[0], 2 - pair[1]), TABLE)
    _, p_y = marginals(reweighted(PRIOR, exchanged))

    expect.different(conditional_embedding(PHI, PSI, TABLE) * mean(PHI, PRIOR), mean(PSI, p_y))


def test_prior_outside_the_range():
    """If X is never 3 and the prior charges 3, then μ_Π is no combination of the columns of C_XX."""
    c_xx = covariance(PHI, law(XS, (3, 4, 0)))

    expect.less(c_xx.rank(), Matrix.hstack(c_xx, mean(PHI, PRIOR)).rank())
