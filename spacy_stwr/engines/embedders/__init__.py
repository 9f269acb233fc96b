"""Embedders turn words into vectors for a tagger."""
