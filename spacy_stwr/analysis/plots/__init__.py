"""Figures for print. Only these modules import matplotlib."""

import os

from spacy_stwr.environment import find_cache

# Otherwise matplotlib makes two folders of its own in the user's home.
os.environ.setdefault("MPLCONFIGDIR", str(find_cache() / "matplotlib"))
