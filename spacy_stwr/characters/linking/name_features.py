"""What the names of two people have in common: "Geert", "Innstetten", "Geert von Innstetten"."""

from collections import Counter, defaultdict
from difflib import SequenceMatcher
from functools import lru_cache

import numpy

from spacy_stwr.arrays import Ints
from spacy_stwr.characters.linking.names import QUALIFIERS, find_qualifier
from spacy_stwr.characters.linking.nicknames import are_variants, find_stem
from spacy_stwr.characters.linking.people import FIRST, People
from spacy_stwr.characters.network import Features
from spacy_stwr.characters.timeline import scaled
from spacy_stwr.characters.vocabulary import SHE, Category

_RELATED = 6
_COMPARED = (
    *("same_first", "same_last", "same_word", "same_part", "within", "around", "other_first"),
    *("other_last", "akin", "spelled_alike", "full_names", "full_share", "their_full_share"),
    *("same_title", "other_title", "namesakes"),
)


@lru_cache(maxsize=2**12)
def _are_spelled_alike(one: str, other: str) -> bool:
    """Whether two names differ only by a typing or scanning error."""
    may_be = min(len(one), len(other)) > 3 and abs(len(one) - len(other)) < 2
    is_near = may_be and (one[:2] == other[:2] or one[-2:] == other[-2:])
    return is_near and one != other and SequenceMatcher(None, one, other).ratio() >= 0.8


