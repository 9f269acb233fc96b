"""Readers of running text: plain text, EPUB, DOCX, web pages and PDF."""
