title: Is the top eigenspace of a pair law a signature of the kind?
status: open
tags:
  - self-supervised-learning
  - operators
summary: >-
  Read "two realisations of one kind" as a law on pairs, and take the top eigenspace of its operator
  (THEORY-005/operator), or for directed pairs the top left singular space. Is that space a signature of the
  kind: stable, sufficient for decisions, and discriminating? Five examples on four states show that each part
  of the question needs a condition. They limit it without settling it.

symbols:
  w: real
  epsilon: nonnegative
  z: real
  w2:
    type: real
    tex: w'
  y: matrix(4, 1)

formulas:
  across: 1/2 - w
  kind_eigenvalue: 4*w - 1
  nuisance_eigenvalue: 2*epsilon
  T: >-
    Matrix([[w, w, across, across], [w, w, across, across], [across, across, w, w], [across, across, w, w]])
  v: Matrix([1, 1, -1, -1])
  perturbed: T + epsilon*Matrix([1, -1, 0, 0])*Matrix([1, -1, 0, 0]).T
  chain: Matrix([[1, 1, 0, 0], [0, 0, 1, 1], [1, 1, 0, 0], [0, 0, 1, 1]])/2

assumptions:
  gap:
    text: $w > 1/4$, so that a state is paired more often within its kind than across.
    condition: w > 1/4
  small:
    text: The perturbation is small against the gap, $\formula{nuisance_eigenvalue} < \formula{kind_eigenvalue}$.
    condition: nuisance_eigenvalue < kind_eigenvalue
  kind-only:
    text: The decision depends on the state only through its kind.
    condition: y[1] == y[2] and y[3] == y[4]
  eigenvalues-kept:
    text: The signature keeps the eigenvalues as well as the space.
  rows-condition:
    text: The rows of $T$ index the state that is conditioned on.

definitions:
  two-kinds:
    title: Two kinds on four states
    text: >-
      Four equally likely states fall into the kinds $\{1, 2\}$ and $\{3, 4\}$. The entry $T_{ij}$ is $w$
      within a kind and $\formula{across}$ across kinds, where $0 \le w \le 1/2$. The kind vector is
      $v = (1, 1, -1, -1)$, and $u = (1, -1, 0, 0)$ varies only inside a kind. The top space is the span of
      the eigenvectors of the two largest eigenvalues, in signed order.

