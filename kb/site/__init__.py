"""Turns a `Report` into pages. Only `config`, `frame` and `plugin` know about MkDocs."""
