"""Rules of written German that need no model: spelling, words and quotation marks."""
