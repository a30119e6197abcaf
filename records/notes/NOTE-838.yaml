title: Kernel mean embeddings, after Muandet et al.
status: read
source: LIT-260
tags:
  - kernel methods
  - probability
summary: >-
  A kernel $k$ turns a probability law $P$ into a function, $\mu_P = \int k(x,\cdot)\,dP(x)$. As soon as
  $\mathbb{E}\sqrt{k(X,X)}$ is finite, taking expectations is a bounded linear functional on the kernel's
  Hilbert space, and $\mu_P$ is the vector that represents it. Comparing laws, measuring dependence and
  conditioning then become geometry, and the kernel decides how much of $P$ survives. This is a reading of
  the review LIT-260, with each result traced to its assumptions and certified or tested where a computation can reach it.

sections:
  Where the facts come from: |
    The claims, their strengths, the locators and the bearings come from the owner's reading note on
    LIT-260, in the public record dmarx/nucleation. Every locator points into the review. The wording, the
    worked examples and the checks are this record's, and so is every route marked as an inference.

    The review offers no new theorem. Its service is to line up the standard ones, from embeddings of
    marginals through conditional operators to their relatives elsewhere in statistics.
  Notation: |
    - $H$ is the space of a real kernel $k$ on a nonempty set $\mathcal{X}$, and $k_x = k(x,\cdot)$. A second
      variable $Y$ has the kernel $l$ and the space $G$. A prime marks an independent copy.
    - The *linear* kernel is $xy$, the *Dirac* kernel is $\mathbf{1}[x = y]$, and the *Gaussian* kernel of
      width $s$ is $\gamma_s(x,y) = \formula{gaussian_kernel}$.
    - $N(m,v)$ has variance $v$. A *Gaussian pair* is standard bivariate normal with correlation $\rho$.
    - Covariance operators are uncentred unless we say otherwise. A statistic of a sample is that of its
      empirical law, which is the biased V-statistic.
  How the relations model a kernel: |
    A certified relation covers every dimension and every law. Its scope says how it stands for the sentence.

    - A `vector` lies in any real inner-product space, so it can be a member of $H$. Then
      $f(x) = \langle f, k_x \rangle$ and $k(x,y) = \langle k_x, k_y \rangle$.
    - The feature $k_X$ is a random vector, and $\phi(i)$ is the feature of the $i$th draw. The expectation of a
      random vector is Bochner's, which needs a strongly measurable feature map. NOTE-838/mmd-norm and
      NOTE-838/mean-square-error do not assume one, so they are only tested, and each has a certified case that does.
    - Finitely many features span a space of finite dimension, whatever that of $H$. In an orthonormal basis of
      the span they are the columns of a matrix $\Phi$, and $K = \Phi^\top\Phi$. Likewise $\Psi$ holds features in $G$.
    - Riesz's theorem, McDiarmid's inequality and the inverse of an operator in infinite dimension are cited.
  Worked examples: |
    Many checks share three small examples, lopsided on purpose so that a transposition cannot hide.

    - **Three points.** The kernel $\min(x,y)$ on $\{1,2,4\}$, with the laws
      $P = (\frac12,\frac13,\frac16)$ and $Q = (\frac14,0,\frac34)$.
    - **The table.** $X \in \{0,1,3\}$ has the features $(1,x,x^2)$ and $Y \in \{0,2\}$ has $(1,y)$. The joint
      law has the rows $(1,2)$, $(3,1)$ and $(1,4)$, over $12$. The prior is $\Pi = (\frac12,\frac13,\frac16)$.
    - **Two samples.** $(0,1,2,4,7)$ and $(1,0,3,3,9)$, paired in that order.

    No such example proves a theorem about infinite-dimensional spaces. It can confirm the theorem on a
    family, fix its constants, or break it once an assumption is dropped.
  Where the reading needed sharpening: |
    In fourteen places the reading note can be taken to say more than is true, or leaves something out.
    Each precise version is this record's own.

    | The point | Precise version | False reading |
    |---|---|---|
    | The conditional embedding is the *adjoint* of conditional expectation | NOTE-838/conditional-adjoint | NOTE-838/conditional-is-restriction |
    | A Bochner integral also needs strong measurability | NOTE-838/bochner-integral | |
    | A lower bound needs a kernel that is not constant | NOTE-838/two-point-risk | NOTE-838/minimax-for-every-kernel |
    | The deviation bound needs independent draws | NOTE-838/deviation-tail | NOTE-838/deviation-for-any-sample |
    | The Gaussian process reading averages over $X$ too | NOTE-838/process-independent | NOTE-838/process-at-a-point |
    | The conditional embedding uses uncentred operators | NOTE-838/conditional-uncentred | NOTE-838/conditional-centred |
    | Classical statistics match up to squares and constants | NOTE-838/energy-distance, NOTE-838/distance-covariance, NOTE-838/density-distance | NOTE-838/energy-equals-mmd, NOTE-838/dcov-equals-hsic |
    | MMD is a metric only among laws that embed | NOTE-838/mmd-metric | NOTE-838/metric-on-all-laws |
    | $C_{XX}$ and $T_k$ share their *non-zero* eigenvalues | NOTE-838/nonzero-spectrum | NOTE-838/equal-spectra |
    | A kernel fixes its space of functions, norm included | NOTE-838/unique-space | |
    | $k$-means needs labels divided by cluster size | NOTE-838/k-means | NOTE-838/k-means-plain-labels |
    | A characteristic product kernel is sufficient, not necessary | NOTE-838/binary-hsic | NOTE-838/hsic-needs-characteristic |
    | The three rules of probability are named but not stated | NOTE-838/sum-rule, NOTE-838/product-rule, NOTE-838/bayes-rule | |
    | The $\chi^2$ condition presupposes $p^+ \ll p \otimes p$, and the HSIC identity presupposes equal weights | THEORY-005, THEORY-003 | |
  Connections: |
    The review takes its measure theory from Berlinet and Thomas-Agnan (2004, ch. 4). It gives credit as follows.

    | Idea | Credited to |
    |---|---|
    | The embedding | Smola et al. (2007) |
    | Characteristic kernels | Fukumizu et al. (2004); Sriperumbudur et al. (2008–2011) |
    | MMD | Borgwardt et al.; Gretton et al. |
    | HSIC | Gretton et al. (2005) |
    | Conditional embeddings | Song et al. (2009); Fukumizu et al. (2013) |

    SSL-HSIC (LIT-248) is §§3.5–3.6 with the identity of an image as its label, and the remark on Jegelka et
    al. in NOTE-838/clustering anticipates its link between MMD and dependence. The path from bounded
    evaluation through Riesz to $k_x$ is also Def. 11.1 and Claim 11.2 of LIT-259.

    LIT-260 is tagged anthology-candidate for the practice in §§3.4–4.8: testing, distribution regression,
    kernel Bayes and Markov decision processes. The theory used here would not earn it that tag.
  Limitations: |
    - The review is a survey. Of what is used here, it argues only Lemma 3.1 and Prop. 2.1 in full, and
      sketches or cites the rest.
    - The kernel is always fixed beforehand. §6.1 leaves its choice open and offers only selection, for
      instance by maximising the power of a test (Gretton et al. 2012b). No result covers learned features.
    - Theorem 3.3 misprints the target of $V_{YX}$ as $F$, where $G$ is meant, and eq. 3.13 prints
      $\le \infty$ for $< \infty$.
    - §3.8.1 summarises Theorem 1 of Kanagawa and Fukumizu (2014), which the review itself reports to be wrong.
  Open questions: |
    1. Which learned feature maps keep $P \mapsto \mu_P$ injective, and does the answer matter for the laws of
       views of an image in LIT-248? INFERENCE-001 goes part of the way.
    2. What are the singular values of the conditional embedding as an operator $H \to G$, and do they
       connect §4 with the singular functions of directed pairs in QUESTION-052? INFERENCE-002 treats
       Gaussian pairs.

