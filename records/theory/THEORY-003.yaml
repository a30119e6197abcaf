title: Dependence on image identity is distance between the images' laws of views
status: proposed
source:
  - LIT-248
  - LIT-260
tags:
  - self-supervised-learning
  - hsic
  - mmd
summary: >-
  Each image gives a law of represented views, and each such law has a kernel mean embedding.
  MMD is then the RKHS norm of the difference of the embeddings.
  When the images are equally likely, HSIC between the representation and the image's identity is a constant
  multiple of the mean squared MMD between images, so raising one raises the other. This answers the part of
  QUESTION-052 that asks about discrimination.
links:
  answers:
    - QUESTION-052

symbols:
  N: positive integer
  dl:
    type: real
    tex: \Delta l
  i: positive integer
  j: positive integer
  m: positive integer
  h: real
  MMD:
    type: function
    tex: \operatorname{MMD}
  w: function
  r: function
  mu: function -> vector
  nu: function -> vector
  l0:
    type: real
    tex: l(\text{different})

formulas:
  factor: N/dl
  separation: 1/(2*N**2)*Sum(Sum(MMD(i, j)**2, (j, 1, N)), (i, 1, N))
  weighted_hsic: dl*Sum(w(i)**2*r(i)**2, (i, 1, N))
  centre: Sum(w(m)*mu(m), (m, 1, N))
  hsic: >-
    Sum(w(i)*w(j)*inner(mu(i), mu(j))*(l0 + dl*KroneckerDelta(i, j)), (j, 1, N), (i, 1, N))
    + Sum(w(i)*w(j)*inner(mu(i), mu(j)), (j, 1, N), (i, 1, N))
    *Sum(w(i)*w(j)*(l0 + dl*KroneckerDelta(i, j)), (j, 1, N), (i, 1, N))
    - 2*Sum(w(i)*Sum(w(j)*inner(mu(i), mu(j)), (j, 1, N))
    *Sum(w(j)*(l0 + dl*KroneckerDelta(i, j)), (j, 1, N)), (i, 1, N))

assumptions:
  uniform:
    text: The $N$ images are equally likely.
    condition: ForAll(w(i) == 1/N, (i, 1, N))
  two-valued:
    text: >-
      The label kernel takes one value on equal identities and one on different identities, as a kernel of
      the distance between one-hot labels does.
  gap:
    text: $\Delta l = l(\text{same}) - l(\text{different})$ is positive.
    condition: dl > 0

definitions:
  views:
    title: Laws of views
    text: >-
      $Y \in \{1, \dots, N\}$ is the identity of an image and $Z$ is the representation of a random view of
      it, with kernels $l$ and $k$. The law of $Z$ given $Y = i$ is $P_i$, its embedding is $\mu_i$, and
      $\operatorname{MMD}(i, j)$ is the MMD between $P_i$ and $P_j$.
      Image $i$ has the probability $w(i)$. Independent views of images $i$ and $j$ have
      $\mathbb{E}\,k = \langle \mu_i, \mu_j \rangle$, so the three expectations of NOTE-838/hsic are finite
      sums, and for a label kernel with two values $\operatorname{HSIC}(Z, Y)$ is $\formula{hsic}$.

