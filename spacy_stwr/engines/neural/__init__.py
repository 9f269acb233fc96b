"""The neural engines, `compact` and `transformer`: the tagger and its heads."""
