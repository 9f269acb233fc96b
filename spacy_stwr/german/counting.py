"""What counts as a word wherever words are counted."""

import numpy

from spacy_stwr.arrays import Ints
from spacy_stwr.german.quotes import APOSTROPHE
from spacy_stwr.german.words import split_words


def find_word_starts(text: str) -> Ints:
    """Where each word begins. "Hof-Apotheke" and "geht's" are one word each."""
    words = split_words(text)
    is_word, touches = words.is_word, words.starts[1:] == words.ends[:-1]
    continues = numpy.zeros(len(words), dtype=bool)
    continues[2:] = is_word[:-2] & words.among({"-", APOSTROPHE})[1:-1] & touches[:-1] & touches[1:]
    return words.starts[is_word & ~continues]
