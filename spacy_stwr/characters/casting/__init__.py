"""From the words of a text to its cast: names, mentions, and who is the same as who."""
