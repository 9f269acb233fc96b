"""Find all mentions of people in a text."""

from collections.abc import Collection, Sequence

import numpy

from spacy_stwr.arrays import Bools
from spacy_stwr.characters import grammar
from spacy_stwr.characters.mentions.letter_parts import find_correspondents
from spacy_stwr.characters.mentions.phrases import find_phrases
from spacy_stwr.characters.mentions.table import Mentions
from spacy_stwr.characters.mentions.tagger import Tagger
from spacy_stwr.characters.mentions.tags import Tag
from spacy_stwr.characters.mentions.usage import Usage
from spacy_stwr.characters.mentions.writers import add_writers
from spacy_stwr.characters.network import Network
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.turns import Turn
from spacy_stwr.characters.vocabulary import Vocabulary, make_key

# In units: the maximum length of a title page.
_TITLE_PAGE = 40


def _find_title_page(text: Text, turns: Sequence[Turn], is_tagged: Bools) -> Bools:
    """The paragraphs before the first turn that hold nothing but a name, as the author's does."""
    others = numpy.bincount(text.paragraph, ~is_tagged & ~text.among(grammar.PARTICLES | {"."}))
    is_first = numpy.arange(len(text)) < min(turns[0].start, _TITLE_PAGE)
    return is_first & (others == 0)[text.paragraph]


def find_mentions(
    text: Text,
    turns: Sequence[Turn],
    vocabulary: Vocabulary,
    network: Network,
    *,
    names: Collection[str] = (),
    nouns: Collection[str] = (),
) -> Mentions:
    """`names` and `nouns` are the keys of the words by which a user's cast calls its people."""
    usage, keys = Usage(text, turns), {*names, *find_correspondents(text, vocabulary)}
    forms = {form for form in text.types if keys and form[0].isupper() and make_key(form) in keys}
    # An initial that keeps speaking is a name: "sagte K."
    speakers = (usage.count(usage.is_speaker) > 1).nonzero()[0]
    forms |= {form for n in speakers if len(form := text.types[n]) == 1 and form.isupper()}
    tags = Tagger(usage, vocabulary).tag(network, forms)
    if listed := [number for number, entry in enumerate(tags.entries) if entry.lemma in nouns]:
        is_listed = text.where({text.types[number] for number in listed}.__contains__)
        tags.tags[is_listed & text.is_capitalised & (tags.tags == Tag.OTHER)] = Tag.NOUN
    tags.tags[_find_title_page(text, turns, tags.tags > 0)] = Tag.OTHER
    return add_writers(Mentions(usage, vocabulary, find_phrases(usage, tags, turns), tags.probs))
