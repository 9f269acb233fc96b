"""The engine `spacy_stwr.LanguageModel.v1`."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from spacy.util import registry

from spacy_stwr.cast import Character
from spacy_stwr.characters.documents import with_people
from spacy_stwr.characters.engine import BuiltInEngine
from spacy_stwr.characters.llm import prompts
from spacy_stwr.characters.llm.agreement import FrameCheck, find_agreement, find_scores
from spacy_stwr.characters.llm.book import Book
from spacy_stwr.characters.llm.cache import CachedServer
from spacy_stwr.characters.llm.reader import Reader
from spacy_stwr.characters.protocol import Attribution, CharacterEngine
from spacy_stwr.characters.text import spell_words
from spacy_stwr.engines.protocol import Files
from spacy_stwr.engines.storage import digest_files
from spacy_stwr.errors import PipelineError
from spacy_stwr.german.words import Words
from spacy_stwr.schema import DIRECT, LLM_PREFIX, SPEAKERS, Stretch, find_levels

NAME = "spacy_stwr.LanguageModel.v1"


@registry.misc(NAME)
def build_language_model(model: str) -> CharacterEngine:
    """It has no setting for the server, so that no saved pipeline can bring an address."""
    if not model.strip():
        raise PipelineError(
            "The name of the language model is empty. Use the name that the server has for it."
        )
    return LanguageModel(model, BuiltInEngine())


def _rank(book: Book, stretches: Sequence[Stretch], people: list[prompts.People]) -> list[str]:
    """All who speak or are addressed, the one with most words of direct speech first."""
    spoken: Counter[str] = Counter()
    other: Counter[str] = Counter()
    levels = find_levels(stretch.extent for stretch in stretches)
    for stretch, level, (start, end), own in zip(
        stretches, levels, book.extents, people, strict=True
    ):
        counts = spoken if stretch.type == DIRECT and level == 1 else other
        counts.update(dict.fromkeys(own.by, end - start))
        other.update(dict.fromkeys(own.to, 0))
    return sorted({*spoken, *other}, key=lambda id: (-spoken[id], -other[id], id))


def _without_rivals(stretch: Stretch, words: Words, cast: Sequence[Character]) -> Stretch:
    """The stretch without the speaker mentions that name only other people."""

    def fits(name: str) -> bool:
        bearers = {character.id for character in cast if name in character.names}
        return not bearers or not bearers.isdisjoint(stretch.characters)

    kept = [extent for extent in stretch.speakers if fits(spell_words(words, extent))]
    return replace(stretch, speakers=kept)


class LanguageModel:
    """The weights are those of the built-in engine, against which the answers are checked."""

    def __init__(self, model: str, built_in: CharacterEngine) -> None:
        self._model, self._built_in = model, built_in

    @property
    def name(self) -> str:
        return LLM_PREFIX + self._model

    @property
    def checksum(self) -> str:
        parts = [self._built_in.checksum, self._model, prompts.READ, prompts.MERGE]
        return digest_files({NAME: "\0".join(parts).encode()})

    def attribute(
        self, words: Words, stretches: Sequence[Stretch], given: Sequence[Character]
    ) -> Attribution:
        built_in, book = self._built_in.attribute(words, stretches, given), Book(words, stretches)
        frames = FrameCheck(self._model, words, built_in)
        with closing(CachedServer(self._model, len(words.text))) as server:
            reader = Reader(book, stretches, given, server, frames)
            reader.read()
        characters = reader.cast.make_characters(_rank(book, stretches, reader.people), book.plain)
        speakers = [characters[people.by[0]] if people.by else None for people in reader.people]
        agreement = find_agreement(speakers, built_in)
        cast, attributed = list(characters.values()), []
        for index, score in enumerate(find_scores(stretches, agreement)):
            by, to = ([characters[id].id for id in ids] for _, ids in reader.people[index])
            stretch = with_people(stretches[index], by, to, score)
            if agreement[index]:
                stretch.speakers = built_in.stretches[index].speakers
            elif stretch.characters and SPEAKERS not in stretch.manual:
                stretch = _without_rivals(stretch, words, cast)
            attributed.append(stretch)
        used = {id for stretch in attributed for id in stretch.characters + stretch.addressees}
        used |= {character.id for character in given}
        return Attribution([character for character in cast if character.id in used], attributed)

    def to_files(self) -> dict[str, bytes]:
        return self._built_in.to_files()

    def from_files(self, files: Files, *, origin: object) -> None:
        self._built_in.from_files(files, origin=origin)
