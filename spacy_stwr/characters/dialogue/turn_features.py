"""The sequence of turns, and those features of a turn that do not depend on a candidate."""

from collections.abc import Sequence

import numpy

from spacy_stwr.arrays import Bools, Ints
from spacy_stwr.characters import grammar
from spacy_stwr.characters.mentions.table import Mentions
from spacy_stwr.characters.network import Features
from spacy_stwr.characters.text import shifted
from spacy_stwr.characters.timeline import closeness, scaled
from spacy_stwr.characters.turns import Turn
from spacy_stwr.schema import CHARACTERS, DIRECT, FREE_INDIRECT, REPORTED, THOUGHT, WRITING

# An indirect or free indirect stretch below this score does not affect its neighbours' speakers.
_SURE = 0.6
_CUES = {
    "replies": grammar.REPLIES,
    "continues": grammar.CONTINUATIONS,
    "asks": grammar.QUESTIONS,
    "hears": grammar.HEARING,
}
_SPEAKERS = {
    "i": grammar.FIRST_PERSON | {"i", "ick", "ik"},
    "we": grammar.WE,
    "you": grammar.FAMILIAR | {"euch", "ihr"},
    "anyone": grammar.IMPERSONAL | grammar.INDEFINITE,
    "that_one": grammar.DEMONSTRATIVES,
    "the_other": grammar.OTHERS,
    "object": {"ihm", "ihn", "ihr", "mir", "mich", "dir", "dich", "ihnen"},
}
# The features of a turn that its neighbours see too.
_SEEN = (
    *("is_direct", "is_thought", "is_framed", "by_name", "by_description", "by_pronoun", "by_i"),
    *("ends_in_question", "length", "goes_on", "new_paragraph", "pause", "replies", "continues"),
    *("is_familiar", "is_formal", "has_vocative", "frame_leads", "same_paragraph"),
    "ends_paragraph",
)


def _is_chained(turn: Turn) -> bool:
    stretch = turn.stretch
    if turn.outer >= 0 or stretch.type == REPORTED:
        return False
    is_sure = stretch.score is None or stretch.score >= _SURE or stretch.is_given(CHARACTERS)
    return stretch.type == DIRECT or is_sure


