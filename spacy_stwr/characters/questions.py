"""The open questions about a cast: who may be someone else, or no person, and who narrates.

Each character has one question at most. Its weight is the words at stake times the doubt.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy

from spacy_stwr.arrays import Floats, Ints
from spacy_stwr.cast import Character
from spacy_stwr.characters import grammar
from spacy_stwr.characters.attribution import TextAnalysis
from spacy_stwr.characters.protocol import Question, QuestionKind
from spacy_stwr.corrections.manual import list_answers
from spacy_stwr.schema import CHARACTERS, DISTINCT, Extent, Record, Stretch

_CANDIDATES, _PASSAGES = 5, 3
# Someone without a name is often someone else, even where the model cannot say who.
_NAMELESS = 0.3
# Below these values, a doubt, a question or a candidate is not worth the user's time.
_MIN_DOUBT, _MIN_WEIGHT, _MIN_PROB = 0.1, 3, 0.02
# In units: at this distance, a mention counts half towards being in the same scene.
_SCENE = 100


class _QuestionFinder:
    """`words` counts what each character says, as far as no person has confirmed it."""

    def __init__(self, analysis: TextAnalysis, record: Record) -> None:
        self._people, self._mentions = analysis.people, analysis.mentions
        self._numbers, self._cast = analysis.numbers, record.cast or []
        self._is_vocative = self._mentions.is_vocative & self._mentions.is_named
        self._stretches: dict[str, list[Stretch]] = defaultdict(list)
        self.words: Counter[str] = Counter()
        for stretch in record.stretches or ():
            for id in stretch.characters:
                self._stretches[id].append(stretch)
                if not stretch.is_given(CHARACTERS):
                    self.words[id] += len(record.text[slice(*stretch.extent)].split())
        people, probs = self._people, self._mentions.probs[self._mentions.ends - 1]
        # The more often a word is the speaker in a frame, the more likely it is a person.
        self._no_person = people.count(1 - probs) / people.uses.clip(min=1)
        self._no_person /= numpy.sqrt(people.speaks.clip(min=1))

    def find_doubt(self, character: Character) -> tuple[float, QuestionKind]:
        """The greatest doubt about a character, and the kind of question that it raises."""
        if character.narrator:
            is_named = {*character.names} - {grammar.I} or "Erzähler" not in character.name
            return float(not is_named), "narrator"
        if character.manual and character.names:
            return 0.0, "same"
        person = self._numbers[character.id]
        same = float(self._people.rival_probs[person]) + _NAMELESS * (not character.names)
        no_person = float(self._no_person[person])
        return (same, "same") if same >= no_person else (no_person, "person")

    def _list_mentions(self, id: str) -> Ints:
        return (self._people.of_mention[:-1] == self._numbers[id]).nonzero()[0]

    def _find_nearness(self, character: Character) -> Floats:
        """For each mention, from 1 beside one of the character's stretches to 0 far from all."""
        starts, at = [s.start_char for s in self._stretches[character.id]], self._mentions.starts
        places = numpy.concatenate([[-1e9], self._mentions.text.starts.searchsorted(starts), [1e9]])
        after = places.searchsorted(at)
        distances = numpy.minimum(places[after] - at, at - places[after - 1])
        return 1 / (1 + (distances / _SCENE) ** 2)

    def _list_candidates(self, character: Character, nearness: Floats) -> list[str]:
        """The model's second choice, and those who are on the scene.

        Being on the scene is no reason to take two names for one person.
        """
        people, person = self._people, self._numbers[character.id]
        others = [other for other in self._cast if other is not character]
        numbers = numpy.array([self._numbers[other.id] for other in others], dtype=int)
        fits = [
            (character.narrator or other.narrator or not (character.names and other.names))
            and (not character.gender or other.gender in (character.gender, None))
            for other in others
        ]
        signs = [numpy.sqrt(people.count(nearness))]
        if character.narrator:
            # Others call the narrator by name, and the narration does not.
            signs.append(people.count(nearness * self._is_vocative) / (1 + people.narrated))
        probs = numpy.zeros(len(others))
        for sign in (sign[numbers] * fits for sign in signs):
            probs += sign / (sign.sum() + 1)
        is_rival_of = people.rivals[numbers] == person
        probs += probs.max(initial=0) * people.rival_probs[numbers] * is_rival_of
        probs += people.rival_probs[person] * (people.rivals[person] == numbers)
        best = numpy.argsort(-probs, kind="stable")[:_CANDIDATES]
        return [others[n].id for n in best if probs[n] > _MIN_PROB]

    def _list_passages(self, id: str, first: list[int]) -> list[Extent]:
        """After the mentions in `first`, the character's own first one and some in frames."""
        mentions, own = self._mentions, self._list_mentions(id)
        speaking = own[mentions.speaks[own]]
        chosen = [*first, *own[:1], *speaking[len(speaking) // 2 :][:1], *speaking[-1:]]
        chosen += [*own[-1:], *own[:_PASSAGES]]
        extents = [mentions.text.characters(mentions.starts[n], mentions.ends[n]) for n in chosen]
        extents += [stretch.extent for stretch in self._stretches[id][:_PASSAGES]]
        return sorted(list(dict.fromkeys(extents))[:_PASSAGES])

    def ask(self, character: Character, kind: QuestionKind) -> Question:
        nearness = self._find_nearness(character)
        candidates, vocatives = self._list_candidates(character, nearness), []
        # A narrator is known by what the others call them.
        for uses in map(self._list_mentions, candidates[: _PASSAGES - 1] * character.narrator):
            if len(uses := uses[self._is_vocative[uses]]):
                vocatives.append(int(uses[nearness[uses].argmax()]))
        passages = self._list_passages(character.id, vocatives)
        return Question(kind, character.id, candidates, self.words[character.id], passages)


def find_questions(analysis: TextAnalysis, record: Record) -> Iterator[Question]:
    """`analysis` must have a person for each of the record's characters."""
    finder, answered, weighed = (
        _QuestionFinder(analysis, record),
        list_answers(record, DISTINCT),
        [],
    )
    for character in record.cast or ():
        doubt, kind = finder.find_doubt(character)
        weight = finder.words[character.id] * doubt
        if doubt >= _MIN_DOUBT and weight >= _MIN_WEIGHT and character.id not in answered:
            weighed.append((weight, character, kind))
    for _, character, kind in sorted(weighed, key=lambda entry: -entry[0]):
        if (question := finder.ask(character, kind)).candidates or kind != "same":
            yield question