claims:
  C1:
    title: HSIC is the mean squared MMD
    sharpens: misprint
    text: >-
      For $N$ equally likely images with one-hot labels,
      $\displaystyle \formula{separation} = \formula{factor} \operatorname{HSIC}(Z, Y)$.
    at: LIT-248, App. B.2
    assumes:
      - uniform
      - two-valued
      - gap
      - NOTE-838/positive-definite
      - NOTE-838/measurable
      - NOTE-838/integrable
    support:
      - by: citation
        cites: LIT-248
        at: App. B.2
        uses:
          - views
          - NOTE-838/mmd-norm
          - NOTE-838/hsic-norm
        assumes:
          - NOTE-838/second-moment
          - NOTE-838/separable
        text: >-
          The identity is that paper's, with MMD and HSIC read as norms in the review's sense. No note here has
          read its derivation closely.
      - by: inference
        uses:
          - weighted
          - spread
          - NOTE-838/mmd-norm
        text: >-
          With every weight $1/N$, THEORY-003/weighted gives
          $\operatorname{HSIC} = \Delta l \, N^{-2} \sum_i \|\mu_i - \mu\|^2$. By THEORY-003/spread,
          $\sum_{i,j} \|\mu_i - \mu_j\|^2 = 2N \sum_i \|\mu_i - \mu\|^2$, and
          $\|\mu_i - \mu_j\|$ is $\operatorname{MMD}(i, j)$.
    checks:
      - holds: >-
          Implies(ForAll(MMD(i, j) == norm(mu(i) - mu(j)), (i, 1, N), (j, 1, N)),
          separation == Sum(norm(mu(i) - mu(j))**2, (j, 1, N), (i, 1, N))/(2*N**2))
          and Sum(norm(mu(i) - mu(j))**2, (j, 1, N), (i, 1, N))/(2*N**2) == factor*hsic
        complete: true
        scope: >-
          Any number of images, whose embeddings are any vectors of any inner-product space, and any two values
          of the label kernel. The laws of views enter through their embeddings, as in THEORY-003/views.
      - run: checks/theory/test_identity_hsic.py::test_identity_for_any_kernel
        scope: >-
          Two, three and four images with two unequally likely views each. The Gram matrix of the views and
          both values of the label kernel are symbols.
      - run: checks/theory/test_identity_hsic.py::test_identity_on_three_points
        scope: Point masses at $0, 1, 3$, the linear kernel, and label values $3$ and $1$.
      - run: checks/theory/test_identity_hsic.py::test_identity_for_gaussian_views
        scope: Four images whose views are normal with different means and variances, under a Gaussian kernel.
      - run: checks/theory/test_identity_hsic.py::test_unequal_weights_break_it
        without: uniform
        scope: >-
          With probabilities $(1/2, 1/3, 1/6)$ on point masses at $0, 1, 3$ the right side is $199/216$. The
          left side is $14/9$, or $41/36$ if its pairs are weighted too.
      - run: checks/theory/test_identity_hsic.py::test_a_third_label_value_breaks_it
        without: two-valued
        scope: >-
          Raising $l$ from $1$ to $2$ between the first two of three images moves the right side to $46/27$,
          while the left side stays at $14/9$.
      - run: checks/theory/test_identity_hsic.py::test_a_constant_label_kernel_breaks_it
        without: gap
        scope: >-
          When $\Delta l = 0$, HSIC is zero although the images are apart, so no factor relates the two.
      - run: checks/note/test_existence.py::test_cauchy_law_has_no_embedding
        without: NOTE-838/integrable
        scope: >-
          Under the linear kernel, an image whose views follow the Cauchy law has no embedding, so its distances
          are undefined.
      - run: checks/note/test_mmd.py::test_indefinite_kernel_gives_a_negative_mmd
        without: NOTE-838/positive-definite
        scope: >-
          With $|x - y|$ in place of $k$, a squared distance between two laws comes out negative.

  C2:
    title: Raising HSIC separates the images
    text: >-
      With the images and both kernels fixed, one representation has a larger $\operatorname{HSIC}(Z, Y)$
      than another exactly when it has a larger mean squared MMD between the images' laws of views.
    assumes:
      - C1
    support:
      - by: inference
        uses:
          - C1
          - increasing
        text: The factor in THEORY-003/C1 does not depend on the representation, and is positive.
    checks:
      - holds: >-
          Equivalent(hsic > Sum(w(i)*w(j)*inner(nu(i), nu(j))*(l0 + dl*KroneckerDelta(i, j)), (j, 1, N), (i, 1, N))
          + Sum(w(i)*w(j)*inner(nu(i), nu(j)), (j, 1, N), (i, 1, N))
          *Sum(w(i)*w(j)*(l0 + dl*KroneckerDelta(i, j)), (j, 1, N), (i, 1, N))
          - 2*Sum(w(i)*Sum(w(j)*inner(nu(i), nu(j)), (j, 1, N))
          *Sum(w(j)*(l0 + dl*KroneckerDelta(i, j)), (j, 1, N)), (i, 1, N)),
          Sum(norm(mu(i) - mu(j))**2, (j, 1, N), (i, 1, N))/N**2 > Sum(norm(nu(i) - nu(j))**2, (j, 1, N), (i, 1, N))/N**2)
        complete: true
        given:
          - C1
          - {statement: C1, with: {mu: nu}}
        scope: >-
          Any number of images, and any two representations, whose embeddings are $\mu_i$ and $\nu_i$. Both values of
          HSIC are written out as in THEORY-003/views.
      - run: checks/theory/test_identity_hsic.py::test_both_rank_representations_alike
        scope: Every pair among the 64 ways to place three images on $\{0, 1, 3, 7\}$, with the linear kernel.
      - run: checks/theory/test_identity_hsic.py::test_unequal_weights_reverse_the_ranking
        without: uniform
        scope: >-
          With probabilities $(1/2, 1/3, 1/6)$, moving three images from $(0, 0, 5)$ to $(4, 0, 0)$ raises
          HSIC and lowers the mean squared MMD.
      - run: checks/theory/test_identity_hsic.py::test_a_third_label_value_reverses_the_ranking
        without: two-valued
        scope: >-
          When the label kernel counts the first two images as more alike, moving from $(6, 0, 0)$ to
          $(0, 0, 5)$ raises HSIC and lowers the mean squared MMD.
      - run: checks/theory/test_identity_hsic.py::test_a_constant_label_kernel_ranks_nothing
        without: gap
        scope: >-
          When $\Delta l = 0$, moving three images from $(0, 1, 3)$ to $(0, 1, 7)$ raises the mean squared MMD
          and leaves HSIC at zero.
      - run: checks/note/test_existence.py::test_cauchy_law_has_no_embedding
        without: NOTE-838/integrable
        scope: >-
          Under the linear kernel, an image whose views follow the Cauchy law has no embedding, so its distances
          are undefined.
      - run: checks/note/test_mmd.py::test_indefinite_kernel_gives_a_negative_mmd
        without: NOTE-838/positive-definite
        scope: >-
          With $|x - y|$ in place of $k$, a squared distance between two laws comes out negative.

  increasing:
    title: The factor preserves order
    text: The map $h \mapsto \formula{factor} \, h$ is strictly increasing.
    assumes:
      - gap
    checks:
      - holds: Derivative(factor*h, h) > 0
        scope: Every $N$ and every positive $\Delta l$.
        complete: true
      - holds: Derivative(factor*h, h) > 0
        without: gap
        scope: A negative $\Delta l$ makes the map decreasing.

  weighted:
    title: HSIC for any probabilities of the images
    text: >-
      Let image $i$ have probability $w(i)$, and let $r(i) = \|\mu_i - \mu\|$ be the distance from its
      embedding to $\mu = \sum_i w(i) \mu_i$. Then $\operatorname{HSIC}(Z, Y) = \formula{weighted_hsic}$.
      The probabilities enter squared, so a rare image counts for less in HSIC than in a mean over images.
      Equal probabilities, which THEORY-003/C1 needs, hide this.
    assumes:
      - two-valued
      - NOTE-838/positive-definite
      - NOTE-838/measurable
      - NOTE-838/integrable
    support:
      - by: inference
        uses:
          - views
          - NOTE-838/hsic
          - NOTE-838/C2
        text: >-
          Given the identities, each expectation of $k$ is an inner product of embeddings, so HSIC is
          $\sum_{i,j} w(i) w(j) \langle \mu_i - \mu, \mu_j - \mu \rangle \, l(i, j)$. The constant part of
          $l$ drops out because $\sum_i w(i) (\mu_i - \mu) = 0$, which leaves $\Delta l$ on the diagonal.
    sharpens:
      - any-weights
    checks:
      - holds: >-
          Implies(Sum(w(i), (i, 1, N)) == 1 and ForAll(r(i) == norm(mu(i) - centre), (i, 1, N)),
          hsic == weighted_hsic)
        complete: true
        steps:
          - Implies(Sum(w(i), (i, 1, N)) == 1, hsic == dl*Sum(w(i)**2*norm(mu(i) - centre)**2, (i, 1, N)))
          - >-
            Implies(ForAll(r(i) == norm(mu(i) - centre), (i, 1, N)),
            Sum(w(i)**2*norm(mu(i) - centre)**2, (i, 1, N)) == Sum(w(i)**2*r(i)**2, (i, 1, N)))
        scope: >-
          Any number of images with any weights that sum to $1$, any embeddings in any inner-product space, and
          any two values of the label kernel. HSIC is written out as in THEORY-003/views.
      - run: checks/theory/test_identity_hsic.py::test_weighted_identity
        scope: Three images. Their probabilities, their Gram matrix and both label values are symbols.
      - run: checks/theory/test_identity_hsic.py::test_a_third_label_value_breaks_the_weighted_identity
        without: two-valued
        scope: >-
          Raising $l$ between two of three images changes HSIC, while nothing on the right side changes.
      - run: checks/note/test_existence.py::test_cauchy_law_has_no_embedding
        without: NOTE-838/integrable
        scope: >-
          Under the linear kernel, an image whose views follow the Cauchy law has no embedding, so its distances
          are undefined.
      - run: checks/note/test_mmd.py::test_indefinite_kernel_gives_a_negative_mmd
        without: NOTE-838/positive-definite
        scope: >-
          With $|x - y|$ in place of $k$, a squared distance between two laws comes out negative.

  spread:
    title: Pairwise distances measure the spread about the mean
    text: >-
      For weights that sum to $1$ and $\mu = \formula{centre}$,
      $\tfrac12 \sum_{i,j} w(i) w(j) \|\mu_i - \mu_j\|^2 = \sum_i w(i) \|\mu_i - \mu\|^2$.
    support:
      - by: inference
        text: >-
          Write $\mu_i - \mu_j$ as $(\mu_i - \mu) - (\mu_j - \mu)$ and expand. The cross terms sum to zero.
    checks:
      - holds: >-
          Implies(Sum(w(i), (i, 1, N)) == 1,
          Sum(w(i)*w(j)*norm(mu(i) - mu(j))**2, (j, 1, N), (i, 1, N))/2
          == Sum(w(i)*norm(mu(i) - centre)**2, (i, 1, N)))
        complete: true
        scope: Any number of vectors in any inner-product space.

  any-weights:
    title: The identity without equal probabilities (false)
    text: >-
      Whatever the probabilities $w_i$ of the images,
      $\tfrac12 \sum_{i,j} w_i w_j \operatorname{MMD}(i, j)^2$ is $N / \Delta l$ times
      $\operatorname{HSIC}(Z, Y)$.
    withdrawn: >-
      It is how "mean squared MMD" reads when the equal probabilities go unsaid, and it is false. It is filed
      so that nothing comes to rest on it.
    checks:
      - run: checks/theory/test_identity_hsic.py::test_unequal_weights_break_it
        refutes: true
        scope: >-
          Probabilities $(1/2, 1/3, 1/6)$ on point masses at $0, 1, 3$ give $41/36$ on the left and $199/216$
          on the right.

  misprint:
    title: The earlier factor (false)
    text: >-
      For $N$ equally likely images, $\tfrac{1}{2N^2} \sum_{i,j} \operatorname{MMD}(i, j)^2$ is
      $N \cdot \Delta l$ times $\operatorname{HSIC}(Z, Y)$.
    withdrawn: An earlier version multiplied by $\Delta l$ where THEORY-003/C1 divides.
    checks:
      - run: checks/theory/test_identity_hsic.py::test_the_earlier_factor_is_wrong
        refutes: true
        scope: >-
          Point masses at $0, 1, 3$ with $\Delta l = 2$ give $14/9$ on the left and $56/9$ on the right. An
          example with $\Delta l = 1$ would hide the error.

