"""Make the vocabulary: the shipped lists of words for people, and the other words of the texts."""

from collections import Counter
from collections.abc import Iterable

import numpy

from spacy_stwr.characters.mentions.usage import Usage
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.vocabulary import (
    PERSONS,
    Category,
    Vocabulary,
    make_key,
    read_word_lists,
)
from spacy_stwr.german.person_words import COMMON

# A word in fewer texts is left to the tagger, which has to learn how to treat unknown words.
_MIN_TEXTS = 4


def make_vocabulary(texts: Iterable[Text]) -> Vocabulary:
    """An unlisted word is a thing if it takes an article, and no noun if usually in lower case."""
    lower, upper, determined = (Counter[str]() for _ in range(3))
    for text in {text.text: text for text in texts}.values():
        is_noun = text.is_capitalised & ~text.is_initial
        for counts, flags in [
            (lower, text.is_word & ~text.is_capitalised),
            (upper, is_noun),
            (determined, is_noun & (Usage(text, []).determiner > 0)),
        ]:
            counts.update({make_key(text.types[n]) for n in numpy.unique(text.ids[flags])})
    listed = dict(read_word_lists(["nouns", *COMMON]))
    names, known, words = dict(read_word_lists(["world_names"])), Vocabulary(listed), {}
    for key in (key for key, count in (lower + upper).items() if count >= _MIN_TEXTS):
        # A rare compound such as "Schwiegersohn" is better classified by its last part.
        is_person = key.endswith(("in", "sohn", "frau")) and known.look_up(key).category in PERSONS
        least = max(_MIN_TEXTS * (2 if key in names else 0.75), upper[key] / 3)
        if lower[key] > 2 * upper[key]:
            words[key] = (Category.WORD.value, names.get(key, ("", 0))[1])
        elif determined[key] >= least and len(key) > 1 and not is_person:
            words[key] = (Category.THING.value, 0)
    return Vocabulary(names | words | listed)
