title: A finite chi-squared divergence makes the operator of a pair law compact
status: proposed
source:
  - LIT-258
  - LIT-249
tags:
  - self-supervised-learning
  - operators
summary: >-
  A law on pairs of views defines an operator $T$ that averages a function over one view given the other. Its
  kernel is the density ratio $K^+$, and its squared Hilbert–Schmidt norm is one more than the $\chi^2$
  divergence of the pair law from independence. When that divergence is finite, $T$ is compact, so that "the
  top eigenspace" in QUESTION-052 has a meaning on continuous spaces too.
links:
  answers:
    - QUESTION-052

symbols:
  a: real
  b: real
  n: integer
  rho: real
  p: function
  pair:
    type: function
    tex: p^{+}
  chi: nonnegative
  N: positive integer
  f: function
  B: real
  K:
    type: random
    tex: K^{+}

formulas:
  ratio: pair(a, b)/(p(a)*p(b))
  squared_norm: 1 + chi**2
  gaussian_norm: 1/(1 - rho**2)
  gaussian_ratio(rho, a, b): exp(b**2/2 - (b - rho*a)**2/(2*(1 - rho**2)))/sqrt(1 - rho**2)

assumptions:
  finite-space:
    text: There are finitely many states. Those of positive mass are numbered $1, \dots, N$.
    condition: ForAll(p(i) > 0, (i, 1, N))
  absolutely-continuous:
    text: >-
      $p^+ \ll p \otimes p$. Without this the density ratio describes only part of the pair law. It is
      automatic on a countable space, and holds exactly when $K^+$ has mean $1$ under $p \otimes p$.
    condition: Expectation(K) == 1
  finite-chi2:
    text: The divergence $\chi^2$ is finite.
  bounded-ratio:
    text: $K^+ \le B$ almost everywhere, for some constant $B$.
    at: LIT-249, Assumption F.1
    condition: 0 <= K <= B
  nondegenerate:
    text: $|\rho| < 1$.
    condition: -1 < rho < 1

