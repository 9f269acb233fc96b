"""Train the embeddings of Brunner et al. 2020 on unlabelled text."""
