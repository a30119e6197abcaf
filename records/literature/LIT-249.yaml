title: Provable Guarantees for Self-Supervised Deep Learning with Spectral Contrastive Loss
authors:
  - HaoChen
  - Wei
  - Gaidon
  - Ma
year: 2021
venue: NeurIPS 2021
arxiv: 2106.04156
summary: >-
  Its Assumption F.1 bounds the density ratio $K^+$ of a pair law uniformly, which asks more than
  THEORY-005 does (THEORY-005/bound-suffices). Its App. F is a source of THEORY-009.
sections:
  Where the facts come from: >-
    The bibliographic details and the locators are from the owner's public record, the GitHub repository
    dmarx/nucleation. This record holds no reading of the paper.
