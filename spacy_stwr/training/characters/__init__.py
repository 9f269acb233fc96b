"""Training of `stwr_characters` from the labelled novels."""
