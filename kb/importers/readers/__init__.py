"""Each reader turns the text of one file into drafts. None of them looks at the project."""
