"""The tags of words for people, and their agreement throughout a text."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy

from spacy_stwr.arrays import Bools, Floats, Ints
from spacy_stwr.characters import grammar
from spacy_stwr.characters.mentions.usage import Usage
from spacy_stwr.characters.text import shifted
from spacy_stwr.characters.timeline import PairCounts
from spacy_stwr.characters.vocabulary import PERSONS, Category, Entry

# From this many uses on, a name is common.
_COMMON = 25
# In characters: few first names are longer, and few rare titles are shorter.
_LONGEST = 7


class Tag(IntEnum):
    OTHER = 0
    NOUN = 1  # der Wirt
    TITLE = 2  # Wirt Huber
    INSTITUTION = 3
    NAME = 4  # the first word of a name
    LATER_NAME = 5  # Anna Huber, Joris van der Kamp
    GENITIVE = 6  # Annas
    LATER_GENITIVE = 7  # Anna Hubers


class Tags(NamedTuple):
    """Each unit's tag and its probability, and each distinct form's entry in the vocabulary."""

    tags: Ints
    probs: Floats
    entries: list[Entry]


def make_consistent(tags: Ints, usage: Usage, entries: Sequence[Entry], is_known: Bools) -> None:
    """The tagger judges each use of a word alone. Change the tags so that the uses agree."""
    text = usage.text

    def has_category(*categories: Category) -> Bools:
        return numpy.array([entry.category in categories for entry in entries])[text.ids]

    def count(flags: Bools) -> Ints:
        return usage.count(flags)[text.ids]

    # "Die Zwicker" is a name if the text has "Rätin Zwicker". But a single "Elf" that is tagged as
    # a name does not make "der Elf" one.
    is_unlisted = (tags == Tag.NOUN) & ~has_category(*PERSONS)
    is_title = has_category(Category.ADDRESS, Category.RANK) | has_category(Category.PERSON) & (
        usage.determiner == 0
    )
    is_titled = is_unlisted & shifted(is_title & (tags > 0) & (tags < Tag.NAME), 1)
    tags[is_titled], tags[shifted(is_titled, -1)] = Tag.NAME, Tag.TITLE
    names = count(tags >= Tag.NAME)
    is_noun = (count(tags == Tag.NOUN) > 4 * names) & ~is_known
    is_bare = usage.is_speaker & ((usage.determiner == 0) | (usage.particles > 1))
    tags[(tags < Tag.NAME) & ~is_noun & (names > 0) & (is_unlisted | is_bare)] = Tag.NAME
    tags[(tags == Tag.NAME) & is_noun & ~shifted(tags == Tag.LATER_NAME, -1)] = Tag.NOUN
    # A short word that no list has is as likely a first name as a title.
    is_first = has_category(Category.UNKNOWN) & (usage.determiner == 0) & text.is_capitalised
    is_first &= shifted(tags == Tag.LATER_NAME, -1) | (tags == Tag.TITLE) & shifted(
        tags == Tag.NAME, -1
    )
    is_first &= (tags < Tag.NAME) & (text.lengths <= _LONGEST)
    tags[is_first], tags[shifted(is_first, 1)] = Tag.NAME, Tag.LATER_NAME
    tags[is_title & (tags == Tag.NOUN) & shifted(tags == Tag.NAME, -1)] = Tag.TITLE
    # A word that is a place elsewhere does not continue a name: "als Roth Meran empfahl".
    is_place = (count(usage.is_located & (tags == Tag.OTHER)) > 0) & (usage.particles == 0)
    is_place &= ~shifted(has_category(Category.FIRST_NAME, Category.RARE_NAME), 1) & ~is_known
    tags[(tags == Tag.LATER_NAME) & is_place] = Tag.OTHER
    # Two common names that meet only once are two people: "dann gab Anna Karl die Hand".
    (later,) = ((tags == Tag.LATER_NAME) & (usage.particles == 0)).nonzero()
    pairs = text.ids[later - 1], text.ids[later]
    is_common = numpy.minimum(names[later - 1], names[later]) >= _COMMON
    tags[later[is_common & (PairCounts(*pairs).get(*pairs) == 1)]] = Tag.NAME
    # An institution's name begins with its adjectives: "Frankfurter Rundschau".
    may_lead = (
        text.is_capitalised & ~text.is_initial & (tags < Tag.NAME) & ~has_category(Category.THING)
    )
    may_lead &= (tags == Tag.OTHER) | text.where(lambda form: form.endswith(("en", "er")))
    tags[may_lead & shifted(tags == Tag.INSTITUTION, -1)] = Tag.INSTITUTION
    # In "rief Annas Stimme", the speaker is a genitive.
    for at in (usage.is_linked & shifted(text.among(grammar.METONYMS), -1)).nonzero()[0].tolist():
        if tags[at] in (Tag.NAME, Tag.LATER_NAME) and text.forms[at].endswith("s"):
            tags[at] += Tag.GENITIVE - Tag.NAME
