"""The features engine: a binary classifier over segments for each type (Schricker et al. 2019)."""
