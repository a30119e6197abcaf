"""Files: reads them with positions, and is the only code that writes them."""
