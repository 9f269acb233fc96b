"""Make the vocabulary: the shipped lists of words for people, and the other words of the texts."""

from collections import Counter
from collections.abc import Iterable

from spacy_stwr.characters.text import Text
from spacy_stwr.characters.vocabulary import PERSONS, Sort, Vocabulary, make_key, read_word_lists
from spacy_stwr.german.person_words import COMMON

# A word in fewer texts is left to the tagger, which has to learn how to treat unknown words.
_LEAST_TEXTS = 4


def make_vocabulary(texts: Iterable[Text]) -> Vocabulary:
    """A word that the lists lack is a thing, or no noun if it mostly has no capital."""
    lower: Counter[str] = Counter()
    upper: Counter[str] = Counter()
    for text in texts:
        inside = set(text.ids[~text.is_initial].tolist())
        lower.update({make_key(form) for form in text.types if form[0].islower()})
        upper.update(
            {make_key(f) for n, f in enumerate(text.types) if f[0].isupper() and n in inside}
        )
    listed = dict(read_word_lists(["nouns", *COMMON]))
    known, words = Vocabulary(listed), {}
    for key in (key for key, count in (lower + upper).items() if count >= _LEAST_TEXTS):
        # A rare compound such as "Schwiegersohn" is better told by its last part.
        is_person = key.endswith(("in", "sohn", "frau")) and known.look_up(key).sort in PERSONS
        if lower[key] > 2 * upper[key]:
            words[key] = (Sort.WORD.value, 0)
        elif upper[key] >= _LEAST_TEXTS and len(key) > 1 and not is_person:
            words[key] = (Sort.THING.value, 0)
    return Vocabulary(dict(read_word_lists(["world_names"])) | words | listed)
