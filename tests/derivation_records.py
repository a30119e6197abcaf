"""Two records that use every key of a derivation, and every way of declaring a symbol or a formula."""

SOURCE = """
title: The source
symbols:
  eps: positive
  n: Positive Integer
  lam: positive
  A: Matrix( n,n )
  phi: function->vector
  Z: {type: random, law: 'Normal(0, lam)'}
  W: random ~ Poisson(lam)
formulas:
  k(lam,y): exp(-(lam - y)**2/2)   # a kernel
  rate: eps/n
assumptions:
  small:
    text: $\\epsilon < 1$
    condition: eps < 1
results:
  tail:
    text: The square is smaller.
    assumes: small
    support: {by: citation}
    checks:
      - {holds: eps**2 < eps, complete: true}
"""
USER = """
title: The user
symbols:
  t: positive
  m: positive integer
  eta: positive
formulas:
  r: {from: NOTE-1/rate}
  kernel: {from: NOTE-1/k}
claims:
  C1:
    text: A corollary.
    checks:
      - holds: eta**2 < eta
        complete: true
        where: {eta: 1/(1 + t)}
        given: {statement: NOTE-1/tail, with: {eps: 1/(1 + t)}}
        steps:
          - 1/(1 + t) < 1
          - kernel(t, t) == 1
  C2:
    text: $\\formula{r} > 0$
    checks:
      - holds: r > 0
      - holds: Sum(1, (i, 1, m)) == m
        induction: m
"""


def write(box):
    box.record("NOTE-1", SOURCE)
    box.record("NOTE-2", USER)
    return box
