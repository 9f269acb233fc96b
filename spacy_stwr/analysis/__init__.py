"""Counts and figures of annotated records."""
