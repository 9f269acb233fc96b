"""Read a mention's name as a first name and a surname."""

from collections import Counter, defaultdict
from typing import NamedTuple

from spacy_stwr.characters.mentions.phrases import Mention
from spacy_stwr.characters.mentions.table import Mentions
from spacy_stwr.characters.vocabulary import HE, SHE, Category

_UNMARRIED = {"fraeulein", "frl", "jungfer", "jungfrau", "mamsell", "miss", "komtesse", "baronesse"}
MRS, MISS, YOUNG, OLD = QUALIFIERS = "mrs", "miss", "young", "old"
_GENERATIONS = dict.fromkeys(["vetter", "kousin", "neffe", "sohn", "jung"], YOUNG)
_GENERATIONS |= dict.fromkeys(["grossvater", "vater", "alt"], OLD)


class Name(NamedTuple):
    """`qualifier` distinguishes people who share a surname. The narrator's name is empty."""

    first: str = ""
    last: str = ""
    qualifier: str = ""


def find_qualifier(mention: Mention) -> str:
    if mention.gender == SHE:
        is_young = mention.age == "jung" or any(t.lemma in _UNMARRIED for t in mention.titles)
        return MISS if is_young else MRS
    words = (*(title.lemma for title in mention.titles), mention.age)
    return next((_GENERATIONS[word] for word in words if word in _GENERATIONS), "")


def list_names(mentions: Mentions) -> dict[Name, list[int]]:
    """The numbers of the mentions of each name and of the narrator, the most used first."""
    named = [mention.names for mention in mentions.all if mention.names]
    alone = Counter(names[0] for names in named if len(names) == 1)
    before = Counter(name for names in named for name in names[:-1])
    after = Counter(names[-1] for names in named if len(names) > 1)

    # Nobody is "Herr Anna", so "Herr Melina" shows a surname, whatever the list says.
    men = {m.names[0] for m in mentions.all if len(m.names) == 1 and m.titles and m.gender == HE}

    def read(mention: Mention) -> Name:
        *first, last = mention.names
        if first:
            return Name(max(first, key=alone.__getitem__), last)
        category, gender = mentions.vocabulary.words.get(last.partition("-")[0], ("", 0))
        listed = gender * (category == Category.FIRST_NAME and not (gender == SHE and last in men))
        # "Frau Otto" is Otto's wife, and two uses as a surname do not outweigh the list.
        fits = listed * mention.gender * bool(mention.titles) >= 0
        if fits and before[last] + 3 * abs(listed) > after[last]:
            return Name(first=last)
        return Name(last=last, qualifier=find_qualifier(mention))

    numbers = defaultdict(list)
    for number, mention in enumerate(mentions.all):
        if not mention.head and mention.writer < 0:
            numbers[read(mention) if mention.names else Name()].append(number)
    return dict(sorted(numbers.items(), key=lambda item: -len(item[1])))
