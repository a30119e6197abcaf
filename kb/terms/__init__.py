"""Formulas as terms: parsed, resolved and typed. Trusted, so it uses the standard library alone."""
