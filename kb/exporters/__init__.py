"""Takes the project out, as JSON, BibTeX, Markdown pages or LaTeX."""
