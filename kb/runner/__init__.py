"""Runs checks and records their evidence. The only code that runs a project's Python."""
