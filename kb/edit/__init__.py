"""Plans edits to records, says what they would do, and makes them."""

from kb.edit.templates import write_schema

__all__ = ["write_schema"]
