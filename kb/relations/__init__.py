"""Decides a relation: by a certificate, on sympy's guarded word, by a counterexample, or by testing."""
