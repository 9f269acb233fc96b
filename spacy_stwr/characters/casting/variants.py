"""Sort the named mentions into variants: ways of naming that can only mean one person."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from spacy_stwr.characters.casting.gender import (
    find_agreement,
    find_following_pronouns,
    weigh_gender,
)
from spacy_stwr.characters.mentions.phrases import Mention
from spacy_stwr.characters.mentions.survey import Survey
from spacy_stwr.characters.vocabulary import SHE, Sort

_UNMARRIED = {"fraeulein", "frl", "jungfer", "jungfrau", "mamsell", "miss", "komtesse", "baronesse"}
MRS, MISS, YOUNG, OLD = "mrs", "miss", "young", "old"
_GENERATIONS = dict.fromkeys(["vetter", "kousin", "neffe", "sohn"], YOUNG)
_GENERATIONS |= dict.fromkeys(["grossvater", "vater"], OLD)


class Name(NamedTuple):
    """`mark` parts those who share a surname. The narrator's name is empty."""

    first: str = ""
    last: str = ""
    mark: str = ""


@dataclass
class Variant:
    name: Name
    mentions: list[int] = field(default_factory=list)
    gender: float = 0.0


def find_mark(mention: Mention) -> str:
    if mention.gender == SHE:
        is_young = mention.age == "jung" or any(t.lemma in _UNMARRIED for t in mention.titles)
        return MISS if is_young else MRS
    marks = (_GENERATIONS[title.lemma] for title in mention.titles if title.lemma in _GENERATIONS)
    return next(marks, YOUNG if mention.age == "jung" else "")


class _Namer:
    def __init__(self, survey: Survey) -> None:
        self._words = survey.vocabulary.words
        named = [mention.names for mention in survey.mentions if mention.names]
        self._alone = Counter(names[0] for names in named if len(names) == 1)
        self._before = Counter(name for names in named for name in names[:-1])
        self._after = Counter(names[-1] for names in named if len(names) > 1)

    def listed_gender(self, key: str) -> int:
        sort, gender = self._words.get(key) or self._words.get(key.partition("-")[0], ("", 0))
        return gender if sort == Sort.FIRST_NAME else 0

    def __call__(self, mention: Mention) -> Name:
        *first, last = mention.names
        if first:
            return Name(max(first, key=self._alone.__getitem__), last)
        listed = self.listed_gender(last)
        if (
            listed * mention.gender * bool(mention.titles) >= 0
            and self._before[last] + 2.5 * abs(listed) > self._after[last]
        ):
            return Name(first=last)
        return Name(last=last, mark=find_mark(mention))


def find_variants(survey: Survey) -> list[Variant]:
    """The variants of all named mentions and the narrator's, the most used first."""
    namer, numbers = _Namer(survey), defaultdict(list)
    for number, mention in enumerate(survey.mentions):
        if not mention.head and mention.writer < 0:
            numbers[namer(mention) if mention.names else Name()].append(number)
    if not numbers:
        return []
    pronouns, variants = find_following_pronouns(survey), []
    has_title, agreement = survey.flag("titles"), find_agreement(survey)
    for name, own in numbers.items():
        titled, genders = has_title[own], survey.genders[own]
        gender = weigh_gender(
            name.first or name.last,
            listed=namer.listed_gender(name.first),
            titles=genders[titled],
            articles=genders[~titled],
            agreement=agreement[own],
            pronouns=pronouns[own],
        )
        variants.append(Variant(name, own, gender if any(name) else 0.0))
    return sorted(variants, key=lambda variant: -len(variant.mentions))
