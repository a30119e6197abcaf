"""Finds mathematics, mentions and quotations in the text of a record."""