promote_when:
  read-lemma: A close reading of LIT-260, Lemma 3.1, together with its integrability condition.
  read-appendix: A close reading of LIT-248, App. B.2, where the identity is derived.

sections:
  What it takes from the review: |
    - Def. 2.4 (NOTE-838/rkhs), Thm 2.4 (NOTE-838/riesz) and Prop. 2.1 (NOTE-838/reproducing) give the
      reproducing kernel.
    - Lemma 3.1 (NOTE-838/C2) gives each image an embedding.
    - §3.5 (NOTE-838/mmd-norm) turns MMD into a distance between embeddings.
    - Def. 3.2 (NOTE-838/characteristic) matters only for interpretation. The identity holds for kernels
      that are not characteristic, the linear one included. A characteristic kernel adds that two images at
      distance zero have the same law of views.
  What this does not say: |
    - It does not equate InfoNCE with HSIC, and says nothing of other losses.
    - It does not say that the embedding stays injective under learned features. INFERENCE-001 takes that up.
    - A larger mean does not put every pair apart: see INFERENCE-001/collapse.
  Where the facts come from: >-
    The thesis, the identity with its locator, the earlier misprint and the promotion conditions are from the
    owner's public record, the GitHub repository dmarx/nucleation. The weighted identity, the derivation
    through it and the counterexamples are this record's own.

history:
  - note: The factor in the identity was $N \cdot \Delta l$. It now divides by $\Delta l$.
  - note: >-
      Applied the correction from NOTE-838. The summary had called MMD a norm. It is the norm of a difference
      of embeddings, and a metric on laws only when the kernel is characteristic.
