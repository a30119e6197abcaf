"""The bridge to sympy, whose answers are hints unless `relations.guarded` vouches for them."""
