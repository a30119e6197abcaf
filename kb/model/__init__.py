"""What a record and a result are: frozen, typed, and validated once."""
