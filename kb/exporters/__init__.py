"""Takes the project out, as JSON, BibTeX or Markdown pages."""
