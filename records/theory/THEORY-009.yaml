title: The operator of a pair law is self-adjoint by symmetry, and Riesz belongs to the embedding
status: proposed
source:
  - LIT-258
  - LIT-249
tags:
  - self-supervised-learning
  - operators
summary: >-
  Two facts are easily run together. The operator $T$ of THEORY-005 is self-adjoint because the two views can
  be exchanged, and the Riesz theorem has no part in that. Riesz is at work elsewhere, in the existence of the
  kernel mean embedding:
  the review obtains it by Riesz,
  and a Bochner integral is a second route. Self-adjointness is what lets QUESTION-052 speak of an eigenspace.
links:
  answers:
    - QUESTION-052

symbols:
  a: positive integer
  b: positive integer
  n: positive integer
  J: matrix(n, n)
  D: matrix(n, n)
  f: matrix(n, 1)
  g: matrix(n, 1)
  lam: real
  nu: real

formulas:
  asymmetry: J[a, b] - J[b, a]
  T: D**-1*J

assumptions:
  symmetric:
    text: The pair law is symmetric, so that $(A, A')$ and $(A', A)$ have the same law.
  normal:
    text: $T$ commutes with its adjoint in $L^2(p)$.

claims:
  C1:
    title: Symmetry makes the operator self-adjoint
    text: >-
      If the pair law is symmetric, then $\langle f, T g \rangle = \langle T f, g \rangle$ for all
      $f, g \in L^2(p)$.
    assumes:
      - symmetric
    support:
      - by: inference
        uses:
          - THEORY-005/operator
        text: >-
          The two sides are $\mathbb{E}[f(A) g(A')]$ and $\mathbb{E}[f(A') g(A)]$, and exchanging the views
          turns one into the other. Riesz would only supply an adjoint, which every pair law has.
          THEORY-009/finite-self-adjoint is the finite case.
    checks:
      - run: checks/theory/test_self_adjoint.py::test_symmetric_laws_on_three_states
        scope: Every symmetric law on three states and every two functions, all as symbols.
      - run: checks/theory/test_self_adjoint.py::test_self_adjoint_is_not_a_symmetric_matrix
        scope: >-
          The table with rows $(3, 1, 0)$, $(1, 1, 1)$, $(0, 1, 4)$ over $12$, for which $T \ne T^\top$.
      - run: checks/theory/test_self_adjoint.py::test_a_gaussian_pair
        scope: A Gaussian pair with $\rho = -0.6$ and two functions that are neither even nor odd.
      - run: checks/theory/test_self_adjoint.py::test_an_asymmetric_law_breaks_it
        without: symmetric
        scope: >-
          The table with rows $(1, 3, 0)$, $(1, 0, 2)$, $(2, 0, 3)$ over $12$ has equal marginals, yet the
          indicators of its first two states give $1/4$ on one side and $1/12$ on the other.

  defect:
    title: The defect is the asymmetry of the table
    text: >-
      On a finite space, the entry $(a, b)$ of $D T - T^\top D$ is $\formula{asymmetry}$. So $T$ is
      self-adjoint in $L^2(p)$ exactly when the table $J$ is symmetric.
    support:
      - by: inference
        uses:
          - THEORY-005/operator
        text: The inner product is $f^\top D g$, and $D T = J$.
    checks:
      - holds: >-
          Implies(pd(D), Implies(a <= n and b <= n, (D*T - T.T*D)[a, b] == asymmetry)
          and Equivalent(D**-1*T.T*D == T, symmetric(J)))
        complete: true
        scope: >-
          Any table on any number of states. $D$ is any positive definite matrix, as the diagonal of the masses
          is, and $D^{-1} T^\top D$ is the adjoint of $T$ for the inner product $f^\top D g$.
      - run: checks/theory/test_self_adjoint.py::test_defect_on_three_states
        scope: Every pair law on three states, symmetric or not, as symbols.

  finite-self-adjoint:
    title: Self-adjointness on a finite space
    text: >-
      On a finite space with a symmetric table, $\langle f, T g \rangle = \langle T f, g \rangle$ for all $f$
      and $g$, and eigenfunctions of $T$ with different eigenvalues are orthogonal in $L^2(p)$.
    support:
      - by: inference
        uses:
          - defect
        text: >-
          The first part is THEORY-009/C1 on a finite space. If $T f = \lambda f$ and $T g = \nu g$, it reads
          $\nu \langle f, g \rangle = \lambda \langle f, g \rangle$.
    checks:
      - holds: >-
          Implies(pd(D) and symmetric(J), inner(f, D*T*g) == inner(T*f, D*g))
          and Implies(symmetric(D) and symmetric(J) and J*f == lam*D*f and J*g == nu*D*g and lam != nu, f.T*D*g == 0)
        complete: true
        steps:
          - Implies(J*g == nu*D*g, f.T*J*g == nu*f.T*D*g)
          - Implies(J*f == lam*D*f, g.T*J*f == lam*g.T*D*f)
        scope: >-
          Any number of states. Functions are columns, and the inner product of $L^2(p)$ is $f^\top D g$ for a
          positive definite $D$. Since $J = D T$, $T f = \lambda f$ is written $J f = \lambda D f$.
      - run: checks/theory/test_self_adjoint.py::test_symmetric_laws_on_three_states
        scope: The first part, for every symmetric law on three states and every two functions.

  C2:
    title: Riesz suffices for the embedding
    text: >-
      If $\mathbb{E}\sqrt{k(X, X)}$ is finite, the Riesz representer of $f \mapsto \mathbb{E} f(X)$ is the
      kernel mean embedding. This shows that Riesz suffices, and not that it is needed.
    assumes:
      - NOTE-838/positive-definite
      - NOTE-838/measurable
      - NOTE-838/integrable
    support:
      - by: proof
        cites: LIT-260
        at: Lemma 3.1, pp. 30–31
        uses:
          - NOTE-838/riesz
          - NOTE-838/reproducing
          - NOTE-838/embedding
        discharges:
          - NOTE-838/complete
          - NOTE-838/bounded-functional
        text: >-
          The moment condition bounds the functional, so it has a representer. Its value at $t$ is its inner
          product with $k(t, \cdot)$, which is $\mathbb{E} \, k(t, X)$.
    checks:
      - run: checks/theory/test_two_routes.py::test_the_representer_is_the_mean_feature
        scope: The kernel $\min(x, y)$ on $[0, 1]$, and every law with a quadratic density.
      - run: checks/note/test_existence.py::test_cauchy_law_has_no_embedding
        without: NOTE-838/integrable
        scope: >-
          Under the linear kernel and the Cauchy law, the integral that should give the embedding diverges.
      - run: checks/note/test_existence.py::test_indefinite_kernel_breaks_cauchy_schwarz
        without: NOTE-838/positive-definite
        scope: >-
          With $|x - y|$ in place of $k$, a function of length zero has a non-zero expectation, so no vector
          represents expectation.

  C3:
    title: A Bochner integral is a second route
    text: >-
      If the feature map is also strongly measurable, the Bochner integral $\int k(x, \cdot) \, dP(x)$ exists
      and represents expectation, with no appeal to Riesz. This route is the record's inference: the review
      does not write it out.
    assumes:
      - NOTE-838/positive-definite
      - NOTE-838/measurable
      - NOTE-838/integrable
      - NOTE-838/strongly-measurable
    support:
      - by: inference
        uses:
          - NOTE-838/bochner-integral
          - NOTE-838/reproducing
        text: >-
          The integral commutes with the bounded functional $\langle f, \cdot \rangle$, and
          $\langle f, k(x, \cdot) \rangle = f(x)$. That property has a route through Aronszajn.
    checks:
      - run: checks/theory/test_two_routes.py::test_simple_functions_converge_to_the_representer
        scope: >-
          The kernel $\min(x, y)$ and the density $2x$ on $[0, 1]$. Integrals of simple functions with $4$ to
          $256$ steps approach the representer in the norm of the space.
      - run: checks/note/test_existence.py::test_cauchy_law_has_no_embedding
        without: NOTE-838/integrable
        scope: >-
          Under the linear kernel and the Cauchy law, the integral that should give the embedding diverges.
      - run: checks/note/test_existence.py::test_indefinite_kernel_breaks_cauchy_schwarz
        without: NOTE-838/positive-definite
        scope: >-
          With $|x - y|$ in place of $k$, a function of length zero has a non-zero expectation, so no vector
          represents expectation.

  singular-values:
    title: When eigenvalues give the singular values
    text: >-
      On a finite space, if $T$ is normal, as it is for a symmetric law, its singular values in $L^2(p)$ are
      the absolute values of its eigenvalues.
    assumes:
      - normal
    support:
      - by: inference
        uses:
          - THEORY-005/operator
        text: >-
          A normal operator has an orthonormal basis of complex eigenvectors, in which $T^* T$ is diagonal
          with entries $|\lambda|^2$.
    checks:
      - run: checks/theory/test_self_adjoint.py::test_normal_operators
        scope: >-
          A symmetric table with unequal masses and a negative eigenvalue, and a directed walk on a cycle,
          which is normal without being self-adjoint.
      - run: checks/theory/test_self_adjoint.py::test_a_directed_chain_is_not_normal
        without: normal
        scope: >-
          The chain on four states that sends $1, 3$ into $\{1, 2\}$ and $2, 4$ into $\{3, 4\}$ has
          eigenvalues $1, 0, 0, 0$ and singular values $1, 1, 0, 0$.

promote_when:
  asymmetric-objective: A published analysis of a self-supervised objective that is not symmetric in the views.

sections:
  What this does not say: >-
    It does not cover directed pairs. For those, singular functions take the place of eigenfunctions, as in
    QUESTION-052/directed.
  Where the facts come from: >-
    The thesis, the promotion condition and the sources (LIT-258, App. C, and LIT-249, App. F) are from the
    owner's public record, the GitHub repository dmarx/nucleation. What the review does is from NOTE-838. The
    arguments for self-adjointness as written here, the finite statements and the counterexamples are this
    record's own.

history:
  - note: >-
      Applied the correction from NOTE-838. The summary had credited the existence of the embedding to Riesz
      as though there were no other way. The review shows only that Riesz suffices.
