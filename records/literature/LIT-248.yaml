title: Self-Supervised Learning with Kernel Dependence Maximization
authors:
  - Li
  - Pogodin
  - Sutherland
  - Gretton
year: 2021
venue: NeurIPS 2021
arxiv: 2106.08320
summary: >-
  Trains a representation by raising its HSIC with the identity of the image (SSL-HSIC). Its App. B.2 is
  the source of the identity THEORY-003/C1. No note here has read that appendix closely, which is why
  THEORY-003/read-appendix is unmet.
sections:
  Where the facts come from: >-
    The bibliographic details and the locator are from the owner's public record, the GitHub repository
    dmarx/nucleation. This record holds no reading of the paper.
