"""Pure functions from records and results to one `Report`."""
