"""Turn a person into a Character, with the names by which the text calls them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from spacy_stwr.cast import FEMALE, GROUP, MALE, Character, make_distinct, make_id
from spacy_stwr.characters import grammar
from spacy_stwr.characters.linking.names import find_qualifier
from spacy_stwr.characters.linking.people import FIRST, People
from spacy_stwr.characters.mentions.table import Mentions
from spacy_stwr.characters.vocabulary import VAGUE, Category, make_key

_SURE_GENDER = 0.6
# A name is listed if it has this share of a person's mentions, or three uses.
_MIN_SHARE, _MAX_LISTED = 0.01, 12
# A noun is listed for a named person only if this share of its uses refers to them. If the cast is
# later given as input, it will claim all other uses too.
_OWN_NOUN = 0.75


def _find_gender(people: People, person: int) -> str | None:
    if people.is_group[person]:
        return GROUP
    if abs(people.genders[person]) < _SURE_GENDER:
        return None
    return FEMALE if people.genders[person] > 0 else MALE


def _list(wordings: Counter[str]) -> list[str]:
    least = _MIN_SHARE * wordings.total()
    return [w for w, count in wordings.most_common(_MAX_LISTED) if count >= min(least, 3)]


def _choose_name(mentions: Mentions, numbers: list[int]) -> str:
    """The narrator's most common name for the person, in its fullest form that is not rare."""
    counts: Counter[tuple[str, ...]] = Counter()
    for number in numbers:
        counts[mentions.all[number].names] += 3 if mentions.is_narrated[number] else 1
    words = Counter(key for names in counts.elements() for key in names)
    ((word, _),) = words.most_common(1)
    usual = max((names for names in counts if word in names), key=counts.__getitem__)
    fuller = [
        names
        for names, count in counts.items()
        if set(usual) < set(names)
        and (len(numbers) < 12 or count > 6 or min(map(words.__getitem__, names)) > 9)
    ]
    chosen = max(fuller, key=counts.__getitem__, default=usual)
    own = [number for number in numbers if mentions.all[number].names == chosen]
    marked = [number for number in own if find_qualifier(mentions.all[number])]
    titled = [number for number in marked if mentions.all[number].titles]
    # "Frau Dörr" needs her title, and "Frau Effi" does not.
    if len(chosen) == 1 and len(marked) > 0.6 * len(own) and len(titled) > 0.25 * len(own):
        return Counter(map(mentions.spell, titled)).most_common(1)[0][0]
    return Counter(mentions.spell(number, titles=False) for number in own).most_common(1)[0][0]


def _is_plain(mentions: Mentions, number: int) -> bool:
    """Whether a mention is in its dictionary form, unlike "des Grafen" and "Effis"."""
    mention = mentions.all[number]
    forms = mentions.text.forms[mention.start : mention.end]
    is_inflected = any(make_key(f) != t.lemma for f, t in zip(forms, mention.titles, strict=False))
    return not mention.is_genitive and (mention.is_plural or not is_inflected)


class _Namer:
    def __init__(self, people: People) -> None:
        self._people, self._mentions = people, people.mentions
        self._numbers: dict[int, list[int]] = defaultdict(list)
        for number, person in enumerate(people.of_mention[:-1].tolist()):
            self._numbers[person].append(number)
        self._uses = Counter(people.noun_of[:-1][people.mentions.is_narrated].tolist())

    def _spell(self, numbers: list[int]) -> str:
        mentions = self._mentions
        plain = [number for number in numbers if _is_plain(mentions, number)]
        noun = Counter(map(mentions.spell, plain or numbers)).most_common(1)[0][0]
        if not (first := mentions.all[numbers[0]]).owner:
            return f"{first.determiner} {noun}" if noun.islower() else noun
        return (
            f"{' '.join(mentions.text.forms[mentions.starts[numbers[0] - 1] : first.start])} {noun}"
        )

    def _list_nouns(self, numbers: list[int]) -> list[list[int]]:
        """The mentions of each noun, the one that fits best as a name first."""
        mentions, nouns = self._mentions, defaultdict(list)
        for number in (number for number in numbers if mentions.is_described[number]):
            nouns[int(self._people.noun_of[number])].append(number)

        def weigh(own: list[int]) -> float:
            weight = len(own) + 2 * int(mentions.speaks[own].sum())
            return weight / 3 if mentions.all[own[0]].titles[-1].category in VAGUE else weight

        return sorted(nouns.values(), key=weigh, reverse=True)

    def _is_own(self, uses: list[int], least: float) -> bool:
        mentions, noun = self._mentions, int(self._people.noun_of[uses[0]])
        narrated = [number for number in uses if mentions.is_narrated[number]]
        is_usual = len(narrated) >= max(least, _OWN_NOUN * self._uses[noun])
        is_plain = any(_is_plain(mentions, number) for number in narrated)
        return (
            is_usual and is_plain and mentions.all[uses[0]].titles[-1].category != Category.ADDRESS
        )

    def describe(self, person: int) -> Character:
        mentions, numbers = self._mentions, self._numbers[person]
        named = [n for n in numbers if mentions.is_named[n]]
        named = [n for n in named if not mentions.is_genitive[n]] or named
        plain = Counter(mentions.spell(n) for n in named if _is_plain(mentions, n))
        nouns, least = self._list_nouns(numbers), min(len(numbers) / 20, 2) * bool(named)
        descriptions = [self._spell(own) for own in nouns if self._is_own(own, least)][:_MAX_LISTED]
        gender, is_narrator = _find_gender(self._people, person), self._people.is_narrator[person]
        if named:
            name = _choose_name(mentions, named)
        elif is_narrator:
            name = "Erzählerin" if gender == FEMALE else "Erzähler"
        else:
            name = self._spell(nouns[0])
            descriptions = [name, *descriptions]
        return Character(
            name=name,
            names=[grammar.I] * bool(is_narrator) + (_list(plain) or [name] * bool(named)),
            descriptions=list(dict.fromkeys(descriptions)),
            gender=gender,
            narrator=bool(is_narrator),
        )


def name_people(people: People, wanted: Iterable[int]) -> dict[int, Character]:
    """The given characters, and one with a name and an id of its own for each wanted person."""
    namer, cast = _Namer(people), {}
    for person, claim in enumerate(people.claims, FIRST):
        gender = claim.character.gender or _find_gender(people, person)
        is_narrator = bool(people.is_narrator[person])
        cast[person] = replace(claim.character, gender=gender, narrator=is_narrator)
    ids, names = {c.id for c in cast.values()}, {c.name.casefold() for c in cast.values()}
    for person in (person for person in wanted if person not in cast):
        character = namer.describe(person)
        name = make_distinct(character.name, names)
        cast[person] = replace(character, name=name, id=make_id(name, ids))
        ids.add(cast[person].id)
        names.add(name.casefold())
    return cast
