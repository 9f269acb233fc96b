"""Outputs for reading: the page, the terminal and extracts."""
