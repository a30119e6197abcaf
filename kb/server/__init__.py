"""`kb serve`: the live site and its editor."""
