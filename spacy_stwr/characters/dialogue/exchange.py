"""The narrator's own stretches in their order, and what each shows without regard to any person."""

from collections.abc import Sequence

import numpy

from spacy_stwr.arrays import Bools, Ints
from spacy_stwr.characters import grammar
from spacy_stwr.characters.mentions.survey import Survey
from spacy_stwr.characters.network import Columns
from spacy_stwr.characters.timeline import closeness, scaled
from spacy_stwr.characters.turns import Turn
from spacy_stwr.schema import CHARACTERS, DIRECT, FREE_INDIRECT, REPORTED, THOUGHT, WRITING

# A less certain indirect or free indirect stretch has no say in its neighbours' speakers.
_SURE = 0.6
# With this share of speeches in marks, a text has marks as a rule.
_MARKED = 0.8
_CUES = {
    "replies": grammar.REPLIES,
    "continues": grammar.CONTINUATIONS,
    "asks": grammar.QUESTIONS,
    "opens": grammar.OPENINGS,
}
_SPEAKERS = {
    "i": grammar.FIRST_PERSON,
    "we": grammar.WE,
    "anyone": grammar.IMPERSONAL,
    "that_one": grammar.DEMONSTRATIVES,
}
# The features of a turn that its neighbours see too.
_SEEN = (
    *("is_direct", "is_thought", "is_framed", "by_name", "by_description", "by_pronoun", "by_i"),
    *("ends_in_question", "length", "goes_on", "new_paragraph", "pause", "replies", "continues"),
    *("is_familiar", "is_formal", "has_vocative", "is_answer", "frame_leads"),
)


def _is_chained(turn: Turn) -> bool:
    stretch = turn.stretch
    if stretch.type == DIRECT or stretch.is_given(CHARACTERS):
        return True
    return stretch.type != REPORTED and (stretch.score is None or stretch.score >= _SURE)


