"""What sets a long speech or a letter apart from a remark. Few turns, but most of the words."""

import numpy

from spacy_stwr.arrays import Ints
from spacy_stwr.characters import grammar
from spacy_stwr.characters.casting.people import FIRST
from spacy_stwr.characters.dialogue.exchange import Exchange
from spacy_stwr.characters.dialogue.presence import Presence
from spacy_stwr.characters.network import Columns
from spacy_stwr.characters.timeline import gather_nearby, scaled

# In units: the length at which a speech is half long, and how far the narration sums one up.
_LONG, _SEQUEL = 100, 16
# The features of a turn that its neighbours see too.
_SEEN = ("is_long", "is_read", "tells", "is_cut_off", "has_question")


def _describe_link(exchange: Exchange) -> Columns:
    """Signs that the engine has taken another noun of a long frame for the speaker."""
    text, speaker = exchange.text, exchange.speaker
    cues = numpy.array([t.stretch.cues[0][0] if t.stretch.cues else 0 for t in exchange.turns])
    cue, is_linked = text.ends.searchsorted(cues, side="right"), exchange.is_framed & (cues > 0)
    return {
        "cue_distance": scaled(abs(cue - speaker)) * is_linked,
        "cue_in_other_clause": (text.clause[cue] != text.clause[speaker]) & is_linked,
        "link_is_oblique": numpy.append(~exchange.survey.is_subject, False)[exchange.mention],
    }


def _describe_lead(exchange: Exchange) -> Columns:
    """Whether the sentence before a turn has someone read it, or announces it."""
    text, last, before = exchange.text, exchange.neighbour(-1), (exchange.start - 1).clip(0)
    # In "er las den Brief und rief:", what follows is not the letter.
    said = numpy.append(0, text.beginning_with(grammar.SAYING).nonzero()[0] + 1)
    lead = said[said.searchsorted(exchange.start, side="right") - 1]
    lead = numpy.maximum(lead, exchange.end[last] * (last >= 0))
    lead = numpy.maximum(lead, text.sentence.searchsorted(text.sentence[before]))
    reads, letters = (
        exchange.count(text.among(words), lead, exchange.start) > 0
        for words in (grammar.READING, grammar.LETTERS)
    )
    is_announced = text.among({":"})[before]
    return {"is_read": reads | (letters & is_announced), "is_announced": is_announced}


def _describe_length(exchange: Exchange) -> Columns:
    text, last, following = exchange.text, exchange.neighbour(-1), exchange.neighbour(1)
    resumed = numpy.where(following < 0, len(text), exchange.begin[following])
    finish, length = exchange.finish, exchange.end - exchange.start
    sequel, is_long = numpy.minimum(finish + _SEQUEL, resumed), length / (length + _LONG)
    told = exchange.count(text.among(grammar.TELLING), exchange.start, exchange.end)
    return {
        "is_summed_up": exchange.count(text.among(grammar.SUMMING_UP), finish, sequel) > 0,
        "is_long": is_long,
        "both_long": is_long * is_long[last] * (last >= 0),
        "tells": 3 * numpy.sqrt(told / (length + 10)),
    }


class Orations:
    """`known` is each turn's speaker where a frame or the user gives one, or -1."""

    def __init__(self, presence: Presence, exchange: Exchange, known: Ints) -> None:
        self._presence, self._exchange, self._known = presence, exchange, known
        self.columns = _describe_link(exchange) | _describe_lead(exchange)
        self.columns |= _describe_length(exchange)

    def describe(self, rows: Ints) -> Columns:
        own = {name: values[rows] for name, values in self.columns.items()}
        columns = self._exchange.columns | self.columns
        return own | self._exchange.look_around({name: columns[name] for name in _SEEN}, rows)

    def _find_talkers(self, rows: Ints, person: Ints) -> numpy.ndarray:
        """How much longer each one's known turns in this scene are than everyone's."""
        place = self._exchange.place
        (known,) = ((self._known >= 0) & self._exchange.is_chained).nonzero()
        indexes, offsets = gather_nearby(place[known], place[rows], 8, 8)
        others = known[indexes]
        weights = (others != rows[:, None]) / (1 + abs(offsets) / 10)
        lengths = self.columns["is_long"][others]
        lengths -= ((weights * lengths).sum(axis=1) / (weights.sum(axis=1) + 1e-6))[:, None]
        is_own = (self._known[others][:, None] == person[..., None]) * weights[:, None]
        return (is_own * lengths[:, None]).sum(axis=2) / (is_own.sum(axis=2) + 0.5)

    def describe_people(self, rows: Ints, person: Ints) -> Columns:
        presence, people = self._presence, self._presence.people
        is_long, finish = self.columns["is_long"][rows, None], self._exchange.finish[rows, None]
        talks = self._find_talkers(rows, person)
        is_crowd = people.column("is_group") | people.column("is_thing")
        columns = {
            "talks": 4 * talks,
            "talks_likewise": 16 * talks * (is_long - 0.2),
            "long_for_a_crowd": 2 * is_long * is_crowd[person],
            "long_for_a_noun": 2 * is_long * people.column("head")[person],
            "long_for_a_mute": 2 * is_long / (1 + presence.relations.speaks[person]),
            "owner_after": presence.owners.count(person, finish, finish + 12) > 0,
        }
        return {name: values * (person >= FIRST) for name, values in columns.items()}
