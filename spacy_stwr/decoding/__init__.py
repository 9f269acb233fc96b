"""From an engine's probabilities for words to finished stretches."""
