"""Plans edits to records, says what they would do, and makes them."""
