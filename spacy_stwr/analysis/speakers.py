"""Count how often and how much each character speaks."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from spacy_stwr.analysis.groups import Key
from spacy_stwr.analysis.selection import with_levels
from spacy_stwr.analysis.shares import find_sections
from spacy_stwr.cast import Character
from spacy_stwr.formats.tables.concordance import unwrap
from spacy_stwr.german.counting import find_word_starts
from spacy_stwr.schema import Record, Stretch

# What characters can be grouped by, and the attribute that holds it.
TRAITS = {"name": "name", "character": "name", "gender": "gender"}


class Speech(NamedTuple):
    """A counted stretch, its number of words, and a key that identifies its utterance."""

    stretch: Stretch
    words: int
    utterance: Hashable


@dataclass(slots=True)
class Tally:
    words: int = 0
    seen: set[Hashable] = field(default_factory=set)

    def add(self, speech: Speech) -> None:
        self.words += speech.words
        self.seen.add(speech.utterance)

    @property
    def utterances(self) -> int:
        return len(self.seen)


class Speakers(NamedTuple):
    """Those who speak in a document, the rest of its cast, and all of its speeches."""

    cast: list[Character]
    silent: list[Character]
    speeches: list[Speech]


class CharacterCount(NamedTuple):
    """What a character says in a document or a section."""

    character: Character
    utterances: int
    words: int


class SectionCount(NamedTuple):
    """The words of speech in a document or section, in total and by character, largest first."""

    section: str | None
    words: int
    characters: list[CharacterCount]


def find_speeches(
    record: Record, types: Collection[str], media: Collection[str] = ()
) -> list[Speech]:
    """The stretches of level 1 that have one of the types, and one of the media if any is given."""
    starts = find_word_starts(record.text)
    speeches = []
    for stretch, level in with_levels(record):
        if level == 1 and stretch.type in types and (not media or stretch.medium in media):
            extent = (stretch.start_char, stretch.end_char)
            first, last = starts.searchsorted(extent).tolist()
            utterance = extent if stretch.utterance is None else stretch.utterance
            speeches.append(Speech(stretch, last - first, utterance))
    return speeches


def _count_section(
    section: str | None, speeches: list[Speech], cast: Sequence[Character]
) -> SectionCount:
    tallies = {character.id: Tally() for character in cast}
    for speech in speeches:
        for id in speech.stretch.characters:
            tallies[id].add(speech)
    characters = [CharacterCount(c, tallies[c.id].utterances, tallies[c.id].words) for c in cast]
    characters = [count for count in characters if count.utterances or section is None]
    words = sum(speech.words for speech in speeches)
    return SectionCount(section, words, sorted(characters, key=lambda count: -count.words))


def count_by_character(
    record: Record, *, types: Collection[str], media: Collection[str] = (), kind: str | None = None
) -> list[SectionCount]:
    """Count the whole document, or each section of a kind.

    The count of a document lists the whole cast, and that of a section only those who speak in it.
    A stretch belongs to the section in which it begins.
    """
    speeches, cast = find_speeches(record, types, media), record.cast or []
    if kind is None:
        return [_count_section(None, speeches, cast)]
    return [
        _count_section(name, [s for s in speeches if start <= s.stretch.start_char < end], cast)
        for name, start, end in find_sections(record, kind)
    ]


def collect_speech(
    record: Record, *, types: Collection[str], media: Collection[str] = ()
) -> list[tuple[str, str]]:
    """The name of each character who speaks, and their stretches, each on a line."""
    lines: dict[str, list[str]] = defaultdict(list)
    for speech in find_speeches(record, types, media):
        for id in speech.stretch.characters:
            lines[id].append(unwrap(record.text[slice(*speech.stretch.extent)]) + "\n")
    return [(c.name, "".join(lines[c.id])) for c in record.cast or () if c.id in lines]


def find_traits(character: Character, traits: Sequence[str]) -> Key:
    return tuple(getattr(character, TRAITS[trait]) or "" for trait in traits)


def list_speakers(
    record: Record, *, types: Collection[str], media: Collection[str] = ()
) -> Speakers:
    speeches = find_speeches(record, types, media)
    ids = {id for speech in speeches for id in speech.stretch.characters}
    cast = record.cast or ()
    return Speakers(
        [c for c in cast if c.id in ids], [c for c in cast if c.id not in ids], speeches
    )


def count_by_traits(
    found: Speakers, traits: Sequence[str]
) -> tuple[int, dict[Key, dict[str, int]]]:
    """The total words of speech, and the counts for each group of speakers with equal traits."""
    kinds = {character.id: find_traits(character, traits) for character in found.cast}
    speeches = found.speeches
    tallies: dict[Key, Tally] = defaultdict(Tally)
    for speech in speeches:
        for kind in {kinds[id] for id in speech.stretch.characters}:
            tallies[kind].add(speech)
    speakers = Counter(kinds.values())
    counts = {
        kind: {"characters": speakers[kind], "utterances": tally.utterances, "words": tally.words}
        for kind, tally in tallies.items()
    }
    return sum(speech.words for speech in speeches), counts