class Names:
    """The words of each person's names and titles."""

    def __init__(self, people: People) -> None:
        self._people, mentions = people, people.mentions
        self._firsts, self._lasts, self._words, self._parts, self._titles = (
            defaultdict[int, set[str]](set) for _ in range(5)
        )
        self._full: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        self._bearers: dict[str, set[int]] = defaultdict(set)
        self._qualifiers: dict[int, set[tuple[str, str]]] = defaultdict(set)
        for name, numbers in people.names.items():
            for person in set(people.of_mention[numbers].tolist()):
                self._firsts[person] |= {name.first} - {""}
                self._lasts[person] |= {name.last} - {""}
        # A user may know a first name that the text never uses.
        for person, claim in enumerate(people.claims, FIRST):
            for word in (name.names[0] for name in claim.names):
                if mentions.vocabulary.look_up(word).category == Category.FIRST_NAME:
                    self._firsts[person] |= {word} - self._lasts[person]
        for mention, person in zip(mentions.all, people.of_mention.tolist(), strict=False):
            if mention.names:
                self._words[person].update(mention.names)
                if len(mention.names) == 1 and mention.titles and mention.gender == SHE:
                    self._qualifiers[person].add((mention.names[0], find_qualifier(mention)))
                self._titles[person].update(title.stem for title in mention.titles)
            for word in mention.names if len(mention.names) > 1 else ():
                self._full[word][mention.names] += 1
        for person, words in self._words.items():
            self._parts[person] = {part for word in words for part in word.split("-")}
            for key in {*self._parts[person], *map(find_stem, words)}:
                self._bearers[key].add(person)

    def find_related(self, asked: Ints, priority: Ints) -> Ints:
        """For each person, those of higher priority who share a full name or a nickname."""
        related, rank = numpy.full((len(asked), _RELATED), -1), priority.tolist().__getitem__
        for row, person in zip(related, asked.tolist(), strict=True):
            words = self._words[person]
            keys = {*self._parts[person], *map(find_stem, words)}
            keys |= {other for word in words for full in self._full[word] for other in full}
            others = {other for key in keys for other in self._bearers[key]}
            best = sorted((o for o in others if rank(o) > rank(person)), key=rank, reverse=True)
            row[: len(best)] = best[:_RELATED]
        return related

    def _compare(self, one: int, other: int) -> tuple[float, ...]:
        (first, their_first), (last, their_last), (words, their_words), (titles, their_titles) = (
            (own[one], own[other]) for own in (self._firsts, self._lasts, self._words, self._titles)
        )
        full, their_full = (
            {names: n for word in own for names, n in self._full[word].items() if own & {*names}}
            for own in (words, their_words)
        )
        both = sum(
            n
            for names, n in full.items()
            if words <= {*names} or their_words <= {*names}
            if names in their_full
        )
        pairs = [(a, b) for a in words for b in their_words if a != b]
        return (
            bool(first & their_first),
            bool(last & their_last),
            bool(words & their_words),
            bool(self._parts[one] & self._parts[other]),
            words <= their_words,
            words >= their_words,
            bool(first and their_first and not first & their_first),
            bool(last and their_last and not last & their_last),
            any(are_variants(a, b) for a, b in pairs),
            any(_are_spelled_alike(a, b) for a, b in pairs),
            numpy.log1p(both) / 2,
            both / (sum(full.values()) + 0.1),
            both / (sum(their_full.values()) + 0.1),
            bool(titles & their_titles),
            bool(titles and their_titles and not titles & their_titles),
            numpy.log(max((len(self._bearers[w]) for w in words & their_words), default=1) or 1),
        )

    def add_if_possible(self, person: int, other: int) -> bool:
        """Give a person's names to another, unless their full names show them to be two.

        The networks judge each pair alone. So "Karl Roth" and "Otto Roth" may both seem to be
        "Roth", and "Frau Roth" and "Fräulein Roth" both "Anna Roth".
        """
        first, theirs = self._firsts[person], self._firsts[other]
        is_variant = any(
            a == b or are_variants(a, b) or _are_spelled_alike(a, b) for a in first for b in theirs
        )
        surnames = self._lasts[person] & self._lasts[other]
        qualifiers = [
            {m for word, m in self._qualifiers[own] if word in surnames | first | theirs}
            for own in (person, other)
        ]
        is_wife_and_daughter = (
            surnames and all(qualifiers) and qualifiers[0].isdisjoint(qualifiers[1])
        )
        # A woman may change her surname.
        is_namesake = (
            self._lasts[person] and self._lasts[other] and self._people.genders[person] <= 0
        )
        is_other = not is_variant if surnames else is_namesake
        if (first and theirs and is_other) or is_wife_and_daughter:
            return False
        self._firsts[other] |= first
        self._lasts[other] |= self._lasts[person]
        self._qualifiers[other] |= self._qualifiers[person]
        return True

    def describe_pairs(self, asked: Ints, others: Ints) -> Features:
        is_named = self._people.count(self._people.mentions.is_named) > 0
        table = numpy.zeros((*others.shape, len(_COMPARED)), dtype=numpy.float32)
        rows, slots = (is_named[asked, None] & is_named[others]).nonzero()
        pairs = zip(asked[rows].tolist(), others[rows, slots].tolist(), strict=True)
        if len(rows):
            table[rows, slots] = [self._compare(*pair) for pair in pairs]
        return {name: table[..., number] for number, name in enumerate(_COMPARED)}

    def describe_people(self) -> Features:
        """A value for each person."""
        people, mentions = self._people, self._people.mentions
        qualifiers = numpy.array([find_qualifier(m) if m.names else "" for m in mentions.all])
        is_titled = mentions.is_named & mentions.flag("titles")
        named = people.count(mentions.is_named) + 0.1
        features = {
            f"{qualifier}_share": people.count(qualifiers == qualifier) / named
            for qualifier in QUALIFIERS
        }
        features |= {
            "mrs_by_title": people.count((qualifiers == QUALIFIERS[0]) & is_titled) > 0,
            "titled_share": people.count(is_titled) / named,
            "full_names": scaled(
                people.count(numpy.array([len(m.names) > 1 for m in mentions.all]))
            ),
        }
        for name, words in [("has_first", self._firsts), ("has_last", self._lasts)]:
            features[name] = numpy.zeros(len(people) + 1, dtype=bool)
            features[name][[person for person, own in words.items() if own]] = True
        return features