class Dialogue:
    """Arrays with a value for each turn.

    The turns in `chain` are decided jointly. The others depend on the chain, but do not affect it.
    `begin` and `finish` include a turn's frames. `place` counts the chained turns before a turn.
    `voice` is the index of the nearest direct turn around a turn, or -1. That turn determines who
    "ich" and "du" are.
    """

    def __init__(self, mentions: Mentions, turns: Sequence[Turn]) -> None:
        self.mentions, self.text, self.turns = mentions, mentions.text, turns
        self.is_chained = numpy.array(list(map(_is_chained, turns)), dtype=bool)
        (self.chain,) = self.is_chained.nonzero()
        self.place = self.is_chained.cumsum() - self.is_chained
        self.start, self.end, self.speaker, self.outer = numpy.array(
            [(turn.start, turn.end, turn.speaker, turn.outer) for turn in turns]
        ).T
        self.level, self.voice = numpy.ones(len(turns), dtype=int), self.outer.copy()
        for row in (self.outer >= 0).nonzero()[0].tolist():
            self.level[row] += self.level[outer := self.outer[row]]
            self.voice[row] = outer if turns[outer].stretch.type == DIRECT else self.voice[outer]
        frames = [(t.frames[0][0], t.frames[-1][1]) if t.frames else (t.start,) * 2 for t in turns]
        self.frame_start: Ints = numpy.array(frames)[:, 0]
        self.frame_end: Ints = numpy.array(frames)[:, 1]
        self.is_framed = numpy.array([turn.is_framed for turn in turns])
        self.begin = numpy.minimum(self.start, self.frame_start)
        self.finish = numpy.maximum(self.end, self.frame_end)
        self.mention = mentions.at[self.speaker]
        self._words = [self.text.forms[at].lower() if at >= 0 else "" for at in self.speaker]
        self.pronoun = numpy.array(list(map(self._find_gender, range(len(turns)))))
        self._neighbours = {step: self._find_neighbours(step) for step in (-1, 1)}
        self.features = self._describe_speaker() | self._describe_frame() | self._describe_words()
        self.features |= self._describe_pause()

    def __len__(self) -> int:
        return len(self.turns)

    def _find_gender(self, row: int) -> int:
        word, at = self._words[row], self.speaker[row]
        if word in grammar.OTHERS:
            word = self.text.forms[at - 1].lower()
        is_formal = self.outer[row] >= 0 and self.text.is_formal_address[at]
        return 0 if is_formal or self.mention[row] >= 0 else grammar.PRONOUN_GENDERS.get(word, 0)

    def _find_neighbours(self, step: int) -> Ints:
        places = self.place + step - (step > 0) * ~self.is_chained
        is_there = (places >= 0) & (places < len(self.chain))
        return numpy.append(self.chain, -1)[numpy.where(is_there, places, -1)]

    def neighbour(self, step: int) -> Ints:
        """The chained turn before (-1) or after (1) each turn, or -1."""
        return self._neighbours[step]

    def count(self, flags: Bools, starts: Ints, ends: Ints) -> Ints:
        (places,) = flags.nonzero()
        return numpy.maximum(places.searchsorted(ends) - places.searchsorted(starts), 0)

    def _describe_speaker(self) -> Features:
        mentions, framed, speaker = self.mentions, self.is_framed, self.speaker
        stretches, has_link = [turn.stretch for turn in self.turns], speaker >= 0
        named, described, plural, subject = (
            numpy.append(flags, False)[self.mention]
            for flags in (
                mentions.is_named,
                mentions.is_described,
                mentions.is_plural,
                mentions.is_subject,
            )
        )
        is_formal = self.text.is_formal_address[speaker] & has_link
        return {
            "is_direct": numpy.array([s.type == DIRECT for s in stretches]),
            "is_free": numpy.array([s.type == FREE_INDIRECT for s in stretches]),
            "is_reported": numpy.array([s.type == REPORTED for s in stretches]),
            "is_thought": numpy.array([s.medium == THOUGHT for s in stretches]),
            "is_writing": numpy.array([s.medium == WRITING for s in stretches]),
            "score": numpy.array([s.score or 1.0 for s in stretches]),
            "is_inside": self.outer >= 0,
            "is_in_speech": self.voice >= 0,
            "is_framed": framed,
            "has_link": has_link,
            "link_is_near": closeness(abs(speaker - self.start), 300) * has_link,
            "link_is_inside": (self.start <= speaker) & (speaker < self.end),
            "link_is_oblique": ~subject & (self.mention >= 0),
            "by_name": named & framed,
            "by_description": described & framed,
            "by_group": plural & framed,
            "by_pronoun": (self.pronoun != 0) & framed,
            "by_formal_you": is_formal,
            "by_thing": framed
            & (self.mention < 0)
            & self.text.is_capitalised[speaker]
            & ~is_formal,
            **{
                f"by_{name}": numpy.array([word in forms for word in self._words]) & framed
                for name, forms in _SPEAKERS.items()
            },
        }

    def _describe_frame(self) -> Features:
        text, speaker = self.text, self.speaker
        cues = numpy.array([t.stretch.cues[0][0] if t.stretch.cues else 0 for t in self.turns])
        cue = text.ends.searchsorted(cues, side="right").clip(max=len(text) - 1)
        is_linked = self.is_framed & (cues > 0) & ~numpy.array([t.is_letter for t in self.turns])
        is_reported: Bools = numpy.array([turn.stretch.type == REPORTED for turn in self.turns])
        start = numpy.where(is_reported, self.begin, self.frame_start)
        end = numpy.where(is_reported, self.finish, self.frame_end)
        is_self, is_saying = text.among({"sich", "mir"}), text.beginning_with(grammar.TO_ONESELF)
        is_alone = shifted(text.among({"zu", "bei", "für", "vor"}), 1) & text.among({"sich"})
        is_alone |= text.among({"sich"}) & (shifted(is_saying, 1) | shifted(is_saying, 2))
        is_alone |= is_self & shifted(text.among({"ich"}), 1) & shifted(is_saying, 2)
        return {
            "has_frame": self.frame_end > self.frame_start,
            "frame_leads": self.frame_start < self.start,
            "is_announced": text.among({":"})[(self.start - 1).clip(0)],
            "cue_in_other_clause": (text.clause[cue] != text.clause[speaker]) & is_linked,
            # An imperative begins with its verb: "Sag mir", "Erzählen Sie".
            "cue_leads": (cues > 0) & (text.is_initial[cue] | shifted(text.ends_clause, 1)[cue]),
            "cue_has_no_ending": (cues > 0) & ~text.where(lambda form: form[-1] in "tenr")[cue],
            "cue_is_noun": (cues > 0) & text.is_capitalised[cue] & ~text.is_initial[cue],
            "link_follows_cue": speaker == cue + 1,
            "to_oneself": self.count(is_alone, start, end) > 0,
            **{
                name: self.count(text.beginning_with(stems), start, end) > 0
                for name, stems in _CUES.items()
            },
            **{
                name: self.count(text.among(words), start, end) > 0
                for name, words in [
                    ("to_me", {"mir", "mich"}),
                    ("to_you", {"dir", "dich", "ihnen"}),
                ]
            },
        }

    def _describe_words(self) -> Features:
        text, start, end = self.text, self.start, self.end
        first = numpy.minimum(start + ~text.is_word[start], len(text) - 1)
        vocatives = self.mentions.starts[self.mentions.is_vocative]
        is_you = text.among(grammar.FAMILIAR) | text.is_formal_address
        return {
            "length": scaled(end - start),
            "ends_in_question": self.count(text.among({"?"}), (end - 2).clip(start), end) > 0,
            "begins_small": ~text.is_capitalised[first],
            "has_mark": ~text.is_word[start],
            "says_i": self.count(text.among(grammar.FIRST_PERSON), start, end) > 0,
            "is_familiar": self.count(text.among(grammar.FAMILIAR), start, end) > 0,
            "is_formal": self.count(text.is_formal_address, start, end) > 0,
            "has_vocative": vocatives.searchsorted(end) > vocatives.searchsorted(start),
            # People who talk to each other say "du" or "Sie", and ask. Sources in the news do not.
            "talk_nearby": scaled(
                self.count(is_you | text.among({"?", "!"}), start - 300, end + 300)
            ),
            "text_length": numpy.full(len(self), scaled(numpy.array(len(text) / 100)).clip(max=1)),
        }

    def _describe_pause(self) -> Features:
        """What lies between a turn and the one before."""
        text, last = self.text, self.neighbour(-1)
        has_last = (last >= 0) & (self.outer < 0)
        ended, begin, finish = numpy.where(has_last, self.finish[last], 0), self.begin, self.finish
        words = self.count(text.is_word, ended, begin)
        paragraphs = text.paragraph[self.start] - text.paragraph[self.end[last] - 1]
        utterances = numpy.array([t.stretch.utterance or -n for n, t in enumerate(self.turns, 1)])
        same_link = (self.speaker == self.speaker[last]) & (self.speaker >= 0)
        pronouns = self.pronoun * self.pronoun[last] * self.is_framed * self.is_framed[last]
        after = finish.clip(max=len(text) - 1)
        between = {
            "goes_on": utterances == utterances[last],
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
        return {name: values * has_last for name, values in between.items()} | {
            "opens_paragraph": (begin == 0) | (text.paragraph[begin] != text.paragraph[begin - 1]),
            "ends_paragraph": text.paragraph[finish - 1] != text.paragraph[after],
        }

    def describe(self, rows: Ints) -> Features:
        """The rows' own features, and some of their neighbours'."""
        features = {name: values[rows] for name, values in self.features.items()}
        for step in (-1, 1):
            other = self.neighbour(step)[rows]
            is_there = (other >= 0) & (self.outer[rows] < 0)
            features |= {f"{name}_{step}": self.features[name][other] * is_there for name in _SEEN}
        return features
