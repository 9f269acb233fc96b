"""The commands for training and for the papers' experiments."""
