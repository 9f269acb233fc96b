"""Lessons on who is another's alias: from gold, and free ones from names that rules have joined."""

from collections import defaultdict
from copy import copy

import numpy

from spacy_stwr.characters.casting.people import People
from spacy_stwr.characters.descriptions.aliases import Aliases
from spacy_stwr.characters.descriptions.resolution import Resolution
from spacy_stwr.characters.learning.lessons import DescriptionLesson, Tutor

# Two who converse this often are two, though gold's incomplete lists of names seem to join them.
_CONVERSING = 8
_LEAST_USES = 4
# The weights of the free lessons: of a name that was parted, and of one that stands alone.
_PARTED, _ALONE = 0.5, 0.15


def teach_aliases(tutor: Tutor) -> DescriptionLesson | None:
    """Call it once the descriptions are resolved, and before any aliases are."""
    resolution, ids = tutor.resolution, tutor.identify()
    aliases = Aliases(resolution.survey, resolution.people, resolution.of_mention[:-1])
    asked = numpy.array([person for person in aliases.list_asked().tolist() if person in ids])
    if not len(asked):
        return None
    questions = aliases.ask(asked)
    right = numpy.array([[ids.get(p) == ids[row[0]] for p in row] for row in questions.candidates])
    right &= (
        aliases.encounters["converse"].total(asked[:, None], questions.candidates) < _CONVERSING
    )
    right[:, 0] = ~right[:, 1:].any(axis=1)
    return DescriptionLesson(questions, right, numpy.ones(len(asked), dtype=numpy.float32))


def teach_parted(
    resolution: Resolution, random: numpy.random.Generator
) -> DescriptionLesson | None:
    """Part "Geert" from "Innstetten" again, and ask of every name whose it is."""
    survey, own = resolution.survey, resolution.of_mention[:-1].copy()
    table = list(resolution.people.table)
    twins: dict[int, int] = {}
    names: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for number, mention in enumerate(survey.mentions):
        if len(mention.names) == 1:
            names[int(own[number])][mention.names[0]].append(number)
    for person, uses in names.items():
        if rarer := [m for m in sorted(uses.values(), key=len)[:-1] if len(m) >= _LEAST_USES]:
            own[rarer[random.integers(len(rarer))]] = len(table)
            twins |= {person: len(table), len(table): person}
            table.append(copy(table[person]))
    aliases = Aliases(survey, People(table, own, {}), own)
    asked = numpy.array([p for p in aliases.list_asked().tolist() if table[p].is_named])
    if not twins or not len(asked):
        return None
    questions = aliases.ask(asked)
    right = numpy.array([row == twins.get(row[0], -2) for row in questions.candidates])
    right[:, 0] = ~right.any(axis=1)
    weights = numpy.where(right[:, 0], _ALONE, _PARTED).astype(numpy.float32)
    return DescriptionLesson(questions, right, weights)
