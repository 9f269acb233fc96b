"""Cut and vary gold texts, and feed them to `spacy train`."""
