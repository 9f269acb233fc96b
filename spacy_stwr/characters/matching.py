"""Match the people whom the model finds with the characters of a record under review.

The text is analysed without the record's cast. If a found cast were treated as a user's, its "Frau"
of one scene would claim every "Frau" of the book.
"""

from collections import Counter, defaultdict
from copy import copy
from dataclasses import replace

import numpy

from spacy_stwr.arrays import Ints
from spacy_stwr.cast import Character
from spacy_stwr.characters.attribution import TextAnalysis, attribute
from spacy_stwr.characters.documents import without_characters
from spacy_stwr.characters.linking.given import GENDER_SIGNS
from spacy_stwr.characters.linking.people import NOBODY, STATED, People
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.weights import Weights
from spacy_stwr.corrections.manual import list_answers
from spacy_stwr.schema import CAST_LAYERS, NO_PERSON, Record


def _list_aliases(character: Character) -> set[str]:
    return {alias.casefold() for alias in (*character.names, *character.descriptions)}


def _add_people(people: People, number: int) -> People:
    """Return a copy with `number` more people, whom the text never mentions."""

    def extend(values: numpy.ndarray) -> numpy.ndarray:
        return numpy.append(values, values[-1:].repeat(number))

    return replace(
        people,
        heads=people.heads + [None] * number,
        gender_odds=extend(people.gender_odds),
        rivals=extend(people.rivals),
        rival_probs=extend(people.rival_probs),
    )


class _FoundCast:
    """What the model finds by itself. It is only told that the words in `names` are names."""

    def __init__(self, text: Text, record: Record, names: set[str], weights: Weights) -> None:
        given = [Character(f"name-{n}", name, [name]) for n, name in enumerate(sorted(names))]
        self.names = names
        self.analysis = TextAnalysis(
            text, without_characters(record.stretches or ()), given, weights
        )
        self._cast, stretches = attribute(self.analysis)
        self._stretches = {stretch.place: stretch for stretch in stretches}
        mentions = self.analysis.mentions
        self._spelled: dict[str, list[int]] = defaultdict(list)
        for number in range(len(mentions)):
            self._spelled[mentions.spell(number).casefold()].append(number)
        self._is_mentioned = numpy.bincount(text.ids, mentions.at[:-1] >= 0) > 0

    def list_missed(self, cast: list[Character]) -> set[str]:
        """The user's names that the text has, but that were never taken for a mention."""
        forms = self.analysis.mentions.text.numbers
        words = {word for c in cast if c.manual for name in c.names for word in name.split()[-1:]}
        return {w for w in words if w.istitle() and w in forms and not self._is_mentioned[forms[w]]}

    def _pair(self, record: Record) -> dict[int, str]:
        """Pair each person with the character who has most of their stretches, largest first.

        A character gets a second person only if it lists that person's name, as it does after a
        merge.
        """
        numbers = {character.id: person for person, character in self._cast.items()}
        cast = {character.id: character for character in record.cast or ()}
        shared: Counter[tuple[int, str]] = Counter()
        totals: Counter[int] = Counter()
        for stretch in record.stretches or ():
            for layer in CAST_LAYERS if (found := self._stretches.get(stretch.place)) else ():
                own, theirs = getattr(found, layer), getattr(stretch, layer)
                for one, other in zip(own, theirs, strict=False):
                    shared[numbers[one], other] += 1
                    totals[numbers[one]] += 1
        pairs: dict[int, str] = {}
        for (person, id), number in shared.most_common():
            is_listed = not _list_aliases(self._cast[person]).isdisjoint(_list_aliases(cast[id]))
            if 2 * number > totals[person] and (is_listed or id not in pairs.values()):
                pairs[person] = id
        # Someone whose few stretches have all been corrected is still in the cast.
        for person, found_one in self._cast.items():
            if person not in pairs and cast.get(found_one.id) == found_one:
                pairs[person] = found_one.id
        return pairs

    def _apply_aliases(self, own: Ints, cast: list[Character], numbers: dict[str, int]) -> Ints:
        """Each mention's person, once the names that the user has added or moved are applied."""
        own, listed = own.copy(), Counter(alias for c in cast for alias in _list_aliases(c))
        for character in (character for character in cast if character.manual):
            for alias in sorted(_list_aliases(character)):
                uses, person = self._spelled.get(alias, []), numbers[character.id]
                if listed[alias] == 1 and person not in own[uses]:
                    unlisted = {*own[uses].tolist()} - {*numbers.values(), NOBODY}
                    own[numpy.isin(own, list(unlisted))] = own[uses] = person
        return own

    def match(self, record: Record) -> TextAnalysis:
        cast, people, pairs = record.cast or [], self.analysis.people, self._pair(record)
        numbers = {id: person for person, id in reversed(pairs.items())}
        others = [character.id for character in cast if character.id not in numbers]
        numbers |= {id: person for person, id in enumerate(others, len(people))}
        people = _add_people(people, len(others))
        meant, deleted = people.list_numbers(), list_answers(record, NO_PERSON)
        meant[[person for person, c in self._cast.items() if c.id in deleted]] = NOBODY
        meant[list(pairs)] = [numbers[id] for id in pairs.values()]
        people = people.join(meant)
        for character in cast:
            if character.manual and character.gender in GENDER_SIGNS:
                people.gender_odds[numbers[character.id]] = STATED * GENDER_SIGNS[character.gender]
        analysis = copy(self.analysis)
        analysis.people = replace(
            people, of_mention=self._apply_aliases(people.of_mention, cast, numbers)
        )
        analysis.numbers = numbers
        vars(analysis).pop("timelines", None)
        return analysis


class Matcher:
    """Reads the text once, and again only for a name that it has overlooked."""

    def __init__(self, text: Text, record: Record, weights: Weights) -> None:
        self._text, self._weights = text, weights
        self._found = _FoundCast(text, record, set(), weights)
        self._latest: list[tuple[list[Character] | None, TextAnalysis]] = []

    def match(self, record: Record) -> TextAnalysis:
        """Return an analysis whose `numbers` has a person for each of the record's characters."""
        for cast, analysis in self._latest:
            if cast is record.cast:
                return analysis
        if missed := self._found.list_missed(record.cast or []) - self._found.names:
            self._found = _FoundCast(self._text, record, self._found.names | missed, self._weights)
        analysis = self._found.match(record)
        # An edit of the cast needs the analyses from before and after it.
        self._latest = [(record.cast, analysis), *self._latest[:1]]
        return analysis
