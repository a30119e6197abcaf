"""Typesets formulas and prose, and finds the mathematics and mentions in a text."""
