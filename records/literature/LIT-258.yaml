title: Contrastive Learning Can Find an Optimal Basis for Approximately View-Invariant Functions
authors:
  - Johnson
  - El Hanchi
  - Maddison
year: 2023
venue: ICLR 2023
arxiv: 2210.01883
summary: >-
  On a finite space, identifies the kernel of the operator that averages over positive pairs (Thm 3.2,
  App. E.2), filed here as THEORY-005/finite-kernel. Its App. C is a source of THEORY-009.
sections:
  Where the facts come from: >-
    The bibliographic details and the locators are from the owner's public record, the GitHub repository
    dmarx/nucleation. This record holds no reading of the paper.
