"""CSV and TSV: a text, a stretch or a token a row."""
