"""Formulas as syntax: parsed, typeset and altered, never evaluated. Imports no sympy."""
