"""The inputs of each network, with the answers that gold allows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy

from spacy_stwr.arrays import Bools, Floats, Ints
from spacy_stwr.characters.attribution import TextAnalysis
from spacy_stwr.characters.dialogue.candidates import Candidates
from spacy_stwr.characters.dialogue.inference import run_first_pass
from spacy_stwr.characters.linking.gender import describe_genders
from spacy_stwr.characters.linking.names import list_names
from spacy_stwr.characters.linking.people import FIRST, NOBODY, STRANGER, People
from spacy_stwr.characters.linking.rounds import ALIASES, NAMES, prepare_round
from spacy_stwr.characters.network import Inputs, Network
from spacy_stwr.characters.timeline import PairCounts
from spacy_stwr.characters.training.labels import OUTSIDER, UNKNOWN, Labels
from spacy_stwr.schema import ADDRESSEES

# Someone without a name who never speaks matters less.
_SILENT = 0.3


class Examples:
    """Features as tables of 16-bit numbers, since many thousand examples are kept at once."""

    def __init__(self, inputs: Inputs) -> None:
        self.names, self.candidates = (list(inputs.shared), list(inputs.own)), inputs.candidates
        self.shared, self.own = (
            numpy.ascontiguousarray(table, numpy.float16) for table in inputs.tabulate(*self.names)
        )


class Choices(Examples):
    """`right` flags the right slots, or the right classes where there are no candidates."""

    def __init__(self, inputs: Inputs, right: Bools, weights: numpy.ndarray | None = None) -> None:
        super().__init__(inputs)
        self.right = right
        self.weights = numpy.ones(len(right)) if weights is None else weights


@dataclass
class Answers:
    """For some of a text's turns, given by `rows`.

    `right` is turns × 2 × slots, for speaker and addressee, and all true where gold is silent.
    `is_addressed` is 1 or 0 for whether a turn has an addressee, and -1 where that is unknown.
    """

    rows: Ints
    is_chained: Bools
    right: Bools
    is_addressed: Ints


class Turns(Examples):
    """`base` has the scores of an earlier pass, to which the network's own are added."""

    def __init__(self, inputs: Inputs, answers: Answers, base: Sequence[Floats] = ()) -> None:
        super().__init__(inputs)
        self.answers, self.base = answers, base


def make_gender_examples(labels: Labels) -> Choices | None:
    mentions, signs = labels.analysis.mentions, [claim.gender for claim in labels.claims]
    names = {name: numbers for name, numbers in list_names(mentions).items() if any(name)}
    gold = [labels.of_mention[numbers[0]] for numbers in names.values()]
    genders = numpy.array([signs[own] if 0 <= own < OUTSIDER else 0 for own in gold])
    if not genders.any():
        return None
    features = {name: own[genders != 0] for name, own in describe_genders(mentions, names).items()}
    return Choices(Inputs.without_candidates(features), genders[genders != 0, None] == [-1, 1])


def make_link_examples(
    name: str, people: People, all_labels: Sequence[Labels]
) -> Iterator[Choices]:
    """The examples of one round, from the people as they are before it."""
    asked, linker = prepare_round(name, people, all_labels[0].analysis.cooccurrences)
    for labels in all_labels if linker else ():
        gold = labels.identify(people)
        own = asked[gold[asked] != UNKNOWN]
        if not (linker and len(own)):
            continue
        inputs = linker.describe(own)
        others = inputs.candidates
        # Gold says nothing about a name that it does not list, or about a noun outside its passage.
        is_open = (gold[others] == UNKNOWN) & (
            (name in (NAMES, ALIASES)) | ~people.is_named[others]
        )
        others[is_open] = -1
        right = (gold[others] == gold[own, None]) & (others >= 0)
        right[:, 0] = ~right[:, 1:].any(axis=1) | (gold[own] == OUTSIDER)
        weights = numpy.sqrt(1 + people.speaks[own] + people.narrated[own] / 8).clip(
            max=8
        ) * right.any(axis=1)
        weights *= numpy.where(people.is_named[own] | (people.speaks[own] > 0), 1, _SILENT)
        yield Choices(inputs, right, weights * ((others >= 0).sum(axis=1) > 1))


def _choose_rows(labels: Labels, found: Candidates) -> Ints:
    """The labelled turns, and the chained ones that tie them together."""
    dialogue, labelled = found.dialogue, numpy.array(sorted(labels.of_turn), dtype=int)
    places = dialogue.place[labelled[dialogue.is_chained[labelled]], None] + numpy.arange(-3, 4)
    return numpy.union1d(labelled, dialogue.chain[places.clip(0, len(dialogue.chain) - 1)])


def _answer(labels: Labels, found: Candidates, rows: Ints, candidates: Ints) -> Answers:
    people, dialogue = found.people, found.dialogue
    gold = labels.identify(people)[candidates]
    # A nameless person also counts as each gold character who speaks under their noun.
    is_known = (labels.of_mention != UNKNOWN) & ~people.is_named[people.of_mention]
    is_known &= numpy.append(people.mentions.speaks, False)
    meant = PairCounts(people.of_mention[is_known], labels.of_mention[is_known])
    is_speaker = people.is_named | people.is_narrator | people.is_given | (people.speaks > 0)
    right = numpy.ones((len(rows), 2, candidates.shape[1]), dtype=bool)
    is_addressed = numpy.full(len(rows), -1)

    def find_slots(row: int, ids: Sequence[str], otherwise: int) -> Bools:
        numbers = [labels.numbers[id] for id in ids]
        slots = numpy.isin(gold[row], numbers) & (candidates[row] >= FIRST)
        # If a character was found twice, only the people with a name or a frame of their own count.
        if (slots & is_speaker[candidates[row]]).any():
            slots &= is_speaker[candidates[row]]
        elif numbers and not slots.any():
            slots = meant.get(candidates[row], numbers[0]) > 0
        return slots if slots.any() else candidates[row] == otherwise

    for row, number in enumerate(rows.tolist()):
        if not (label := labels.of_turn.get(number)):
            continue
        speaks = find_slots(row, label.characters, STRANGER)
        # The frame's mention is the right answer, even if linking has taken its noun for someone
        # else.
        framed = labels.of_mention[dialogue.mention[number]]
        if dialogue.is_framed[number] and framed in map(labels.numbers.get, label.characters):
            speaks = candidates[row] == found.linked[number]
        right[row, 0] = speaks
        if ADDRESSEES in labels.gold.annotated:
            is_addressed[row] = bool(label.addressees)
            hears = find_slots(row, label.addressees, NOBODY) & ~speaks
            right[row, 1] = hears if label.addressees and hears.any() else True
    return Answers(rows, dialogue.is_chained[rows], right, is_addressed)


def make_dialogue_examples(analysis: TextAnalysis, all_labels: Sequence[Labels]) -> Iterator[Turns]:
    found = analysis.find_candidates(analysis.turns)
    for labels in (labels for labels in all_labels if labels.of_turn):
        inputs = found.describe(rows := _choose_rows(labels, found))
        yield Turns(inputs, _answer(labels, found, rows, inputs.candidates))


def make_context_examples(
    analysis: TextAnalysis, all_labels: Sequence[Labels], first_pass: Network
) -> Iterator[Turns]:
    found = analysis.find_candidates(analysis.turns)
    first, context = run_first_pass(found, first_pass)
    for labels in (labels for labels in all_labels if labels.of_turn):
        inputs = context.describe(rows := _choose_rows(labels, found), first.pairs)
        answers = _answer(labels, found, rows, inputs.candidates)
        yield Turns(inputs, answers, (first.for_each[rows], first.for_all[rows]))
