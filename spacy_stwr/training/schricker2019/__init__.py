"""Training and experiments of the feature system (Schricker et al. 2019)."""
