"""Samples and values for vectors, matrices, chance, growth and `ForAll`. `trials` is the way in."""
