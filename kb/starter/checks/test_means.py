from fractions import Fraction
from itertools import combinations_with_replacement
from math import prod

from kb import expect


def test_four_numbers():
    """The product of four whole numbers from 0 to 6 is at most the fourth power of their mean."""
    cases = list(combinations_with_replacement(range(7), 4))
    products = [prod(numbers) for numbers in cases]
    powers = [Fraction(sum(numbers), 4) ** 4 for numbers in cases]
    expect.at_most(products, powers)
