"""Only the pytest entry point. Installed copies of kb name its path, so it cannot move to `runner`."""
