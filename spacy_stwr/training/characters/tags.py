"""The tagger's examples. Gold lists a passage's words for people, and not each of their uses."""

from itertools import pairwise

import numpy

from spacy_stwr.arrays import lie_within
from spacy_stwr.cast import GROUP, MENTIONS, WORDS
from spacy_stwr.characters.linking.given import read_claim
from spacy_stwr.characters.mentions.tagger import Tagger
from spacy_stwr.characters.mentions.tags import Tag
from spacy_stwr.characters.mentions.usage import Usage
from spacy_stwr.characters.network import Inputs
from spacy_stwr.characters.training.examples import Choices
from spacy_stwr.characters.vocabulary import PERSONS, TITLES, Category, Entry, Vocabulary, make_key
from spacy_stwr.schema import Record

_NAMES = {Tag.NAME, Tag.LATER_NAME, Tag.GENITIVE, Tag.LATER_GENITIVE}
_COMMON_NOUNS = {Category.THING, Category.WORD, Category.ANIMAL, *PERSONS}


class _Gold:
    """Gives each unit the tags that may be right."""

    def __init__(self, gold: Record, usage: Usage, vocabulary: Vocabulary) -> None:
        self._usage, self._forms = usage, usage.text.forms
        self._names, self._nouns, self._institutions = (
            {make_key(word.rstrip(".")) for word in gold.meta[WORDS][kind]}
            for kind in ("names", "nouns", "institutions")
        )
        self._bearers: dict[str, set[str]] = {}
        self._pairs: set[tuple[str, str]] = set()
        for character in gold.cast or ():
            for name in read_claim(character, vocabulary).names if character.names else ():
                if character.gender == GROUP:
                    self._institutions |= {*name.names} - self._names
                    continue
                self._pairs.update(pairwise(key for key in name.names if key not in self._nouns))
                for key in name.names:
                    self._bearers.setdefault(key, set()).add(character.id)
        self._names |= {second for _, second in self._pairs}
        starts = [start for start, _, id in gold.meta.get(MENTIONS, ()) if id and start >= 0]
        self._referring = set(usage.text.starts.searchsorted(starts).tolist())

    def _read_name(self, at: int, entry: Entry) -> set[Tag]:
        key = make_key(self._forms[at])
        endings = ("s", "ns", "ens", *("n", "en") * (entry.category not in _COMMON_NOUNS))
        stems = [key[: -len(ending)] for ending in endings if key.endswith(ending)]
        stem = key if key in self._names else next(filter(self._names.__contains__, stems), "")
        if not stem:
            return set()
        first, later = (Tag.NAME, Tag.LATER_NAME) if stem == key else tuple(Tag)[-2:]
        particles = self._usage.particles[at]
        last = make_key(self._forms[at - particles - 1])
        if last in self._names and self._forms[at - particles - 1][0].isupper():
            if (last, stem) in self._pairs:
                return {later}
            if last in self._bearers and stem in self._bearers:
                return {later if self._bearers[last] & self._bearers[stem] else first}
            return {first, later} if particles else {later}
        is_bare = not self._usage.determiner[at] and not self._usage.text.is_initial[at]
        is_plain = entry.category not in _COMMON_NOUNS or entry.lemma != entry.stem
        is_sure = (is_bare and entry.category not in TITLES) or self._usage.is_speaker[at]
        return {first} if is_plain or is_sure else {first, Tag.OTHER, Tag.NOUN, Tag.TITLE}

    def read(self, at: int, entry: Entry, following: set[Tag], their_gender: int) -> set[Tag]:
        """`following` are the tags of the next word, after any particles."""
        key, is_listed = make_key(self._forms[at]), entry.lemma == entry.stem
        if tags := self._read_name(at, entry):
            return tags
        is_noun = key in self._nouns or (is_listed and entry.category in PERSONS)
        if entry.category == Category.ADJECTIVE and self._usage.text.is_initial[at]:
            return {Tag.OTHER}
        if not is_noun and (
            key in self._institutions or (is_listed and entry.category == Category.INSTITUTION)
        ):
            return {Tag.INSTITUTION}
        is_noun |= at in self._referring or (self._usage.is_speaker[at] and "stimme" in key)
        if not (is_noun or entry.category in PERSONS):
            return (
                {Tag.OTHER, Tag.INSTITUTION}
                if entry.category == Category.INSTITUTION
                else {Tag.OTHER}
            )
        tags = {Tag.NOUN}
        if following and at not in self._referring:
            if following <= _NAMES:
                is_other = entry.gender * their_gender < 0 and entry.category != Category.ADDRESS
                tags = {Tag.NOUN} if is_other else {Tag.TITLE}
                tags |= (
                    {Tag.NOUN}
                    if Tag.GENITIVE in following or entry.category == Category.PEOPLE
                    else set()
                )
            elif following <= {Tag.NOUN, Tag.TITLE}:
                is_title = entry.category in (Category.ADDRESS, Category.RANK)
                tags = {Tag.TITLE} if is_title else {Tag.NOUN, Tag.TITLE}
        return tags if is_noun else tags | {Tag.OTHER}


def make_tagger_examples(gold: Record, tagger: Tagger, vocabulary: Vocabulary) -> Choices | None:
    usage, text = tagger.usage, tagger.usage.text
    starts = text.starts[tagger.places]
    places = tagger.places[lie_within(starts, starts + 1, gold.checked)]
    if WORDS not in gold.meta or not len(places):
        return None
    reader, right = _Gold(gold, usage, vocabulary), numpy.zeros((len(places), len(Tag)), dtype=bool)
    tags: set[Tag] = set()
    last, gender = len(text) - 1, 0
    for row, at in reversed(list(enumerate(places.tolist()))):
        entry = tagger.entries[text.ids[at]]
        is_next = last - at == 1 or (last - at == 1 + usage.particles[last] and tags <= _NAMES)
        tags = reader.read(at, entry, tags if is_next else set(), gender)
        right[row, list(tags)], last = True, at
        gender = entry.gender * (entry.category == Category.FIRST_NAME)
    features = tagger.describe(places)
    # Many surnames are also common nouns, so some unknown ones are presented as such.
    follows = right[:, Tag.LATER_NAME] | (right[:, Tag.NAME] & features["left_is_person_noun"])
    follows |= right[:, Tag.NAME] & (features["speaks"] > 0)
    is_hidden = (
        follows & ~right[:, Tag.OTHER] & features["is_unknown"] & (text.ids[places] % 4 == 0)
    )
    features["is_thing"] |= is_hidden
    features["is_unknown"] &= ~is_hidden
    for name in ("is_compound", "is_compound_thing", "has_short_stem"):
        features[name] |= is_hidden & (text.ids[places] % 8 == 0)
    return Choices(Inputs.without_candidates(features), right)
