"""The BiLSTM-CRF tagger of Brunner et al. 2020, and its embeddings."""
