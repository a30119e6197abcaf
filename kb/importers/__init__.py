"""Brings records in from other formats."""
