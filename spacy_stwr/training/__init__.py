"""Getting the corpus, feeding it to `spacy train`, and finishing the weights."""
