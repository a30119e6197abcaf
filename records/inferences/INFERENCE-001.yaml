title: When a learned feature map keeps the embedding injective
source:
  - NOTE-838
tags:
  - self-supervised-learning
  - mmd
summary: >-
  NOTE-838 asks when the embedding stays injective under a learned feature map $h$, and whether that matters
  for the per-image laws of LIT-248. The record argues that it does so exactly when $h$ is injective. It does
  matter: the representation with the largest HSIC can merge two images. The general statements are arguments
  and stay unchecked; the examples beside them are computed.

symbols:
  d: real
  x: real
  y: real
  z: real
  t: real
  h: function
  phi: function -> vector

formulas:
  point_mmd: 2 - 2*exp(-d**2/2)
  best: 4/9*(1 - exp(-1/2))
  gamma(x, y): exp(-(x - y)**2/2)
  objective(x, y, z): 2/9*(3 - gamma(x, y) - gamma(x, z) - gamma(y, z))

assumptions:
  borel:
    text: $h$ is a Borel map between standard Borel spaces.
    untestable: Every map that a computation can write down is Borel.
  unit-range:
    text: The features lie in $[0, 1]$, an interval no longer than the bandwidth of the kernel.
    condition: 0 <= x <= 1 and 0 <= y <= 1 and 0 <= z <= 1
  within-bandwidth:
    text: $|d| < 1$.
    condition: -1 < d < 1
  up-to-bandwidth:
    text: $|d| \le 1$.
    condition: -1 <= d <= 1

definitions:
  pulled-back:
    title: The kernel of a feature map
    text: >-
      A kernel $k$ on features and a feature map $h$ give the kernel $k_h(x, y) = k(h(x), h(y))$ on inputs. In
      the examples $k$ is $\gamma(x, y) = \exp(-(x - y)^2 / 2)$ unless another is named.

