"""Everyone whom a text mentions, as a table, and whose each mention is at first sight."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy

from spacy_stwr.arrays import Ints
from spacy_stwr.cast import GROUP, Character
from spacy_stwr.characters.casting.given import Claim, find_claimants
from spacy_stwr.characters.casting.joining import join_variants
from spacy_stwr.characters.casting.variants import Variant, find_variants
from spacy_stwr.characters.mentions.relations import find_appositions
from spacy_stwr.characters.mentions.survey import Survey
from spacy_stwr.characters.vocabulary import PERSONS, Entry, make_key

# The first two of every table stand for someone whom the text does not offer, and for nobody.
STRANGER, NOBODY, FIRST = 0, 1, 2
_SYNONYMS = {
    make_key(word): words
    for words in [
        "Mutter Mama Mamachen Mutti Mütterchen Mutterchen",
        "Vater Papa Vati Väterchen",
        "Großmutter Großmama Oma",
        "Großvater Großpapa Opa",
        "Onkel Oheim Ohm",
        "Tante Tantchen",
    ]
    for word in words.split()
}


@dataclass
class Person:
    """`head` is the noun of one who has no name. `titles` counts those before the name."""

    gender: float = 0.0
    is_named: bool = False
    is_narrator: bool = False
    is_group: bool = False
    is_thing: bool = False
    head: Entry | None = None
    titles: Counter[Entry] = field(default_factory=Counter)
    claim: Claim | None = None

    @property
    def given(self) -> Character | None:
        return self.claim.character if self.claim else None


@dataclass
class People:
    """`of_mention` is each mention's person. A description has the nameless one of its noun.

    `claimants` has, for a mention that a user's cast gives to several, the people to choose from.
    """

    table: list[Person]
    of_mention: Ints
    claimants: dict[int, list[int]]

    def column(self, name: str, kind: type = bool) -> numpy.ndarray:
        """An attribute of every person, and a last 0 for the number -1."""
        return numpy.array([*(kind(getattr(person, name)) for person in self.table), kind(0)])


def _add_variants(person: Person, variants: list[Variant], survey: Survey) -> None:
    weights = [len(v.mentions) ** 0.5 * abs(v.gender) + 1e-6 for v in variants]
    person.gender = person.gender or float(
        numpy.average([v.gender for v in variants], weights=weights)
    )
    for variant in variants:
        person.is_named |= any(variant.name)
        person.is_narrator |= not any(variant.name)
        # A short name in capitals is that of a body, such as the UNO.
        wording = survey.wording(variant.mentions[0], titles=False) if any(variant.name) else ""
        person.is_thing = len(variants) == 1 and wording.isupper() and len(wording) < 6
        for number in variant.mentions:
            person.titles.update(survey.mentions[number].titles)


def _assign_groups(
    groups: list[list[int]], variants: list[Variant], found: list[tuple[list[int], bool]]
) -> list[int]:
    """For each group of variants, the number of the claim that it belongs to, or -1.

    A claim has the groups with a name that it lists. A part of its name gives it a group that has
    no other first name. A bare surname does so only where it has no group yet: "Anna Reber" is not
    also "Reber", who may be her brother.
    """
    owners = [-1] * len(groups)
    for is_listed, needs_first in ((True, False), (False, True), (False, False)):
        for index, group in enumerate(groups):
            fitting = [n for n in group if len(found[n][0]) == 1 and found[n][1] == is_listed]
            fitting = [n for n in fitting if variants[n].name.first or not needs_first]
            if owners[index] >= 0 or not fitting:
                continue
            (claim,) = found[fitting[0]][0]
            is_other = any(variants[n].name.first and claim not in found[n][0] for n in group)
            if is_listed or not (is_other or (not needs_first and claim in owners)):
                owners[index] = claim
    return owners


def _add_named(people: People, survey: Survey, claims: Sequence[Claim]) -> None:
    variants = find_variants(survey)
    found = [find_claimants(variant, claims) for variant in variants]
    listers = [own[0] if len(own) == 1 and is_listed else -1 for own, is_listed in found]
    groups = join_variants(survey, variants, listers)
    for group, owner in zip(groups, _assign_groups(groups, variants, found), strict=True):
        if owner < 0:
            people.table.append(Person())
        own = FIRST + owner if owner >= 0 else len(people.table) - 1
        _add_variants(people.table[own], [variants[n] for n in group], survey)
        for number in group:
            people.of_mention[variants[number].mentions] = own
            claimants, is_listed = found[number]
            if len(claimants) > 1 and (is_listed or owner < 0):
                choice = [FIRST + claimant for claimant in claimants]
                people.claimants |= dict.fromkeys(variants[number].mentions, choice)


def _find_usual_nouns(survey: Survey, claims: Sequence[Claim]) -> dict[str, Entry]:
    """For each of the narration's words for one relative, the one that it uses most."""
    claimed = {lemma for claim in claims for lemma in claim.heads}
    told = Counter(m.head for m in survey.mentions if m.head and not m.in_speech)
    usual: dict[str, Entry] = {}
    heads = [h for h, _ in told.most_common() if h.lemma in _SYNONYMS and h.lemma not in claimed]
    return {head.lemma: usual.setdefault(_SYNONYMS[head.lemma], head) for head in heads}


def _add_nameless(people: People, survey: Survey, claims: Sequence[Claim]) -> None:
    numbers: dict[tuple[str, int, bool], int] = {}
    nouns = _find_usual_nouns(survey, claims)
    usual: Counter[str] = Counter()
    for mention in survey.mentions:
        usual[mention.head.lemma if mention.head else ""] += mention.gender
    for number, mention in enumerate(survey.mentions):
        if head := mention.head:
            head = nouns.get(head.lemma, head)
            gender = mention.gender or int(numpy.sign(usual[head.lemma])) * (not mention.is_plural)
            key = (head.lemma, gender, mention.is_plural)
            if key not in numbers:
                numbers[key] = len(people.table)
                people.table.append(Person(gender, is_group=mention.is_plural, head=head))
                people.table[-1].is_thing = head.sort not in PERSONS
            people.of_mention[number] = numbers[key]


def _add_appositions(people: People, survey: Survey) -> None:
    """The noun in "Karin Wessel, die Ministerin" is as much her title as in "Ministerin Wessel"."""
    if not (survey.is_named.any() and survey.is_described.any()):
        return
    for pair in enumerate(find_appositions(survey).tolist()):
        if pair[1] >= 0:
            named, described = pair if survey.is_named[pair[0]] else pair[::-1]
            person, mention = people.table[people.of_mention[named]], survey.mentions[described]
            if mention.head and not mention.in_speech and mention.gender * person.gender >= -0.3:
                person.titles[mention.head] += 1


def find_people(survey: Survey, claims: Sequence[Claim]) -> People:
    """The given characters come first, in their order, from FIRST on."""
    given = [
        Person(c.gender, bool(c.names), c.is_narrator, c.character.gender == GROUP, claim=c)
        for c in claims
    ]
    people = People([Person(), Person(), *given], numpy.full(len(survey.mentions), -1), {})
    _add_named(people, survey, claims)
    for number, mention in enumerate(survey.mentions):
        if mention.writer >= 0:
            people.of_mention[number] = people.of_mention[survey.mention_at[mention.writer]]
    _add_nameless(people, survey, claims)
    _add_appositions(people, survey)
    return people
