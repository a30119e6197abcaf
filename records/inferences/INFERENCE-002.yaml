title: The spectrum of the conditional embedding, for a Gaussian pair
source:
  - NOTE-838
tags:
  - operators
  - conditional-embeddings
summary: >-
  NOTE-838 asks whether the conditional embedding $U$ has singular values that would connect it to the singular
  functions of QUESTION-052. For a Gaussian pair with Gaussian kernels, the record argues that it has no such
  sequence: $U$ is bounded only under a condition on the bandwidths, and is never compact. The operator $T$ on
  $L^2$ of the same pair has singular values that decay geometrically. The statements about $U$ itself are
  arguments and stay unchecked; the finite sections beside them are computed.

symbols:
  rho: real
  s: positive
  g: positive
  d: real
  omega: real
  n: integer
  x: real
  x2:
    type: real
    tex: x'
  Y: random
  Y2:
    type: random
    tex: Y'
  t: real
  xi: {type: random, law: 'Normal(0, 1)'}

formulas:
  width: g**2 + 2*(1 - rho**2)
  overlap: g/sqrt(width)*exp(-rho**2*d**2/(2*width))
  peak: g/(Abs(rho)*s)
  multiplier: peak*exp(-omega**2/2*(width/rho**2 - s**2))
  singular_value: Abs(rho)**n

