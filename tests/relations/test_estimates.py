"""What samples and estimates would get wrong, one example of each kind."""

import pytest

from kb.relations.decision import decide

from relations import kind, question


def decided(line):
    holds, *conditions = line.split(" | ")
    return kind(decide(question(holds, *conditions)))


@pytest.mark.parametrize(
    "line",
    [
        # A wave that the samples never catch at its worst.
        "Limit(exp(-x)/cos(x), x, oo) == 0",
        "Limit(x**2*tan(1/x), x, 0) == 0",
        "Limit(1/(1 + exp(x)*sin(x)**2), x, oo) == 0",
        "Limit(x*sin(x)**2, x, oo) == oo",
        "Limit(ceiling(x) - floor(x), x, oo) == 1",
        "Limit(gcd(n, 1009), n, oo) == 1",
        "Limit(Mod(n, 1000)/Mod(n, 1000), n, oo) == 1",
        "Limit(gamma(x), x, -oo) == 0",
        # A direction, or a curve, in the plane.
        "Limit(exp(-1/z**16), z, 0) == 0",
        "Limit(re(z)**2*im(z)/(re(z)**4 + im(z)**2), z, 0) == 0",
        # A root that no formula gives.
        "Integral(exp(-x)/(x**5 - x - 10**12), (x, 0, oo)) < 0",
        "Sum((2**k - k - 2**200 + 200)/(2**k - k - 2**200 + 200)/factorial(k), (k, 0, oo)) == E",
        "Limit(((a**3 + a - 1)*x + 1)/((a**3 + a - 1)*x + 2), x, oo) == 1",
        "Derivative(Max(x, cos(x)), x) <= 1",
        "Derivative(Abs(sin(x)), x) <= 1 | 10 < x < 20",
        "acot(cos(x) - x) + acot(x - cos(x)) == 0",
        # What happens late.
        "Sum(exp(-2900)*2900**k/factorial(k) + 1/2**k, (k, 0, oo)) == 2",
        "Integral(1/sqrt(1 + x**2), (x, 0, p)) < 50",
        "Limit(tanh(log(log(x)) - 200), x, oo) == -1",
        "Limit(Sum(Min(k, 100), (k, 1, n))/n**2, n, oo) == 1/2",
        "Derivative(x**12, (x, n)) <= 0 or n < 12 | x == 0",
        # A body with no value does not tend to infinity.
        "Limit(Sum(1/k, (k, 1, oo)) + x, x, 0) == oo",
        # An arbitrary function need not be bounded.
        "Limit(x*f(x), x, 0) == 0",
    ],
)
def test_what_is_false_out_of_sight_is_not_green(line):
    assert decided(line) in ("failed", "undecided")


@pytest.mark.parametrize(
    "line",
    [
        "4*atan(1/2) + 4*atan(1/3) + 10**1300*pi == 10**1300*pi",
        "Limit(z**2/(re(z) - 2*im(z)), z, 0) == 0",
        "acoth(z**3 + z - 5) + acoth(5 - z - z**3) == 0 | (z**3 + z - 5)**2 != 1",
        "Integral(exp(log(Abs(cos(x) - x) - 1/10**9)) - Abs(cos(x) - x), (x, 0, 1)) == -1/10**9",
        "Integral(1 + exp(1/x)/(10**20*x*(1 + exp(1/x)))**2, (x, -1, 1)) == 2 + (1 - E)/(1 + E)/10**40",
        "Limit(sqrt(2000 - log(x))**2/x, x, oo) == 0",
        "Limit(x*sqrt(10 - log(log(-log(x)))), x, 0, '+') == 0",
    ],
)
def test_sympy_is_not_believed_where_no_sample_would_correct_it(line):
    assert decided(line) not in ("certified", "proved")


@pytest.mark.parametrize(
    "line",
    [
        "Limit(log(x)**100/x**(1/100), x, oo) == 0",
        "Limit(log(log(x))**10/log(x)**(1/10), x, oo) == 0",
        "Limit(x**10/exp(sqrt(log(x))*log(x)/10), x, oo) == 0",
        "BigO(x**2, exp(x**(1/100)), x)",
        "Sum(k**2/exp(k**(1/100)), (k, 1, oo)) > 0",
        "Limit(h*Sum(1/k**(1 + h), (k, 1, oo)), h, 0, '+') == 1",
        "Sum(log(k)/k**(1001/1000), (k, 1, oo)) > 0",
        "Sum(1/k**(1 + 1/10**20), (k, 1, oo)) > 1",
        "Sum(sin(k)/k**(1/1000), (k, 1, oo)) < 2",
        "Sum(KroneckerDelta(floor(sqrt(k))**2, k)/k, (k, 1, oo)) == pi**2/6",
        "Product(1 - log(k)/k**(1001/1000), (k, 2, oo)) > 0",
        "Integral(log(1 - x)**4*(1 - x)**(-99/100), (x, 0, 1)) == 24*10**10",
        "Integral(sin(x)/x**(1/1000), (x, 0, oo)) > 0",
        "Integral(exp(-x**exp(-60)), (x, 1, oo)) > 0",
        "Integral(sinc(5*x)*sinc(4.9999999*x), (x, 0, oo)) == pi/10",
        "Sum(sinc(k)*sinc(0.9999999*k), (k, -oo, oo)) == pi",
        "Derivative(Integral(Abs(t)**(1/1000), (t, 0, x)), x) == Abs(x)**(1/1000)",
    ],
)
def test_what_converges_slowly_does_not_fail(line):
    assert decided(line) != "failed"


@pytest.mark.parametrize(
    "line",
    [
        "Limit(sin(pi*sqrt(n**2 + n))**2, n, oo) == 1",
        "Limit(floor(x)/x + cos(x)/x, x, oo) == 1",
        "Limit(sin(z)/z, z, 0) == 1",
        "Limit(Sum(1/(n + k), (k, 1, n)), n, oo) == log(2)",
        "Abs(Derivative(sinc(x), (x, k))) <= 1 | k >= 0",
        "Derivative(sin(z), (z, k + 4)) == Derivative(sin(z), (z, k)) | k >= 0",
        "Derivative(LambertW(x), (x, 12)) == -(12**11) | x == 0",
        "Derivative(log(x + 0*I), (x, 5)) == 24/x**5 | x != 0",
        "Limit(gamma(x) - 1/x, x, 0) == -EulerGamma",
        "Sum(zeta(k) - 1, (k, 2, oo)) == 1",
        "Sum(1/(k*log(k)), (k, 2, oo)) == oo",
        "Integral(exp(I*x)/sqrt(x), (x, 0, oo)) == sqrt(pi/2)*(1 + I)",
    ],
)
def test_caution_leaves_what_is_plain_green(line):
    assert decided(line) in ("certified", "proved", "tested")
