title: 'Kernel Mean Embedding of Distributions: A Review and Beyond'
authors:
  - Muandet
  - Fukumizu
  - Sriperumbudur
  - Schölkopf
year: 2017
venue: Foundations and Trends in Machine Learning 10(1–2)
arxiv: 1605.09522
doi: 10.1561/2200000060
tags:
  - anthology-candidate
summary: >-
  A survey of how a probability law becomes a point of a reproducing kernel Hilbert space, and of what is
  built on that: MMD, HSIC and conditional embeddings. NOTE-838 is its reading, and holds its results with
  their locators.
sections:
  Where the facts come from: >-
    The bibliographic details and the tag are from the owner's public record, the GitHub repository
    dmarx/nucleation.
