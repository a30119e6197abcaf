"""The worked examples of NOTE-838."""

from math import comb

from laws import joint_law, law
from operators import powers

from kb import expect

# Three points, used with the kernel min(x, y).
POINTS = (1, 2, 4)
P = law(POINTS, (3, 2, 1))
Q = law(POINTS, (1, 0, 3))

# The table, with the features of X and of Y.
XS, YS = (0, 1, 3), (0, 2)
TABLE = joint_law(XS, YS, [(1, 2), (3, 1), (1, 4)])
PHI, PSI = powers(0, 1, 2), powers(0, 1)
PRIOR = law(XS, (3, 2, 1))

# Two samples, paired in order.
A = (0, 1, 2, 4, 7)
B = (1, 0, 3, 3, 9)


def show_points():
    """Puts the inputs on the page of the check that calls it, as the next two do."""
    rows = [["P(x)", *P.values()], ["Q(x)", *Q.values()]]
    expect.table(["x", *POINTS], rows, "The three-point example, whose usual kernel is $\\min(x,y)$.")


def show_table():
    rows = [[x, *(TABLE[x, y] for y in YS), PRIOR[x]] for x in XS]
    caption = "The table: the joint law of $X$ and $Y$. Their usual features are $(1,x,x^2)$ and $(1,y)$."
    expect.table(["x", *(f"P(X = x, Y = {y})" for y in YS), "prior Π(x)"], rows, caption)


def show_samples():
    rows = [["first sample", *A], ["second sample", *B]]
    expect.table(["pair", *range(1, len(A) + 1)], rows, "The two samples.")


def twins(degree):
    """Laws on the even and the odd points of 0, …, degree + 1 that share their moments up to that degree."""
    even, odd = range(0, degree + 2, 2), range(1, degree + 2, 2)
    return [law(points, [comb(degree + 1, i) for i in points]) for points in (even, odd)]
