"""Runs Lean checks: Lake builds the project, and `Judge.lean` reads what it built. Start at `checks.py`."""
