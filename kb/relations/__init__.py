"""Decides relations between formulas: by proof, by counterexample, or by testing on many points."""