assumptions:
  dependent:
    text: $\rho \ne 0$, so that $0 < |\rho| < 1$.
    condition: rho != 0 and -1 < rho < 1
  draws:
    text: $Y$ and $Y'$ are independent draws from the conditional laws given $x$ and given $x'$.
    condition: >-
      -1 < rho < 1 and independent(Y, Y2)
      and has_law(Y, Normal(rho*x, sqrt(1 - rho**2))) and has_law(Y2, Normal(rho*x2, sqrt(1 - rho**2)))
    untestable: It names the variables whose mean kernel value is $M(x, x')$, and restricts nothing.

definitions:
  setting:
    title: Gaussian kernels on a Gaussian pair
    text: >-
      $(X, Y)$ is a Gaussian pair with correlation $\rho \in (-1, 1)$. With
      $\gamma_s(x, x') = \exp(-(x - x')^2 / 2s^2)$, the space $H$ has the kernel $\gamma_s$ on $X$, and $G$ has
      $\gamma_g$ on $Y$. The linear map $U$ sends $\gamma_s(x, \cdot)$ to the embedding of the law of $Y$ given
      $X = x$. Write $M(x, x')$ for the inner product of two such embeddings, and $\tau = \formula{width}$.
  section:
    title: Finite section
    text: >-
      The section $U_n$ is $U$ restricted to the span of $\gamma_s(x, \cdot)$ for $x = 0, \dots, n - 1$. Its
      squared singular values are the generalised eigenvalues of the Gram matrices of $M$ and $\gamma_s$ on
      those points. The largest is a lower bound on $\|U\|^2$.

claims:
  inner-product:
    title: The overlap of two conditional embeddings
    text: With $d = x - x'$, $\displaystyle M(x, x') = \formula{overlap}$.
    assumes:
      - draws
    support:
      - by: inference
        uses:
          - setting
          - THEORY-005/gaussian-pair
        text: >-
          Independent draws of $Y$ given $x$ and given $x'$ differ by a normal variable with mean $\rho d$ and
          variance $2(1 - \rho^2)$. Average $\gamma_g$ over it.
    checks:
      - holds: Expectation(exp(-(Y - Y2)**2/(2*g**2))) == overlap
        where:
          d: x - x2
        complete: true
        scope: >-
          Every correlation, bandwidth and pair of points. The inner product of two embeddings is the mean of
          $\gamma_g$ over independent draws from the two laws.
      - run: checks/theory/test_conditional_spectrum.py::test_overlap
        scope: Double quadrature over both conditional laws, at $\rho = -0.8$, $g = 2$ and three pairs of points.

  spectral-ratio:
    title: The ratio of the spectral densities
    text: >-
      The spectral density of $M$ divided by that of $\gamma_s$ is
      $\displaystyle m(\omega) = \formula{multiplier}$.
    assumes:
      - dependent
    support:
      - by: inference
        uses:
          - inner-product
        discharges:
          - draws
        text: Both kernels are Gaussian functions of $x - x'$, and so are their Fourier transforms.
    checks:
      - holds: >-
          Integral(overlap*cos(omega*d), (d, -oo, oo))
          / Integral(exp(-d**2/(2*s**2))*cos(omega*d), (d, -oo, oo)) == multiplier
        complete: true
        scope: >-
          Every correlation but $0$, both bandwidths and every frequency. Both kernels are even in $d$, so their
          spectral densities are the same multiple of their cosine transforms.
      - run: checks/theory/test_conditional_spectrum.py::test_spectral_ratio
        scope: Every $s$, $g$ and $\omega$, as symbols, at $\rho = -4/5$ and $\rho = 1/2$.
      - run: checks/theory/test_conditional_spectrum.py::test_independence_leaves_no_spectral_density
        without: dependent
        scope: At $\rho = 0$, $M$ is a positive constant, which is not integrable and has no spectral density.

  multiplication:
    title: The operator is a Fourier multiplier
    text: In the Fourier domain, $U^* U$ is multiplication by $m(\omega)$.
    assumes:
      - dependent
    support:
      - by: inference
        uses:
          - spectral-ratio
        text: >-
          For $f = \sum_j a_j \gamma_s(x_j, \cdot)$, both $\|f\|^2$ and $\|U f\|^2$ are integrals of
          $|\sum_j a_j e^{i \omega x_j}|^2$, against the spectral densities of $\gamma_s$ and of $M$. Such $f$
          are dense in $H$.
    untestable: It is an argument about an operator on an infinite-dimensional space.

  multiplier-bound:
    title: When the multiplier is bounded
    text: >-
      If $\rho^2 s^2 \le \tau$, the largest value of $m$ is $m(0) = \formula{peak}$. Otherwise
      $m(\omega) \to \infty$ as $\omega \to \infty$.
    assumes:
      - dependent
    support:
      - by: inference
        uses:
          - spectral-ratio
        text: The coefficient of $\omega^2$ in the exponent has the sign of $\rho^2 s^2 - \tau$.
    checks:
      - holds: >-
          Implies(rho**2*s**2 <= width, multiplier <= peak) and Implies(omega == 0, multiplier == peak)
          and Implies(rho**2*s**2 > width, Limit(multiplier, omega, oo) == oo)
        complete: true
        scope: Every correlation but $0$, both bandwidths and every frequency.
      - holds: Implies(omega == 0, multiplier == peak)
        without: dependent
        scope: At $\rho = 0$ the multiplier has no value.

  bounded:
    title: Bounded only under a condition
    text: >-
      $U$ is bounded exactly when $\rho \ne 0$ and $\rho^2 s^2 \le \tau$, and then $\|U\|^2 = \formula{peak}$.
    support:
      - by: inference
        uses:
          - multiplication
          - multiplier-bound
        discharges:
          - dependent
        text: >-
          For $\rho \ne 0$, the multiplier is bounded exactly when its exponent is never positive, and its
          supremum is then $m(0)$. For $\rho = 0$, a bounded $U$ would put a non-zero constant in $H$, which
          holds none (the example of NOTE-838/C5).
    untestable: >-
      It is an argument. Finite sections bound the norm only from below, so INFERENCE-002/norms agrees with it
      without verifying it.

  not-compact:
    title: Never compact
    text: >-
      Whenever $U$ is bounded it is not compact, so it has no sequence of singular values that tends to zero.
    support:
      - by: inference
        uses:
          - multiplication
          - bounded
        discharges:
          - dependent
        text: >-
          A bounded $U$ has $\rho \ne 0$. Its multiplier exceeds $m(0)/2$ on an interval, and the functions with
          spectrum in that interval form an infinite-dimensional space on which $U$ is bounded below.
    untestable: >-
      It is an argument, and every finite section is compact. INFERENCE-002/crowding shows the symptom.

  norms:
    title: The norms of the sections
    text: >-
      For $\rho = -0.8$, $s = 1.5$ and $g = 2$, the values of $\|U_n\|^2$ at $n = 10, 20, 40$ are $1.50537$,
      $1.60462$ and $1.64671$. They rise and stay below $\formula{peak} = 5/3$.
    support:
      - by: experiment
        uses:
          - section
          - inner-product
        discharges:
          - draws
        text: Generalised eigenvalues, with the ill-conditioned step done in 60-digit arithmetic.
    checks:
      - run: checks/theory/test_conditional_spectrum.py::test_norms_of_the_sections
        scope: The three sections, against the mean of the multiplier over the spectrum of the best function.

  blow-up:
    title: Outside the condition the sections grow
    text: >-
      At $n = 10, 20, 40$, $\|U_n\|^2$ is $120.9$, $25768$ and $4.9 \cdot 10^7$ for $\rho = 1/2$, $s = 4$,
      $g = 1$, where $\rho^2 s^2 > \tau$. For $\rho = 0$ and $s = g = 1$ it is $2.617$, $4.921$ and $9.528$.
    support:
      - by: experiment
        uses:
          - section
          - inner-product
        discharges:
          - draws
        text: Generalised eigenvalues, with the ill-conditioned step done in 60-digit arithmetic.
    checks:
      - run: checks/theory/test_conditional_spectrum.py::test_sections_grow_for_a_wide_kernel
        scope: The three sections at $\rho = 1/2$, against power iteration in 60 digits.
      - run: checks/theory/test_conditional_spectrum.py::test_sections_grow_under_independence
        scope: The three sections at $\rho = 0$, against the least norm that interpolates a constant.

  edge:
    title: The condition includes equality
    text: >-
      When $\rho^2 s^2 = \tau$, $M$ is $\formula{peak}$ times $\gamma_s$, so every section has that squared
      norm. For $\rho = 1/2$, $s = \sqrt{10}$ and $g = 1$ it is $0.63246$.
    support:
      - by: inference
        uses:
          - section
          - inner-product
        discharges:
          - draws
        text: Put $\tau = \rho^2 s^2$ in the overlap.
    checks:
      - holds: >-
          Implies(-1 < rho < 1 and rho**2*s**2 == width, overlap == peak*exp(-d**2/(2*s**2)))
          and Implies(rho == 1/2 and s == sqrt(10) and g == 1, rho**2*s**2 == width and Abs(peak - 0.63246) < 0.000005)
        complete: true
        scope: >-
          Every correlation and bandwidths on the edge, at every distance $d$, and the digits of the example. The two
          Gram matrices of any section are then proportional, so the factor is its only generalised eigenvalue.
      - run: checks/theory/test_conditional_spectrum.py::test_the_edge_of_the_condition
        scope: Every $g$ and $d$, as symbols, at $\rho = 1/2$, and the three sections at $g = 1$.

  crowding:
    title: The singular values of the sections do not thin out
    text: >-
      For $\rho = -0.8$, $s = 1.5$ and $g = 2$, the sections with $n = 10, 20, 40$ have $2$, $4$ and $7$ squared
      singular values above $5/6$, half of $m(0)$. The count grows with $n$, while $T$ has one for the same
      pair.
    support:
      - by: experiment
        uses:
          - section
          - spectral-ratio
          - mehler
        discharges:
          - dependent
        text: For a compact operator these counts would stay bounded.
    checks:
      - run: checks/theory/test_conditional_spectrum.py::test_spectra_of_t_and_u
        scope: >-
          The three counts, against $n$ times the share of frequencies in $(-\pi, \pi)$ at which the multiplier
          exceeds $5/6$.

  generating:
    title: The operator scales the generating function
    text: >-
      For a Gaussian pair and every real $t$, $T$ sends $y \mapsto e^{t y - t^2/2}$ to
      $x \mapsto e^{\rho t x - \rho^2 t^2/2}$.
    support:
      - by: inference
        uses:
          - THEORY-005/operator
          - THEORY-005/gaussian-pair
        text: >-
          Given $X = x$, $Y$ is $\rho x + \sqrt{1 - \rho^2} \, \xi$ for a standard normal $\xi$, and
          $\mathbb{E} \, e^{c \xi} = e^{c^2/2}$.
    checks:
      - holds: >-
          Implies(-1 < rho < 1,
          Expectation(exp(t*(rho*x + sqrt(1 - rho**2)*xi) - t**2/2)) == exp(rho*t*x - rho**2*t**2/2))
        complete: true
        scope: Every correlation, $t$ and $x$, with the conditional law of $Y$ written through $\xi$.
      - run: checks/theory/test_conditional_spectrum.py::test_hermite_polynomials_are_eigenfunctions
        scope: The coefficients of $t^0$ to $t^6$, for every $\rho$.

  mehler:
    title: On square-integrable functions the spectrum decays (Mehler)
    text: >-
      For a Gaussian pair, the operator $T$ on $L^2$ has the singular values $\formula{singular_value}$ for
      $n = 0, 1, 2, \dots$, and its singular functions are the Hermite polynomials.
    support:
      - by: inference
        uses:
          - THEORY-005/operator
          - THEORY-005/gaussian-pair
          - generating
        text: >-
          $T$ sends the generating function $e^{t y - t^2/2}$ to $e^{\rho t x - \rho^2 t^2/2}$. Comparing powers
          of $t$ gives $T \mathit{He}_n = \rho^n \mathit{He}_n$, and these polynomials are an orthogonal basis.
          The result is classical; the argument is written out because no work filed here is cited for it.
    checks:
      - run: checks/theory/test_conditional_spectrum.py::test_hermite_polynomials_are_eigenfunctions
        scope: Degrees $0$ to $6$, for every $\rho$.
      - run: checks/theory/test_conditional_spectrum.py::test_singular_values_of_t
        scope: The first twelve singular values on 120 quadrature nodes, at $\rho = 1/2$ and $\rho = -0.8$.

bearings:
  singular-functions:
    target: QUESTION-052
    relation: informs
    text: >-
      In this example the conditional embedding offers no top singular space. The singular functions that the
      question needs belong to $T$ on $L^2$, and should not be ascribed to $U$. The question stays open.

sections:
  What this does not say: >-
    It covers one family, on the whole line. On a finite space $U$ is a matrix, and other kernels or laws may
    behave otherwise.
  Where the facts come from: >-
    The question is the second of the two that NOTE-838 leaves open. Everything else here is this record's own
    inference, apart from the classical spectrum of $T$, and none of it is attributed to LIT-260.
