"""Find all mentions of people in a text."""

from collections.abc import Collection, Sequence

from spacy_stwr.characters.mentions.letter_parts import find_correspondents
from spacy_stwr.characters.mentions.phrases import find_phrases
from spacy_stwr.characters.mentions.table import Mentions
from spacy_stwr.characters.mentions.tagger import Tag, Tagger
from spacy_stwr.characters.mentions.usage import Usage
from spacy_stwr.characters.mentions.writers import add_writers
from spacy_stwr.characters.network import Network
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.turns import Turn
from spacy_stwr.characters.vocabulary import Vocabulary, make_key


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
    tags = Tagger(usage, vocabulary).tag(network, forms)
    if listed := [number for number, entry in enumerate(tags.entries) if entry.lemma in nouns]:
        is_listed = text.where({text.types[number] for number in listed}.__contains__)
        tags.tags[is_listed & text.is_capitalised & (tags.tags == Tag.OTHER)] = Tag.NOUN
    return add_writers(Mentions(usage, vocabulary, find_phrases(usage, tags, turns), tags.chances))
