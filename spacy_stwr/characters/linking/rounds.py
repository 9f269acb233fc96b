"""Join the clusters into people, in four rounds with a network each.

1. `names`: each name by itself. "Geert von Innstetten" is Innstetten.
2. `aliases`: what all of a person's names show together. "Geert" is Innstetten too.
3. `nouns`: in this scene, "der Baron" is Innstetten, or "der Wirt" is the one of the last scene.
4. `doubles`: now that each person has all their scenes, "die Konsulin" is Bethsy.

A person is joined with their best candidate if its probability reaches a threshold. Most of the
shipped thresholds are 0.5 or more, because a user can see a duplicate and merge it, but will not
notice a wrong merge. `vague_nouns` is lower, so a speaker such as "der Alte" may be joined with a
known person even if the network finds it more likely that they are someone new.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy

from spacy_stwr.arrays import Bools, Floats, Ints, softmax
from spacy_stwr.characters.linking.cooccurrences import Cooccurrences
from spacy_stwr.characters.linking.features import Linker
from spacy_stwr.characters.linking.given import find_claimants
from spacy_stwr.characters.linking.people import ALTERNATIVES, FIRST, People
from spacy_stwr.characters.network import Network
from spacy_stwr.characters.timeline import FAR, in_blocks
from spacy_stwr.characters.vocabulary import VAGUE

NAMES, ALIASES, NOUNS, DOUBLES = "names", "aliases", "nouns", "doubles"
# A name with fewer uses is rare.
_RARE = 3
# With fewer mentions, the last round knows no more about someone than the earlier rounds.
_MIN_USES = 4

_Selector = Callable[[People], Bools]


def _is_rare(people: People) -> Bools:
    """A rare name shows little by itself, so it usually waits for the second round."""
    return people.uses < _RARE


def _is_vague_speaker(people: People) -> Bools:
    """A speaker such as "der Alte" is a known person more often than "der Wirt" is."""
    is_vague = numpy.array([bool(head and head.category in VAGUE) for head in people.heads])
    return is_vague & (people.speaks > 0)


def _is_prominent(people: People) -> Bools:
    return (people.uses >= _MIN_USES) & (~people.is_nameless | (people.speaks > 0))


def _rank_by_uses(people: People) -> Ints:
    """Given characters rank highest, then the narrator, then names. Ties go by number of uses."""
    level = 1 * ~people.is_nameless + people.is_narrator + 3 * people.is_given
    return numpy.lexsort((-people.list_numbers(), people.uses + FAR * level)).argsort()


def _rank_by_appearance(people: People) -> Ints:
    """Nameless people rank below all others, and the later they appear, the lower."""
    return numpy.where(people.is_nameless & ~people.is_given, -1 - people.first_mentions, 0)


def _assign_unlisted_names(people: People) -> People:
    """Give the best partial match to each given character whose listed names never occur.

    A surname is not enough if the first name differs: "Anna Reber" does not match her brother.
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


def _assign_nouns(people: People) -> People:
    """Join each person who is still nameless with the given character who lists their noun.

    If several characters list the noun, each gets one person, starting with who speaks most.
    """
    meant, is_taken = people.list_numbers(), people.uses > 0
    (nameless,) = (people.is_linkable & people.is_nameless).nonzero()
    for own in sorted(nameless.tolist(), key=lambda own: -people.speaks[own]):
        first = people.mentions.all[people.first_mentions[own]]
        gender, claims = round(people.genders[own]), enumerate(people.claims, FIRST)
        claimants = [given for given, claim in claims if claim.has_noun(first, gender)]
        free = [given for given in claimants if len(claimants) == 1 or not is_taken[given]]
        if free:
            meant[own], is_taken[free[0]] = free[0], True
    return people.join(meant)


@dataclass(frozen=True)
class Round:
    """How one round works. The defaults are for a round that judges people by the whole text.

    `select` says who is asked about. They can only be joined with someone whom `rank` puts higher.
    `samples` and `compares_names` are passed to the Linker. `special_thresholds` maps the name of
    a threshold to the people for whom it replaces the round's own. With `keeps_alternatives`, each
    mention records whom else it may mean. `finish` runs at the end if the user has given a cast.
    """

    select: _Selector
    rank: Callable[[People], Ints] = _rank_by_uses
    samples: int = 8
    compares_names: bool = True
    special_thresholds: Mapping[str, _Selector] = field(default_factory=dict)
    keeps_alternatives: bool = False
    finish: Callable[[People], People] | None = None


