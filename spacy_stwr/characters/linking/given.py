"""Parse a user's cast like the text's mentions, and match the text's names against it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from spacy_stwr.cast import FEMALE, MALE, Character
from spacy_stwr.characters import grammar
from spacy_stwr.characters.linking.names import OLD, YOUNG, Name, find_qualifier
from spacy_stwr.characters.mentions.phrases import Mention
from spacy_stwr.characters.vocabulary import HE, SHE, TITLES, Category, Vocabulary, make_key
from spacy_stwr.german.spelling import normalize

_WORD = re.compile(r"[^\W\d_][\w\u0300-\u036f'’-]*")
# What follows these explains a name, as in "Heinrich, der Maulwurffänger" or "Knecht des Wirts".
_EXPLANATION = re.compile(r"[,(]| (?:des|der|im|in|bei|auf|aus|am|und) ")
GENDER_SIGNS = {FEMALE: SHE, MALE: HE}


@dataclass
class Claim:
    """The names and nouns that a given character claims. `heads` has the nouns' lemmas."""

    character: Character
    names: list[Mention] = field(default_factory=list)
    heads: set[str] = field(default_factory=set)

    @property
    def gender(self) -> int:
        marked = next((name.gender for name in self.names if name.gender), 0)
        return GENDER_SIGNS.get(self.character.gender or "", marked)

    @property
    def is_narrator(self) -> bool:
        names = (self.character.name, *self.character.names)
        return self.character.narrator or grammar.I in map(str.lower, names)

    def has_noun(self, mention: Mention, gender: int) -> bool:
        """Whether it lists the noun of a mention without a name, and is of that gender."""
        return mention.titles[-1].lemma in self.heads and gender * self.gender >= 0


def _split(phrase: str) -> list[str]:
    words = [
        normalize(w) if "-" not in w else w for w in _WORD.findall(_EXPLANATION.split(phrase)[0])
    ]
    if phrase.islower() or phrase.isupper():
        small = grammar.DETERMINERS | grammar.PARTICLES | grammar.ENDEARMENTS
        words = [word.lower() if word.lower() in small else word.title() for word in words]
    return [word for word in words if word.lower() not in grammar.DETERMINERS | {grammar.I}]


def _read_name(phrase: str, vocabulary: Vocabulary, heads: set[str]) -> Mention:
    """Parse a phrase into titles and then names. It ends in a noun only if that is a known one."""
    words, mention = _split(phrase), Mention(0, 0)
    mention.age = "jung" if "junge" in words else ""
    nouns = [word for word in words if word[0].isupper() and len(word) > 1]
    nouns = nouns or [word for word in words if word.isupper()]  # An initial alone, as "K." is.
    for word in nouns:
        entry = vocabulary.look_up(word)
        is_title = entry.category == Category.PERSON and word is not nouns[-1] and not mention.names
        if is_title or entry.category in TITLES or entry.lemma in heads:
            mention.titles, mention.names = (*mention.titles, entry), ()
        else:
            mention.names += (make_key(word),)
    mention.gender = next((title.gender for title in mention.titles if title.gender), 0)
    return mention


def read_claim(character: Character, vocabulary: Vocabulary) -> Claim:
    claim = Claim(character)
    for description in character.descriptions:
        if nouns := [word for word in _split(description) if word[0].isupper()]:
            claim.heads.add(vocabulary.look_up(nouns[-1]).lemma)
    described = set(claim.heads)
    for phrase in dict.fromkeys([*character.names, character.name]):
        mention = _read_name(phrase, vocabulary, described if phrase == character.name else set())
        is_label = phrase not in character.names and bool(character.names or described)
        if mention.head:
            claim.heads.add(mention.head.lemma)
        elif mention.names and not (is_label and not character.names):
            # The display name is used only if it agrees with the listed names.
            listed = {key for name in claim.names for key in name.names}
            if not is_label or listed & set(mention.names) or not claim.names:
                claim.names.append(mention)
        if mention.names and not mention.titles and not is_label:
            claim.heads.add(vocabulary.look_up(_split(phrase)[-1]).lemma)
    return claim


def _fit(found: Name, gender: float, claim: Claim) -> int:
    """How well a name fits a claim: 3 if it is listed as it is, down to 0 for not at all."""
    first, last, qualifier = found
    if not first and not last:
        return 3 * claim.is_narrator
    is_clash = gender * claim.gender < -0.5
    best = 0
    for name in claim.names:
        if first and last:
            fit = 3 if {first, last} <= {*name.names} else int(name.names in ((first,), (last,)))
            fit *= fit == 3 or not (is_clash or (name.names == (last,) and _has_first_name(claim)))
        elif first:
            fit = 3 if name.names == (first,) else 2 * (first in name.names[:-1] and not is_clash)
        elif name.names == (last,) and find_qualifier(name) == qualifier:
            fit = 3 - is_clash
        else:
            fit = (last in name.names and not is_clash) * (1 + (name.names == (last,)))
            fit *= qualifier not in (YOUNG, OLD) or len(name.names) > 1
        best = max(best, fit)
    return best


def _has_first_name(claim: Claim) -> bool:
    return any(len(name.names) > 1 for name in claim.names)


def find_claimants(name: Name, gender: float, claims: Sequence[Claim]) -> tuple[list[int], bool]:
    """The numbers of the claims that a name fits best, and whether it is surely theirs.

    It is if they list it as it is, or if it is their first name.
    """
    fits = [_fit(name, gender, claim) for claim in claims]
    best = max(fits, default=0)
    is_sure = best == 3 or (best == 2 and bool(name.first))
    return [number for number, fit in enumerate(fits) if fit == best > 0], is_sure