definitions:
  operator:
    title: The operator of a pair law
    text: >-
      A pair law $p^+$ is the joint law of two views $(A, A')$ that each have the law $p$. Its operator on
      $L^2(p)$ is $T f(a) = \mathbb{E}[f(A') \mid A = a]$. On a finite space, with states of zero mass left
      out, $T = D^{-1} J$ for the joint table $J$ and $D = \operatorname{diag}(p)$.
  density-ratio:
    title: Density ratio
    text: >-
      $K^+$ is the density of $p^+$ with respect to $p \otimes p$, or of its absolutely continuous part if it
      has a singular one. For mass functions or densities, $K^+(a, b) = \formula{ratio}$.
  divergence:
    title: Chi-squared divergence
    text: >-
      $\chi^2 = \chi^2(p^+ \,\|\, p \otimes p) = \int (K^+ - 1)^2 \, d(p \otimes p)$. The integral is the
      divergence only when $p^+ \ll p \otimes p$. A common convention makes $\chi^2$ infinite otherwise; here
      that requirement is an assumption of its own.
  gaussian-pair:
    title: Gaussian pair
    text: Two jointly normal variables, each with mean $0$ and variance $1$, and with correlation $\rho$.

results:
  finite-kernel:
    title: The kernel on a finite space
    text: >-
      On a finite space, $T f(a) = \sum_b K^+(a, b) f(b) \, p(b)$ with $K^+(a, b) = \formula{ratio}$.
    at: LIT-258, Thm 3.2 and App. E.2
    assumes:
      - finite-space
    support:
      - by: citation
        cites: LIT-258
        at: Thm 3.2, App. E.2
        uses:
          - operator
          - density-ratio
    checks:
      - holds: >-
          Implies(p(a) > 0 and p(a) == Sum(pair(a, b), (b, 1, N)),
          Sum(f(b)*pair(a, b), (b, 1, N))/Sum(pair(a, b), (b, 1, N)) == Sum(ratio*f(b)*p(b), (b, 1, N)))
        complete: true
        scope: >-
          Any table on any number of states of positive mass, any function and any state $a$. The left side is the
          mean of $f$ over row $a$ of the table, which is $T f(a)$.
      - run: checks/theory/test_pair_kernel.py::test_kernel_on_three_states
        scope: Every pair law on three states, symmetric or not, and every function, all as symbols.
      - run: checks/theory/test_pair_kernel.py::test_a_copied_view_has_no_kernel
        without: finite-space
        scope: >-
          On $[0, 1]$, let the second view copy the first with probability $1/3$ and be independent of it
          otherwise. The density ratio misses the copies, and integrating against it does not give $T$.

claims:
  C1:
    title: The kernel on any space
    text: >-
      $T$ is the integral operator on $L^2(p)$ with kernel $K^+$, that is,
      $T f(a) = \int K^+(a, b) f(b) \, dp(b)$ for almost every $a$.
    assumes:
      - absolutely-continuous
    support:
      - by: inference
        uses:
          - operator
          - density-ratio
        text: >-
          For $f, g \in L^2(p)$, $\mathbb{E}[g(A) f(A')] = \iint g(a) K^+(a, b) f(b) \, dp(b) \, dp(a)$. This
          is the property that defines the conditional expectation. THEORY-005/finite-kernel is the finite
          case.
    checks:
      - run: checks/theory/test_pair_kernel.py::test_kernel_of_a_gaussian_pair
        scope: A Gaussian pair with $\rho = -0.6$, one function that is neither even nor odd, at four points.
      - run: checks/theory/test_pair_kernel.py::test_a_copied_view_has_no_kernel
        without: absolutely-continuous
        scope: >-
          On $[0, 1]$, let the second view copy the first with probability $1/3$ and be independent of it
          otherwise. The density ratio misses the copies, and integrating against it does not give $T$.

  C2:
    title: The Hilbert–Schmidt norm of the operator
    text: >-
      $\|T\|_{\mathrm{HS}}^2 = \formula{squared_norm}$, where both sides may be infinite.
    assumes:
      - absolutely-continuous
    support:
      - by: inference
        uses:
          - C1
          - divergence
        text: >-
          The squared Hilbert–Schmidt norm of an integral operator is the integral of its squared kernel.
          Since $K^+$ has mean $1$ under $p \otimes p$, its mean square is $1$ plus its variance.
    checks:
      - run: checks/theory/test_pair_kernel.py::test_norm_on_three_states
        scope: Every pair law on three states, symmetric or not, as symbols.
      - run: checks/theory/test_pair_kernel.py::test_norm_on_one_table
        scope: >-
          The table with rows $(3, 1, 0)$, $(1, 1, 1)$, $(0, 1, 4)$ over $12$. The Frobenius norm of the
          matrix $T$, which ignores the weights $p$, gives another value.
      - run: checks/theory/test_pair_kernel.py::test_a_copied_view_has_a_larger_norm
        without: absolutely-continuous
        scope: >-
          For the view that is copied with probability $1/3$, the density ratio gives $1 + \chi^2 = 10/9$, and
          three orthonormal functions already give $\|T\|_{\mathrm{HS}}^2 \ge 11/9$.

  finite-norm:
    title: The Hilbert–Schmidt norm on a finite space
    text: On a finite space, $\|T\|_{\mathrm{HS}}^2 = 1 + \chi^2$.
    assumes:
      - finite-space
    support:
      - by: inference
        uses:
          - operator
          - density-ratio
          - divergence
        text: >-
          The indicators of the states, each divided by $\sqrt{p(b)}$, are an orthonormal basis of $L^2(p)$. Sum the
          squared norms of their images, and expand the square in $\chi^2$. This is the finite case of THEORY-005/C2.
    checks:
      - holds: >-
          Implies(Sum(p(a), (a, 1, N)) == 1 and Sum(pair(a, b), (b, 1, N), (a, 1, N)) == 1,
          Sum(p(a)*(pair(a, b)/p(a))**2/p(b), (b, 1, N), (a, 1, N))
          == 1 + Sum((ratio - 1)**2*p(a)*p(b), (b, 1, N), (a, 1, N)))
        complete: true
        scope: >-
          Any table on any number of states of positive mass. The left side sums $\|T e\|^2$ over that basis, with
          $p^+(a, b)/p(a)$ for the entries of $T$.
      - run: checks/theory/test_pair_kernel.py::test_norm_on_three_states
        scope: Every pair law on three states, as symbols, with the norm as the trace of $T^* T$.
      - run: checks/theory/test_pair_kernel.py::test_a_copied_view_has_a_larger_norm
        without: finite-space
        scope: >-
          For the view on $[0, 1]$ that is copied with probability $1/3$, the density ratio gives $10/9$, and the
          squared norm is at least $11/9$.

  C3:
    title: Finite divergence gives compactness
    text: If $p^+ \ll p \otimes p$ and $\chi^2(p^+ \,\|\, p \otimes p)$ is finite, then $T$ is compact.
    assumes:
      - absolutely-continuous
      - finite-chi2
    support:
      - by: inference
        uses:
          - C2
        text: $T$ is then a Hilbert–Schmidt operator, and every such operator is compact.
    sharpens:
      - ratio-alone
    checks:
      - run: checks/theory/test_pair_kernel.py::test_finite_rank_operators_approach_it
        scope: >-
          A Gaussian pair with $\rho = 1/2$ on 120 quadrature nodes. At ranks $1$ to $12$, the distance in
          operator norm to the best approximation is within the bound that $\chi^2$ gives.
      - run: checks/theory/test_pair_kernel.py::test_a_copied_view_is_not_compact
        without: absolutely-continuous
        scope: >-
          For the view that is copied with probability $1/3$, the density ratio is constant, yet $T$ has the
          eigenvalue $1/3$ on infinitely many orthonormal functions, so it is not compact.
      - run: checks/theory/test_pair_kernel.py::test_infinite_divergence_need_not_be_compact
        without: finite-chi2
        scope: >-
          Two identical views of a state $i \ge 1$ with mass $2^{-i}$ have a density ratio, but $\chi^2$ is
          infinite and $T$ is the identity on an infinite-dimensional space.

  ratio-alone:
    title: Compactness from the density ratio alone (false)
    text: >-
      If the density ratio $K^+$ is square-integrable under $p \otimes p$, then $T$ is compact.
    withdrawn: >-
      It is how the $\chi^2$ condition reads when $p^+ \ll p \otimes p$ goes unsaid, and it is false. It is
      filed so that nothing comes to rest on it.
    checks:
      - run: checks/theory/test_pair_kernel.py::test_a_copied_view_is_not_compact
        refutes: true
        scope: >-
          On $[0, 1]$, let the second view copy the first with probability $1/3$ and be independent of it
          otherwise. Then $K^+ = 2/3$, yet $T$ has the eigenvalue $1/3$ on infinitely many orthonormal
          functions.

  bound-suffices:
    title: A uniform bound gives a finite divergence
    text: >-
      If $K^+ \le B$, as LIT-249 assumes, then $\formula{squared_norm} \le B$. The converse fails:
      see THEORY-005/gaussian.
    assumes:
      - absolutely-continuous
      - bounded-ratio
    support:
      - by: inference
        uses:
          - density-ratio
          - divergence
        text: $\int (K^+)^2 \, d(p \otimes p) \le B \int K^+ \, d(p \otimes p) = B$.
    checks:
      - holds: >-
          Implies(chi**2 == Expectation((K - 1)**2), squared_norm <= B)
          and Integral(gaussian_ratio(1/2, a, b)**2*exp(-a**2/2)*exp(-b**2/2)/(2*pi), (b, -oo, oo), (a, -oo, oo)) == 4/3
          and Limit(gaussian_ratio(1/2, a, a), a, oo) == oo
        complete: true
        steps:
          - 1 + Expectation((K - 1)**2) <= B
          - >-
            Integral(gaussian_ratio(1/2, a, b)**2*exp(-a**2/2)*exp(-b**2/2)/(2*pi), (b, -oo, oo), (a, -oo, oo)) == 4/3
            and Limit(gaussian_ratio(1/2, a, a), a, oo) == oo
        scope: >-
          Any pair law on any space, since $K^+$ is a random variable with any law under $p \otimes p$. Against the
          converse, the ratio of the Gaussian pair with $\rho = 1/2$ has the mean square $4/3$ and is unbounded.
      - run: checks/theory/test_pair_kernel.py::test_a_bound_on_the_ratio_bounds_the_divergence
        scope: >-
          Two tables on three states, and identical views of three equally likely states, where the bound is
          attained.
      - run: checks/theory/test_pair_kernel.py::test_infinite_divergence_need_not_be_compact
        without: bounded-ratio
        scope: >-
          Two identical views of a state $i \ge 1$ with mass $2^{-i}$ have $K^+(i, i) = 2^i$, and $\chi^2$ is
          infinite.
      - run: checks/theory/test_pair_kernel.py::test_a_copied_view_escapes_the_bound
        without: absolutely-continuous
        scope: >-
          For the view that is copied with probability $1/3$, $K^+ = 2/3$ while $1 + \chi^2 = 10/9$.

  half-correlated:
    title: The Gaussian pair with correlation one half
    text: >-
      The density ratio of the Gaussian pair with $\rho = 1/2$ has the mean square $4/3$ under $p \otimes p$, and
      tends to infinity along the diagonal.
    support:
      - by: inference
        uses:
          - gaussian-pair
          - density-ratio
        text: >-
          The ratio is the density of $N(\rho a, 1 - \rho^2)$ at $b$ over that of $N(0, 1)$. Its square is integrated
          one variable at a time, and $K^+(a, a)$ is a multiple of $e^{a^2/3}$. This is one case of THEORY-005/gaussian.
    checks:
      - holds: >-
          Integral(gaussian_ratio(1/2, a, b)**2*exp(-a**2/2)*exp(-b**2/2)/(2*pi), (b, -oo, oo), (a, -oo, oo)) == 4/3
          and Limit(gaussian_ratio(1/2, a, a), a, oo) == oo
        complete: true
        scope: The double integral and the limit, exactly.
      - run: checks/theory/test_pair_kernel.py::test_ratio_of_a_gaussian_pair_is_a_ratio_of_densities
        scope: The ratio that is integrated, against the joint density over its marginals, at three correlations.
      - run: checks/theory/test_pair_kernel.py::test_norm_of_a_gaussian_pair
        scope: The mean square, by double quadrature.
      - run: checks/theory/test_pair_kernel.py::test_ratio_of_a_gaussian_pair_is_unbounded
        scope: The limit along the diagonal.

  gaussian:
    title: A finite divergence with an unbounded ratio
    text: >-
      A Gaussian pair has $\|T\|_{\mathrm{HS}}^2 = \formula{gaussian_norm}$. Its density ratio is unbounded
      unless $\rho = 0$, so the uniform bound of LIT-249 is strictly stronger than a finite $\chi^2$.
    assumes:
      - nondegenerate
    support:
      - by: inference
        uses:
          - gaussian-pair
          - C2
        discharges:
          - absolutely-continuous
        text: >-
          The pair has a density, and $\int (K^+)^2 \, d(p \otimes p)$ is a Gaussian integral. Along the line
          $b = a \operatorname{sign} \rho$, $K^+$ grows like $\exp(|\rho| a^2 / (1 + |\rho|))$.
    checks:
      - run: checks/theory/test_pair_kernel.py::test_norm_of_a_gaussian_pair
        scope: Double quadrature at $\rho = 1/2$ and $\rho = -0.8$.
      - run: checks/theory/test_pair_kernel.py::test_ratio_of_a_gaussian_pair_is_unbounded
        scope: The limit of $K^+$ along a diagonal, at $\rho = 1/2$ and $\rho = -4/5$.
      - holds: Sum(rho**(2*n), (n, 0, oo)) == gaussian_norm
        scope: >-
          The sum of the squared singular values of INFERENCE-002/mehler, for every $\rho$ in $(-1, 1)$.
      - run: checks/theory/test_pair_kernel.py::test_perfect_correlation_has_no_finite_norm
        without: nondegenerate
        scope: >-
          At $\rho = 1$ the views coincide and $T$ fixes every function, so its norm is infinite and the
          formula has no value.

promote_when:
  continuous-views: >-
    A published treatment of continuous views under a finite $\chi^2$, or a proof that trained features span
    the top eigenfunctions of $T$.

sections:
  Why the operator acts on square-integrable functions: >-
    NOTE-838 finds the counterparts of $T$ in a reproducing kernel Hilbert space (§3.2 of the review, with
    NOTE-838/conditional-expectation). There the operator may fail to exist (Remark 4.1, NOTE-838/C5), while on
    $L^2(p)$ it always does. The review has no $\chi^2$ condition. INFERENCE-002 compares the two spectra.
  What this does not say: |
    - It does not cover features trained with InfoNCE, which fits $\log K^+$ and not $K^+$.
    - It says nothing when $\chi^2$ is infinite.
  Where the facts come from: >-
    The thesis, the locators in LIT-258 and LIT-249 and the promotion condition are from the owner's public
    record, the GitHub repository dmarx/nucleation, where the step to $\chi^2$ is already marked as an
    inference. Stating $p^+ \ll p \otimes p$, the Gaussian example and the counterexamples are this record's own.