ROUNDS = {
    NAMES: Round(lambda people: ~people.is_nameless, special_thresholds={"rare_names": _is_rare}),
    ALIASES: Round(lambda people: ~people.is_nameless, finish=_assign_unlisted_names),
    # One scene needs few samples, and its noun has no name to compare.
    NOUNS: Round(
        lambda people: people.is_nameless,
        rank=_rank_by_appearance,
        samples=3,
        compares_names=False,
        special_thresholds={"vague_nouns": _is_vague_speaker},
        keeps_alternatives=True,
    ),
    DOUBLES: Round(_is_prominent, finish=_assign_nouns),
}
THRESHOLDS = (*ROUNDS, *(name for own in ROUNDS.values() for name in own.special_thresholds))


def prepare_round(
    name: str, people: People, cooccurrences: Cooccurrences
) -> tuple[Ints, Linker | None]:
    """The people to ask about, the highest ranked first, and the Linker for their features."""
    plan = ROUNDS[name]
    priority = numpy.where(people.is_linkable | people.is_given, plan.rank(people), -2 * FAR)
    (asked,) = (people.is_linkable & plan.select(people) & (priority < priority.max())).nonzero()
    asked = asked[numpy.argsort(-priority[asked], kind="stable")]
    if not len(asked):
        return asked, None
    linker = Linker(
        people, cooccurrences, priority, samples=plan.samples, names=plan.compares_names
    )
    return asked, linker


def _score(linker: Linker, asked: Ints, network: Network) -> Iterator[tuple[int, list, list]]:
    """Each asked person, with their candidates and the probability of each."""
    for block in in_blocks(asked):
        inputs = linker.describe(block)
        scores = network.score(inputs)[0][..., 0]
        probs = softmax(numpy.where(inputs.candidates >= 0, scores, -1e9))
        others = inputs.candidates[:, 1:]
        yield from zip(block.tolist(), others.tolist(), probs[:, 1:].tolist(), strict=True)


def _join_likely(
    plan: Round, people: People, linker: Linker, scored: list[tuple], thresholds: Floats
) -> People:
    """Join each scored person with their best candidate, if it reaches that person's threshold.

    The probabilities of candidates who have become one person by then are added up.
    """
    meant, certainty = people.list_numbers().tolist(), numpy.ones_like(people.rival_probs)
    rivals = numpy.full((len(meant), ALTERNATIVES), -1)
    rival_probs = numpy.zeros(rivals.shape, dtype=numpy.float32)
    people = replace(people, rivals=people.rivals.copy(), rival_probs=people.rival_probs.copy())
    for own, others, probs in scored:
        totals: dict[int, float] = defaultdict(float)
        for other, prob in zip(others, probs, strict=True):
            totals[meant[other]] += prob
        ranked = sorted(totals, key=totals.__getitem__, reverse=True)
        is_likely = ranked[0] >= 0 and totals[ranked[0]] >= thresholds[own]
        if is_likely and linker.join_names(own, ranked[0]):
            meant[own] = ranked.pop(0)
            certainty[own] = totals[meant[own]]
        for slot, other in enumerate(ranked[:ALTERNATIVES]):
            rivals[own, slot], rival_probs[own, slot] = other, totals[other]
        people.rivals[own], people.rival_probs[own] = rivals[own, 0], rival_probs[own, 0]
    if plan.keeps_alternatives:
        people.alternatives = rivals[people.of_mention]
        people.alternative_probs = rival_probs[people.of_mention]
    return people.join(numpy.array(meant), certainty)


def link_round(
    name: str,
    people: People,
    cooccurrences: Cooccurrences,
    network: Network,
    thresholds: Mapping[str, float],
) -> People:
    plan, by_person = ROUNDS[name], numpy.full_like(people.rival_probs, thresholds[name])
    for special, select in plan.special_thresholds.items():
        by_person[select(people)] = thresholds[special]
    asked, linker = prepare_round(name, people, cooccurrences)
    if linker:
        # Joining changes the linker's names, so everyone is scored first.
        people = _join_likely(plan, people, linker, list(_score(linker, asked, network)), by_person)
    return plan.finish(people) if plan.finish and people.claims else people


def link(
    people: People,
    cooccurrences: Cooccurrences,
    networks: Mapping[str, Network],
    thresholds: Mapping[str, float],
) -> People:
    for name in ROUNDS:
        people = link_round(name, people, cooccurrences, networks[name], thresholds)
    return people
