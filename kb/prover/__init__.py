"""Searches for a certificate. Nothing here is trusted: it may be as large, and as wrong, as it likes."""