symbols:
  x: real
  y: real
  omega: real
  rho: real
  m: real
  m_P: real
  m_Q: real
  v_P: positive
  v_Q: positive
  s: positive
  h: positive
  a: positive
  b: positive
  u: positive
  w: positive
  n: positive integer
  d: positive integer
  j: integer
  C_k: positive
  delta: positive
  epsilon:
    type: positive
    tex: \varepsilon
  lam:
    type: positive
    tex: \lambda
  gap:
    type: positive
    tex: \Delta
  hits:
    type: nonnegative
    tex: S
  p00:
    type: nonnegative
    tex: p_{00}
  p01:
    type: nonnegative
    tex: p_{01}
  p10:
    type: nonnegative
    tex: p_{10}
  p11:
    type: nonnegative
    tex: p_{11}
  k_diagonal:
    tex: \mathbb{E}\,k(X,X)
  k_PP:
    tex: \mathbb{E}\,k(X,X')
  k_PQ:
    tex: \mathbb{E}\,k(X,Y)
  k_QQ:
    tex: \mathbb{E}\,k(Y,Y')
  kl_joint:
    tex: \mathbb{E}[k(X,X')\,l(Y,Y')]
  kl_mixed:
    tex: \mathbb{E}[k(X,X')\,l(Y,Y'')]
  l_PP:
    tex: \mathbb{E}\,l(Y,Y')
  discrepancy:
    type: nonnegative
    tex: \mathrm{MMD}
  dependence:
    type: nonnegative
    tex: \mathrm{HSIC}
  r: positive integer
  N: positive integer
  t: real
  C_x: nonnegative
  c: function
  k: function
  l: function
  f: vector
  g: vector
  k_a: vector
  k_b: vector
  mu_P: vector
  mu_Q: vector
  psi: function -> vector
  tensor:
    type: function -> vector
    tex: \tau
  k_X: random vector
  k_X2:
    type: random vector
    tex: k_{X'}
  k_Y: random vector
  k_Y2:
    type: random vector
    tex: k_{Y'}
  phi: function -> random vector
  X: random
  X2:
    type: random
    tex: X'
  Y: random
  Y2:
    type: random
    tex: Y'
  S: random
  xi: function -> random
  eta: function -> random
  first:
    type: function
    tex: \pi_X
  second:
    type: function
    tex: \pi_Y
  Phi: matrix(d, n)
  Psi: matrix(r, n)
  Upsilon: matrix(r, N)
  k_x: matrix(d, 1)
  p: matrix(n, 1)
  q: matrix(n, 1)
  K: matrix(n, n)
  L: matrix(n, n)
  D: matrix(n, n)
  D_X: matrix(n, n)
  D_Y: matrix(n, n)
  T: matrix(n, N)
  C_XX: matrix(d, d)
  C_YX: matrix(r, d)
  U: matrix(r, d)
  B: matrix(r, d)
  F: matrix(r, d)
  F_hat:
    type: matrix(r, d)
    tex: \hat{F}
  labels:
    type: matrix(n, r)
    tex: Y
  Z:
    type: function -> random
    law: Normal(0, 1)

formulas:
  gaussian_kernel: exp(-(x - y)**2/(2*s**2))
  gaussian_spectrum: s*exp(-s**2*omega**2/2)/sqrt(2*pi)
  gaussian_basis: x**j*exp(-x**2/2)/sqrt(factorial(j))
  gaussian_inner: s/sqrt(s**2 + v_P + v_Q)*exp(-(m_P - m_Q)**2/(2*(s**2 + v_P + v_Q)))
  gaussian_eigenvalue: 1/2**(j + 1)
  gaussian_hsic: 1/sqrt(9 - 4*rho**2) + 1/3 - 2/sqrt(9 - rho**2)
  gaussian_error: (1 - 1/sqrt(3))/n
  spike: sqrt(2*n + 1)*x**n
  uniform_embedding: x - x**2/2
  midpoint_error: 1/(12*n**2)
  mercer_eigenvalue: 1/((n - 1/2)**2*pi**2)
  mercer_function: sqrt(2)*sin((n - 1/2)*pi*x)
  mmd_expansion: k_PP - 2*k_PQ + k_QQ
  shift_mmd: 2/sqrt(3)*(1 - exp(-m**2/6))
  polynomial_gap: (factorial(d + 1)/2**d)**2
  hsic_expansion: kl_joint - 2*kl_mixed + k_PP*l_PP
  table_hsic: (p00*p11 - p01*p10)**2
  ridge_shift: n*lam
  partial_norm: (2*n + 1)*binomial(2*n, n)/4**n
  expected_error: (k_diagonal - k_PP)/n
  stable_error: 2*gamma(1/3)/(pi*n**(1/3))
  deviation_bound: sqrt(C_k/n) + sqrt(2*C_k*log(1/delta)/n)
  tail_bound: exp(-n*epsilon**2/(2*C_k))
  shrunk_estimate(hits): (hits + sqrt(n)/2)/(n + sqrt(n))
  minimax_risk: gap**2/(4*(1 + sqrt(n))**2)
  empirical_risk: gap**2/(4*n)
  distance_kernel(x, y): (Abs(x) + Abs(y) - Abs(x - y))/2
  energy_in_mmd: 2*discrepancy**2
  dcov_in_hsic: 4*dependence
  convolved_kernel: exp(-(x - y)**2/(4*h**2))/(2*h*sqrt(pi))

assumptions:
  positive-definite:
    text: Each kernel is fixed, real, symmetric and positive definite.
    at: Def. 2.1
  complete:
    text: The inner product space $H$ is complete.
    at: Def. 2.4 and Thm 2.4
  bounded-functional:
    text: 'The linear functional is bounded: $|A[f]| \le C\|f\|_H$.'
    at: Thm 2.4
  bounded-evaluation:
    text: 'Evaluation at each point is bounded: $|f(x)| \le C_x\|f\|_H$.'
    at: Def. 2.4
  measurable:
    text: The functions in $H$ are measurable, and so is $x \mapsto k(x,x)$.
    untestable: >-
      A function that is not measurable takes the axiom of choice to produce, and every function that a
      computation can write down is measurable.
  strongly-measurable:
    text: >-
      The feature map $x \mapsto k_x$ is strongly measurable. A separable $H$ is enough for this. The
      condition is this record's addition.
    untestable: >-
      It can fail only in a space that is not separable, and a computation sees finitely many dimensions.
      NOTE-838/no-bochner-integral argues what goes wrong.
  integrable:
    text: $\mathbb{E}\sqrt{k(X,X)} < \infty$, under each law concerned.
    at: Lemma 3.1
  second-moment:
    text: $\mathbb{E}\,k(X,X) < \infty$, and $\mathbb{E}\,l(Y,Y) < \infty$ where there is a second variable.
    at: eq. 3.13
    implies: integrable
  bounded:
    text: 'The kernel is bounded: $k(x,x) \le C_k$ for all $x$.'
    at: Thm 3.4
    implies: second-moment
    condition: ForAll(norm(phi(i))**2 <= C_k, (i, 1, n))
  separable:
    text: The spaces $H$ and $G$ are separable.
    at: §2.3, §3.6
    untestable: Every space that a computation can build has a countable basis.
  separable-domain:
    text: $\mathcal{X}$ is a separable topological space, and $k$ is continuous on it.
    at: Thm 3.4
    untestable: >-
      It keeps the sampling error measurable. On the countable sets that a computation can sample from, the
      discrete topology always meets it.
  compact-domain:
    text: $\mathcal{X}$ is a compact Hausdorff space, and $k$ is continuous on it.
    at: Thm 2.1
  full-support:
    text: The measure $\nu$ is a finite Borel measure whose support is all of $\mathcal{X}$.
    at: Thm 2.1
  translation-invariant:
    text: The kernel is a continuous function of $x - y$ on $\mathbb{R}^d$.
  full-spectrum:
    text: The spectral measure $\Lambda$ has all of $\mathbb{R}^d$ as its support.
    at: §3.3.1
  characteristic-kernel:
    text: The kernel $k$ is characteristic.
    at: Def. 3.2
  characteristic-product:
    text: The product kernel $k \otimes l$ is characteristic.
    at: §3.6
  smooth-conditional:
    text: For every $g \in G$, the function $\mathbb{E}[g(Y) \mid X = \cdot]$ lies in $H$.
    at: §4.1
  injective:
    text: $C_{XX}$ is injective.
    at: Thm 4.1
  prior-in-range:
    text: The embedding $\mu_\Pi$ of the prior lies in the range of $C_{XX}$.
    at: Thm 4.1
  shared-conditional:
    text: The new joint law $\Pi(x)\,P(y \mid x)$ has the same conditional as the law that gave $U$.
  reverse-conditional:
    text: >-
      Under the new joint law, $\mathbb{E}[f(X) \mid Y = \cdot]$ lies in $G$ for every $f \in H$, and
      $C_{YY}^\Pi$ is injective.
  regularised:
    text: The regulariser is positive, $\lambda > 0$.
  mean-loss:
    text: The squared residuals are averaged over the $n$ points, not summed.
  interior:
    text: The domain is a subset of $\mathbb{R}$ that contains an interval.
  iid:
    text: >-
      The sample is drawn independently from $P$. The reading note leaves this unsaid.
    condition: iid(phi)
  non-constant:
    text: >-
      There are two points with $\Delta = \|k_a - k_b\| > 0$, and the class of laws holds all their mixtures.
      The condition is this record's addition.
  independent-draw:
    text: The point $X \sim P$ is independent of the process $f$.
  first-moments:
    text: The variables are real, and have finite means.
    condition: Expectation(Abs(X)) < oo and Expectation(Abs(Y)) < oo
  halved-distance:
    text: The kernel is the distance kernel, with its factor $\frac12$.
  convolved:
    text: The kernel is the smoother convolved with itself.
  sized-labels:
    text: The label kernel is $1/|c|$ for two points in the same cluster $c$, and $0$ otherwise.
    condition: L == labels*(labels.T*labels)**-1*labels.T
  shifted:
    text: The means differ, $m \ne 0$.
    condition: m != 0
  correlation:
    text: $-1 < \rho < 1$.
    condition: -1 < rho < 1
    untestable: >-
      No pair has $|\rho| > 1$, so there is nothing outside to compute with. The two ends are left out only
      because the pair then has no density.
  correlated:
    text: $\rho \ne 0$.
    condition: rho != 0
  normal-draws:
    text: The normal laws are built from independent standard normal variables $Z(1), Z(2), \dots$
    condition: iid(Z)
    untestable: It only fixes notation, and such variables can always be constructed.
  feature-copies:
    text: The features of $X, X' \sim P$ and of $Y, Y' \sim Q$ are independent.
    condition: independent(k_X, k_X2, k_Y, k_Y2) and same_law(k_X, k_X2) and same_law(k_Y, k_Y2)
    untestable: It only fixes notation, and such variables can always be constructed.
  real-copies:
    text: The variables $X, X' \sim P$ and $Y, Y' \sim Q$ are independent.
    condition: independent(X, X2, Y, Y2) and same_law(X, X2) and same_law(Y, Y2)
    untestable: It only fixes notation, and such variables can always be constructed.
  binary-pairs:
    text: >-
      The independent draws $\xi(i)$ are copies of a pair with the coordinates $\pi_X$ and $\pi_Y$, whose law on
      $\{0,1\}^2$ is the table $p_{ij}$.
    condition: >-
      iid(xi) and p00 + p01 + p10 + p11 == 1 and Expectation(first(xi(1))*second(xi(1))) == p11 and
      Expectation(first(xi(1))) == p10 + p11 and Expectation(second(xi(1))) == p01 + p11
    untestable: It only fixes notation, and such variables can always be constructed.
  independent-pair:
    text: The independent copies $\xi(i)$ of $X$ are independent of the independent copies $\eta(i)$ of $Y$.
    condition: iid(xi) and iid(eta) and independent(xi, eta)
    untestable: Showing that dependence can make HSIC positive is the work of NOTE-838/gaussian-dependence.
  one-hot:
    text: Each row of the label matrix $Y$ sums to $1$, and no cluster is empty.
    condition: labels*ones(r, 1) == ones(n, 1) and invertible(labels.T*labels)
    untestable: It is part of what a partition into $r$ clusters means.
  definite-gram:
    text: The Gram matrix $K$ of the points is strictly positive definite.
    condition: pd(K)
  positive-matrix:
    text: $H$ and $G$ have finite dimension, and the matrix $C_{XX}$ is positive semidefinite.
    condition: psd(C_XX)
  finite-smooth:
    text: >-
      On finite sets, the embedding of the law of $Y$ given $X = x$ is $B k_x$ for some matrix $B$. This is the
      form that NOTE-838/smooth-conditional takes there.
    condition: Upsilon*T.T == B*Phi
  finite-injective:
    text: On finite sets, the matrix $C_{XX} = \Phi D \Phi^\top$ is invertible.
    condition: invertible(Phi*D*Phi.T)
  confidence:
    text: $\delta < 1$.
    condition: delta < 1
    untestable: For $\delta \ge 1$ a probability of at least $1 - \delta$ promises nothing.

properties:
  is-characteristic:
    title: characteristic
    text: No two laws that have an embedding have the same one, as in NOTE-838/characteristic.
    at: Def. 3.2
  is-universal:
    title: universal
    text: $H$ is dense in $C_b(\mathcal{X})$. NOTE-838/universal uses the word on compact domains only.
  on-compact-domain:
    title: compact
    text: The domain is a compact Hausdorff space, and $k$ is continuous on it.
  is-bounded:
    title: bounded
    text: $\sup_x k(x,x) < \infty$.
  is-dense-in-lq:
    title: dense in Lq
    text: For some $q \ge 1$, $H + \mathbb{R}$ is dense in $L^q(P)$ for every law $P$.
    at: §3.3.1
  is-integrally-definite:
    title: integrally definite
    text: >-
      The kernel is integrally strictly positive definite: $\iint k(x,y)\,d\nu(x)\,d\nu(y) > 0$ for every finite
      signed measure $\nu \ne 0$.
    at: §3.3.1
  is-translation-invariant:
    title: translation-invariant
    text: The kernel is a continuous function of $x - y$ on $\mathbb{R}^d$.
  has-full-spectrum:
    title: full spectrum
    text: The kernel has a spectral measure, and its support is all of $\mathbb{R}^d$.
    at: §3.3.1

objects:
  gaussian:
    title: Gaussian
    text: $\exp(-\|x - y\|^2/2s^2)$ on $\mathbb{R}^d$.
    at: Table 3.1
  laplacian:
    title: Laplacian
    text: $\exp(-\|x - y\|/s)$ on $\mathbb{R}^d$.
    at: Table 3.1
  matern:
    title: Matérn
    text: A Matérn kernel on $\mathbb{R}^d$, of any smoothness $\nu > 0$.
    at: Table 3.1
  dirac:
    title: Dirac
    text: $\mathbf{1}[x = y]$ on a finite set.
    at: Table 3.1
  linear:
    title: Linear
    text: $\langle x, y \rangle$ on $\mathbb{R}^d$.
    at: Table 3.1
  polynomial:
    title: Polynomial
    text: $(1 + \langle x, y \rangle)^r$ on $\mathbb{R}^d$, of any degree $r \ge 1$.
    at: Table 3.1
  polynomial-on-interval:
    title: Polynomial on an interval
    text: $(1 + xy)^d$ on $[0, d + 1]$, of any degree $d \ge 1$.
  sinc:
    title: Sinc
    text: $\sin(x - y)/(x - y)$ on $\mathbb{R}$.
  minimum:
    title: Minimum
    text: $\min(x,y)$ on $\{0,1,3\}$.

definitions:
  kernel:
    title: Positive-definite kernel
    at: Def. 2.1
    text: >-
      A symmetric function $k$ is *positive definite* when $\sum_{i,j} c_i c_j\,k(x_i,x_j) \ge 0$ for all
      finite lists of points $x_i$ and real numbers $c_i$.
  rkhs:
    title: Reproducing kernel Hilbert space
    at: Def. 2.4, p. 22
    text: >-
      A Hilbert space $H$ of functions is an *RKHS* when, at each point $x$, the evaluation $f \mapsto f(x)$
      is a bounded functional.
  embedding:
    title: Kernel mean embedding
    at: Def. 3.1, pp. 30–31; eq. 3.11
    text: >-
      The *mean embedding* of a law $P$ is $\mu_P = \int k(x,\cdot)\,dP(x)$, the function whose value at $t$
      is $\mathbb{E}\,k(X,t)$. The review calls the integral a Bochner integral. A sample has the *empirical
      embedding* $\hat\mu_P = \frac1n \sum_i k_{x_i}$.
  characteristic:
    title: Characteristic kernel
    at: Def. 3.2, p. 38
    text: >-
      A kernel is *characteristic* for a class of laws when no two of them have the same embedding.
  universal:
    title: Universal kernel
    text: >-
      A continuous kernel on a compact space is *universal* when $H$ is dense in $C_b(\mathcal{X})$.
  covariance-operator:
    title: Cross-covariance operator
    at: §3.2, eqs. 3.14–3.16
    text: >-
      $C_{YX} = \mathbb{E}[l_Y \otimes k_X]$ maps $H$ to $G$, and is the embedding of the joint law under
      $k \otimes l$. The *centred* operator is $C_{YX} - \mu_{P_Y} \otimes \mu_{P_X}$.
  mmd:
    title: Maximum mean discrepancy
    at: §3.5, eq. 3.29
    text: >-
      $\mathrm{MMD}(P,Q) = \sup_{\|f\|_H \le 1} (\mathbb{E}_P f - \mathbb{E}_Q f)$. A function that attains
      the supremum is a *witness*.
  hsic:
    title: Hilbert–Schmidt independence criterion
    at: §3.6, eq. 3.37
    text: >-
      For independent copies $(X,Y)$, $(X',Y')$ and $(X'',Y'')$ of a pair, $\mathrm{HSIC}(X,Y)$ is
      $\formula{hsic_expansion}$.
  conditional-embedding:
    title: Conditional mean embedding
    at: §4.1, Def. 4.1
    text: >-
      $U_{Y|X} = C_{YX} C_{XX}^{-1}$, or $U$ for short. It is an operator from $H$ to $G$, and gives one
      element $U_{Y|x} = U k_x$ of $G$ for each $x$.

claims:
  C1:
    title: Bounded evaluation gives a kernel
    strength: strong
    at: Def. 2.4, Thm 2.4, Prop. 2.1
    text: >-
      In a Hilbert space of functions with bounded evaluation, the Riesz theorem yields the reproducing
      kernel: each $x$ has a $k_x \in H$ with $f(x) = \langle f, k_x \rangle$ for all $f$.
    assumes:
      - complete
      - bounded-evaluation
    support:
      - by: proof
        cites: LIT-260
        at: Prop. 2.1, p. 23, eq. 2.16
        uses:
          - rkhs
          - riesz
          - representer
        discharges: bounded-functional
        text: >-
          Evaluation at $x$ is linear and bounded, so it has a representer. Call that $k_x$. That there is only
          one, and that its length is the least bound on evaluation, is certified in NOTE-838/representer. That
          there is one at all is Riesz's theorem, for which we take the review's word.
    checks:
      - run: checks/note/test_reproducing.py::test_representers_of_evaluation_form_the_kernel
        scope: >-
          Piecewise linear functions with knots at $1, 2, 4$, under $\int f'g'$. The representers are solved
          for, and come out as $\min(x,\cdot)$.
      - run: checks/note/test_reproducing.py::test_legendre_kernel_reproduces_polynomials
        scope: Polynomials of degree at most 5 in $L^2[-1,1]$, by quadrature, at three points.
      - run: checks/note/test_reproducing.py::test_evaluation_is_unbounded_in_l2
        without: bounded-evaluation
        scope: >-
          In the norm of $L^2[0,1]$ the functions $\formula{spike}$ all have length 1, while their values at
          $1$ grow without bound. No $k_1$ can reproduce them.
      - run: checks/note/test_reproducing.py::test_polynomials_lack_a_representer
        without: complete
        scope: >-
          Among polynomials, with the powers of $x$ orthonormal, evaluation at $\frac12$ is bounded. Its
          representer would be an infinite series, and each truncation fails on the next power.
  C2:
    title: The embedding exists
    sharpens:
      - embedding-needs-second-moment
      - embedding-iff-integrable
    strength: strong
    at: Lemma 3.1, pp. 30–31
    text: >-
      If $\mathbb{E}\sqrt{k(X,X)} < \infty$, then $\mu_P$ lies in $H$ and represents expectation:
      $\mathbb{E}_P f(X) = \langle f, \mu_P \rangle$ for every $f \in H$.
    assumes:
      - positive-definite
      - measurable
      - integrable
    support:
      - by: proof
        cites: LIT-260
        at: Lemma 3.1, credited to Smola et al. (2007)
        uses:
          - embedding
          - reproducing
          - riesz
          - expectation-bounded
        discharges:
          - complete
          - bounded-functional
        text: >-
          Jensen and Cauchy–Schwarz give $|\mathbb{E} f(X)| \le \mathbb{E}|\langle f, k_X \rangle| \le
          \|f\|\,\mathbb{E}\sqrt{k(X,X)}$. Expectation is therefore bounded, and has a representer. Pairing that
          with $k_t$ shows its value at $t$ to be $\mathbb{E}\,k(X,t)$, so it is $\mu_P$. The review announces
          boundedness as an assumption, but goes on to prove it. The bound is certified in
          NOTE-838/expectation-bounded. The step from it to a representer is Riesz's theorem, and is the
          review's word.
      - by: inference
        uses:
          - embedding
          - reproducing
          - bochner-integral
        assumes: strongly-measurable
        text: >-
          Take $\mu_P$ as a Bochner integral. Such an integral commutes with the bounded functional
          $\langle f, \cdot \rangle$, so $\langle f, \mu_P \rangle = \mathbb{E}\langle f, k_X \rangle =
          \mathbb{E} f(X)$. The review does not write this argument out.
    checks:
      - run: checks/note/test_existence.py::test_uniform_embedding_represents_expectation
        scope: >-
          The kernel $\min(x,y)$ and the uniform law on $[0,1]$, where $\mu_P(x) = \formula{uniform_embedding}$.
          Every polynomial of degree at most 4 in $H$.
      - run: checks/note/test_existence.py::test_gaussian_embedding_represents_expectation
        scope: >-
          The kernel $\gamma_1$ and the law $N(0.7, 0.5)$, with $f(x) = e^{-x^2/2}\sin x$ expanded in an
          orthonormal basis of $H$.
      - run: checks/note/test_existence.py::test_cauchy_law_has_no_embedding
        without: integrable
        scope: >-
          Under the linear kernel, the integral that should give $\mu_P(1)$ for the Cauchy law has infinite
          positive and negative parts. There is no embedding.
      - run: checks/note/test_existence.py::test_indefinite_kernel_breaks_cauchy_schwarz
        without: positive-definite
        scope: >-
          With $|x - y|$ as kernel and a fair coin on $\{0,1\}$, the function $k_0$ has length $0$ and
          expectation $\frac12$. No inner product allows both.
  C3:
    title: MMD is a distance between embeddings
    strength: strong
    at: eq. 3.29, with Def. 3.2
    text: >-
      The MMD over the unit ball of $H$ equals $\|\mu_P - \mu_Q\|_H$, and it separates laws if and only if
      $k$ is characteristic.
    parts:
      - mmd-norm
      - mmd-separates
    assumes:
      - positive-definite
      - measurable
      - integrable
    support:
      - by: citation
        cites: LIT-260
        at: §3.5, eq. 3.29, with Def. 3.2
        uses:
          - mmd-norm
          - mmd-separates
          - characteristic
        discharges: characteristic-kernel
        text: >-
          The second half covers a characteristic kernel. Any other kernel gives two laws one embedding, and the
          first half puts them at distance $0$. So the equivalence itself assumes neither case. That the
          supremum is the norm is certified in NOTE-838/mmd-witness, once the embeddings represent expectation.
          That they do is NOTE-838/C2, and the second half is the review's word. NOTE-838/finite-separation
          certifies it for a definite kernel on a finite set.
    checks:
      - run: checks/note/test_mmd.py::test_supremum_is_the_distance_between_embeddings
        scope: The three-point example, with the supremum found by Lagrange multipliers.
      - run: checks/note/test_mmd.py::test_optimiser_finds_the_same_supremum
        scope: The kernel $\gamma_1$ and two laws on five points, with the supremum found numerically.
      - run: checks/note/test_mmd.py::test_mmd_separates_exactly_when_embedding_is_injective
        scope: All laws on four points, under the polynomial kernels of degree 1 to 4.
  C4:
    title: HSIC measures dependence
    strength: strong
    at: §3.6, eq. 3.37
    text: >-
      HSIC is $\|C_{XY}\|_{\mathrm{HS}}^2$ for the centred operator. When the product kernel is
      characteristic, it vanishes if and only if $X$ and $Y$ are independent.
    parts:
      - hsic-norm
      - hsic-independence
    assumes:
      - positive-definite
      - measurable
      - second-moment
      - separable
      - characteristic-product
    support:
      - by: sketch
        cites: LIT-260
        at: §3.6, argued from §3.2
        uses:
          - hsic-norm
          - hsic-independence
        text: >-
          That independence makes HSIC vanish is certified in NOTE-838/hsic-vanishes, and the norm identity for
          a sample in NOTE-838/sample-hsic. The identity for a general law, and that only independence gives
          $0$, rest on the review's sketch.
    checks:
      - run: checks/note/test_hsic.py::test_hsic_is_the_squared_norm_of_the_centred_operator
        scope: The table, comparing kernel expectations with the operator's matrix.
      - run: checks/note/test_hsic.py::test_dirac_hsic_is_the_squared_departure_from_independence
        scope: Every law on a $2 \times 3$ table, under Dirac kernels.
      - run: checks/note/test_hsic.py::test_gaussian_hsic_against_correlation
        scope: Gaussian pairs under $\gamma_1$, at 19 correlations.
  C5:
    title: The conditional embedding need not exist
    strength: strong
    at: Remark 4.1
    text: >-
      Without strong conditions, the conditional mean embedding $C_{YX} C_{XX}^{-1}$ need not exist. The
      regularised operator $C_{YX}(C_{XX} + \lambda I)^{-1}$ is used in its place.
    assumes:
      - regularised-operator
    support:
      - by: citation
        cites: LIT-260
        at: Remark 4.1, with the Gaussian counterexample of §4.1
        uses:
          - conditional-embedding
          - constant-outside
          - regularised-operator
        discharges: interior
        text: >-
          Take Gaussian kernels on the whole line, and independent $X$ and $Y$. Then $\mathbb{E}[g(Y) \mid X =
          \cdot]$ is a constant, and $H$ holds no constant but $0$. That $C_{XX} + \lambda I$ is bounded below
          is certified in NOTE-838/regularised-below, and that it has an inverse is certified for matrices only.
          The Gaussian counterexample is the review's word, with the tested series of NOTE-838/constant-outside
          behind it.
    checks:
      - run: checks/note/test_regularisation.py::test_norm_of_the_constant_diverges
        scope: The constant $1$ in the space of $\gamma_1$, through a closed form for the partial sums of its squared norm.
      - run: checks/note/test_regularisation.py::test_regularised_norm_keeps_growing
        scope: >-
          The kernel $\gamma_1$ and the law $N(0,1)$, for $\lambda$ from $10^{-1}$ to $10^{-8}$. It shows growth
          over that range, not a limit.
      - run: checks/note/test_regularisation.py::test_unregularised_inverse_fails
        without: regularised
        scope: >-
          At $\lambda = 0$, three features on two points give a $C_{XX}$ that has no inverse.
      - run: checks/note/test_regularisation.py::test_indefinite_kernel_defeats_the_regulariser
        without: positive-definite
        scope: >-
          With $|x - y|$ as kernel and a fair coin on $\{0,1\}$, the operator has the eigenvalue $-\frac12$.
          Adding $\lambda = \frac12$ makes it singular.
      - run: checks/note/test_covariance.py::test_covariance_needs_a_second_moment
        without: second-moment
        scope: >-
          With linear kernels and $Y = X$ of density $2/x^3$ on $[1,\infty)$, the embeddings exist but
          $\langle f, C_{YX} f \rangle$ is infinite. There is no operator.
  C6:
    title: The empirical embedding converges at the best rate
    strength: strong
    at: Thm 3.4
    text: >-
      For a bounded kernel, the empirical embedding converges at the rate $n^{-1/2}$, and that rate is minimax.
    parts:
      - deviation
      - minimax-rate
    assumes:
      - positive-definite
      - measurable
      - separable-domain
      - bounded
      - iid
      - non-constant
    support:
      - by: citation
        cites: LIT-260
        at: Thm 3.4, from Tolstikhin et al.
        uses:
          - deviation
          - minimax-rate
        discharges: confidence
        text: >-
          The rate $n^{-1/2}$ of the mean error is certified in NOTE-838/mean-error, and the effect of one draw
          in NOTE-838/bounded-difference. The step from those to a tail bound is McDiarmid's inequality, which
          is cited. The lower bound is the review's word, and on two points only the risks in
          NOTE-838/two-point-estimates are certified.
    checks:
      - run: checks/note/test_convergence.py::test_error_falls_as_the_root_of_n
        scope: >-
          The kernel $\gamma_1$ and the law $N(0,1)$, with 2,000 simulated samples at each of five sizes. Five
          standard errors each, so a false alarm has a chance near $10^{-5}$.
      - run: checks/note/test_convergence.py::test_bound_covers_the_exact_tail
        scope: >-
          A fair coin on $\{-3,3\}$ under the linear kernel, against the exact binomial tail at every
          attainable error, for $n \le 300$.
      - run: checks/note/test_minimax.py::test_no_estimator_beats_the_minimax_risk
        scope: >-
          Two points under $\min(x,y)$, for $n = 1, 2, 4, 7$. The worst squared error is minimised numerically
          over all estimates that depend on the count.

results:
  # Reproducing kernels

  riesz:
    title: Riesz representation
    at: Thm 2.4, p. 23, eq. 2.15
    text: >-
      Every bounded linear functional $A$ on a Hilbert space $H$ is an inner product: some $g_A \in H$ has
      $A[f] = \langle f, g_A \rangle$ for all $f$.
    assumes:
      - complete
      - bounded-functional
    support:
      - by: citation
        cites: LIT-260
        at: Thm 2.4, stated with a reference for the proof
    checks:
      - run: checks/note/test_reproducing.py::test_every_functional_on_cubics_has_a_representer
        scope: Every linear functional on the cubic polynomials, in $L^2[0,1]$.
      - run: checks/note/test_reproducing.py::test_evaluation_is_unbounded_in_l2
        without: bounded-functional
        scope: >-
          In the norm of $L^2[0,1]$, evaluation at $1$ is unbounded on functions of length 1. An inner product
          with a fixed vector cannot be.
      - run: checks/note/test_reproducing.py::test_polynomials_lack_a_representer
        without: complete
        scope: >-
          Among polynomials, with the powers of $x$ orthonormal, evaluation at $\frac12$ is bounded. Its
          representer would be an infinite series, and each truncation fails on the next power.
  representer:
    title: The representer is unique, and measures evaluation
    text: >-
      At most one vector represents evaluation at a point $a$. If $k_a$ does, then $|f(a)| \le C_x\|f\|$ holds
      for all $f$ exactly when $\|k_a\| \le C_x$.
    support:
      - by: inference
        uses: rkhs
        text: >-
          Pair the difference of two representers with itself. The bound is Cauchy–Schwarz, and $f = k_a$
          attains it.
    checks:
      - holds: >-
          Implies(ForAll(inner(g, k_a) == inner(g, k_b), g), k_a == k_b) and Equivalent(ForAll(Abs(inner(g,
          k_a)) <= C_x*norm(g), g), norm(k_a) <= C_x)
        complete: true
        steps:
          - ForAll(Abs(inner(g, k_a)) <= norm(k_a)*norm(g), g)
          - Implies(norm(k_a) <= C_x, ForAll(Abs(inner(g, k_a)) <= C_x*norm(g), g))
          - Implies(ForAll(Abs(inner(g, k_a)) <= C_x*norm(g), g), norm(k_a) <= C_x)
        scope: >-
          Any inner-product space, with $g(a) = \langle g, k_a \rangle$. The vector $k_b$ is a second candidate.
  aronszajn:
    title: A kernel has a space
    at: Thm 2.5, p. 24
    text: >-
      Every positive-definite $k$ is the kernel of an RKHS, namely the closed span of the functions $k_x$.
      That space is unique up to isometric isomorphism.
    assumes: positive-definite
    support:
      - by: citation
        cites: LIT-260
        at: Thm 2.5 (Aronszajn), stated with a reference for the proof
        uses:
          - kernel
          - rkhs
    checks:
      - run: checks/note/test_reproducing.py::test_span_of_the_kernel_carries_the_sobolev_norm
        scope: Every function on the three points, comparing $f^\top K^{-1} f$ with $\int f'^2$.
      - run: checks/note/test_reproducing.py::test_indefinite_kernel_gives_a_negative_square
        without: positive-definite
        scope: With $|x - y|$ as kernel, $k_0 - k_1$ would have squared length $-2$.
  aronszajn-converse:
    title: A space has a kernel
    at: Thm 2.5, p. 24; eq. 2.17
    text: >-
      In any RKHS, $k(x,y) = \langle k_x, k_y \rangle$ is symmetric and positive definite. Unlike the other
      direction, this one goes through Riesz.
    assumes: C1
    support:
      - by: citation
        cites: LIT-260
        at: Thm 2.5, with eq. 2.17
        uses:
          - C1
          - kernel
    checks:
      - holds: >-
          inner(psi(x), psi(y)) == inner(psi(y), psi(x)) and Sum(c(i)*c(j)*inner(psi(i), psi(j)), (j, 1, n), (i,
          1, n)) >= 0
        scope: >-
          Any inner-product space and any $n$ points, with $\psi(i) = k_{x_i}$. That the representers exist is
          not checked here, and is where Riesz comes in.
      - run: checks/note/test_reproducing.py::test_representers_of_evaluation_form_the_kernel
        scope: Piecewise linear functions with knots at $1, 2, 4$, under $\int f'g'$.
  unique-space:
    title: The kernel fixes the functions and their norm
    sharpens: aronszajn
    text: >-
      Two spaces with the same reproducing kernel hold the same functions and have the same inner product.
      Isometry says much less, since any two separable spaces of infinite dimension are isometric. The kernel
      $2k$, for instance, has the functions of $k$ with half their squared norms.
    assumes: positive-definite
    support:
      - by: inference
        uses: aronszajn
        text: >-
          Both inner products agree on the span of the $k_x$, which is dense in each space. Convergence in norm
          implies convergence at every point, so the limits are the same functions.
    checks:
      - run: checks/note/test_reproducing.py::test_only_one_inner_product_reproduces
        scope: All inner products on the three points, for the kernels $k$ and $2k$.
  reproducing:
    title: The reproducing property
    at: Prop. 2.1, p. 23, eq. 2.16
    text: >-
      In the RKHS of $k$, each $k_x$ is a member, and $f(x) = \langle f, k_x \rangle$ for every $f$. In
      particular $\|k_x\|^2 = k(x,x)$.
    assumes: positive-definite
    support:
      - by: proof
        cites: LIT-260
        at: Prop. 2.1, from Def. 2.4 and Thm 2.4
        uses:
          - rkhs
          - riesz
        discharges:
          - complete
          - bounded-functional
        text: Start from the space. It is complete and evaluation is bounded, so Riesz supplies $k_x$.
      - by: inference
        uses: aronszajn
        text: >-
          Start from the kernel. Aronszajn's construction sets $\langle k_x, k_y \rangle = k(x,y)$, so the
          property holds on the span by linearity, and on its closure by continuity. Riesz is never called on.
    checks:
      - run: checks/note/test_reproducing.py::test_minimum_kernel_reproduces
        scope: The kernel $\min(x,y)$ on $[0,1]$, at every $x$, for every polynomial of degree at most 4 in $H$.
      - run: checks/note/test_reproducing.py::test_indefinite_kernel_gives_a_negative_square
        without: positive-definite
        scope: With $|x - y|$ as kernel, the property would give $k_0 - k_1$ the squared length $-2$.
  mercer:
    title: Mercer's expansion
    at: Thm 2.1, p. 17
    text: >-
      Let $T_k f = \int k(\cdot,y) f(y)\,d\nu(y)$ on $L^2(\mathcal{X},\nu)$ have eigenvalues $\lambda_i$ and
      orthonormal eigenfunctions $\psi_i$. Then $k(x,y) = \sum_i \lambda_i \psi_i(x) \psi_i(y)$, and the series
      converges absolutely and uniformly.
    assumes:
      - positive-definite
      - compact-domain
      - full-support
    support:
      - by: citation
        cites: LIT-260
        at: Thm 2.1
        uses: kernel
    checks:
      - run: checks/note/test_spectra.py::test_mercer_eigenpairs_of_the_minimum_kernel
        scope: >-
          The kernel $\min(x,y)$ on $[0,1]$, with $\lambda_n = \formula{mercer_eigenvalue}$ and
          $\psi_n(x) = \formula{mercer_function}$, for $n \le 3$.
      - run: checks/note/test_spectra.py::test_mercer_series_converges_uniformly
        scope: The same kernel, with 2,000 terms on a $21 \times 21$ grid.
      - run: checks/note/test_spectra.py::test_mercer_series_is_not_uniform_on_the_line
        without: compact-domain
        scope: >-
          For $\gamma_1$ and $\nu = N(0,1)$ on the whole line, the first 5, 10 or 20 terms sum to almost $0$
          at $(12,12)$, where the kernel is $1$. Every partial sum decays like this, so convergence is not
          uniform.
      - run: checks/note/test_spectra.py::test_mercer_series_fails_off_the_support
        without: full-support
        scope: >-
          When $\nu$ is a point mass at $\frac12$, the series for $\min(x,y)$ sums to $\frac12$ at $(1,1)$, where
          the kernel is $1$.
  bochner:
    title: Embeddings and characteristic functions
    at: eq. 2.11
    text: >-
      A translation-invariant kernel is the Fourier transform of a finite measure $\Lambda$, its spectral
      measure. Then $\langle \mu_P, \mu_Q \rangle_H = \langle \varphi_P, \varphi_Q \rangle_{L^2(\mathbb{R}^d,\Lambda)}$,
      where $\varphi_P$ is the characteristic function of $P$. For $\gamma_s$ on the line, $\Lambda$ has the
      density $\formula{gaussian_spectrum}$.
    assumes:
      - positive-definite
      - translation-invariant
    support:
      - by: citation
        cites: LIT-260
        at: Bochner's theorem, with eq. 2.11
        uses: C2
        discharges:
          - measurable
          - integrable
        text: Such a kernel is continuous and bounded, so every law has an embedding.
    checks:
      - run: checks/note/test_spectra.py::test_gaussian_kernel_is_the_transform_of_its_spectrum
        scope: The kernel $\gamma_s$ at three widths, by quadrature.
      - run: checks/note/test_spectra.py::test_inner_product_of_characteristic_functions
        scope: The kernel $\gamma_{3/2}$ and the two laws of the three-point example.
      - run: checks/note/test_spectra.py::test_linear_kernel_has_no_spectral_measure
        without: translation-invariant
        scope: >-
          Every point mass has $|\varphi_P| = 1$, so any $\Lambda$ would give them all one length. Under the
          linear kernel, the masses at $1$ and $2$ have different lengths.

  # Existence of the embedding

  bochner-integral:
    title: The embedding as a Bochner integral
    sharpens: embedding
    text: >-
      The integral $\int k_x\,dP(x)$ exists in Bochner's sense, as a limit in $H$ of integrals of simple
      functions, when the feature map is strongly measurable and $\mathbb{E}\sqrt{k(X,X)} < \infty$. The moment
      condition is not enough alone.
    assumes:
      - positive-definite
      - strongly-measurable
      - integrable
    support:
      - by: inference
        uses: reproducing
        text: >-
          A strongly measurable map is Bochner integrable exactly when its norm is integrable, and here the
          norm is $\sqrt{k(x,x)}$.
    checks:
      - run: checks/note/test_existence.py::test_simple_functions_converge_to_the_embedding
        scope: >-
          The kernel $\min(x,y)$ and the uniform law on $[0,1]$. Rounding to $n$ midpoints leaves the squared
          error $\formula{midpoint_error}$, for $n \le 5$.
  no-bochner-integral:
    title: Riesz reaches further than Bochner
    text: >-
      For the Dirac kernel and the uniform law on $[0,1]$, Lemma 3.1 gives $\mu_P = 0$, yet no Bochner
      integral exists.
    untestable: The example lives in a space with uncountably many orthogonal directions.
    support:
      - by: inference
        uses: C2
        discharges:
          - positive-definite
          - measurable
          - integrable
        text: >-
          Each $f \in H$ vanishes off a countable set, so its expectation is $0$. The $k_x$ are orthonormal, so
          no separable subspace holds almost all of them, and the feature map is not strongly measurable.
  expectation-bounded:
    title: Expectation is a bounded functional
    text: $|\mathbb{E} f(X)| \le \mathbb{E}|f(X)| \le \|f\|\,\mathbb{E}\sqrt{k(X,X)}$ for every $f \in H$.
    assumes:
      - positive-definite
      - measurable
      - integrable
    support:
      - by: inference
        uses: reproducing
        text: >-
          Cauchy–Schwarz bounds $|f(x)|$ by $\|f\|\,\|k_x\|$ at each point. Take expectations, and apply Jensen.
    checks:
      - holds: >-
          Abs(Expectation(inner(f, k_X))) <= Expectation(Abs(inner(f, k_X))) <= norm(f)*Expectation(norm(k_X))
        complete: true
        steps:
          - Expectation(Abs(inner(f, k_X)) - inner(f, k_X)) >= 0
          - Expectation(Abs(inner(f, k_X)) + inner(f, k_X)) >= 0
          - Abs(Expectation(inner(f, k_X))) <= Expectation(Abs(inner(f, k_X)))
          - Abs(inner(f, k_X)) <= norm(f)*norm(k_X)
          - Expectation(norm(f)*norm(k_X) - Abs(inner(f, k_X))) >= 0
          - Expectation(Abs(inner(f, k_X))) <= norm(f)*Expectation(norm(k_X))
        scope: >-
          Any space and any law. Only the numbers $f(X)$ and $\|k_X\|$ are averaged, so no Bochner integral is
          involved. The bound at each point shows that $f(X)$ is integrable.
  moment-order:
    title: A second moment gives a first
    at: §3.2, eq. 3.13
    text: >-
      $\mathbb{E}\sqrt{k(X,X)} \le \sqrt{\mathbb{E}\,k(X,X)}$, so the condition for covariance operators is the
      stronger of the two. It also puts $H$ inside $L^2(P)$.
    assumes:
      - positive-definite
      - measurable
      - second-moment
    support:
      - by: inference
        uses: reproducing
        text: The first part is Jensen's inequality. For the second, $f(x)^2 \le \|f\|^2\,k(x,x)$.
    checks:
      - holds: >-
          Expectation(norm(k_X)) <= sqrt(Expectation(norm(k_X)**2)) and Expectation(inner(f, k_X)**2) <=
          norm(f)**2*Expectation(norm(k_X)**2) and norm(k_X) <= (1 + norm(k_X)**2)/2 and inner(f, k_X)**2 <=
          norm(f)**2*norm(k_X)**2
        complete: true
        steps:
          - Expectation(norm(k_X))**2 <= Expectation(norm(k_X)**2)
          - Expectation(norm(k_X)) <= sqrt(Expectation(norm(k_X)**2))
          - inner(f, k_X)**2 <= norm(f)**2*norm(k_X)**2
          - Expectation(norm(f)**2*norm(k_X)**2 - inner(f, k_X)**2) >= 0
          - >-
            Expectation(norm(f)**2*norm(k_X)**2 - inner(f, k_X)**2) == norm(f)**2*Expectation(norm(k_X)**2) -
            Expectation(inner(f, k_X)**2)
          - Expectation(inner(f, k_X)**2) <= norm(f)**2*Expectation(norm(k_X)**2)
        scope: >-
          Any space and any law, with $k(X,X) = \|k_X\|^2$. Only numbers are averaged. The last two parts hold
          at each point, so a finite second moment makes the other two expectations finite.
      - holds: (u*sqrt(a) + w*sqrt(b))/(u + w) <= sqrt((u*a + w*b)/(u + w))
        scope: The inequality, for laws on two points with odds $u$ to $w$, where $k(x,x)$ is $a$ and $b$.
  embedding-needs-second-moment:
    title: 'False: an embedding needs a second moment'
    text: A law has an embedding only if $\mathbb{E}\,k(X,X) < \infty$.
    checks:
      - run: checks/note/test_existence.py::test_embedding_without_a_second_moment
        refutes: true
        scope: >-
          Under the linear kernel, the density $2/x^3$ on $[1,\infty)$ has the embedding $t \mapsto 2t$,
          although $\mathbb{E}\,k(X,X)$ is infinite.
  embedding-iff-integrable:
    title: 'False: the condition of Lemma 3.1 is necessary'
    text: $\mu_P$ lies in $H$ only if $\mathbb{E}\sqrt{k(X,X)} < \infty$.
    checks:
      - run: checks/note/test_existence.py::test_embedding_without_a_first_moment
        refutes: true
        scope: >-
          With $k(i,j) = i^2\,\mathbf{1}[i = j]$ and $P(i) = 6/(\pi i)^2$ on the positive integers,
          $\mathbb{E}\sqrt{k(X,X)}$ is infinite and yet $\|\mu_P\|^2 = 6/\pi^2$.
  gaussian-embeddings:
    title: Gaussian laws under a Gaussian kernel
    text: >-
      Under $\gamma_s$, the laws $P = N(m_P,v_P)$ and $Q = N(m_Q,v_Q)$ have
      $\langle \mu_P, \mu_Q \rangle = \formula{gaussian_inner}$.
    assumes: normal-draws
    support:
      - by: inference
        uses: C2
        discharges:
          - positive-definite
          - measurable
          - integrable
        text: >-
          The inner product is $\mathbb{E}\,\gamma_s(X,Y)$, and $X - Y$ is normal. Complete the square.
    checks:
      - holds: >-
          Expectation(exp(-((m_P + sqrt(v_P)*Z(1)) - (m_Q + sqrt(v_Q)*Z(2)))**2/(2*s**2))) == gaussian_inner
        complete: true
        scope: >-
          All five parameters. The inner product is written as $\mathbb{E}\,\gamma_s(X,Y)$, for independent $X
          \sim P$ and $Y \sim Q$.
      - run: checks/note/test_existence.py::test_inner_product_of_gaussian_embeddings
        scope: Three choices of the five parameters, against a double quadrature.

  # Characteristic kernels

  characteristic-criteria:
    title: Three ways to be characteristic
    sharpens: characteristic-implies-universal
    at: §3.3.1
    text: |
      Each of these makes a kernel characteristic:

      - $H + \mathbb{R}$ is dense in $L^q(P)$ for every law $P$;
      - the domain is compact and the kernel is universal;
      - the kernel is integrally strictly positive definite.
    assumes:
      - positive-definite
      - measurable
      - bounded
    states:
      - {if: [is-bounded, is-dense-in-lq], then: is-characteristic}
      - {if: [on-compact-domain, is-universal], then: is-characteristic}
      - {if: [is-bounded, is-integrally-definite], then: is-characteristic}
    support:
      - by: citation
        cites: LIT-260
        at: §3.3.1
        uses:
          - characteristic
          - universal
    checks:
      - run: checks/note/test_characteristic.py::test_criteria_on_a_finite_set
        scope: Six kernels on four points, where each criterion is a matter of rank.
  characteristic-implies-universal:
    title: 'False: characteristic kernels are universal'
    text: On a compact domain, every continuous characteristic kernel is universal.
    states: {if: [on-compact-domain, is-characteristic], then: is-universal}
    checks:
      - run: checks/note/test_characteristic.py::test_characteristic_but_not_universal
        refutes: true
        scope: >-
          On $\{0,1,3\}$ the kernel $\min(x,y)$ tells all laws apart, but each function in its space vanishes
          at $0$.
  spectral-criterion:
    title: A full spectrum is characteristic
    at: §3.3.1
    text: A translation-invariant kernel is characteristic when its spectral measure has full support.
    assumes:
      - positive-definite
      - translation-invariant
      - full-spectrum
    states: {if: [is-translation-invariant, has-full-spectrum], then: is-characteristic}
    support:
      - by: citation
        cites: LIT-260
        at: §3.3.1
        uses:
          - characteristic
          - bochner
    checks:
      - run: checks/note/test_characteristic.py::test_gaussian_kernel_sees_matched_moments
        scope: The kernel $\gamma_1$, on pairs of laws that share their first $d$ moments, for $d \le 6$.
      - run: checks/note/test_characteristic.py::test_sinc_kernel_misses_high_frequencies
        without: full-spectrum
        scope: >-
          The kernel $\sin(x-y)/(x-y)$ sees only frequencies in $[-1,1]$. There the densities
          $u = (1 - \cos x)/\pi x^2$ and $u\,(1 + \cos 3x)$ have one characteristic function, so their MMD is $0$.
  kernel-table:
    title: Which kernels are characteristic
    at: Table 3.1
    text: >-
      The Gaussian, Laplacian and Matérn kernels are characteristic on $\mathbb{R}^d$, and the Dirac kernel is
      characteristic on a finite set. The linear and polynomial kernels are not characteristic on $\mathbb{R}^d$.
    states:
      - {object: gaussian, has: is-characteristic}
      - {object: laplacian, has: is-characteristic}
      - {object: matern, has: is-characteristic}
      - {object: dirac, has: is-characteristic}
      - {object: linear, has: not is-characteristic}
      - {object: polynomial, has: not is-characteristic}
    support:
      - by: citation
        cites: LIT-260
        at: Table 3.1
        uses: characteristic
    checks:
      - run: checks/note/test_characteristic.py::test_three_kernels_have_positive_spectra
        scope: The spectral densities of the Gaussian, Laplacian and Matérn-$\frac32$ kernels on the line.
      - run: checks/note/test_characteristic.py::test_dirac_mmd_is_euclidean_distance
        scope: The Dirac kernel, for all pairs of laws on four points.
      - run: checks/note/test_characteristic.py::test_polynomial_kernel_is_blind_to_twins
        scope: The polynomial kernels of degree 1 to 6.
  polynomial-twins:
    title: Laws that a polynomial kernel confuses
    text: >-
      Put the weight $\binom{d+1}{i}/2^d$ on each $i = 0, \dots, d+1$, and give the even points to $P$ and the
      odd ones to $Q$. These laws have disjoint supports, yet their MMD under $(1 + xy)^d$ is $0$. One degree
      higher, $\mathrm{MMD}^2 = \formula{polynomial_gap}$.
    states: {object: polynomial-on-interval, has: not is-characteristic}
    support:
      - by: inference
        uses: mmd-norm
        discharges:
          - positive-definite
          - measurable
          - integrable
        text: >-
          $\mathbb{E}_P - \mathbb{E}_Q$ is a multiple of the difference operator of order $d + 1$. That
          annihilates polynomials of degree $d$, and sends $x^{d+1}$ to $(d+1)!$.
    checks:
      - run: checks/note/test_characteristic.py::test_polynomial_kernel_is_blind_to_twins
        scope: Degrees 1 to 6.
  kernel-domains:
    title: Which kernels are bounded, and on what
    text: >-
      The Gaussian, Laplacian, Matérn and sinc kernels are translation-invariant. The linear and polynomial
      kernels on $\mathbb{R}^d$ are unbounded. The Dirac and minimum kernels on finite sets, and a polynomial
      kernel on a closed interval, are continuous on compact domains.
    untestable: Each is read off the kernel's formula and its domain.
    states:
      - {object: gaussian, has: is-translation-invariant}
      - {object: laplacian, has: is-translation-invariant}
      - {object: matern, has: is-translation-invariant}
      - {object: sinc, has: is-translation-invariant}
      - {object: linear, has: not is-bounded}
      - {object: polynomial, has: not is-bounded}
      - {object: dirac, has: on-compact-domain}
      - {object: minimum, has: on-compact-domain}
      - {object: polynomial-on-interval, has: on-compact-domain}
    support:
      - by: inference
        text: >-
          The first four are continuous functions of $x - y$. The next two have $k(x,x) \ge \|x\|^2$. A finite set
          is compact, and every function on it is continuous.
  bounded-kernels:
    title: Two ways to be bounded
    text: >-
      A kernel is bounded if it is translation-invariant, or continuous on a compact domain. No kernel is both.
    untestable: It speaks of every such kernel, and follows from the definitions.
    states:
      - {if: is-translation-invariant, then: [is-bounded, not on-compact-domain]}
      - {if: on-compact-domain, then: is-bounded}
    support:
      - by: inference
        text: >-
          In the first case $k(x,x)$ is constant, and the domain is $\mathbb{R}^d$, which is not compact. In the
          second it is a continuous function on a compact space.
  three-spectra:
    title: Three kernels with a full spectrum
    text: The spectral measures of the Gaussian, Laplacian and Matérn kernels have full support.
    states:
      - {object: gaussian, has: has-full-spectrum}
      - {object: laplacian, has: has-full-spectrum}
      - {object: matern, has: has-full-spectrum}
    support:
      - by: inference
        text: >-
          The Gaussian kernel's spectral density is a Gaussian. A Matérn kernel's is a multiple of
          $(c + \|\omega\|^2)^{-\nu - d/2}$ with $c > 0$, and the Laplacian kernel is the case $\nu = \frac12$. Each
          is positive everywhere.
    checks:
      - run: checks/note/test_characteristic.py::test_three_kernels_have_positive_spectra
        scope: The spectral densities of the Gaussian, Laplacian and Matérn-$\frac32$ kernels on the line.
  dirac-kernel:
    title: The Dirac kernel misses nothing
    text: On a finite set, the Dirac kernel is universal and integrally strictly positive definite.
    states: {object: dirac, has: [is-universal, is-integrally-definite]}
    support:
      - by: inference
        uses: universal
        text: >-
          The $k_x$ are the indicators of the points, so $H$ holds every function, and the double integral is
          $\sum_x \nu(x)^2$.
    checks:
      - run: checks/note/test_characteristic.py::test_dirac_mmd_is_euclidean_distance
        scope: The double integral, for all signed measures on four points.
  sinc-twins:
    title: Laws that the sinc kernel confuses
    text: The spectrum of the sinc kernel is $[-1,1]$, and the kernel is not characteristic.
    states: {object: sinc, has: [not has-full-spectrum, not is-characteristic]}
    support:
      - by: inference
        uses: characteristic
        text: >-
          The kernel is $\frac12 \int_{-1}^1 e^{i\omega(x - y)}\,d\omega$, so an embedding depends only on the
          law's characteristic function on $[-1,1]$. The densities $u = (1 - \cos x)/\pi x^2$ and
          $u\,(1 + \cos 3x)$ differ, and theirs agree there.
    checks:
      - run: checks/note/test_characteristic.py::test_sinc_kernel_misses_high_frequencies
        scope: The two characteristic functions, at nine frequencies in $[-1,1]$ and at $3$.
  minimum-kernel:
    title: A characteristic kernel that is not universal
    text: On $\{0,1,3\}$, the kernel $\min(x,y)$ is characteristic and is not universal.
    states: {object: minimum, has: [is-characteristic, not is-universal]}
    support:
      - by: inference
        uses:
          - characteristic
          - universal
        text: >-
          The embedding's values at $1$ and $3$ are $p_1 + p_3$ and $p_1 + 3p_3$, which give the law back. Each
          function in $H$ vanishes at $0$.
    checks:
      - run: checks/note/test_characteristic.py::test_characteristic_but_not_universal
        scope: The rank of the Gram matrix, with and without a row for the total mass.

  # Maximum mean discrepancy

  mmd-norm:
    title: MMD is the norm of a difference
    at: §3.5, eqs. 3.29–3.30
    text: >-
      $\mathrm{MMD}(P,Q) = \|\mu_P - \mu_Q\|_H$. For independent $X \sim P$ and $Y \sim Q$, its square is
      $\formula{mmd_expansion}$.
    assumes:
      - positive-definite
      - measurable
      - integrable
    support:
      - by: citation
        cites: LIT-260
        at: eq. 3.29, after Borgwardt et al. and Gretton et al. (2012a, Lemma 4)
        uses:
          - mmd
          - C2
          - mmd-witness
        text: >-
          The gap in expectations is $\langle f, \mu_P - \mu_Q \rangle$. By Cauchy–Schwarz it is largest on the
          unit ball when $f$ points along $\mu_P - \mu_Q$. NOTE-838/mmd-three-terms certifies the expansion for
          a strongly measurable feature map.
    checks:
      - run: checks/note/test_mmd.py::test_supremum_is_the_distance_between_embeddings
        scope: The three-point example, with the supremum found by Lagrange multipliers.
      - run: checks/note/test_mmd.py::test_witness_attains_the_mmd
        scope: The kernel $\gamma_1$, with $N(0,1)$ against $N(1,2)$.
      - run: checks/note/test_existence.py::test_cauchy_law_has_no_embedding
        without: integrable
        scope: >-
          Under the linear kernel the unit ball holds $f(x) = x$, which has no expectation under the Cauchy
          law. The supremum is undefined.
      - run: checks/note/test_mmd.py::test_indefinite_kernel_gives_a_negative_mmd
        without: positive-definite
        scope: With $|x - y|$ as kernel, the formula for $\mathrm{MMD}^2$ gives $-8/25$ on the two samples.
  mmd-witness:
    title: The witness points along the difference
    text: >-
      On the unit ball, $\langle f, \mu_P \rangle - \langle f, \mu_Q \rangle$ is at most $\|\mu_P - \mu_Q\|$.
      When the embeddings differ, their normalised difference attains that value.
    support:
      - by: inference
        uses: mmd
        text: This is Cauchy–Schwarz, with its case of equality.
    checks:
      - holds: >-
          Implies(norm(f) <= 1, inner(f, mu_P) - inner(f, mu_Q) <= norm(mu_P - mu_Q)) and Implies(mu_P != mu_Q,
          norm((mu_P - mu_Q)/norm(mu_P - mu_Q)) == 1 and inner((mu_P - mu_Q)/norm(mu_P - mu_Q), mu_P - mu_Q) ==
          norm(mu_P - mu_Q))
        complete: true
        steps:
          - inner(f, mu_P - mu_Q) <= norm(f)*norm(mu_P - mu_Q)
          - Implies(norm(f) <= 1, inner(f, mu_P) - inner(f, mu_Q) <= norm(mu_P - mu_Q))
          - Implies(mu_P != mu_Q, norm(mu_P - mu_Q) > 0)
          - Implies(norm(mu_P - mu_Q) > 0, norm((mu_P - mu_Q)/norm(mu_P - mu_Q)) == 1)
          - >-
            Implies(norm(mu_P - mu_Q) > 0, inner((mu_P - mu_Q)/norm(mu_P - mu_Q), mu_P - mu_Q) == norm(mu_P -
            mu_Q))
        scope: Any two vectors of any inner-product space.
      - run: checks/note/test_mmd.py::test_witness_attains_the_mmd
        scope: The kernel $\gamma_1$, with $N(0,1)$ against $N(1,2)$.
  mmd-three-terms:
    title: The squared distance, in kernel values
    text: When the embeddings are Bochner integrals, $\|\mu_P - \mu_Q\|^2 = \formula{mmd_expansion}$.
    assumes:
      - positive-definite
      - strongly-measurable
      - integrable
      - feature-copies
    support:
      - by: inference
        uses: bochner-integral
        text: >-
          Expand the square. For independent vectors, the inner product of the means is the mean of the inner
          product.
    checks:
      - holds: norm(Expectation(k_X) - Expectation(k_Y))**2 == mmd_expansion
        complete: true
        where:
          k_PP: Expectation(inner(k_X, k_X2))
          k_PQ: Expectation(inner(k_X, k_Y))
          k_QQ: Expectation(inner(k_Y, k_Y2))
        scope: Any space, and any two laws.
      - run: checks/note/test_mmd.py::test_supremum_is_the_distance_between_embeddings
        scope: The three-point example.
  mmd-separates:
    title: MMD separates laws
    at: §3.5, with Def. 3.2
    text: Under a characteristic kernel, $\mathrm{MMD}(P,Q) = 0$ only when $P = Q$.
    assumes:
      - positive-definite
      - measurable
      - integrable
      - characteristic-kernel
    support:
      - by: citation
        cites: LIT-260
        at: §3.5, with Def. 3.2
        uses:
          - mmd-norm
          - characteristic
    checks:
      - run: checks/note/test_characteristic.py::test_dirac_mmd_is_euclidean_distance
        scope: The Dirac kernel, for all pairs of laws on four points.
      - run: checks/note/test_characteristic.py::test_gaussian_kernel_sees_matched_moments
        scope: The kernel $\gamma_1$, on pairs of laws that share their first $d$ moments, for $d \le 6$.
      - run: checks/note/test_characteristic.py::test_polynomial_kernel_is_blind_to_twins
        without: characteristic-kernel
        scope: >-
          Under $(1 + xy)^d$, two laws with disjoint supports and the same first $d$ moments are at distance $0$.
      - run: checks/note/test_mmd.py::test_indefinite_kernel_hides_a_difference
        without: positive-definite
        scope: >-
          The kernel $\mathrm{diag}(1,-1)$ on two points embeds laws injectively, yet the formula for
          $\mathrm{MMD}^2$ gives $0$ on every pair.
  finite-separation:
    title: A definite Gram matrix separates laws
    text: >-
      On $n$ points, laws with the weights $p$ and $q$ have $\mathrm{MMD}^2 = (p - q)^\top K (p - q)$. That is
      at least $\|p - q\|^2$ times the least eigenvalue of $K$, and so is positive unless $p = q$.
    assumes: definite-gram
    support:
      - by: inference
        uses: mmd
        text: >-
          Each expectation of the kernel is a quadratic form in the weights. Bound it by Rayleigh's quotient.
    checks:
      - holds: >-
          p.T*K*p - 2*p.T*K*q + q.T*K*q == (p - q).T*K*(p - q) and (p - q).T*K*(p - q) >= mineig(K)*norm(p -
          q)**2 and Implies(p != q, (p - q).T*K*(p - q) > 0)
        complete: true
        steps:
          - (p - q).T*K*(p - q) >= mineig(K)*norm(p - q)**2
          - Implies(p != q, norm(p - q)**2 > 0)
        scope: Any number of points. The left side of the first part is the expansion of $\mathrm{MMD}^2$.
      - holds: Implies(psd(K) and p != q, (p - q).T*K*(p - q) > 0)
        without: definite-gram
        scope: A Gram matrix that is only semidefinite gives some difference of weights the length $0$.
      - run: checks/note/test_characteristic.py::test_dirac_mmd_is_euclidean_distance
        scope: The Dirac kernel, for all pairs of laws on four points.
  mmd-metric:
    title: MMD is a metric among laws that embed
    sharpens:
      - C3
      - metric-on-all-laws
    text: >-
      Among the laws with $\mathbb{E}\sqrt{k(X,X)} < \infty$, MMD is a pseudometric, and it is a metric exactly
      when $k$ is characteristic for them. Otherwise it is a metric on classes of laws that share an embedding.
    assumes:
      - positive-definite
      - measurable
      - integrable
    support:
      - by: inference
        uses: C3
        text: Symmetry and the triangle inequality come from the norm of $H$.
    checks:
      - run: checks/note/test_mmd.py::test_triangle_inequality
        scope: All triples of the ten laws on $\{1,2,4\}$ with weights in thirds, under $\min(x,y)$.
      - run: checks/note/test_mmd.py::test_unbounded_kernel_puts_a_law_at_infinity
        without: integrable
        scope: >-
          The kernel $i^2\,\mathbf{1}[i = j]$ on the positive integers is characteristic, but it puts the law
          $P(i) \propto i^{-3/2}$ infinitely far from a point mass.
  metric-on-all-laws:
    title: 'False: MMD is a metric on all laws'
    text: Under any characteristic kernel, MMD is a metric on the set of all probability laws.
    checks:
      - run: checks/note/test_mmd.py::test_unbounded_kernel_puts_a_law_at_infinity
        refutes: true
        scope: >-
          The kernel $i^2\,\mathbf{1}[i = j]$ on the positive integers is characteristic, but it puts the law
          $P(i) \propto i^{-3/2}$ infinitely far from a point mass.
  unbounded-kernel:
    title: Only a bounded kernel embeds every law
    text: If $k$ is unbounded, some law has no embedding in $H$.
    untestable: It speaks of every unbounded kernel, and the uniform boundedness principle names no witness.
    assumes: positive-definite
    support:
      - by: inference
        uses: reproducing
        text: >-
          The $k_x$ are unbounded in norm, so by the uniform boundedness principle some $f \in H$ is unbounded.
          Choose points with $|f(x_i)| \ge 2^i$ and give them the weights $2^{-i}$. Then $f$ has no expectation
          for an embedding to represent.
  gaussian-shift:
    title: MMD between shifted Gaussians
    text: >-
      Under $\gamma_1$, the laws $N(0,1)$ and $N(m,1)$ have $\mathrm{MMD}^2 = \formula{shift_mmd}$, which is
      positive.
    assumes:
      - shifted
      - normal-draws
    support:
      - by: inference
        uses:
          - mmd-norm
          - gaussian-embeddings
        discharges:
          - positive-definite
          - measurable
          - integrable
        text: Expand the squared norm into three inner products.
    checks:
      - holds: mmd_expansion == shift_mmd and shift_mmd > 0
        complete: true
        where:
          k_PP: Expectation(exp(-(Z(1) - Z(2))**2/2))
          k_PQ: Expectation(exp(-(Z(1) - (m + Z(3)))**2/2))
          k_QQ: Expectation(exp(-((m + Z(3)) - (m + Z(4)))**2/2))
        scope: Every shift, with $\mathrm{MMD}^2$ expanded into three expectations of the kernel.
      - run: checks/note/test_mmd.py::test_mmd_between_shifted_gaussians
        scope: Three shifts, by quadrature.
      - holds: shift_mmd > 0
        scope: That the closed form is positive.
      - holds: shift_mmd > 0
        without: shifted
        scope: At $m = 0$ the two laws coincide, and the MMD is $0$.
  distribution-kernel:
    title: A kernel on laws
    at: §3.7
    text: >-
      $\kappa(P,Q) = \langle \mu_P, \mu_Q \rangle$ is a positive-definite kernel on laws. It is linear in $P$
      under mixing, and so it is not universal.
    assumes: C2
    support:
      - by: citation
        cites: LIT-260
        at: §3.7
        uses:
          - C2
          - universal
    checks:
      - run: checks/note/test_distribution_kernels.py::test_linear_kernel_on_laws_misses_a_square
        scope: Five mixtures of the laws of the three-point example.
  distribution-gaussian:
    title: A universal kernel on laws
    at: §3.7, Thm 3.8
    text: >-
      When the embedding is injective on a compact $\mathcal{X}$, the kernel
      $\exp(-\|\mu_P - \mu_Q\|^2/2s^2)$ is universal on laws.
    assumes:
      - positive-definite
      - compact-domain
      - characteristic-kernel
    support:
      - by: citation
        cites: LIT-260
        at: Thm 3.8
        uses:
          - embedding
          - universal
    checks:
      - run: checks/note/test_distribution_kernels.py::test_gaussian_kernel_on_laws_fits_any_values
        scope: The same five mixtures, where the Gram matrix must be positive definite.
      - run: checks/note/test_distribution_kernels.py::test_gaussian_kernel_on_laws_confuses_twins
        without: characteristic-kernel
        scope: >-
          Built on $(1 + xy)^2$, every function in the space takes one value on two laws with the same mean and
          variance.

  # Covariance operators and dependence

  cross-covariance:
    title: The cross-covariance operator exists
    at: §3.2, eqs. 3.14–3.16
    text: >-
      $C_{YX}$ is Hilbert–Schmidt, and is the only bounded operator with
      $\langle g, C_{YX} f \rangle = \mathbb{E}[g(Y) f(X)]$. The centred operator gives
      $\mathrm{Cov}[g(Y), f(X)]$ instead. Moreover $C_{XY} = C_{YX}^*$, and $C_{XX}$ is positive and self-adjoint.
    assumes:
      - positive-definite
      - measurable
      - second-moment
      - separable
    support:
      - by: citation
        cites: LIT-260
        at: §3.2, eqs. 3.13–3.16
        uses:
          - covariance-operator
          - C2
        text: >-
          Embed the joint law under $k \otimes l$. Cauchy–Schwarz turns the two second moments into the
          condition of Lemma 3.1.
    checks:
      - run: checks/note/test_covariance.py::test_operator_represents_mixed_moments
        scope: The table, for all $f$ and $g$, uncentred and centred.
      - run: checks/note/test_covariance.py::test_covariance_needs_a_second_moment
        without: second-moment
        scope: >-
          With linear kernels and $Y = X$ of density $2/x^3$ on $[1,\infty)$, the embeddings exist but
          $\langle f, C_{YX} f \rangle$ is infinite. There is no operator.
  covariance-spectrum:
    title: Covariance and the Mercer operator
    at: §3.2, closing remark
    text: >-
      Carried over to $L^2(\mathcal{X},P)$, the operator $C_{XX}$ is the Mercer operator $T_k$, so the two have
      their eigenvalues in common.
    assumes: cross-covariance
    support:
      - by: citation
        cites: LIT-260
        at: §3.2, cited without proof
        uses: cross-covariance
    checks:
      - run: checks/note/test_spectra.py::test_gaussian_covariance_and_mercer_operator
        scope: >-
          The six largest eigenvalues for $e^{-(x-y)^2}$ and $N(0,1)$, with $C_{XX}$ in a basis of $H$ and
          $T_k$ on 120 Gauss–Hermite nodes.
  nonzero-spectrum:
    title: Only the non-zero eigenvalues are shared
    sharpens:
      - covariance-spectrum
      - equal-spectra
    text: >-
      The uncentred $C_{XX}$ and $T_k$ have the same non-zero eigenvalues, with multiplicity. For the kernel
      $e^{-(x-y)^2}$ and the law $N(0,1)$ they are $\formula{gaussian_eigenvalue}$, for $j \ge 0$.
    assumes: cross-covariance
    support:
      - by: inference
        uses:
          - cross-covariance
          - moment-order
        text: >-
          For the inclusion $\iota$ of $H$ in $L^2(P)$, the two operators are $\iota^*\iota$ and $\iota\iota^*$.
          Their null spaces can differ. NOTE-838/finite-spectrum certifies the case of a finite support.
    checks:
      - run: checks/note/test_spectra.py::test_characteristic_polynomials_differ_by_a_power
        scope: The features $(1,x)$ on four points with unequal weights.
      - run: checks/note/test_spectra.py::test_gaussian_covariance_and_mercer_operator
        scope: >-
          The six largest eigenvalues for $e^{-(x-y)^2}$ and $N(0,1)$, with $C_{XX}$ in a basis of $H$ and
          $T_k$ on 120 Gauss–Hermite nodes.
  finite-spectrum:
    title: The shared eigenvalues, on finitely many points
    text: >-
      For a law on $n$ points whose weights form the diagonal of $D$, the matrices $C_{XX} = \Phi D \Phi^\top$
      and $T_k = KD$ have $\det(I - tC_{XX}) = \det(I - tT_k)$ for every $t$. That is, they have the same
      non-zero eigenvalues, with multiplicity.
    assumes: positive-definite
    support:
      - by: inference
        uses: covariance-operator
        text: >-
          This is Sylvester's determinant identity. The roots in $t$ are the reciprocals of the non-zero
          eigenvalues.
    checks:
      - holds: det(eye(d) - t*Phi*D*Phi.T) == det(eye(n) - t*Phi.T*Phi*D)
        complete: true
        scope: Any number of points and of features.
      - run: checks/note/test_spectra.py::test_characteristic_polynomials_differ_by_a_power
        scope: The features $(1,x)$ on four points with unequal weights.
  equal-spectra:
    title: 'False: the two spectra are equal'
    text: $C_{XX}$ and $T_k$ have exactly the same eigenvalues, zero included.
    checks:
      - run: checks/note/test_spectra.py::test_only_the_mercer_operator_has_a_null_space
        refutes: true
        scope: >-
          For the linear kernel and the uniform law on $\{0,1,3\}$, the only eigenvalue of $C_{XX}$ is $10/3$,
          while $T_k$ also has $0$, twice.
  hsic-norm:
    title: HSIC is a squared operator norm
    at: §3.6, eq. 3.37
    text: $\mathrm{HSIC}(X,Y) = \|C_{XY}\|_{\mathrm{HS}}^2$, where $C_{XY}$ is centred.
    assumes:
      - positive-definite
      - measurable
      - second-moment
      - separable
    support:
      - by: sketch
        cites: LIT-260
        at: §3.6, eq. 3.37
        uses:
          - hsic
          - cross-covariance
        text: >-
          Expand the squared norm. Each inner product of tensors is an expectation of $k$ times $l$.
          NOTE-838/sample-hsic certifies this for the law of a sample.
    checks:
      - run: checks/note/test_hsic.py::test_hsic_is_the_squared_norm_of_the_centred_operator
        scope: The table, comparing kernel expectations with the operator's matrix.
      - run: checks/note/test_covariance.py::test_covariance_needs_a_second_moment
        without: second-moment
        scope: >-
          With linear kernels and $Y = X$ of density $2/x^3$ on $[1,\infty)$, both embeddings exist but the
          covariance is infinite. There is no operator to take the norm of.
      - run: checks/note/test_hsic.py::test_indefinite_kernel_gives_a_negative_hsic
        without: positive-definite
        scope: With $|x - y|$ on $X$ and the linear kernel on $Y$, HSIC is negative on the table, as no squared norm is.
  sample-hsic:
    title: HSIC of a sample
    text: >-
      For $n$ pairs with Gram matrices $K$ and $L$, and $J = I - \mathbf{1}\mathbf{1}^\top/n$, the centred
      operator of the sample has the squared Hilbert–Schmidt norm $\operatorname{tr}(KJLJ)/n^2$.
    assumes: positive-definite
    support:
      - by: inference
        uses: covariance-operator
        text: The centred operator is $\Phi J \Psi^\top/n$, and $J$ is a projection. Cycle the trace.
    checks:
      - holds: >-
          norm(Phi*Psi.T/n - (Phi*ones(n, 1)/n)*(Psi*ones(n, 1)/n).T)**2 == trace(Phi.T*Phi*(eye(n) - ones(n,
          n)/n)*Psi.T*Psi*(eye(n) - ones(n, n)/n))/n**2
        complete: true
        scope: Any sample and any kernels, with $K = \Phi^\top\Phi$ and $L = \Psi^\top\Psi$.
  hsic-independence:
    title: HSIC detects independence
    at: §3.6
    text: >-
      When $k \otimes l$ is characteristic, $\mathrm{HSIC}(X,Y) = 0$ if and only if $X$ and $Y$ are independent.
    assumes:
      - positive-definite
      - measurable
      - second-moment
      - separable
      - characteristic-product
    support:
      - by: sketch
        cites: LIT-260
        at: §3.6, argued from §3.2
        uses:
          - hsic-norm
          - mmd-separates
          - hsic-vanishes
        discharges:
          - characteristic-kernel
          - independent-pair
        text: >-
          The centred operator is $\mu_{P_{YX}} - \mu_{P_Y \otimes P_X}$. So HSIC is a squared MMD under the
          product kernel, between the joint law and the product of its marginals. The direction from
          independence to $0$ needs no characteristic kernel.
    checks:
      - run: checks/note/test_hsic.py::test_dirac_hsic_is_the_squared_departure_from_independence
        scope: Every law on a $2 \times 3$ table, under Dirac kernels.
      - run: checks/note/test_hsic.py::test_linear_kernel_misses_a_parabola
        without: characteristic-product
        scope: >-
          Let $X$ be uniform on $\{-1,0,1\}$ and $Y = X^2$. A linear kernel on $X$ gives an HSIC of $0$, although
          $X$ determines $Y$.
      - run: checks/note/test_hsic.py::test_indefinite_kernel_hides_dependence
        without: positive-definite
        scope: >-
          With $\mathrm{diag}(1,-1)$ on $X$ and the Dirac kernel on $Y$, joint laws embed injectively, yet a coin
          and its own copy have an HSIC of $0$.
  hsic-vanishes:
    title: Independence makes HSIC vanish
    text: >-
      If $X$ and $Y$ are independent, then $\mathrm{HSIC}(X,Y) = 0$, under any kernels for which it is defined.
    assumes: independent-pair
    support:
      - by: inference
        uses: hsic
        text: Each of the three terms factors into $\mathbb{E}\,k(X,X')\;\mathbb{E}\,l(Y,Y')$.
    checks:
      - holds: hsic_expansion == 0
        complete: true
        where:
          kl_joint: Expectation(k(xi(1), xi(2))*l(eta(1), eta(2)))
          kl_mixed: Expectation(k(xi(1), xi(2))*l(eta(1), eta(3)))
          k_PP: Expectation(k(xi(1), xi(2)))
          l_PP: Expectation(l(eta(1), eta(2)))
        scope: >-
          Any functions $k$ and $l$, and any laws. Points are named by real numbers, as those of any standard
          Borel space can be.
  binary-hsic:
    title: A characteristic product is not necessary
    sharpens:
      - hsic-independence
      - hsic-needs-characteristic
    text: >-
      For $X, Y \in \{0,1\}$ with linear kernels, $\mathrm{HSIC} = \formula{table_hsic}$, which vanishes exactly
      under independence. Yet $k \otimes l$ is not characteristic, since it sees only $p_{11}$.
    assumes: binary-pairs
    support:
      - by: inference
        uses: hsic
        text: With linear kernels HSIC is the squared covariance, and here that is the determinant of the table.
    checks:
      - holds: >-
          hsic_expansion == table_hsic and Equivalent(table_hsic == 0, p00 == (p00 + p01)*(p00 + p10) and p01 ==
          (p00 + p01)*(p01 + p11) and p10 == (p10 + p11)*(p00 + p10) and p11 == (p10 + p11)*(p01 + p11)) and
          Expectation(first(xi(1))*x*second(xi(1))*y) == p11*x*y
        complete: true
        where:
          kl_joint: Expectation(first(xi(1))*first(xi(2))*second(xi(1))*second(xi(2)))
          kl_mixed: Expectation(first(xi(1))*first(xi(2))*second(xi(1))*second(xi(3)))
          k_PP: Expectation(first(xi(1))*first(xi(2)))
          l_PP: Expectation(second(xi(1))*second(xi(2)))
        steps:
          - hsic_expansion == (p11 - (p10 + p11)*(p01 + p11))**2
          - p11 - (p10 + p11)*(p01 + p11) == p00*p11 - p01*p10
        scope: >-
          Every table. Independence is that each cell is the product of its margins. The last part is the
          embedding of the joint law at $(x,y)$, which is the same for all tables with one $p_{11}$.
      - run: checks/note/test_hsic.py::test_binary_hsic_is_a_squared_determinant
        scope: The formula, for every law on $\{0,1\}^2$.
  hsic-needs-characteristic:
    title: 'False: HSIC needs a characteristic product'
    text: HSIC tells dependence from independence only if $k \otimes l$ is characteristic.
    checks:
      - run: checks/note/test_hsic.py::test_binary_hsic_works_without_a_characteristic_product
        refutes: true
        scope: >-
          On $\{0,1\}^2$ with linear kernels, two different joint laws share an embedding, yet HSIC is a multiple of
          the squared distance from independence.
  gaussian-product:
    title: Two Gaussian kernels on correlated differences
    text: >-
      For the jointly normal differences $aZ(1) \pm bZ(2)$, the product of the two values of $\gamma_1$ has the
      mean $1/\sqrt{(1 + 2a^2)(1 + 2b^2)}$.
    assumes: normal-draws
    support:
      - by: inference
        text: The cross terms cancel in the exponent, and what remains is a product of two independent factors.
    checks:
      - holds: >-
          Expectation(exp(-((a*Z(1) + b*Z(2))**2 + (a*Z(1) - b*Z(2))**2)/2)) == 1/(sqrt(1 + 2*a**2)*sqrt(1 +
          2*b**2))
        complete: true
        scope: Every positive $a$ and $b$.
  gaussian-dependence:
    title: HSIC of a Gaussian pair
    text: >-
      With $\gamma_1$ on both variables, a correlated Gaussian pair has
      $\mathrm{HSIC} = \formula{gaussian_hsic}$, which is positive.
    assumes:
      - correlation
      - correlated
      - normal-draws
    support:
      - by: inference
        uses:
          - hsic
          - gaussian-product
        text: Each of the three expectations is a Gaussian integral in two variables.
    checks:
      - holds: >-
          Expectation(exp(-((a*Z(1) + b*Z(2))**2 + (a*Z(1) - b*Z(2))**2)/2)) - 2*Expectation(exp(-((u*Z(1) +
          w*Z(2))**2 + (u*Z(1) - w*Z(2))**2)/2)) + Expectation(exp(-(Z(1) - Z(2))**2/2))**2 == 1/sqrt((1 +
          2*a**2)*(1 + 2*b**2)) - 2/sqrt((1 + 2*u**2)*(1 + 2*w**2)) + 1/3 and Implies(a**2 == 1 + rho and b**2
          == 1 - rho and u**2 == 1 + rho/2 and w**2 == 1 - rho/2, 1/sqrt((1 + 2*a**2)*(1 + 2*b**2)) - 2/sqrt((1
          + 2*u**2)*(1 + 2*w**2)) + 1/3 == gaussian_hsic) and gaussian_hsic > 0
        complete: true
        steps:
          - gaussian_hsic > 0
          - Implies(a**2 == 1 + rho and b**2 == 1 - rho, sqrt((1 + 2*a**2)*(1 + 2*b**2)) == sqrt(9 - 4*rho**2))
          - >-
            Implies(u**2 == 1 + rho/2 and w**2 == 1 - rho/2, sqrt((1 + 2*u**2)*(1 + 2*w**2)) == sqrt(9 -
            rho**2))
          - >-
            Implies(a**2 == 1 + rho and b**2 == 1 - rho and u**2 == 1 + rho/2 and w**2 == 1 - rho/2, 1/sqrt((1 +
            2*a**2)*(1 + 2*b**2)) - 2/sqrt((1 + 2*u**2)*(1 + 2*w**2)) + 1/3 == gaussian_hsic)
          - >-
            Expectation(exp(-((a*Z(1) + b*Z(2))**2 + (a*Z(1) - b*Z(2))**2)/2)) - 2*Expectation(exp(-((u*Z(1) +
            w*Z(2))**2 + (u*Z(1) - w*Z(2))**2)/2)) + Expectation(exp(-(Z(1) - Z(2))**2/2))**2 == 1/sqrt((1 +
            2*a**2)*(1 + 2*b**2)) - 2/sqrt((1 + 2*u**2)*(1 + 2*w**2)) + 1/3
        scope: >-
          Every correlation. The kernels see only differences. The pair $(X - X', Y - Y')$ is centred normal
          with variances $2$ and covariance $2\rho$, so it has the law of $aZ(1) \pm bZ(2)$. The pair $(X - X',
          Y - Y'')$ has covariance $\rho$, and the law of $uZ(1) \pm wZ(2)$. The first part is HSIC for any $a,
          b, u, w$, and the second chooses them.
      - run: checks/note/test_hsic.py::test_gaussian_hsic_against_correlation
        scope: The closed form at 19 correlations, against the operator's matrix in an orthonormal basis.
      - holds: gaussian_hsic > 0
        scope: That the closed form is positive.
      - holds: gaussian_hsic > 0
        without: correlated
        scope: At $\rho = 0$ the pair is independent, and HSIC is $0$.
  clustering:
    title: Clustering as dependence
    at: §3.6
    text: >-
      Choosing clusters to maximise MMD, as MaxMMD does (Jegelka et al. 2009), is a way of maximising the
      dependence between points and labels. With a suitable kernel on the labels, maximising HSIC is $k$-means.
    assumes: positive-definite
    support:
      - by: citation
        cites: LIT-260
        at: §3.6
        uses:
          - hsic
          - mmd
    checks:
      - run: checks/note/test_clustering.py::test_hsic_with_labels_is_a_weighted_mmd
        scope: Every split of $(0,1,2,3,7)$ in two, under the distance kernel.
      - run: checks/note/test_clustering.py::test_hsic_and_squared_error_have_a_constant_sum
        scope: Every split of $(0,1,2,3,7)$ in two, under the linear kernel.
  k-means:
    title: The label kernel that gives k-means
    sharpens:
      - clustering
      - k-means-plain-labels
    text: >-
      Give $n$ points the linear kernel, and their one-hot labels $Y$ the kernel matrix $Y(Y^\top Y)^{-1}Y^\top$.
      Then $n^2\,\mathrm{HSIC}$ is the total sum of squares less the sum within clusters, so its maximiser is the
      $k$-means partition.
    assumes:
      - sized-labels
      - one-hot
    support:
      - by: inference
        uses: hsic
        text: That matrix projects each point onto the mean of its cluster. Apply Pythagoras.
    checks:
      - holds: >-
          trace(Phi.T*Phi*(eye(n) - ones(n, n)/n)*L*(eye(n) - ones(n, n)/n)) == norm(Phi*(eye(n) - ones(n,
          n)/n))**2 - norm(Phi - Phi*labels*(labels.T*labels)**-1*labels.T)**2
        complete: true
        scope: >-
          Any points, as the columns of $\Phi$, and any partition. The trace is $n^2\,\mathrm{HSIC}$, as in
          NOTE-838/sample-hsic, and $\Phi Y(Y^\top Y)^{-1}$ holds the means of the clusters. The total sum of
          squares does not involve $Y$, so the identity also gives the maximiser.
      - run: checks/note/test_clustering.py::test_hsic_and_squared_error_have_a_constant_sum
        scope: Every split of $(0,1,2,3,7)$ in two.
      - run: checks/note/test_clustering.py::test_plain_labels_choose_another_partition
        without: sized-labels
        scope: >-
          With the kernel $YY^\top$, HSIC splits $(0,1,2,3,7)$ after the $2$, at a squared error of $10$. The
          $k$-means split, after the $3$, has $5$.
  k-means-plain-labels:
    title: 'False: one-hot labels give k-means'
    text: Maximising HSIC with the Dirac kernel on cluster labels gives the $k$-means partition.
    checks:
      - run: checks/note/test_clustering.py::test_plain_labels_choose_another_partition
        refutes: true
        scope: >-
          With the kernel $YY^\top$, HSIC splits $(0,1,2,3,7)$ after the $2$, at a squared error of $10$. The
          $k$-means split, after the $3$, has $5$.

  # Conditional embeddings

  conditional-expectation:
    title: Covariance operators encode conditioning
    at: Thm 3.2
    text: $C_{XX}\,\mathbb{E}[g(Y) \mid X = \cdot] = C_{XY}\,g$ for every $g \in G$.
    assumes:
      - cross-covariance
      - smooth-conditional
    support:
      - by: citation
        cites: LIT-260
        at: Thm 3.2, from Fukumizu et al.
        uses: cross-covariance
    checks:
      - run: checks/note/test_conditional.py::test_covariance_maps_the_conditional_expectation
        scope: The table, for every $g$.
      - run: checks/note/test_conditional.py::test_linear_features_give_only_a_regression_line
        without: smooth-conditional
        scope: >-
          With linear kernels on the table, the operators give the regression line through the origin, with
          means $0, \frac{26}{49}, \frac{78}{49}$. The conditional means are $\frac43, \frac12, \frac85$.
  conditional-mean:
    title: The operator embeds each conditional law
    at: §4.1, Def. 4.1
    text: >-
      $U_{Y|x}$ is the embedding of the law of $Y$ given $X = x$, so that
      $\mathbb{E}[g(Y) \mid X = x] = \langle g, U_{Y|x} \rangle$.
    assumes:
      - conditional-expectation
      - injective
    support:
      - by: citation
        cites: LIT-260
        at: §4.1
        uses:
          - conditional-embedding
          - conditional-expectation
          - reproducing
    checks:
      - run: checks/note/test_conditional.py::test_operator_embeds_each_conditional_law
        scope: The table, at each of its three values of $x$.
      - run: checks/note/test_conditional.py::test_linear_features_give_only_a_regression_line
        without: smooth-conditional
        scope: >-
          With linear kernels on the table, the operators give the regression line through the origin, with
          means $0, \frac{26}{49}, \frac{78}{49}$. The conditional means are $\frac43, \frac12, \frac85$.
      - run: checks/note/test_conditional.py::test_unseen_point_leaves_the_operator_undetermined
        without: injective
        scope: >-
          When $X = 3$ has probability $0$, two operators solve $U C_{XX} = C_{YX}$ and disagree about the law of
          $Y$ given $X = 3$.
  conditional-adjoint:
    title: The operator is the adjoint of conditioning
    sharpens: conditional-is-restriction
    text: >-
      Conditional expectation, $g \mapsto \mathbb{E}[g(Y) \mid X = \cdot]$, maps $G$ to $H$. The conditional mean
      embedding runs the other way and is its adjoint: $U^* g = \mathbb{E}[g(Y) \mid X = \cdot]$.
    assumes: conditional-mean
    support:
      - by: inference
        uses: conditional-mean
        text: >-
          $(U^* g)(x) = \langle U^* g, k_x \rangle = \langle g, U k_x \rangle$. NOTE-838/finite-conditional
          certifies the case of finite sets.
    checks:
      - run: checks/note/test_conditional.py::test_adjoint_is_conditional_expectation
        scope: The table, for every $g$.
  finite-conditional:
    title: The conditional embedding, on finite sets
    text: >-
      Let $X$ take $n$ values, with weights on the diagonal of $D$, and let the rows of $T$ be the conditional
      laws of $Y$. With the features as the columns of $\Phi$ and $\Upsilon$, the operator $U = C_{YX}
      C_{XX}^{-1}$ sends each $k_x$ to the embedding of the law of $Y$ given $x$. Its adjoint is conditional
      expectation.
    assumes:
      - finite-smooth
      - finite-injective
    support:
      - by: inference
        uses: conditional-embedding
        text: >-
          Here $C_{YX} = \Upsilon T^\top D \Phi^\top = B\,C_{XX}$, so $U = B$. This is the finite case of
          NOTE-838/conditional-mean and NOTE-838/conditional-adjoint.
    checks:
      - holds: U*Phi == Upsilon*T.T and Phi.T*U.T == T*Upsilon.T
        complete: true
        where:
          U: Upsilon*T.T*D*Phi.T*(Phi*D*Phi.T)**-1
        scope: >-
          Any finite sets and any features. Applied to $g$, the second part lists the values of $U^* g$ and of
          $\mathbb{E}[g(Y) \mid X = \cdot]$.
      - holds: Upsilon*T.T*D*Phi.T*(Phi*D*Phi.T)**-1*Phi == Upsilon*T.T
        without: finite-smooth
        scope: With too few features, the operator gives only a regression.
      - holds: Upsilon*T.T*D*Phi.T*(Phi*D*Phi.T)**-1*Phi == Upsilon*T.T
        without: finite-injective
        scope: A singular $C_{XX}$ leaves the operator undefined.
      - run: checks/note/test_conditional.py::test_operator_embeds_each_conditional_law
        scope: The table, at each of its three values of $x$.
      - run: checks/note/test_conditional.py::test_adjoint_is_conditional_expectation
        scope: The table, for every $g$.
  conditional-is-restriction:
    title: 'False: the operator is conditional expectation'
    text: $U_{Y|X}$ is the conditional-expectation operator itself, restricted to an RKHS.
    checks:
      - run: checks/note/test_conditional.py::test_operator_is_not_conditional_expectation
        refutes: true
        scope: >-
          Even on a $2 \times 2$ table with $H = G$, where the types agree, $U$ does not fix the constant $1$.
          Conditional expectation does.
  conditional-uncentred:
    title: Both operators are uncentred
    sharpens:
      - conditional-embedding
      - conditional-centred
    text: >-
      In $U = C_{YX} C_{XX}^{-1}$ both operators are uncentred. The centred ones still describe differences,
      since $C_{YX} - \mu_{P_Y} \otimes \mu_{P_X} = U\,(C_{XX} - \mu_{P_X} \otimes \mu_{P_X})$, but they have lost
      the mean of $Y$.
    assumes: conditional-mean
    support:
      - by: inference
        uses: conditional-mean
        text: >-
          Averaging $U k_x$ over $x$ gives $U\mu_{P_X} = \mu_{P_Y}$. Subtract. NOTE-838/finite-centred certifies
          the identity on finite sets.
    checks:
      - run: checks/note/test_conditional.py::test_centred_operators_keep_only_differences
        scope: The table.
  finite-centred:
    title: The centred operators, on finite sets
    text: >-
      In the setting of NOTE-838/finite-conditional, $U\mu_{P_X} = \mu_{P_Y}$, and $U$ takes the centred
      $C_{XX}$ to the centred $C_{YX}$.
    assumes:
      - finite-smooth
      - finite-injective
    support:
      - by: inference
        uses: finite-conditional
        text: >-
          With the weights $p$, the embeddings are $\mu_{P_X} = \Phi p$ and $\mu_{P_Y} = \Upsilon T^\top p$. Use
          $U\Phi = \Upsilon T^\top$ in both terms.
    checks:
      - holds: >-
          U*Phi*p == Upsilon*T.T*p and Upsilon*T.T*D*Phi.T - (Upsilon*T.T*p)*(Phi*p).T == U*(Phi*D*Phi.T -
          (Phi*p)*(Phi*p).T)
        complete: true
        where:
          U: Upsilon*T.T*D*Phi.T*(Phi*D*Phi.T)**-1
        scope: Any finite sets and any features.
      - run: checks/note/test_conditional.py::test_centred_operators_keep_only_differences
        scope: The table.
  conditional-centred:
    title: 'False: centred operators serve as well'
    text: With centred operators, $C_{YX} C_{XX}^{-1} k_x$ still embeds the law of $Y$ given $X = x$.
    checks:
      - run: checks/note/test_conditional.py::test_centred_operators_embed_no_law
        refutes: true
        scope: >-
          On the table, the centred operators and a pseudo-inverse give each conditional law the total mass $0$,
          and the wrong mean.
  probability-rules:
    title: The rules of probability have kernel forms
    text: Conditional embeddings turn the sum, product and Bayes rules into operations on embeddings.
    assumes:
      - conditional-mean
      - prior-in-range
    support:
      - by: citation
        cites: LIT-260
        at: §4, with Thm 4.1
        uses: conditional-mean
    checks:
      - run: checks/note/test_rules.py::test_sum_rule
        scope: The sum rule on the table, for every prior.
      - run: checks/note/test_rules.py::test_product_rule
        scope: The product rule on the table, for every prior.
      - run: checks/note/test_rules.py::test_bayes_rule
        scope: Bayes' rule on the table, with the prior $\Pi$.
      - run: checks/note/test_rules.py::test_prior_outside_the_range
        without: prior-in-range
        scope: >-
          When the prior charges a point that $X$ never takes, $C_{XX} f = \mu_\Pi$ has no solution, so
          $C_{XX}^{-1}\mu_\Pi$ means nothing.
  sum-rule:
    title: The sum rule
    sharpens: probability-rules
    text: >-
      Let a superscript $\Pi$ refer to the joint law $\Pi(x)\,P(y \mid x)$, for a prior $\Pi$ with finite second
      moments. Its marginal on $Y$ has the embedding $\mu_Y^\Pi = U\mu_\Pi$.
    assumes:
      - conditional-mean
      - shared-conditional
    support:
      - by: inference
        uses:
          - conditional-adjoint
          - C2
        text: >-
          By the tower property, $\langle g, \mu_Y^\Pi \rangle = \mathbb{E}_\Pi (U^* g)(X) = \langle U^* g, \mu_\Pi \rangle$.
    checks:
      - run: checks/note/test_rules.py::test_sum_rule
        scope: The table, for every prior.
      - run: checks/note/test_rules.py::test_sum_rule_fails_when_the_conditional_changes
        without: shared-conditional
        scope: Exchange the table's two columns in the new law, and $U\mu_\Pi$ gives $Y$ the mean $11/10$ in place of $9/10$.
  product-rule:
    title: The product rule
    sharpens: probability-rules
    text: The joint law $\Pi(x)\,P(y \mid x)$ has the embedding $C_{YX}^\Pi = U\,C_{XX}^\Pi$.
    assumes: sum-rule
    support:
      - by: inference
        uses:
          - conditional-adjoint
          - cross-covariance
        text: Condition on $X$ inside $\mathbb{E}_\Pi[g(Y) f(X)]$.
    checks:
      - run: checks/note/test_rules.py::test_product_rule
        scope: The table, for every prior.
  bayes-rule:
    title: Bayes' rule
    sharpens: probability-rules
    text: >-
      The posterior of $X$ given $Y = y$ has the embedding $C_{XY}^\Pi (C_{YY}^\Pi)^{-1} l_y$. Both operators
      belong to the new joint law, and come from the product and sum rules.
    assumes:
      - sum-rule
      - reverse-conditional
    support:
      - by: inference
        uses:
          - conditional-mean
          - sum-rule
          - product-rule
        text: This is the conditional embedding from $Y$ to $X$ under the new joint law.
    checks:
      - run: checks/note/test_rules.py::test_bayes_rule
        scope: The table with the prior $\Pi$, at both values of $y$.
      - run: checks/note/test_rules.py::test_bayes_rule_fails_with_too_few_features
        without: reverse-conditional
        scope: With the linear kernel on $Y$, the formula gives the posterior at $y = 0$ the total mass $0$.
  constant-outside:
    title: The Gaussian space has no constants
    at: §4.1
    text: >-
      The constant $1$ is not in the RKHS of $\gamma_1$. In the orthonormal basis
      $e_j(x) = \formula{gaussian_basis}$, its coefficients up to $j = 2n$ have the sum of squares
      $\formula{partial_norm}$, which diverges.
    assumes: interior
    support:
      - by: inference
        uses: unique-space
        discharges: positive-definite
        text: >-
          On an interval, $1 = \sum_j c_j e_j$ forces the $c_j/\sqrt{j!}$ to be the Taylor coefficients of
          $e^{x^2/2}$. The review gives the conclusion as a warning about Gaussian kernels.
    checks:
      - run: checks/note/test_regularisation.py::test_gaussian_basis_comes_from_the_kernel
        scope: The first four basis functions, from the kernel's Taylor series.
      - run: checks/note/test_regularisation.py::test_gaussian_basis_expands_the_kernel
        scope: That $\sum_j e_j(x)\,e_j(y) = \gamma_1(x,y)$, at three pairs of points.
      - run: checks/note/test_regularisation.py::test_norm_of_the_constant_diverges
        scope: The partial sums for $n \le 8$ from the Taylor series, and the limit of the closed form.
      - run: checks/note/test_regularisation.py::test_constant_belongs_on_a_finite_domain
        without: interior
        scope: On $\{0,1,3\}$ the constant $1$ is a combination of three kernel functions.
  regularised-operator:
    title: The regularised operator exists
    at: §4.1
    text: >-
      $C_{XX} + \lambda I$ has an inverse of norm at most $1/\lambda$, so $C_{YX}(C_{XX} + \lambda I)^{-1}$ is a
      bounded operator.
    assumes:
      - positive-definite
      - measurable
      - second-moment
      - separable
      - regularised
    support:
      - by: inference
        uses:
          - cross-covariance
          - regularised-below
        text: >-
          $C_{XX}$ is positive, so the spectrum of the sum lies in $[\lambda, \infty)$. The bound on the inverse
          is NOTE-838/regularised-below, and a self-adjoint operator that is bounded below is onto.
          NOTE-838/regularised-matrix certifies the whole statement in finite dimension.
    checks:
      - run: checks/note/test_regularisation.py::test_regularised_inverse_is_bounded
        scope: A singular $C_{XX}$, from three features on two points, at three values of $\lambda$.
      - run: checks/note/test_regularisation.py::test_unregularised_inverse_fails
        without: regularised
        scope: >-
          At $\lambda = 0$, three features on two points give a $C_{XX}$ that has no inverse.
      - run: checks/note/test_regularisation.py::test_indefinite_kernel_defeats_the_regulariser
        without: positive-definite
        scope: >-
          With $|x - y|$ as kernel and a fair coin on $\{0,1\}$, the operator has the eigenvalue $-\frac12$.
          Adding $\lambda = \frac12$ makes it singular.
  regularised-below:
    title: The regularised covariance is bounded below
    text: $\|(C_{XX} + \lambda I) f\| \ge \lambda\|f\|$ for every $f \in H$.
    assumes:
      - positive-definite
      - measurable
      - second-moment
      - separable
      - regularised
    support:
      - by: inference
        uses: covariance-operator
        text: >-
          $\langle f, C_{XX} f \rangle = \mathbb{E} f(X)^2$ is not negative, and so neither is the cross term of
          the squared norm.
    checks:
      - holds: Implies(inner(f, g) == Expectation(inner(f, k_X)**2), lam*norm(f) <= norm(g + lam*f))
        complete: true
        scope: >-
          Any space and any law. The vector $g$ is $C_{XX} f$, of which only the defining property $\langle f,
          C_{XX} f \rangle = \mathbb{E} f(X)^2$ is used.
  regularised-matrix:
    title: The regularised operator, in finite dimension
    text: >-
      For matrices and any $\lambda > 0$, $C_{XX} + \lambda I$ has an inverse of norm at most $1/\lambda$, and
      $C_{YX}(C_{XX} + \lambda I)^{-1}$ has norm at most $\|C_{YX}\|/\lambda$.
    assumes: positive-matrix
    support:
      - by: inference
        text: The least eigenvalue of the sum is at least $\lambda$.
    checks:
      - holds: >-
          opnorm((C_XX + lam*eye(d))**-1) <= 1/lam and opnorm(C_YX*(C_XX + lam*eye(d))**-1) <= opnorm(C_YX)/lam
        complete: true
        scope: Matrices of every size.
      - holds: >-
          opnorm((C_XX + lam*eye(d))**-1) <= 1/lam and opnorm(C_YX*(C_XX + lam*eye(d))**-1) <= opnorm(C_YX)/lam
        without: positive-matrix
        scope: A negative eigenvalue can cancel $\lambda$.
      - run: checks/note/test_regularisation.py::test_regularised_inverse_is_bounded
        scope: A singular $C_{XX}$, from three features on two points, at three values of $\lambda$.
  regularised-divergence:
    title: The regularised operator has no limit
    text: >-
      Under $\gamma_1$ and $P = N(0,1)$, the squared norm $\|(C_{XX} + \lambda I)^{-1}\mu_P\|^2$ tends to infinity
      as $\lambda \to 0$. For independent $X$ and $Y$, so does the norm of the regularised operator.
    untestable: >-
      The growth is too slow for any finite range of $\lambda$ to tell it from convergence. NOTE-838/C5 plots it
      down to $10^{-8}$.
    support:
      - by: inference
        uses: constant-outside
        discharges: interior
        text: >-
          If the norms stayed bounded, a weak limit $f \in H$ would solve $C_{XX} f = \mu_P$, and so equal $1$
          everywhere. Under independence $C_{YX} = \mu_{P_Y} \otimes \mu_P$, which gives the second part.
  empirical-conditional:
    title: The estimate from a sample
    at: Thm 4.2
    text: >-
      With the operators of a sample, the regularised embedding at $x$ is $\sum_i \beta_i\,l(y_i,\cdot)$, where
      $\beta = (K + \formula{ridge_shift} I)^{-1}\mathbf{k}_x$. Here $K$ is the Gram matrix, and $\mathbf{k}_x$ lists
      the $k(x_i,x)$.
    assumes:
      - positive-definite
      - regularised
    support:
      - by: citation
        cites: LIT-260
        at: Thm 4.2
        uses:
          - conditional-embedding
          - covariance-operator
    checks:
      - holds: >-
          (Psi*Phi.T/n)*(Phi*Phi.T/n + lam*eye(d))**-1*k_x == Psi*(Phi.T*Phi + ridge_shift*eye(n))**-1*Phi.T*k_x
        complete: true
        scope: >-
          Any sample and any kernels. The span of $k_x$ and the $k_{x_i}$ has finite dimension, and $C_{XX} +
          \lambda I$ maps it onto itself, so matrices lose nothing.
      - run: checks/note/test_regularisation.py::test_weights_give_the_regularised_operator
        scope: The two samples with the features of the table, for every $x$, at $\lambda = 2/7$.
  ridge:
    title: The estimate is a ridge regression
    at: §4.2
    text: >-
      The same weights $\beta$ solve a ridge regression with values in $G$. They give the value at $x$ of the
      $f$ that minimises $\frac1n \sum_i \|l_{y_i} - f(x_i)\|^2 + \lambda\|f\|^2$.
    assumes:
      - empirical-conditional
      - mean-loss
    support:
      - by: citation
        cites: LIT-260
        at: §4.2
        uses: empirical-conditional
    checks:
      - holds: >-
          norm(Psi - F*Phi)**2/n + lam*norm(F)**2 >= norm(Psi - F_hat*Phi)**2/n + lam*norm(F_hat)**2 +
          lam*norm(F - F_hat)**2 and F_hat*k_x == Psi*((Phi.T*Phi + ridge_shift*eye(n))**-1*Phi.T*k_x)
        complete: true
        where:
          F_hat: Psi*(Phi.T*Phi + ridge_shift*eye(n))**-1*Phi.T
        scope: >-
          Any sample and any kernels, with $f(x) = F k_x$ and the Hilbert–Schmidt norm. The last term makes
          $\hat{F}$ the only minimiser. Projecting $F$ onto the spans of the features can only lower the loss,
          so matrices lose nothing.
      - run: checks/note/test_regularisation.py::test_weights_solve_ridge_regression
        scope: The three points, with any real targets, at $\lambda = \frac12$ and $x = 3$. The loss is minimised directly.
      - run: checks/note/test_regularisation.py::test_summed_loss_has_another_minimiser
        without: mean-loss
        scope: With the targets $(1,0,5)$, the summed loss predicts $52/21$ where the weights give $116/53$.

  # Convergence

  mean-square-error:
    title: The expected error, exactly
    text: >-
      $\mathbb{E}\|\hat\mu_P - \mu_P\|^2 = \formula{expected_error}$. For $\gamma_1$ and $N(0,1)$ this is
      $\formula{gaussian_error}$.
    assumes:
      - positive-definite
      - measurable
      - second-moment
      - iid
    support:
      - by: inference
        uses: C2
        text: >-
          The terms $k_{X_i} - \mu_P$ are independent and centred, so their squared norms add in expectation.
          NOTE-838/bochner-error certifies this for a strongly measurable feature map.
    checks:
      - run: checks/note/test_convergence.py::test_expected_error_over_all_samples
        scope: The law $P$ of the three-point example, averaging over every sample of up to four points.
      - run: checks/note/test_convergence.py::test_error_falls_as_the_root_of_n
        scope: >-
          The kernel $\gamma_1$ and the law $N(0,1)$, with 2,000 simulated samples at each of five sizes. Five
          standard errors each, so a false alarm has a chance near $10^{-5}$.
      - run: checks/note/test_convergence.py::test_heavy_tails_slow_the_rate
        without: second-moment
        scope: >-
          Under the linear kernel, the law with characteristic function $e^{-|t|^{3/2}}$ has the mean error
          $\formula{stable_error}$, which falls more slowly than $n^{-1/2}$.
      - run: checks/note/test_convergence.py::test_repeated_draw_never_converges
        without: iid
        scope: One fair draw from $\{-1,1\}$, repeated $n$ times, has error $1$ under the linear kernel for every $n$.
  bochner-error:
    title: The expected error of a Bochner integral
    text: For a strongly measurable feature map, $\mathbb{E}\|\hat\mu_P - \mu_P\|^2 = \formula{expected_error}$.
    assumes:
      - positive-definite
      - strongly-measurable
      - second-moment
      - iid
    support:
      - by: inference
        uses: bochner-integral
        text: >-
          Expand the square into $n^2$ inner products. Those of two different draws have the mean $0$ once
          centred.
    checks:
      - holds: Expectation(norm(Sum(phi(i), (i, 1, n))/n - Expectation(phi(1)))**2) == expected_error
        complete: true
        where:
          k_diagonal: Expectation(norm(phi(1))**2)
          k_PP: Expectation(inner(phi(1), phi(2)))
        scope: Any space, any law and any size of sample.
      - run: checks/note/test_convergence.py::test_expected_error_over_all_samples
        scope: The law $P$ of the three-point example, averaging over every sample of up to four points.
  mean-error:
    title: The mean error under a bounded kernel
    text: $\mathbb{E}\|\hat\mu_P - \mu_P\| \le \sqrt{C_k/n}$.
    assumes:
      - positive-definite
      - strongly-measurable
      - bounded
      - iid
    support:
      - by: inference
        uses: bochner-error
        text: The mean squared error is at most $C_k/n$. Apply Jensen.
    checks:
      - holds: Expectation(norm(Sum(phi(i), (i, 1, n))/n - Expectation(phi(1)))) <= sqrt(C_k/n)
        complete: true
        steps:
          - Expectation(norm(phi(1))**2) <= C_k
          - Expectation(norm(Sum(phi(i), (i, 1, n))/n - Expectation(phi(1)))**2) <= C_k/n
          - Expectation(norm(Sum(phi(i), (i, 1, n))/n - Expectation(phi(1))))**2 <= C_k/n
        scope: Any space, any law and any size of sample.
  bounded-difference:
    title: One draw moves the error little
    text: Replacing one of the $n$ draws changes $\|\hat\mu_P - \mu_P\|$ by at most $2\sqrt{C_k}/n$.
    assumes:
      - positive-definite
      - bounded
    support:
      - by: inference
        uses: embedding
        text: Replacing $a$ by $b$ moves $\hat\mu_P$ by $(k_b - k_a)/n$. Use the triangle inequality twice.
    checks:
      - holds: >-
          Implies(norm(k_a)**2 <= C_k and norm(k_b)**2 <= C_k, Abs(norm((f + k_a)/n - mu_P) - norm((f + k_b)/n -
          mu_P)) <= 2*sqrt(C_k)/n)
        complete: true
        steps:
          - Abs(norm((f + k_a)/n - mu_P) - norm((f + k_b)/n - mu_P)) <= norm(k_a - k_b)/n
          - norm(k_a - k_b) <= norm(k_a) + norm(k_b)
        scope: Any space. The vector $f$ is the sum of the features of the other draws.
  deviation:
    title: The deviation bound
    sharpens:
      - deviation-for-any-sample
      - deviation-without-the-two
    at: Thm 3.4
    text: >-
      With probability at least $1 - \delta$, $\|\hat\mu_P - \mu_P\| \le \formula{deviation_bound}$.
    assumes:
      - positive-definite
      - measurable
      - separable-domain
      - bounded
      - iid
      - confidence
    support:
      - by: citation
        cites: LIT-260
        at: Thm 3.4, from Tolstikhin et al.
        uses: C2
      - by: inference
        uses: deviation-tail
        text: Set the tail bound equal to $\delta$, and solve for $\varepsilon$.
    checks:
      - holds: Probability(norm(Sum(phi(i), (i, 1, n))/n - Expectation(phi(1))) > deviation_bound) <= delta
        complete: true
        given:
          - statement: deviation-tail
            with:
              epsilon: sqrt(2*C_k*log(1/delta)/n)
        steps:
          - exp(-n*sqrt(2*C_k*log(1/delta)/n)**2/(2*C_k)) == delta
        scope: >-
          The whole statement, through the opposite event. It follows from the tail bound, and is no better
          established than that is.
      - run: checks/note/test_convergence.py::test_bound_covers_the_exact_tail
        scope: >-
          A fair coin on $\{-3,3\}$ under the linear kernel, against the exact binomial tail at every
          attainable error, for $n \le 300$.
      - run: checks/note/test_convergence.py::test_bound_inverts_the_tail_inequality
        scope: That the bound is what McDiarmid's inequality gives, for all $n$, $C_k$ and $\delta$.
      - run: checks/note/test_convergence.py::test_heavy_tails_slow_the_rate
        without: bounded
        scope: >-
          Under the linear kernel, the law with characteristic function $e^{-|t|^{3/2}}$ has the mean error
          $\formula{stable_error}$, which falls more slowly than $n^{-1/2}$.
      - run: checks/note/test_convergence.py::test_repeated_draw_never_converges
        without: iid
        scope: >-
          One fair draw from $\{-1,1\}$, repeated, always has error $1$ under the linear kernel. That exceeds
          the bound for $\delta = 0.05$ from $n = 12$ on.
      - run: checks/note/test_convergence.py::test_indefinite_kernel_escapes_its_diagonal
        without: positive-definite
        scope: >-
          The kernel $-|x - y|$ is $0$ on the diagonal, so the bound is $0$. Yet one toss of a fair coin always
          has squared error $\frac12$.
  deviation-tail:
    title: Where independence enters
    sharpens: deviation
    text: >-
      For independent draws, the error exceeds $\sqrt{C_k/n} + \varepsilon$ with probability at most
      $\formula{tail_bound}$.
    assumes:
      - positive-definite
      - measurable
      - separable-domain
      - bounded
      - iid
    support:
      - by: inference
        uses:
          - mean-error
          - bounded-difference
        discharges: strongly-measurable
        text: >-
          The mean error is at most $\sqrt{C_k/n}$. Changing one draw moves the error by at most
          $2\sqrt{C_k}/n$, so McDiarmid's inequality applies. Both steps use independence. A continuous kernel
          on a separable domain has a separable space, so the feature map is strongly measurable.
    checks:
      - holds: >-
          Probability(norm(Sum(phi(i), (i, 1, n))/n - Expectation(phi(1))) > sqrt(C_k/n) + epsilon) <=
          tail_bound
        complete: true
        scope: >-
          The whole statement. The kernel has no rule for McDiarmid's inequality, so this is tested on sampled
          laws.
      - run: checks/note/test_convergence.py::test_bound_inverts_the_tail_inequality
        scope: The constant in the exponent, against McDiarmid's inequality.
      - run: checks/note/test_convergence.py::test_bound_covers_the_exact_tail
        scope: >-
          A fair coin on $\{-3,3\}$ under the linear kernel, against the exact binomial tail at every
          attainable error, for $n \le 300$.
  deviation-for-any-sample:
    title: 'False: any sample will do'
    text: The bound of Thm 3.4 holds whenever each point of the sample has the law $P$.
    checks:
      - run: checks/note/test_convergence.py::test_repeated_draw_never_converges
        refutes: true
        scope: >-
          One fair draw from $\{-1,1\}$, repeated, always has error $1$ under the linear kernel. That exceeds
          the bound for $\delta = 0.05$ from $n = 12$ on.
  deviation-without-the-two:
    title: 'False: the factor 2 can go'
    text: With probability at least $1 - \delta$, $\|\hat\mu_P - \mu_P\| \le \sqrt{C_k/n} + \sqrt{C_k \log(1/\delta)/n}$.
    checks:
      - run: checks/note/test_convergence.py::test_factor_two_is_needed
        refutes: true
        scope: >-
          For a fair coin on $\{-1,1\}$ and the linear kernel, this first fails at $n = 29$, on an event of
          probability $60/2^{29}$. A simulation of ordinary size would not notice.
  minimax-rate:
    title: No estimator is faster
    at: Thm 3.4
    text: In the worst case over $P$, no estimator of $\mu_P$ has an error of smaller order than $n^{-1/2}$.
    assumes:
      - positive-definite
      - iid
      - non-constant
    support:
      - by: citation
        cites: LIT-260
        at: Thm 3.4, from Tolstikhin et al.
        uses: embedding
      - by: inference
        uses: two-point-risk
        text: The worst case over a class is at least the worst case over the mixtures of two points in it.
    checks:
      - run: checks/note/test_minimax.py::test_no_estimator_beats_the_minimax_risk
        scope: >-
          Two points under $\min(x,y)$, for $n = 1, 2, 4, 7$. The worst squared error is minimised numerically
          over all estimates that depend on the count.
      - holds: minimax_risk >= gap**2/(16*n)
        scope: That the squared risk on two points is at least of order $1/n$.
      - run: checks/note/test_minimax.py::test_constant_kernel_has_no_error
        without: non-constant
        scope: >-
          A constant kernel is bounded and gives all laws one embedding, so every sample has error $0$.
      - run: checks/note/test_minimax.py::test_systematic_sample_beats_the_rate
        without: iid
        scope: >-
          A systematic sample from two points has squared error at most $\Delta^2/4n^2$, below the minimax risk of
          independent draws from $n = 3$ on.
  two-point-risk:
    title: The minimax risk on two points
    sharpens:
      - minimax-rate
      - minimax-for-every-kernel
    text: >-
      Among the mixtures of two points $a$ and $b$, the minimax squared error is $\formula{minimax_risk}$. It is
      attained by giving $a$ the weight $\formula{shrunk_estimate}$ when $S$ of the draws equal $a$. The empirical
      embedding has the same rate but a larger worst case, $\formula{empirical_risk}$.
    assumes:
      - positive-definite
      - iid
      - non-constant
    support:
      - by: inference
        uses:
          - embedding
          - reproducing
          - two-point-estimates
        text: >-
          The error is $\Delta$ times the error in the weight of $a$. The estimate is the posterior mean under a
          $\mathrm{Beta}(\sqrt{n}/2, \sqrt{n}/2)$ prior, and its risk is the same for every law. A Bayes
          estimator with constant risk is minimax. The two risks are certified, and that no estimate does better
          is not.
    checks:
      - run: checks/note/test_minimax.py::test_shrunk_estimate_has_constant_risk
        scope: Every mixture of the points $1$ and $4$ under $\min(x,y)$, for $n = 1, 4, 9$.
      - run: checks/note/test_minimax.py::test_no_estimator_beats_the_minimax_risk
        scope: >-
          Two points under $\min(x,y)$, for $n = 1, 2, 4, 7$. The worst squared error is minimised numerically
          over all estimates that depend on the count.
      - run: checks/note/test_minimax.py::test_worst_case_of_the_empirical_embedding
        scope: The same two points, for $n = 1, 4, 9$.
      - holds: minimax_risk < empirical_risk
        scope: That the empirical embedding is never exactly minimax.
  two-point-estimates:
    title: The risks of two estimates on two points
    text: >-
      Let $a$ have the weight $t$ and $b$ the rest. Estimating $t$ by $\formula{shrunk_estimate}$ gives the mean
      squared error $\formula{minimax_risk}$, whatever $t$ is. The empirical embedding has $\Delta^2 t(1 -
      t)/n$, which is at most $\formula{empirical_risk}$.
    assumes:
      - positive-definite
      - iid
      - non-constant
    support:
      - by: inference
        uses: embedding
        text: The count $S$ is binomial. Add the squared bias of each estimate to its variance.
    checks:
      - holds: >-
          Implies(has_law(S, Binomial(n, t)) and gap == norm(k_a - k_b), Expectation(norm(shrunk_estimate(S)*k_a
          + (1 - shrunk_estimate(S))*k_b - (t*k_a + (1 - t)*k_b))**2) == minimax_risk and
          Expectation(norm(S/n*k_a + (1 - S/n)*k_b - (t*k_a + (1 - t)*k_b))**2) == gap**2*t*(1 - t)/n and
          gap**2*t*(1 - t)/n <= empirical_risk)
        complete: true
        scope: Any two features, any weight and any size of sample.
      - run: checks/note/test_minimax.py::test_shrunk_estimate_has_constant_risk
        scope: Every mixture of the points $1$ and $4$ under $\min(x,y)$, for $n = 1, 4, 9$.
      - run: checks/note/test_minimax.py::test_worst_case_of_the_empirical_embedding
        scope: The same two points, for $n = 1, 4, 9$.
  minimax-for-every-kernel:
    title: 'False: the rate is minimax for every bounded kernel'
    text: For every bounded kernel, no estimator of $\mu_P$ converges faster than $n^{-1/2}$.
    checks:
      - run: checks/note/test_minimax.py::test_constant_kernel_has_no_error
        refutes: true
        scope: >-
          A constant kernel is bounded and gives all laws one embedding, so every sample has error $0$.

  # Relatives

  distance-statistics:
    title: Distance statistics are kernel statistics
    at: §5
    text: >-
      Energy distance and distance covariance are instances of MMD and HSIC, for kernels induced by a distance.
      On the line the *distance kernel* is $\formula{distance_kernel}$.
    assumes: first-moments
    support:
      - by: citation
        cites: LIT-260
        at: §5, after Sejdinovic et al.
        uses:
          - mmd
          - hsic
    checks:
      - run: checks/note/test_relatives.py::test_distance_kernel_is_an_inner_product
        scope: That the kernel is the overlap of the intervals from $0$ to $x$ and to $y$, at 25 pairs of points.
      - run: checks/note/test_relatives.py::test_energy_distance_is_twice_the_squared_mmd
        scope: Energy distance on the two samples.
      - run: checks/note/test_relatives.py::test_distance_covariance_is_four_times_hsic
        scope: Distance covariance on the two samples.
  energy-distance:
    title: Energy distance, with its constant
    sharpens:
      - distance-statistics
      - energy-equals-mmd
    text: >-
      Under the distance kernel,
      $2\,\mathbb{E}|X - Y| - \mathbb{E}|X - X'| - \mathbb{E}|Y - Y'| = \formula{energy_in_mmd}$.
    assumes:
      - first-moments
      - halved-distance
      - real-copies
    support:
      - by: inference
        uses: mmd-norm
        discharges:
          - positive-definite
          - measurable
          - integrable
        text: In the expansion of $\mathrm{MMD}^2$ the terms $|x|$ and $|y|$ cancel.
    checks:
      - holds: >-
          Implies(discrepancy**2 == mmd_expansion, 2*Expectation(Abs(X - Y)) - Expectation(Abs(X - X2)) -
          Expectation(Abs(Y - Y2)) == energy_in_mmd)
        complete: true
        where:
          k_PP: Expectation(distance_kernel(X, X2))
          k_PQ: Expectation(distance_kernel(X, Y))
          k_QQ: Expectation(distance_kernel(Y, Y2))
        steps:
          - 2*Expectation(Abs(X - Y)) - Expectation(Abs(X - X2)) - Expectation(Abs(Y - Y2)) == 2*mmd_expansion
        scope: >-
          Any two laws with finite means, with $\mathrm{MMD}^2$ expanded into three expectations of the kernel.
      - run: checks/note/test_relatives.py::test_energy_distance_is_twice_the_squared_mmd
        scope: The two samples, exactly and against SciPy, which returns the square root.
      - run: checks/note/test_relatives.py::test_doubled_kernel_changes_the_constants
        without: halved-distance
        scope: Without the $\frac12$ in the kernel, the factor is $1$.
      - run: checks/note/test_relatives.py::test_cauchy_law_has_no_energy_distance
        without: first-moments
        scope: >-
          For a Cauchy $X$ against the point mass at $0$, both $\mathbb{E}|X - Y|$ and $\mathbb{E}|X - X'|$ are
          infinite, so the left side is $\infty - \infty$.
  energy-equals-mmd:
    title: 'False: energy distance equals MMD²'
    text: Under the distance kernel, the energy distance is $\mathrm{MMD}^2$.
    checks:
      - run: checks/note/test_relatives.py::test_energy_distance_is_not_the_squared_mmd
        refutes: true
        scope: On the two samples the energy distance is $8/25$, and $\mathrm{MMD}^2$ is $4/25$.
  distance-covariance:
    title: Distance covariance, with its constant
    sharpens:
      - distance-statistics
      - dcov-equals-hsic
    text: With the distance kernel on both variables, $\mathrm{dCov}^2(X,Y) = \formula{dcov_in_hsic}$.
    assumes:
      - first-moments
      - halved-distance
    support:
      - by: inference
        uses: hsic
        text: >-
          Centring removes the terms $|x|$ and $|y|$, and each kernel leaves a factor $-\frac12$.
          NOTE-838/sample-dcov certifies this for the law of a sample.
    checks:
      - run: checks/note/test_relatives.py::test_distance_covariance_is_four_times_hsic
        scope: The two samples, and the same with the second one squared.
      - run: checks/note/test_relatives.py::test_doubled_kernel_changes_the_constants
        without: halved-distance
        scope: Without the $\frac12$ in the kernels, the factor is $1$.
  sample-dcov:
    title: Distance covariance of a sample
    text: >-
      For $n$ pairs with the distance matrices $D_X$ and $D_Y$, the mean product of their doubly centred
      entries, which is $\mathrm{dCov}^2$, equals $\formula{dcov_in_hsic}$ under the distance kernels.
    assumes: halved-distance
    support:
      - by: inference
        uses: sample-hsic
        discharges: positive-definite
        text: >-
          With $p$ the column of the $|x_i|$, the Gram matrix is $(p\mathbf{1}^\top + \mathbf{1}p^\top -
          D_X)/2$. Centring on both sides removes the first two terms.
    checks:
      - holds: >-
          Implies(symmetric(D_X) and K == (p*ones(1, n) + ones(n, 1)*p.T - D_X)/2 and L == (q*ones(1, n) +
          ones(n, 1)*q.T - D_Y)/2 and dependence == trace(K*(eye(n) - ones(n, n)/n)*L*(eye(n) - ones(n,
          n)/n))/n**2, inner((eye(n) - ones(n, n)/n)*D_X*(eye(n) - ones(n, n)/n), (eye(n) - ones(n,
          n)/n)*D_Y*(eye(n) - ones(n, n)/n))/n**2 == dcov_in_hsic)
        complete: true
        scope: Any sample and any distances. The columns $p$ and $q$ hold the distances from the origin.
      - run: checks/note/test_relatives.py::test_distance_covariance_is_four_times_hsic
        scope: The two samples, and the same with the second one squared.
  dcov-equals-hsic:
    title: 'False: distance covariance equals HSIC'
    text: Under distance kernels, HSIC is $\mathrm{dCov}^2$, or else $\mathrm{dCov}$.
    checks:
      - run: checks/note/test_relatives.py::test_distance_covariance_is_not_hsic
        refutes: true
        scope: On the two samples HSIC is $1$, while $\mathrm{dCov}^2$ is $4$ and $\mathrm{dCov}$ is $2$.
  density-estimates:
    title: Comparing density estimates
    at: §5
    text: The $L^2$ distance between two kernel density estimates is a biased MMD, under a convolved kernel.
    assumes: convolved
    support:
      - by: citation
        cites: LIT-260
        at: §5
        uses: mmd
    checks:
      - run: checks/note/test_relatives.py::test_distance_between_density_estimates
        scope: The two samples, with Gaussian smoothers of three bandwidths.
  density-distance:
    title: Density estimates, with the squares in place
    sharpens: density-estimates
    text: >-
      For density estimates $\hat{p}$ and $\hat{q}$ with one symmetric smoother, $\int (\hat{p} - \hat{q})^2$ is the
      $\mathrm{MMD}^2$ of the two empirical laws. The smoother $N(0,h^2)$ goes with the kernel
      $\formula{convolved_kernel}$.
    assumes: convolved
    support:
      - by: inference
        uses:
          - mmd-norm
          - smoother-overlap
        discharges:
          - positive-definite
          - measurable
          - integrable
        text: Expand the square. The integral of two shifted smoothers is their convolution.
    checks:
      - run: checks/note/test_relatives.py::test_distance_between_density_estimates
        scope: The two samples, with Gaussian smoothers of three bandwidths.
      - run: checks/note/test_relatives.py::test_smoother_itself_is_the_wrong_kernel
        without: convolved
        scope: With the smoother $N(0,1)$ itself as kernel, $\mathrm{MMD}^2$ is $0.0506$ and the integral is $0.0215$.
  smoother-overlap:
    title: Two Gaussian smoothers overlap in a Gaussian kernel
    text: >-
      The product of the densities of $N(x,h^2)$ and $N(y,h^2)$ has the integral $\formula{convolved_kernel}$.
    support:
      - by: inference
        text: Complete the square about the midpoint of $x$ and $y$.
    checks:
      - holds: >-
          Integral(exp(-(t - x)**2/(2*h**2))*exp(-(t - y)**2/(2*h**2))/(2*pi*h**2), (t, -oo, oo)) ==
          convolved_kernel
        complete: true
        scope: Every pair of points and every bandwidth.
  gaussian-process:
    title: The Gaussian process reading
    at: §5
    text: For a process $f \sim \mathrm{GP}(0,k)$, the embedding is $\mu_P = \mathbb{E}[f(X) f(\cdot)]$.
    assumes:
      - C2
      - independent-draw
    support:
      - by: citation
        cites: LIT-260
        at: §5
        uses: embedding
    checks:
      - run: checks/note/test_gaussian_process.py::test_process_recovers_the_embedding
        scope: >-
          The three-point example, with 100,000 simulated Brownian paths. Five standard errors at each point,
          so a false alarm has a chance near $2 \times 10^{-6}$.
  process-independent:
    title: The average runs over the point too
    sharpens:
      - gaussian-process
      - process-at-a-point
    text: >-
      $\mu_P(t) = \mathbb{E}[f(X) f(t)]$, where the expectation is over both $f \sim \mathrm{GP}(0,k)$ and an
      independent $X \sim P$.
    assumes:
      - C2
      - independent-draw
    support:
      - by: inference
        uses: embedding
        text: Given $X = x$, independence leaves the process as it was, so the mean is $k(x,t)$. Average over $x$.
    checks:
      - run: checks/note/test_gaussian_process.py::test_process_recovers_the_embedding
        scope: >-
          The three-point example, with 100,000 simulated Brownian paths. Five standard errors at each point,
          so a false alarm has a chance near $2 \times 10^{-6}$.
      - run: checks/note/test_gaussian_process.py::test_point_chosen_by_the_process
        without: independent-draw
        scope: >-
          Under the Dirac kernel on two points, the point where $|f|$ is larger is uniform. It gives
          $\frac12 + \frac1\pi$, where the embedding is $\frac12$.
  process-at-a-point:
    title: 'False: one fixed point is enough'
    text: $\mu_P = \mathbb{E}[f(x) f(\cdot)]$ for a fixed $x$, with the expectation over $f$ alone.
    checks:
      - run: checks/note/test_gaussian_process.py::test_fixed_point_gives_a_kernel_function
        refutes: true
        scope: The expectation is $k_x$. In the three-point example no choice of $x$ makes that $\mu_P$.

bearings:
  lemma-confirmed:
    target: THEORY-003/read-lemma
    relation: confirms
    at: Def. 2.4, Thm 2.4, Prop. 2.1, Lemma 3.1, Def. 3.2, §3.5
    text: >-
      The review supports each use that THEORY-003 makes of it. Lemma 3.1 carries the condition
      $\mathbb{E}_P\sqrt{k(X,X)} < \infty$, and is proved in the text as well as credited to Smola et al. (2007).
  norm-wording:
    target: THEORY-003
    relation: corrects
    at: eq. 3.29
    quote: MMD is then a norm
    suggest: MMD is then the RKHS norm of the difference of the embeddings
    text: >-
      The norm belongs to $H$, and is taken of $\mu_P - \mu_Q$. Between the laws themselves MMD is only a
      pseudometric, unless the kernel is characteristic.
  riesz-wording:
    target: THEORY-009
    relation: corrects
    at: Lemma 3.1; eqs. 1.1 and 3.11
    quote: is what makes a kernel mean embedding exist
    suggest: the review obtains it by Riesz
    text: >-
      The review shows that Riesz is sufficient, and never that it is needed. It also defines $\mu_P$ as a
      Bochner integral, from which this record infers a second route to NOTE-838/C2.
  same-operator:
    target: THEORY-005
    relation: informs
    at: §3.2, Thm 3.2
    text: >-
      NOTE-838/covariance-spectrum and NOTE-838/conditional-expectation are the counterparts, in an RKHS, of that
      theory's operator on $L^2(p)$. The conditional embedding is the adjoint of its restriction to an RKHS.
  why-l2:
    target: THEORY-005
    relation: informs
    at: Remark 4.1
    text: >-
      On a continuous domain the restriction can fail to exist (NOTE-838/C5), which is a reason to work in
      $L^2(p)$. The $\chi^2$ condition appears nowhere in the review.
  signature:
    target: QUESTION-052
    relation: informs
    at: Def. 3.2, §4
    text: >-
      A characteristic kernel is a criterion for discrimination, since $\mu_P$ then determines the law of a kind.
      The conditional operator asks for no symmetry of the joint law. The review is silent on singular functions.

history:
  - version: 1
    date: 2026-12-25
    note: Filed from the owner's reading note, with assumptions, routes and checks.
  - version: 2
    date: 2026-12-27
    note: >-
      Stated as relations the results that a relation can state in full, and added the steps and cases of the
      others that can be certified.
  - version: 3
    date: 2026-12-31
    note: Stated the table of kernels and the criteria as properties of objects, and added three more kernels.
