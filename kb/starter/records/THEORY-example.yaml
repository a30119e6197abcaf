# One file is one record. Its name is its ID, and the part before the hyphen is its kind.
title: The arithmetic mean is at least the geometric mean
summary: >-
  An example to change or delete. Prose is Markdown with TeX, as in $a^2$. An ID or an address, such as
  THEORY-example/gap, becomes a link.

symbols:
  a: real
  b: real

# A formula is written once: pages typeset it, and checks read it.
formulas:
  spread: (a - b)**2/4

assumptions:
  nonnegative:
    text: $a \ge 0$ and $b \ge 0$.
    condition: a >= 0 and b >= 0

claims:
  gap:
    text: $\left(\frac{a + b}{2}\right)^2 - ab = \formula{spread}$.
    checks:
      # kb proves this line. With your word that it covers the whole claim, the claim is proved.
      - holds: ((a + b)/2)**2 - a*b == spread
        complete: true

  two:
    text: $\sqrt{ab} \le \frac{a + b}{2}$.
    assumes: [nonnegative]
    support:
      - by: proof
        uses: [gap]
        text: A square is never negative, so $ab \le \left(\frac{a + b}{2}\right)^2$. Take square roots.
    checks:
      - holds: sqrt(a*b) <= (a + b)/2
      # This one passes by finding a counterexample once the assumption is dropped.
      - holds: sqrt(a*b) <= (a + b)/2
        without: nonnegative

  four:
    text: $\sqrt[4]{abcd} \le \frac{a + b + c + d}{4}$ whenever none of the four is negative.
    support:
      - by: proof
        uses: [two]
        discharges: [nonnegative]
        text: Apply the case of two numbers to $a, b$, to $c, d$, and then to the two geometric means.
    checks:
      # What one line cannot say goes in a pytest function. Passing on some cases is tested, not proved.
      - run: checks/test_means.py::test_four_numbers
        scope: every four whole numbers from 0 to 6

promote_when:
  checked:
    text: The inequality holds up for two numbers and for four.
    requires: [two, four]
