"""Compare the language model with the built-in engine: to notice a weak model, and for a score."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from spacy_stwr.cast import Character
from spacy_stwr.characters.llm.prompts import Entry, People
from spacy_stwr.characters.protocol import Attribution
from spacy_stwr.characters.text import spell_words
from spacy_stwr.errors import PipelineError
from spacy_stwr.german.spelling import fold
from spacy_stwr.german.words import Words
from spacy_stwr.schema import CHARACTERS, DIRECT, Stretch, find_levels

# How often a large model is right on dev, by whether the built-in engine agrees, and by whether
# the stretch is a direct one of level 1. benchmarks/language_model.py counts that.
SCORES = {(True, True): 0.995, (True, False): 0.99, (False, True): 0.96, (False, False): 0.9}
SURE = min(SCORES[True, True], SCORES[True, False])
# A model is too weak if it contradicts at least this many frames that name the speaker, and more
# than this share of them.
_WRONG_COUNT, _WRONG_SHARE = 5, 1 / 3
_FORMS_OF_ADDRESS = {"herr", "frau", "fräulein", "von"}


def _list_words(*names: str) -> set[str]:
    return {fold(word).lower() for word in re.findall(r"\w+", " ".join(names))} - _FORMS_OF_ADDRESS


def _find_plain_name(stretch: Stretch, words: Words, cast: Mapping[str, Character]) -> set[str]:
    """If a speech's frame names its speaker, as in "sagte Effi", the words of all their names."""
    is_speech = stretch.type == DIRECT and not stretch.is_given(CHARACTERS)
    if not (is_speech and len(stretch.characters) == len(stretch.speakers) == 1):
        return set()
    (start, end), speaker = stretch.speakers[0], cast[stretch.characters[0]]
    names = _list_words(*speaker.names)
    is_framed = any(first <= start and end <= last for first, last in stretch.frames)
    mention = spell_words(words, (start, end))
    is_named = is_framed and not speaker.narrator and names & _list_words(mention)
    return names if is_named else set()


class FrameCheck:
    """Keeps count of the frames that plainly name the speaker, and that the model contradicts."""

    def __init__(self, model: str, words: Words, built_in: Attribution) -> None:
        cast = {character.id: character for character in built_in.cast}
        self._model = model
        self._names = [_find_plain_name(stretch, words, cast) for stretch in built_in.stretches]
        self._is_wrong: dict[int, bool] = {}

    def check(self, answers: Mapping[int, People], entries: Iterable[Entry]) -> None:
        """`answers` maps the index of a stretch to the model's answer."""
        words: dict[str, set[str]] = defaultdict(set)
        for entry in entries:
            words[entry.id] |= _list_words(entry.name, *entry.names, *entry.descriptions)
        for index, people in answers.items():
            if names := self._names[index]:
                aliases = (words[id] | _list_words(id) for id in people.by)
                self._is_wrong[index] = all(map(names.isdisjoint, aliases))
        wrong, seen = sum(self._is_wrong.values()), len(self._is_wrong)
        if wrong >= _WRONG_COUNT and wrong > _WRONG_SHARE * seen:
            raise PipelineError(
                f"The language model {self._model} is too weak for this task: it contradicts "
                f"{wrong} of {seen} frames that name the speaker, as 'sagte Anna' does. The "
                "built-in engine will do better. Use it instead, or choose a larger model."
            )


def find_agreement(speakers: Sequence[Character | None], built_in: Attribution) -> list[bool]:
    """For each stretch, whether the built-in engine has the same speaker.

    Two characters are the same if one is called by the other's name. The rest are matched one to
    one, those with the most stretches in common first.
    """
    cast = {character.id: character for character in built_in.cast}
    others = [cast[s.characters[0]] if s.characters else None for s in built_in.stretches]
    pairs = list(zip(speakers, others, strict=True))
    common = [(own, other) for (own, other), _ in Counter(pairs).most_common() if own and other]
    same = {(a, b) for a, b in common if b.name in (a.name, *a.names, *a.descriptions)}
    for own, other in common:
        if not any(own is a or other is b for a, b in same):
            same.add((own, other))
    return [pair in same for pair in pairs]


def find_scores(stretches: Sequence[Stretch], agreement: Sequence[bool]) -> list[float]:
    levels = find_levels(stretch.extent for stretch in stretches)
    return [
        SCORES[agrees, stretch.type == DIRECT and level == 1]
        for stretch, level, agrees in zip(stretches, levels, agreement, strict=True)
    ]
