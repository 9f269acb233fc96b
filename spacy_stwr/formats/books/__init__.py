"""Readers of running text: plain text, EPUB and DOCX."""
