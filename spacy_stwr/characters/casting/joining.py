"""Join the variants that name one person: "Geert", "Baron Innstetten" and "Geert von Innstetten".

Reasons to join come from the names themselves, and from who answers to them. They are tried in
the order of their strength. None holds against a clash of gender, or for two who often stand
in one sentence or speak to each other.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy

from spacy_stwr.characters.casting.pet_names import are_akin
from spacy_stwr.characters.casting.relations import Relations
from spacy_stwr.characters.casting.survey import Survey
from spacy_stwr.characters.casting.variants import MISS, MRS, YOUNG, Name, Variant

_Link = tuple[int, int]


class _Joiner:
    def __init__(self, survey: Survey, variants: Sequence[Variant], owners: Sequence[int]) -> None:
        people = numpy.full(len(survey.mentions), -1)
        for number, variant in enumerate(variants):
            people[variant.mentions] = number
        self.variants, self.relations = variants, Relations(survey, people, len(variants))
        self.numbers = {variant.name: number for number, variant in enumerate(variants)}
        self._apart, self._calls = self.relations.apart.to_dict(), self.relations.calls.to_dict()
        self.groups = [[number] for number in range(len(variants))]
        self._owners = owners
        first: dict[int, int] = {}
        for number, owner in enumerate(owners):
            if owner >= 0:
                self.join(first.setdefault(owner, number), number)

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

    def are_apart(self, one: int, other: int) -> bool:
        first, second = self.groups[one], self.groups[other]
        if len({self._owners[n] for n in first + second} - {-1}) > 1:
            return True
        if self.gender(one) * self.gender(other) < -0.2:
            return True
        pairs = [(a, b) for a in first for b in second]
        signs = sum(self._apart.get(pair, 0) for pair in pairs)
        signs += sum(self._calls.get((a, b), 0) + self._calls.get((b, a), 0) for a, b in pairs) / 2
        least = min(self.relations.narrated[group].sum() for group in (first, second))
        return signs > 0.5 + min(1.0, least / 6) + 0.035 * least

    def first_names(self, number: int) -> set[str]:
        """Those of the group that are used often enough to be no slip."""
        group = self.groups[number]
        least = max(self.uses(n) for n in group if self.variants[n].name.first or n == number) / 10
        return {self.variants[n].name.first for n in group if self.uses(n) >= least} - {""}

    def by_title(self) -> Iterator[_Link]:
        """ "Fräulein Effi" is Effi, and "die Schorlemmer" is "Tante Schorlemmer"."""
        for number, variant in enumerate(self.variants):
            name = variant.name
            bare = self.numbers.get(Name(last=name.last))
            if (
                name.mark in (MRS, MISS)
                and bare is not None
                and self.gender(bare)
                > (0.3 if self.uses(number) < 2 * self.uses(bare) + 2 else -0.5)
            ) or (
                name.mark == YOUNG and bare is not None and self.uses(bare) < 4 * self.uses(number)
            ):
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
            for mark in ("", MRS, MISS, YOUNG) if variant.name.first and variant.name.last else ():
                other = self.numbers.get(Name(last=variant.name.last, mark=mark))
                if other is None or (
                    mark == MRS
                    and Name(last=variant.name.last, mark=MISS)
                    in (self.variants[n].name for n in self.groups[number])
                ):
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
                is_alike = self.gender(number) * self.gender(other) > -0.12
                if is_alike and name != full and are_akin(name, full):
                    yield number, other
                    break

    def by_answers(self) -> Iterator[_Link]:
        """A name that the narrator hardly uses belongs to whoever mostly answers to it."""
        answers: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        for (called, answering), count in self.relations.answers.to_dict().items():
            answers[self.groups[called][0]][self.groups[answering][0]] += count
        for called, counts in sorted(answers.items()):
            fitting = {
                n: c for n, c in counts.items() if self.gender(n) * self.gender(called) > -0.2
            }
            if not fitting:
                continue
            best = max(fitting, key=fitting.__getitem__)
            own, theirs = (self.relations.speaks[self.groups[n]].sum() for n in (called, best))
            group = self.groups[called]
            is_quiet = own <= 0.25 * fitting[best] or own <= 0.03 * theirs < 4
            is_quiet &= (
                self.relations.narrated[group].sum() < 0.4 * self.relations.mentioned[group].sum()
            )
            if (is_quiet or fitting[best] >= 5) and fitting[best] >= max(
                2, 0.55 * sum(fitting.values()), 0.3 * sum(counts.values())
            ):
                yield called, best


def join_variants(
    survey: Survey, variants: Sequence[Variant], owners: Sequence[int]
) -> list[list[int]]:
    """Groups of variants' numbers. `owners` has each one's character in a user's cast, or -1."""
    joiner = _Joiner(survey, variants, owners)
    reasons = (joiner.by_title, joiner.by_first_name, joiner.by_surname, joiner.by_pet_name)
    for reason in (*reasons, joiner.by_answers):
        for one, other in reason():
            if not joiner.are_apart(one, other):
                joiner.join(one, other)
    return [sorted(group) for number, group in enumerate(joiner.groups) if number == min(group)]
