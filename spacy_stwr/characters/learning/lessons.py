"""From a text with gold characters to the questions and answers for the networks."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy

from spacy_stwr.arrays import Bools, Floats, Ints, lie_within
from spacy_stwr.cast import MENTIONS, Character
from spacy_stwr.characters.casting.given import find_claimants, read_claim
from spacy_stwr.characters.casting.people import FIRST, NOBODY, STRANGER
from spacy_stwr.characters.casting.variants import find_variants
from spacy_stwr.characters.descriptions.resolution import Resolution
from spacy_stwr.characters.dialogue.evidence import Evidence
from spacy_stwr.characters.dialogue.exchange import Exchange
from spacy_stwr.characters.dialogue.presence import Presence
from spacy_stwr.characters.network import Questions
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.turns import make_turns
from spacy_stwr.characters.vocabulary import Vocabulary
from spacy_stwr.pairing import pair_extents
from spacy_stwr.schema import ADDRESSEES, Record, Stretch

# A description that gold only lists is a weaker label than one in a frame, and one that it lacks
# is weaker still.
_NARRATED, _LISTED, _UNLISTED = 0.6, 0.2, 0.08


@dataclass
class DescriptionLesson:
    questions: Questions
    right: Bools
    weights: Floats


@dataclass
class DialogueLesson:
    """A run of chained turns. `right` is turns × 2 × slots, and all true where gold is silent.

    `addressed` is 1 or 0 for whether a turn has an addressee, and -1 where that is unknown.
    """

    questions: Questions
    right: Bools
    addressed: Ints


class Tutor:
    """Reads a text as the component would, from `stretches` and `given`, with gold beside it."""

    def __init__(
        self,
        gold: Record,
        text: Text,
        stretches: Sequence[Stretch],
        vocabulary: Vocabulary,
        given: Sequence[Character],
    ) -> None:
        self.gold, self.turns = gold, make_turns(text, stretches)
        self.resolution = Resolution(text, self.turns, vocabulary, given)
        self.claims = [read_claim(character, vocabulary) for character in gold.cast or ()]
        labelled = [s for s in gold.stretches or () if s.characters and gold.is_checked(s)]
        outermost = [number for number, turn in enumerate(self.turns) if turn.outer < 0]
        pairs = pair_extents(
            [self.turns[n][1:3] for n in outermost],
            [text.find(s.start_char, s.end_char) for s in labelled],
        )
        self.labels = {outermost[ours]: labelled[theirs] for ours, theirs in pairs.items()}
        self._framing = {
            int(mention): label.characters[0]
            for number, label in self.labels.items()
            if self.turns[number].is_framed
            and len(label.characters) == 1
            and (mention := self.resolution.survey.mention_at[self.turns[number].speaker]) >= 0
        }
        self._meant = {
            int(mention): id
            for start, end, id in gold.meta.get(MENTIONS, ())
            if 0 <= start < len(text.text)
            and (mention := self.resolution.survey.mention_at[text.find(start, end)[0]]) >= 0
        }
        self._people = self._match_people()
        self._is_nameless = self.resolution.people.column("head")

    def _match_people(self) -> dict[str, list[int]]:
        """For each gold character, the people who stand for it."""
        survey, people = self.resolution.survey, self.resolution.people
        votes: dict[int, Counter[str]] = defaultdict(Counter)
        for mention, id in self._framing.items():
            votes[int(people.of_mention[mention])][id] += 1
        for mention, meant in self._meant.items():
            if meant and survey.is_described[mention]:
                votes[int(people.of_mention[mention])][meant] += 1
        for variant in find_variants(survey):
            claimants, _ = find_claimants(variant, self.claims)
            if len(claimants) == 1:
                votes[int(people.of_mention[variant.mentions[0]])][
                    self.claims[claimants[0]].character.id
                ] += 0.9  # type: ignore[assignment]
        matched = defaultdict(list)
        for number, person in enumerate(people.table[FIRST:], FIRST):
            if person.given:
                matched[person.given.id].append(number)
            elif person.head:
                lemma, gender = person.head.lemma, person.gender
                listed = (c for c in self.claims if lemma in c.heads and gender * c.gender >= 0)
                for id in {*votes[number], *(claim.character.id for claim in listed)}:
                    matched[id].append(number)
            elif votes[number]:
                matched[votes[number].most_common(1)[0][0]].append(number)
        return matched

    def identify(self) -> dict[int, str]:
        """After the resolution's `resolve`: the gold id of each person for whom that is clear."""
        table, own = self.resolution.people.table, self.resolution.of_mention
        ids = {p: id for id, people in self._people.items() for p in people if not table[p].head}
        votes: dict[int, Counter[str]] = defaultdict(Counter)
        for mention, id in self._framing.items():
            votes[int(own[mention])][id] += 1
        return ids | {p: found.most_common(1)[0][0] for p, found in votes.items() if table[p].head}

    def _find_slot(self, candidates: Ints, ids: Sequence[str], standing: numpy.ndarray) -> Bools:
        """The slots of those who stand for the characters: their names, and the best known."""
        slots = numpy.isin(candidates, [p for id in ids for p in self._people.get(id, ())])
        known = standing[candidates] * slots
        return slots & ((known == known.max()) | ~self._is_nameless[candidates])

    def _find_standing(self) -> numpy.ndarray:
        """For each person, how much the narration makes of them, as things are now resolved."""
        survey, size = self.resolution.survey, len(self._is_nameless)
        weights = ~survey.in_speech * (1 + 3 * survey.usage.speakers[survey.ends - 1])
        return numpy.bincount(self.resolution.of_mention[:-1], weights, size)

    def _label_description(self, number: int) -> tuple[list[str], float]:
        mention = self.resolution.survey.mentions[number]
        if id := self._framing.get(number):
            return [id], 1.0
        if number in self._meant:
            return list(filter(None, [self._meant[number]])), _NARRATED
        if not mention.head or mention.in_speech or self._meant:
            return [], 0.0
        ids = [
            c.character.id
            for c in self.claims
            if mention.head.lemma in c.heads and c.gender * mention.gender >= 0
        ]
        return ids, _UNLISTED if not ids else _LISTED * (len(ids) == 1)

    def teach_descriptions(self) -> DescriptionLesson | None:
        resolution, survey = self.resolution, self.resolution.survey
        asked = resolution.describer.list_asked()
        starts = survey.text.starts[survey.starts[asked]]
        asked = asked[lie_within(starts, starts + 1, self.gold.checked)]
        if not len(asked):
            return None
        questions = resolution.describer.ask(asked, resolution.find_coverage(survey.starts))
        labels = [self._label_description(number) for number in asked.tolist()]
        standing = self._find_standing()
        right = numpy.array(
            [
                self._find_slot(row, ids, standing)
                for row, (ids, _) in zip(questions.candidates, labels, strict=True)
            ]
        )
        right[:, 0] &= ~right[:, 1:].any(axis=1)
        right[:, 0] |= ~right.any(axis=1) & (questions.candidates[:, 0] >= 0)
        weights = numpy.array([weight for _, weight in labels], dtype=numpy.float32)
        return DescriptionLesson(questions, right, weights * right.any(axis=1))

    def teach_dialogue(self) -> DialogueLesson | None:
        """Call it after the resolution's `resolve`."""
        if not self.labels:
            return None
        exchange = Exchange(self.resolution.survey, self.turns)
        labels = [self.labels.get(exchange.numbers[row]) for row in exchange.chain.tolist()]
        (known,) = numpy.array([label is not None for label in labels]).nonzero()
        if not len(known):
            return None
        # Unlabelled turns stay only where they tie labelled ones together.
        kept = numpy.unique((known[:, None] + numpy.arange(-3, 4)).clip(0, len(labels) - 1))
        evidence = Evidence(Presence(self.resolution), exchange, numpy.full((len(exchange), 2), -1))
        questions = evidence.ask(exchange.chain[kept])
        right = numpy.ones((len(kept), 2, questions.candidates.shape[1]), dtype=bool)
        addressed, standing = numpy.full(len(kept), -1), self._find_standing()
        for row, label in enumerate(labels[place] for place in kept.tolist()):
            if label is None:
                continue
            speaks = self._find_slot(questions.candidates[row], label.characters, standing)
            speaks[STRANGER] = not speaks.any()
            right[row, 0] = speaks
            if ADDRESSEES in self.gold.annotated:
                addressed[row] = bool(label.addressees)
                if label.addressees:
                    hears = self._find_slot(questions.candidates[row], label.addressees, standing)
                    hears &= ~speaks
                    hears[NOBODY] = not hears.any()
                    right[row, 1] = hears
        return DialogueLesson(questions, right, addressed)