claims:
  top-space:
    title: The top space finds the kinds
    text: >-
      The spectrum of $T$ is $1, \formula{kind_eigenvalue}, 0, 0$, and the top space is spanned by the
      indicators of the two kinds.
    assumes:
      - gap
    support:
      - by: inference
        uses:
          - two-kinds
        text: >-
          $T$ fixes the constants, scales $v$, and sends every vector that sums to zero on each kind to zero.
    checks:
      - holds: >-
          det(z*eye(4) - T) == (z - 1)*(z - kind_eigenvalue)*z**2 and kind_eigenvalue > 0
          and T*ones(4, 1) == ones(4, 1) and T*v == kind_eigenvalue*v
          and ones(4, 1) + v == 2*Matrix([1, 1, 0, 0]) and ones(4, 1) - v == 2*Matrix([0, 0, 1, 1])
        complete: true
        scope: >-
          Every $w > 1/4$. The characteristic polynomial gives the spectrum. Its two positive roots belong to the
          constants and to $v$, whose sum and difference are twice the indicators.
      - run: checks/theory/test_signature.py::test_spectrum
        scope: The characteristic polynomial and the two eigenvectors, for every $w$.
      - run: checks/theory/test_signature.py::test_top_space_is_spanned_by_the_kinds
        scope: A numerical eigendecomposition at $w = 0.26$, $3/8$ and $1/2$.
      - run: checks/theory/test_signature.py::test_without_a_gap_the_kinds_rank_last
        without: gap
        scope: >-
          At $w = 1/4$ the kind vector ties with the rest at $0$. At $w = 1/8$ its eigenvalue $-1/2$ is the
          smallest, though second in absolute value.

  stable:
    title: Stable, within the gap
    text: >-
      Adding $\epsilon \, u u^\top$ to $T$, with $\epsilon \ge 0$, gives $u$ the eigenvalue
      $\formula{nuisance_eigenvalue}$ and leaves the top space as it was.
    assumes:
      - small
    support:
      - by: inference
        uses:
          - top-space
        discharges:
          - gap
        text: >-
          $T u = 0$ and $u^\top u = 2$, while $u$ is orthogonal to the other eigenvectors. A perturbation
          below the gap exists only when $w > 1/4$.
    checks:
      - holds: >-
          det(z*eye(4) - perturbed) == (z - 1)*(z - kind_eigenvalue)*(z - nuisance_eigenvalue)*z
          and perturbed*Matrix([1, -1, 0, 0]) == nuisance_eigenvalue*Matrix([1, -1, 0, 0])
          and perturbed*ones(4, 1) == ones(4, 1) and perturbed*v == kind_eigenvalue*v
          and Implies(w <= 1/2, 0 <= nuisance_eigenvalue < kind_eigenvalue <= 1)
        complete: true
        scope: >-
          Every $w$ and every $\epsilon$ within the gap. The perturbed spectrum is found and put in order, and its
          two largest values still belong to the constants and to $v$.
      - run: checks/theory/test_signature.py::test_perturbed_spectrum
        scope: The characteristic polynomial and the eigenvector $u$, for every $w$ and $\epsilon$.
      - run: checks/theory/test_signature.py::test_a_small_perturbation_keeps_the_top_space
        scope: A numerical eigendecomposition at $w = 3/8$ and $\epsilon = 3/16$.
      - run: checks/theory/test_signature.py::test_a_large_perturbation_moves_the_top_space
        without: small
        scope: >-
          At $w = 3/8$ and $\epsilon = 5/16$, the eigenvalue $5/8$ of $u$ overtakes the $1/2$ of the kind
          vector, which leaves the top space.

  sufficient:
    title: Sufficient, for decisions about the kind
    text: A target that depends only on the kind lies in the top space, so projecting onto it loses nothing.
    assumes:
      - gap
      - kind-only
    support:
      - by: inference
        uses:
          - top-space
        text: Such a target is a combination of the two indicators.
    checks:
      - holds: >-
          kind_eigenvalue > 0 and T*((1 + kind_eigenvalue)*eye(4) - T)*y/kind_eigenvalue == y
        complete: true
        scope: >-
          Every $w > 1/4$ and every target $y$ that is constant on each kind. The polynomial in $T$ is $1$ at the two
          positive eigenvalues and $0$ at the others, so it is the projection onto the top space.
      - holds: >-
          Implies(w <= 1/2, T*((1 + kind_eigenvalue)*eye(4) - T)*y/kind_eigenvalue == y)
        without: kind-only
        scope: A target that varies inside a kind is changed by the projection.
      - run: checks/theory/test_signature.py::test_targets_of_the_kind_survive_projection
        scope: Every such target, as symbols, at $w = 3/8$.
      - run: checks/theory/test_signature.py::test_a_target_within_a_kind_is_lost
        without: kind-only
        scope: The target $u$, which tells state $1$ from state $2$, projects to zero.
      - run: checks/theory/test_signature.py::test_without_a_gap_the_kinds_rank_last
        without: gap
        scope: At $w = 1/8$ the kind vector has the smallest eigenvalue, and so lies outside the top space.

  discriminating:
    title: Discriminating, with the eigenvalues
    text: >-
      The top space together with its eigenvalues $1$ and $\formula{kind_eigenvalue}$ determines $T$, and so
      tells any two values of $w$ apart.
    assumes:
      - gap
      - eigenvalues-kept
    support:
      - by: inference
        uses:
          - top-space
        text: The other eigenvalues are zero, so the top two terms of the spectral sum are all of $T$.
    checks:
      - holds: >-
          T*ones(4, 1) == ones(4, 1) and T*v == kind_eigenvalue*v and kind_eigenvalue > 0
          and T == ones(4, 4)/4 + kind_eigenvalue*v*v.T/4
          and Implies(w2 != w, kind_eigenvalue != 4*w2 - 1)
        complete: true
        scope: >-
          Every $w > 1/4$. The top two eigenpairs sum to all of $T$, and any other $w'$ has another second eigenvalue.
      - run: checks/theory/test_signature.py::test_the_top_eigenpairs_rebuild_the_operator
        scope: Every $w$, as a symbol.
      - run: checks/theory/test_signature.py::test_the_space_alone_does_not_discriminate
        without: eigenvalues-kept
        scope: >-
          The laws with $w = 3/8$ and $w = 7/16$ have the same top space. Only their second eigenvalues, $1/2$
          and $3/4$, differ.
      - run: checks/theory/test_signature.py::test_without_a_gap_the_top_eigenvalues_agree
        without: gap
        scope: The laws with $w = 1/8$ and $w = 1/16$ have the same top eigenvalues, $1$ and $0$, on the same vectors.

  directed:
    title: Directed pairs need the left singular space
    text: >-
      Let a chain on four equally likely states send $1$ and $3$ uniformly into $\{1, 2\}$, and $2$ and $4$
      uniformly into $\{3, 4\}$. Its top left singular space is spanned by $(1, 0, 1, 0)$ and $(0, 1, 0, 1)$,
      the indicators of states with the same future. Its only eigenvector with a non-zero eigenvalue is the
      constant.
    assumes:
      - rows-condition
    support:
      - by: inference
        uses:
          - THEORY-005/operator
        text: >-
          $T T^\top$ is the orthogonal projection onto that span, and $T^2$ is the projection onto the
          constants.
    checks:
      - holds: >-
          chain*chain.T == (Matrix([1, 0, 1, 0])*Matrix([1, 0, 1, 0]).T + Matrix([0, 1, 0, 1])*Matrix([0, 1, 0, 1]).T)/2
          and chain**2 == ones(4, 4)/4 and chain*ones(4, 1) == ones(4, 1)
        complete: true
        scope: >-
          $T T^\top$ is the projection onto the stated span. $T^2$ is the projection onto the constants, so it sends
          every eigenvector to a constant, which is not zero unless the eigenvalue is.
      - run: checks/theory/test_signature.py::test_left_singular_space_of_the_directed_chain
        scope: The chain itself, in exact arithmetic.
        complete: true
      - run: checks/theory/test_signature.py::test_transposing_gives_another_space
        without: rows-condition
        scope: >-
          With rows and columns exchanged, the left singular space is spanned by $(1, 1, 0, 0)$ and
          $(0, 0, 1, 1)$, which group states by their past.

sections:
  What is known: |
    - THEORY-005 makes the operator compact, so that there is a top of the spectrum to speak of.
    - THEORY-009 makes it self-adjoint when the pair law is symmetric.
    - THEORY-003 speaks to discrimination: dependence on identity is distance between laws.
    - NOTE-838 adds the criterion for discrimination, a characteristic kernel, and an operator for any joint
      law. It is silent on singular functions.
    - INFERENCE-001 and INFERENCE-002 pursue the note's two open questions, on learned features and on the
      spectrum of that operator.
  Still open: |
    - Decisions that are not linear in the signature.
    - How to choose among spans that tie.
  Where the facts come from: >-
    The question, the part that each theory plays and the open points are from the owner's public record, the
    GitHub repository dmarx/nucleation. The five examples are this record's own.