class Exchange:
    """Arrays over the outermost turns. Those in `chain` form the dialogue; the rest only hear it.

    `begin` and `finish` take in a turn's frames. `place` counts the chained turns before a turn,
    and `neighbour(step)` numbers the chained turn so many steps away, or is -1.
    """

    def __init__(self, survey: Survey, turns: Sequence[Turn]) -> None:
        self.survey, self.text = survey, survey.text
        self.numbers = [number for number, turn in enumerate(turns) if turn.outer < 0]
        self.turns = own = [turns[number] for number in self.numbers]
        self.is_chained = numpy.array(list(map(_is_chained, own)), dtype=bool)
        self.chain, self.place = (
            self.is_chained.nonzero()[0],
            self.is_chained.cumsum() - self.is_chained,
        )
        self.start, self.end, self.speaker = numpy.array(
            [(t.start, t.end, t.speaker) for t in own]
        ).T
        frames = [
            (t.frames[0][0], t.frames[-1][1]) if t.frames else (t.start, t.start) for t in own
        ]
        self.frame_start, self.frame_end = numpy.array(frames).T
        self.is_framed = numpy.array([turn.is_framed for turn in own])
        self.begin = numpy.minimum(self.start, self.frame_start)
        self.finish = numpy.maximum(self.end, self.frame_end)
        self.mention = survey.mention_at[self.speaker]
        self._words = [
            self.text.forms[at].lower() if at >= 0 else "" for at in self.speaker.tolist()
        ]
        self.pronoun = numpy.array([grammar.PRONOUN_GENDERS.get(word, 0) for word in self._words])
        self.columns = self._describe_speaker() | self._describe_words()
        self.columns |= self._describe_pause()

    def __len__(self) -> int:
        return len(self.turns)

    def neighbour(self, step: int) -> Ints:
        places = self.place + step - (step > 0) * ~self.is_chained
        is_there = (places >= 0) & (places < len(self.chain))
        return numpy.append(self.chain, -1)[numpy.where(is_there, places, -1)]

    def count(self, flags: Bools, starts: Ints, ends: Ints) -> Ints:
        places = flags.nonzero()[0]
        return (places.searchsorted(ends) - places.searchsorted(starts)).clip(min=0)

    def _describe_speaker(self) -> Columns:
        survey, stretches = self.survey, [turn.stretch for turn in self.turns]
        named, described = (
            numpy.append(f, False)[self.mention] for f in (survey.is_named, survey.is_described)
        )
        return {
            "is_direct": numpy.array([s.type == DIRECT for s in stretches]),
            "is_free": numpy.array([s.type == FREE_INDIRECT for s in stretches]),
            "is_thought": numpy.array([s.medium == THOUGHT for s in stretches]),
            "is_writing": numpy.array([s.medium == WRITING for s in stretches]),
            "is_framed": self.is_framed,
            "has_frame": self.frame_end > self.frame_start,
            "frame_leads": self.frame_start < self.start,
            "has_link": self.speaker >= 0,
            "link_is_near": closeness(abs(self.speaker - self.start), 300) * (self.speaker >= 0),
            "by_name": named & self.is_framed,
            "by_description": described & self.is_framed,
            "by_group": numpy.append(survey.is_plural, False)[self.mention] & self.is_framed,
            "by_pronoun": (self.pronoun != 0) & self.is_framed,
            **{
                f"by_{name}": numpy.array([word in forms for word in self._words]) & self.is_framed
                for name, forms in _SPEAKERS.items()
            },
            **{
                name: self.count(self.text.beginning_with(stems), self.frame_start, self.frame_end)
                > 0
                for name, stems in _CUES.items()
            },
        }

    def _describe_words(self) -> Columns:
        text, start, end = self.text, self.start, self.end
        first = numpy.minimum(start + ~text.is_word[start], len(text) - 1)
        vocatives = self.survey.starts[self.survey.is_vocative]
        return {
            "length": scaled(end - start),
            "ends_in_question": self.count(text.among({"?"}), numpy.maximum(end - 2, start), end)
            > 0,
            "has_question": self.count(text.among({"?"}), start, end) > 0,
            "exclaims": self.count(text.among({"!"}), start, end) > 0,
            "is_cut_off": self.count(text.among({"–", "..."}), end - 3, end) > 0,
            "is_answer": text.among(grammar.ANSWERS)[first],
            "begins_with_and": text.among({"und", "aber"})[first],
            "begins_small": ~text.is_capitalised[first],
            "has_mark": ~text.is_word[start],
            "is_closed": text.among({"“"})[end - 1],
            "says_i": self.count(text.among(grammar.FIRST_PERSON), start, end) > 0,
            "is_familiar": self.count(text.among(grammar.FAMILIAR), start, end) > 0,
            "is_formal": self.count(text.is_formal_address, start, end) > 0,
            "addresses_many": self.count(text.among({"euch"}), start, end) > 0,
            "has_vocative": vocatives.searchsorted(end) > vocatives.searchsorted(start),
        }

    def _describe_pause(self) -> Columns:
        """What lies between a turn and the one before."""
        text, last = self.text, self.neighbour(-1)
        is_first = last < 0
        ended, begin = numpy.where(is_first, 0, self.finish[last]), self.begin
        words = self.count(text.is_word, ended, begin)
        paragraphs = text.paragraph[self.start] - text.paragraph[self.end[last] - 1]
        utterances = numpy.array([t.stretch.utterance or -n for n, t in enumerate(self.turns, 1)])
        same_link = (self.speaker == self.speaker[last]) & (self.speaker >= 0)
        ends_paragraph = (
            text.paragraph[self.finish - 1] != text.paragraph[self.finish.clip(max=len(text) - 1)]
        )
        pronouns = self.pronoun * self.pronoun[last] * self.is_framed * self.is_framed[last]
        # An engine may end a speech at the closing mark of a quotation inside it.
        is_direct, has_mark = self.columns["is_direct"], self.columns["has_mark"]
        is_rest = is_direct & is_direct[last] & ~has_mark & (self.start - self.end[last] < 2)
        is_rest &= has_mark[is_direct].sum() > _MARKED * is_direct.sum()
        between = {
            "goes_on": (utterances == utterances[last]) | is_rest,
            "same_frame": same_link & self.is_framed,
            "same_link": same_link,
            "same_sentence": text.sentence[self.start] == text.sentence[self.end[last] - 1],
            "same_paragraph": paragraphs == 0,
            "new_paragraph": paragraphs == 1,
            "touches": self.start - self.end[last] < 2,
            "no_pause": words == 0,
            "pause": closeness(words, 600),
            "same_pronoun": pronouns > 0,
            "other_pronoun": pronouns < 0,
        }
        return {name: values * ~is_first for name, values in between.items()} | {
            "opens_paragraph": (begin == 0) | (text.paragraph[begin] != text.paragraph[begin - 1]),
            "ends_paragraph": ends_paragraph,
        }

    def look_around(self, columns: Columns, rows: Ints) -> Columns:
        """The values of the chained turns before and after the rows."""
        others = {step: self.neighbour(step)[rows] for step in (-1, 1)}
        return {
            f"{name}_{step}": values[other] * (other >= 0)
            for step, other in others.items()
            for name, values in columns.items()
        }

    def describe(self, rows: Ints) -> Columns:
        """The rows' own features, and some of their neighbours'."""
        own = {name: values[rows] for name, values in self.columns.items()}
        return own | self.look_around({name: self.columns[name] for name in _SEEN}, rows)
