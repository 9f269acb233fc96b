"""Engines turn words into probabilities. See `protocol` for what they have in common."""
