"""CSV, TSV and Excel: one text, stretch or token per row."""
