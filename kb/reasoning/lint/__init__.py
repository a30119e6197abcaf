"""Faults in what records mean: those that one shows by itself, and those that need the whole project."""
