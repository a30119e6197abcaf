"""Starts a project, brings records in from other formats, and takes them out."""
