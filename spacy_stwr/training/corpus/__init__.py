"""Download, verify and convert the labelled corpora."""
