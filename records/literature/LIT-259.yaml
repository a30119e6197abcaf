title: >-
  Noncommutative Analysis, Multivariable Spectral Theory for Operators in Hilbert Space, Probability, and
  Unitary Representations
authors:
  - Jorgensen
  - Tian
year: 2014
arxiv: 1408.1164
summary: >-
  NOTE-838 points to its Def. 11.1 and Claim 11.2, which take the same path as NOTE-838/C1: from bounded
  evaluation, through the Riesz theorem, to the kernel.
sections:
  Where the facts come from: >-
    The bibliographic details and the locators are from the owner's public record, the GitHub repository
    dmarx/nucleation. This record holds no reading of the work.
