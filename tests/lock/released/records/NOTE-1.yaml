# The kb.lock here was written by kb at commit 4721120a, with version 1 of the fingerprint.
title: A record from an earlier release
symbols:
  x: real
  y: real
formulas:
  square: x**2
  shown: x + 1
assumptions:
  small:
    text: It is small.
    condition: x < 1
  smooth:
    text: All is smooth.
    condition: 0 == 0
definitions:
  term: A term.
results:
  lemma:
    text: The constant is 4.
    support: {by: citation}
claims:
  proved:
    text: A square is not negative.
    checks:
      - {holds: square >= 0, complete: true}
  bounded:
    text: $\formula{shown} < 2$.
    assumes: [small, smooth]
    support: {uses: [term, lemma]}
    checks:
      - {holds: shown < 2, complete: true}
      - {holds: shown < 2, without: small}
  tested:
    text: One is one.
    support: {uses: lemma}
    checks: checks/test_one.py::test_one
  wrong:
    text: Every number is positive.
    checks:
      - {holds: y > 0, refutes: true}