claims:
  injective:
    title: Characteristic exactly for injective features
    text: If $k$ is characteristic, then $k_h$ is characteristic if and only if $h$ is injective.
    assumes:
      - NOTE-838/characteristic-kernel
      - borel
    support:
      - by: inference
        uses:
          - pulled-back
          - NOTE-838/characteristic
        text: >-
          The MMD of $P$ and $Q$ under $k_h$ is the MMD of their images under $k$, so it vanishes exactly when
          the images agree. If $h(x) = h(y)$ with $x \ne y$, the point masses at $x$ and $y$ have the same
          image. An injective Borel map between standard Borel spaces sends Borel sets to Borel sets, so the
          image of a law determines it.
    untestable: >-
      It is an argument about every Borel map and every pair of laws. INFERENCE-001/point-masses,
      INFERENCE-001/cube-and-square and INFERENCE-001/linear compute instances, which do not verify it.

  point-masses:
    title: Two inputs are as far apart as their features
    text: >-
      Under $\gamma_h$, the point masses at $x$ and $y$ have $\operatorname{MMD}^2 = \formula{point_mmd}$, where
      $d = h(x) - h(y)$.
    support:
      - by: inference
        uses:
          - pulled-back
        text: Expand $\|\gamma(h(x), \cdot) - \gamma(h(y), \cdot)\|^2$ into three kernel values.
    checks:
      - holds: >-
          Implies(ForAll(inner(phi(z), phi(t)) == gamma(z, t), z, t) and d == h(x) - h(y),
          norm(phi(h(x)) - phi(h(y)))**2 == point_mmd)
        complete: true
        scope: >-
          Any feature map $h$ and any two inputs. The vectors $\phi(z)$ have the inner products $\gamma$, so the
          point mass at $x$ has the embedding $\phi(h(x))$.
      - run: checks/theory/test_learned_features.py::test_distance_between_point_masses
        scope: Every $d$, against the spectral integral of the two characteristic functions.

  cube-and-square:
    title: The cube separates what the square merges
    text: >-
      The point masses at $1$ and $-1$ have $\operatorname{MMD}^2 = 2 - 2e^{-2}$ under $\gamma_h$ with
      $h(x) = x^3$, and $\operatorname{MMD} = 0$ with $h(x) = x^2$.
    support:
      - by: inference
        uses:
          - point-masses
        text: The features differ by $2$ in the first case and by $0$ in the second.
    checks:
      - holds: >-
          gamma(1**3, 1**3) - 2*gamma(1**3, (-1)**3) + gamma((-1)**3, (-1)**3) == 2 - 2*exp(-2)
          and gamma(1**2, 1**2) - 2*gamma(1**2, (-1)**2) + gamma((-1)**2, (-1)**2) == 0
        complete: true
        scope: Both squared distances, each as three values of the pulled-back kernel.
      - run: checks/theory/test_learned_features.py::test_cube_and_square
        scope: Both feature maps, exactly.
        complete: true

  linear:
    title: Injective features do not repair a weak kernel
    text: >-
      With the linear kernel and $h(x) = x$, the point mass at $1$ and the uniform law on $\{0, 2\}$ have
      $\operatorname{MMD} = 0$.
    support:
      - by: inference
        uses:
          - pulled-back
        text: The linear kernel sees only the mean, which is $1$ for both.
    checks:
      - run: checks/theory/test_learned_features.py::test_injective_features_with_a_linear_kernel
        scope: Both laws, exactly.
        complete: true

  convex:
    title: Within the bandwidth, squared MMD is convex
    text: The second derivative of $\formula{point_mmd}$ in $d$ is positive.
    assumes:
      - within-bandwidth
    support:
      - by: inference
        text: It equals $2 (1 - d^2) e^{-d^2/2}$.
    checks:
      - holds: Derivative(Derivative(point_mmd, d), d) > 0
        scope: Every $d$ in $(-1, 1)$.
        complete: true
      - holds: Derivative(Derivative(point_mmd, d), d) > 0
        without: within-bandwidth
        scope: From $|d| = 1$ onward the kernel saturates, and the second derivative is no longer positive.

  chord:
    title: Within the bandwidth, squared MMD lies below its chord
    text: >-
      $\formula{point_mmd} \le (2 - 2e^{-1/2}) \, |d| - |d| (1 - |d|)/50$. So it lies strictly below its chord when
      $0 < |d| < 1$.
    assumes:
      - up-to-bandwidth
    support:
      - by: inference
        text: >-
          The two sides agree at $d = 0$ and at $|d| = 1$. In between, their difference rises and then falls. The
          constant $1/50$ is not the best, and serves only to make the gap strict.
    checks:
      - holds: point_mmd <= (2 - 2*exp(-1/2))*Abs(d) - Abs(d)*(1 - Abs(d))/50
        complete: true
        scope: Every $d$ in $[-1, 1]$.
      - holds: point_mmd <= (2 - 2*exp(-1/2))*Abs(d) - Abs(d)*(1 - Abs(d))/50
        without: up-to-bandwidth
        scope: Just beyond $|d| = 1$ the curve is above the line.

  collapse:
    title: The largest HSIC can merge two images
    text: >-
      Represent three equally likely images by points of $[0, 1]$, under $\gamma$. The largest value of
      $\tfrac{1}{18} \sum_{i,j} \operatorname{MMD}(i, j)^2$, the multiple of HSIC in THEORY-003/C1, is
      $\formula{best}$. It is reached only when two images coincide, as at $(0, 0, 1)$.
    assumes:
      - unit-range
    support:
      - by: inference
        uses:
          - point-masses
          - convex
        discharges:
          - within-bandwidth
        text: >-
          No two features differ by more than $1$, so the objective is strictly convex in each of them. Its
          maxima are therefore corners of the cube, where two of three coordinates agree.
      - by: inference
        uses:
          - point-masses
          - chord
        discharges:
          - up-to-bandwidth
        text: >-
          The three distances sum to twice the largest, which is at most $2$. Bound each term by its chord. Equality
          needs each distance to be $0$ or $1$, and they cannot all be $1$.
    checks:
      - holds: >-
          objective(x, y, z) <= best - Abs(x - y)*Abs(y - z)*Abs(x - z)/225 and objective(0, 0, 1) == best
        complete: true
        given:
          - {statement: chord, with: {d: x - y}}
          - {statement: chord, with: {d: y - z}}
          - {statement: chord, with: {d: x - z}}
        steps:
          - >-
            Abs(x - y)*(1 - Abs(x - y)) + Abs(y - z)*(1 - Abs(y - z)) + Abs(x - z)*(1 - Abs(x - z))
            >= 2*Abs(x - y)*Abs(y - z)*Abs(x - z)
          - Abs(x - y) + Abs(y - z) + Abs(x - z) <= 2
          - >-
            objective(x, y, z) <= best
            - (Abs(x - y)*(1 - Abs(x - y)) + Abs(y - z)*(1 - Abs(y - z)) + Abs(x - z)*(1 - Abs(x - z)))/450
        scope: >-
          Every three features in $[0, 1]$. By INFERENCE-001/point-masses, each of the three pairs adds
          $2 - 2\gamma$ to the sum twice. The product of the distances is positive unless two features coincide, so
          only then can the bound be reached.
      - run: checks/theory/test_learned_features.py::test_the_best_representation_merges_two_images
        scope: A grid of $101^3$ points in the cube.
      - run: checks/theory/test_learned_features.py::test_a_wider_range_keeps_the_images_apart
        without: unit-range
        scope: >-
          On $[0, 3]$ the even spacing $(0, 3/2, 3)$ is best on the grid, and beats every representation there
          that merges two images.

  no-maximiser:
    title: With unbounded features nothing is best
    text: >-
      If the three features range over the whole line, the same objective has the supremum $2/3$ and does not
      attain it.
    support:
      - by: inference
        uses:
          - point-masses
        text: >-
          Each of the six terms is below $2$, and all of them tend to $2$ as the features move apart.
    checks:
      - holds: objective(x, y, z) < 2/3 and Limit(objective(0, t, 2*t), t, oo) == 2/3
        complete: true
        scope: >-
          Every three real features stay below $2/3$, and the evenly spaced ones come as close to it as one likes.

bearings:
  discrimination:
    target: QUESTION-052
    relation: informs
    text: >-
      With learned features, discrimination rests on the feature map as well as on the kernel, and maximising
      HSIC does not secure it. The question stays open.

sections:
  Where the facts come from: >-
    The question is the first of the two that NOTE-838 leaves open. Everything else here is this record's own
    inference, and none of it is attributed to LIT-260, which treats only fixed kernels.
