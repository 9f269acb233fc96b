"""Join the variants that name one person: "Geert", "Baron Innstetten" and "Geert von Innstetten".

Reasons to join come from the names themselves, and from who answers to them. They are tried in
the order of their strength. None holds against a clash of gender, or for two who often stand
in one sentence or speak to each other.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy

from spacy_stwr.characters.casting.pet_names import are_akin
from spacy_stwr.characters.casting.variants import MISS, MRS, OLD, YOUNG, Name, Variant, find_mark
from spacy_stwr.characters.mentions.relations import Relations
from spacy_stwr.characters.mentions.survey import Survey
from spacy_stwr.characters.timeline import gather_nearby

# In units: how near the narrator must name someone for them to be on the scene.
_SCENE = 700
_LEAST_CALLS = 5
_Link = tuple[int, int]


class _Joiner:
    def __init__(self, survey: Survey, variants: Sequence[Variant], owners: Sequence[int]) -> None:
        people = numpy.full(len(survey.mentions), -1)
        for number, variant in enumerate(variants):
            people[variant.mentions] = number
        self.variants = variants
        self.numbers = {variant.name: number for number, variant in enumerate(variants)}
        self.groups = [[number] for number in range(len(variants))]
        self._survey, self._people, self._owners = survey, people, owners
        first: dict[int, int] = {}
        for number, owner in enumerate(owners):
            if owner >= 0:
                self.join(first.setdefault(owner, number), number)

    @cached_property
    def relations(self) -> Relations:
        return Relations(self._survey, self._people, len(self.variants))

    @cached_property
    def _counts(self) -> list[dict[_Link, float]]:
        relations = self.relations
        return [pairs.to_dict() for pairs in (relations.apart, relations.calls, relations.answers)]

    def uses(self, number: int) -> int:
        return len(self.variants[number].mentions)

    def gender(self, number: int) -> float:
        group = self.groups[number]
        weights = [abs(self.variants[n].gender) * self.uses(n) ** 0.5 + 1e-6 for n in group]
        return float(numpy.average([self.variants[n].gender for n in group], weights=weights))

    def join(self, one: int, other: int) -> None:
        if self.groups[one] is not self.groups[other]:
            joined = self.groups[one] + self.groups[other]
            for number in joined:
                self.groups[number] = joined

    def are_apart(self, one: int, other: int, tolerance: float) -> bool:
        first, second = self.groups[one], self.groups[other]
        if len({self._owners[n] for n in first + second} - {-1}) > 1:
            return True
        if self.gender(one) * self.gender(other) < -0.2:
            return True
        pairs = [(a, b) for a in first for b in second]
        apart, calls, answers = (
            sum(counts.get((a, b), 0) + counts.get((b, a), 0) for a, b in pairs)
            for counts in self._counts
        )
        least = min(self.relations.narrated[group].sum() for group in (first, second))
        # Where one answers to the other's name again and again, some turns will be misread too.
        by_chance = min(1.0, least / 6) + 0.035 * least + 0.3 * answers
        return (apart + calls) / 2 > 0.5 + tolerance * by_chance

    def first_names(self, number: int) -> set[str]:
        """Those of the group that are used often enough to be no slip."""
        group = self.groups[number]
        least = max(self.uses(n) for n in group if self.variants[n].name.first or n == number) / 10
        return {self.variants[n].name.first for n in group if self.uses(n) >= least} - {""}

    def count_marks(self, number: int) -> Counter[str]:
        """The marks that the group's titles give."""
        mentions = (
            self._survey.mentions[m] for n in self.groups[number] for m in self.variants[n].mentions
        )
        return Counter(find_mark(mention) for mention in mentions if mention.titles)

    def is_unmarried(self, number: int) -> bool:
        """Whether the group is called "Fräulein", and not more often "Frau"."""
        marks = self.count_marks(number)
        return marks[MISS] > marks[MRS]

    def by_title(self) -> Iterator[_Link]:
        """Fräulein Effi is Effi. "Der junge Sturm" is Sturm only if no other often goes by that."""
        for number, variant in enumerate(self.variants):
            mark, bare = variant.name.mark, self.numbers.get(Name(last=variant.name.last))
            if not mark or bare is None:
                continue
            if mark in (MRS, MISS):
                is_rare = self.uses(bare) * 2 + 2 <= self.uses(number)
                fits = self.gender(bare) > (-0.5 if is_rare else 0.3)
            else:
                fits = self.uses(bare) <= max(2 * self.uses(number), 12)
            if fits:
                yield number, bare

    def by_first_name(self) -> Iterator[_Link]:
        """Of two men with one first name, the one is not meant who goes by his surname."""
        full = [n for n, v in enumerate(self.variants) if v.name.first and v.name.last]
        for number in full:
            first, last, _ = self.variants[number].name
            if (bare := self.numbers.get(Name(first))) is None:
                continue
            surname = self.numbers.get(Name(last=last))
            taken = len(self.groups[bare]) > 1 and self.gender(bare) < 0
            goes_by_surname = surname is not None and self.uses(surname) >= self.uses(number)
            if not (taken and (goes_by_surname or self.uses(number) > 2)):
                yield number, bare

    def by_surname(self) -> Iterator[_Link]:
        """A surname goes to the first of its bearers against whom nothing speaks."""
        for number, variant in enumerate(self.variants):
            first, last, _ = variant.name
            for mark in ("", MISS, MRS, YOUNG, OLD) if first and last else ():
                other = self.numbers.get(Name(last=last, mark=mark))
                miss = self.numbers.get(Name(last=last, mark=MISS))
                if other is None:
                    continue
                is_miss = miss in self.groups[number] or self.is_unmarried(number)
                # "Die Dörr" is another than "Fräulein Dörr" only if she is "Frau Dörr" too.
                if mark == MRS and is_miss and self.count_marks(other)[MRS]:
                    continue
                own, theirs = self.first_names(number), self.first_names(other)
                if not theirs or own & theirs:
                    yield number, other

    def by_pet_name(self) -> Iterator[_Link]:
        single = [
            (number, variant.name.first or variant.name.last)
            for number, variant in enumerate(self.variants)
            if bool(variant.name.first) != bool(variant.name.last) and not variant.name.mark
        ]
        for place, (number, name) in enumerate(single):
            for other, full in single[: min(place, 40)]:
                is_akin = name != full and are_akin(name, full)
                if is_akin and self.gender(number) * self.gender(other) > -0.2:
                    yield number, other
                    break

    def by_part(self) -> Iterator[_Link]:
        """ "Boten-Simon" is Simon, and "Täubrich-Pascha" is Täubrich."""
        for number, variant in enumerate(self.variants):
            first, last, _ = variant.name
            if (first and last) or "-" not in first + last:
                continue
            for part in (first or last).split("-"):
                for name in (Name(part), Name(last=part)):
                    if name in self.numbers:
                        yield number, self.numbers[name]

    def _is_quiet(self, number: int) -> bool:
        """Whether a name is mostly used in speech, and not by the narrator."""
        relations, group = self.relations, self.groups[number]
        return relations.narrated[group].sum() < 0.4 * relations.mentioned[group].sum()

    def _tally(self, pairs: dict[_Link, float]) -> dict[int, dict[int, float]]:
        """The counts of pairs of variants by group, without those of a clashing gender."""
        tallies: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        genders = {group[0]: self.gender(group[0]) for group in self.groups}
        for pair, count in pairs.items():
            one, other = (self.groups[number][0] for number in pair)
            if genders[one] * genders[other] > -0.2:
                tallies[one][other] += count
        return tallies

    def by_answers(self) -> Iterator[_Link]:
        """A name that the narrator hardly uses belongs to whoever mostly answers to it."""
        if not self._survey.is_vocative.any() or len(self._survey.turns) < 2:
            return
        for called, counts in sorted(self._tally(self.relations.answers.to_dict()).items()):
            best, group = max(counts, key=counts.__getitem__), self.groups[called]
            own, theirs = (self.relations.speaks[self.groups[n]].sum() for n in (called, best))
            is_silent = own <= 0.25 * counts[best] or own <= 0.03 * theirs < 4
            least = 2 if is_silent and self._is_quiet(called) else 5
            answers = self.relations.answered[group].sum()
            if counts[best] >= max(least, 0.55 * sum(counts.values()), 0.3 * answers):
                yield called, best

    def by_presence(self) -> Iterator[_Link]:
        """Where no frame tells who answers, it is whoever is there when the name is called."""
        survey, people = self._survey, self._people
        if survey.is_vocative.sum() < _LEAST_CALLS:
            return
        calls, told = (
            (flags & (people >= 0)).nonzero()[0]
            for flags in (survey.is_vocative, ~survey.in_speech)
        )
        indexes, offsets = gather_nearby(survey.starts[told], survey.starts[calls], 4, 3)
        leaders = numpy.array([group[0] for group in self.groups], dtype=int)
        called, nearby = leaders[people[calls]], leaders[people[told]][indexes]
        present = Counter(
            (own, other)
            for own, others, is_near in zip(
                called.tolist(), nearby, abs(offsets) < _SCENE, strict=True
            )
            for other in set(others[is_near].tolist())
        )
        for own, counts in sorted(self._tally(dict(present)).items()):
            best, *rest = sorted(counts, key=lambda other: -counts[other])
            uses, group = (called == own).sum(), self.groups[own]
            is_unseen = self.relations.narrated[group].sum() <= 0.15 * uses
            is_clear = counts[best] >= max(0.7 * uses, 1.5 * counts[rest[0]] if rest else 0)
            fits = uses >= _LEAST_CALLS and self.gender(own) * self.gender(best) > 0.2
            if fits and is_unseen and is_clear:
                yield own, best


def join_variants(
    survey: Survey, variants: Sequence[Variant], owners: Sequence[int]
) -> list[list[int]]:
    """Groups of variants' numbers. `owners` has each one's character in a user's cast, or -1."""
    if len(variants) < 2:
        return [[0]] * len(variants)
    joiner = _Joiner(survey, variants, owners)
    # Each reason, with how many signs against it are put down to chance.
    for reason, tolerance in [
        (joiner.by_title, 1.0),
        (joiner.by_first_name, 1.5),
        (joiner.by_surname, 1.0),
        (joiner.by_part, 0.7),
        (joiner.by_pet_name, 0.7),
        (joiner.by_answers, 1.0),
        (joiner.by_presence, 0.4),
    ]:
        for one, other in reason():
            if not joiner.are_apart(one, other, tolerance):
                joiner.join(one, other)
    return [sorted(group) for number, group in enumerate(joiner.groups) if number == min(group)]
