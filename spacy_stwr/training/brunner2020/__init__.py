"""Training and experiments of the BiLSTM-CRF (Brunner et al. 2020)."""
