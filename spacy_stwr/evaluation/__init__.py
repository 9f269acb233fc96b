"""Scores of predicted stretches against gold ones."""
