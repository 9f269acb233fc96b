"""Free lessons for descriptions: put a made-up noun in the place of a name, and ask whom it means.

Gold has few nouns that a book uses often, and they matter most. If all of a person's names are
hidden, the noun is someone of its own. If some are left, it means the person who bears them.
"""

from dataclasses import replace

import numpy

from spacy_stwr.arrays import Bools
from spacy_stwr.characters.casting.people import find_people
from spacy_stwr.characters.descriptions.questions import MASK, Describer
from spacy_stwr.characters.descriptions.resolution import Resolution
from spacy_stwr.characters.learning.lessons import DescriptionLesson
from spacy_stwr.characters.vocabulary import Entry, Sort

_PEOPLE, _QUESTIONS, _LEAST_MENTIONS, _WEIGHT = 10, 15, 6, 0.3


def _choose_hidden(in_speech: Bools, random: numpy.random.Generator) -> Bools:
    """Which of a person's mentions to hide: all, all of the narrator's, or some of these."""
    chance = random.random()
    if chance < 0.5:
        return numpy.ones(len(in_speech), dtype=bool)
    return ~in_speech & (
        random.random(len(in_speech)) < (1 if chance < 0.6 else random.uniform(0.1, 0.6))
    )


def teach_masked(
    resolution: Resolution, random: numpy.random.Generator
) -> DescriptionLesson | None:
    survey, own = resolution.survey, resolution.people.of_mention
    counts = numpy.bincount(own[survey.is_named & ~survey.in_speech])
    mentions, cases = list(survey.mentions), []
    for person in random.permutation((counts >= _LEAST_MENTIONS).nonzero()[0])[:_PEOPLE].tolist():
        (numbers,) = ((own == person) & survey.is_named).nonzero()
        is_hidden = _choose_hidden(survey.in_speech[numbers], random)
        gender = int(numpy.sign(resolution.people.table[person].gender))
        noun = Entry(Sort.PERSON, gender, f"{MASK}{person}", f"{MASK}{person}")
        for number in numbers[is_hidden].tolist():
            mentions[number] = replace(mentions[number], names=(), titles=(noun,), gender=gender)
        told = random.permutation(numbers[is_hidden & ~survey.in_speech[numbers]])
        left = numbers[~is_hidden]
        if not len(left) and random.random() < 0.4:
            # A second, rarer noun means the same nameless person.
            told, left = numpy.split(told, [len(told) // 4])
            other = noun._replace(lemma=f"{noun.lemma}b")
            for number in told.tolist():
                mentions[number] = replace(mentions[number], titles=(other,))
        cases += [(number, left) for number in told[:_QUESTIONS]]
    if not cases:
        return None
    masked = survey.with_mentions(mentions)
    people = find_people(masked, [])
    asked = numpy.array([number for number, _ in cases])
    questions = Describer(masked, people).ask(asked, numpy.zeros(len(own), dtype=numpy.float32))
    right = numpy.array(
        [
            numpy.isin(row, people.of_mention[left])
            for row, (_, left) in zip(questions.candidates, cases, strict=True)
        ]
    )
    right[:, 0] = ~right.any(axis=1)
    return DescriptionLesson(questions, right, numpy.full(len(cases), _WEIGHT, dtype=numpy.float32))
