"""Decide which mentions refer to the same person."""
