"""Join the clusters into people, in four rounds with a network each.

1. `names`: each name by itself. "Geert von Innstetten" is Innstetten.
2. `aliases`: what all of a person's names show together. "Geert" is Innstetten too.
3. `nouns`: in this scene, "der Baron" is Innstetten, or "der Wirt" is the one of the last scene.
4. `doubles`: now that each has all their scenes, "die Konsulin" is Bethsy.

Two are joined only where the network is sure enough. A user can see a double and merge it, but
will not find a wrong merger.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy

from spacy_stwr.arrays import Floats, Ints, softmax
from spacy_stwr.characters.linking.encounters import Meetings
from spacy_stwr.characters.linking.features import Linker
from spacy_stwr.characters.linking.given import find_claimants
from spacy_stwr.characters.linking.name_features import Names
from spacy_stwr.characters.linking.people import ALTERNATIVES, FIRST, People
from spacy_stwr.characters.network import Network
from spacy_stwr.characters.timeline import FAR, in_blocks
from spacy_stwr.characters.vocabulary import VAGUE

NAMES, ALIASES, NOUNS, DOUBLES = ROUNDS = ("names", "aliases", "nouns", "doubles")
# A speaker such as "der Alte" or "der junge Mann" is more often someone known than "der Wirt" is.
VAGUE_NOUNS = "vague_nouns"
# A name with so few uses shows little by itself, and mostly waits for the second round.
RARE_NAMES, _RARE = "rare_names", 3
THRESHOLDS = (*ROUNDS, RARE_NAMES, VAGUE_NOUNS)
# With fewer mentions, the last round knows no more of someone than the others.
_LEAST_USES = 4


def prepare_round(name: str, people: People, meetings: Meetings) -> tuple[Ints, Linker | None]:
    """The people to ask about, in the order of their standing, and what describes them."""
    mentions, has_name = people.mentions, people.is_named | people.is_narrator
    is_asked = (people.uses > 0) & ~people.is_given
    is_asked[people.noun_of] = False
    may_be_meant = is_asked | people.is_given
    if name == NOUNS:
        first = numpy.full(len(people) + 1, FAR)
        first[people.of_mention[-2::-1]] = numpy.arange(len(mentions))[::-1]
        standing = numpy.where(has_name | people.is_given, 0, -1 - first)
        is_asked &= ~has_name
    else:
        weight = people.uses + FAR * (has_name + people.is_narrator * 1 + 3 * people.is_given)
        standing = numpy.lexsort((-people.list_numbers(), weight)).argsort()
        is_asked &= people.uses >= _LEAST_USES if name == DOUBLES else has_name
        is_asked &= has_name | (people.speaks > 0)
    standing = numpy.where(may_be_meant, standing, -2 * FAR)
    (asked,) = (is_asked & (standing < standing.max())).nonzero()
    asked = asked[numpy.argsort(-standing[asked], kind="stable")]
    if not len(asked):
        return asked, None
    # One scene needs few samples, and its noun has no name to compare.
    samples = 3 if name == NOUNS else 8
    return asked, Linker(people, meetings, standing, samples=samples, names=name != NOUNS)


def _join_likely(
    names: Names | None, people: People, asked: Ints, others: Ints, chances: Floats, least: Floats
) -> People:
    """Join each with the likeliest other, if that probability is at least their `least`.

    Candidates who have become one person by then add up.
    """
    meant, certainty = people.list_numbers().tolist(), numpy.ones_like(people.doubts)
    rivals = numpy.full((len(meant), ALTERNATIVES), -1)
    doubts = numpy.zeros(rivals.shape, dtype=numpy.float32)
    for own, row, values in zip(asked.tolist(), others.tolist(), chances.tolist(), strict=True):
        totals: dict[int, float] = defaultdict(float)
        for other, chance in zip(row[1:], values[1:], strict=True):
            totals[meant[other]] += chance
        ranked = sorted(totals, key=totals.__getitem__, reverse=True)
        is_likely = ranked[0] >= 0 and totals[ranked[0]] >= least[own]
        if is_likely and (not names or names.add_if_possible(own, ranked[0])):
            meant[own] = ranked.pop(0)
            certainty[own] = totals[meant[own]]
        for slot, other in enumerate(ranked[:ALTERNATIVES]):
            rivals[own, slot], doubts[own, slot] = other, totals[other]
    people = replace(people, rivals=people.rivals.copy(), doubts=people.doubts.copy())
    people.rivals[asked], people.doubts[asked] = rivals[asked, 0], doubts[asked, 0]
    if not names:
        people.alternatives = rivals[people.of_mention]
        people.alternative_chances = doubts[people.of_mention]
    return people.join(numpy.array(meant), certainty)


def _give_unlisted_names(people: People) -> People:
    """A given character whom the text never calls as listed gets the best partial match.

    A surname is not enough for someone with another first name: "Anna Reber" is no brother.
    """
    meant, taken = people.list_numbers(), set((people.uses * people.is_given).nonzero()[0].tolist())
    found: dict[int, Counter[int]] = defaultdict(Counter)
    others = set()
    for name, numbers in people.names.items():
        own = int(people.of_mention[numbers[0]])
        claimants, _ = find_claimants(name, people.genders[own], people.claims)
        if name.first and not claimants:
            others.add(own)
        elif len(claimants) == 1 and not people.is_given[own]:
            found[FIRST + claimants[0]][own] += len(numbers)
    for given, uses in found.items():
        free = [own for own, _ in uses.most_common() if own not in others and meant[own] == own]
        if free and given not in taken:
            meant[free[0]] = given
    return people.join(meant)


def _give_nouns(people: People) -> People:
    """Whoever is still nameless goes to the given character who lists their noun.

    Where several list it, they get one each, in the order of how often these speak.
    """
    meant, is_taken = people.list_numbers(), people.uses > 0
    is_open = (people.uses > 0) & ~(people.is_named | people.is_narrator | people.is_given)
    is_open[people.noun_of] = False
    firsts = dict(zip(people.of_mention[-2::-1].tolist(), people.mentions.all[::-1], strict=True))
    for own in sorted(is_open.nonzero()[0].tolist(), key=lambda own: -people.speaks[own]):
        gender, claims = round(people.genders[own]), enumerate(people.claims, FIRST)
        claimants = [given for given, claim in claims if claim.has_noun(firsts[own], gender)]
        free = [given for given in claimants if len(claimants) == 1 or not is_taken[given]]
        if free:
            meant[own], is_taken[free[0]] = free[0], True
    return people.join(meant)


def link_round(
    name: str, people: People, meetings: Meetings, network: Network, thresholds: Mapping[str, float]
) -> People:
    least = numpy.full_like(people.doubts, thresholds[name])
    if name == NAMES:
        least[people.uses < _RARE] = thresholds[RARE_NAMES]
    elif name == NOUNS:
        is_vague = numpy.array([bool(head and head.sort in VAGUE) for head in people.heads])
        least[is_vague & (people.speaks > 0)] = thresholds[VAGUE_NOUNS]
    asked, linker = prepare_round(name, people, meetings)
    if linker:
        others, chances = [], []
        for block in in_blocks(asked):
            inputs = linker.describe(block)
            scores = network.score(inputs)[0][..., 0]
            others.append(inputs.candidates)
            chances.append(softmax(numpy.where(inputs.candidates >= 0, scores, -1e9)))
        people = _join_likely(
            linker.names, people, asked, numpy.vstack(others), numpy.vstack(chances), least
        )
    finish = {ALIASES: _give_unlisted_names, DOUBLES: _give_nouns}.get(name)
    return finish(people) if finish and people.claims else people


def link(
    people: People,
    meetings: Meetings,
    networks: Mapping[str, Network],
    thresholds: Mapping[str, float],
) -> People:
    for name in ROUNDS:
        people = link_round(name, people, meetings, networks[name], thresholds)
    return people
