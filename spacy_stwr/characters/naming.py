"""Turn a person into a Character, with the names by which the text calls them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from spacy_stwr.cast import FEMALE, GROUP, MALE, Character, make_distinct, make_id
from spacy_stwr.characters import grammar
from spacy_stwr.characters.casting.people import Person
from spacy_stwr.characters.casting.variants import find_mark
from spacy_stwr.characters.descriptions.resolution import Resolution
from spacy_stwr.characters.mentions.survey import Survey
from spacy_stwr.characters.vocabulary import Sort, make_key

_SURE_GENDER = 0.45
# A way of naming is listed from this share of a person's mentions on.
_LISTED, _MOST = 0.01, 12
# A noun is listed for someone with a name if this share of its uses means them. A cast that is
# given back would claim all its other uses too.
_OWN_NOUN = 0.75


def _find_gender(person: Person) -> str | None:
    if person.is_group:
        return GROUP
    if abs(person.gender) < _SURE_GENDER:
        return None
    return FEMALE if person.gender > 0 else MALE


def _list(wordings: Counter[str]) -> list[str]:
    least = _LISTED * wordings.total()
    return [w for w, count in wordings.most_common(_MOST) if count >= min(least, 3)]


def _choose_name(survey: Survey, numbers: list[int]) -> str:
    """The narrator's commonest name for the person, in its fullest form that is not a slip."""
    counts: Counter[tuple[str, ...]] = Counter()
    for number in numbers:
        counts[survey.mentions[number].names] += 1 if survey.in_speech[number] else 3
    ((usual, _),) = counts.most_common(1)
    words = Counter(key for names in counts.elements() for key in names)
    fuller = [
        names
        for names, count in counts.items()
        if set(usual) < set(names)
        and (
            names[-1] in usual
            or survey.vocabulary.look_up(names[-1]).sort != Sort.FIRST_NAME
            or len(numbers) < 12
        )
        and (len(numbers) < 12 or count > 3 or min(map(words.__getitem__, names)) > 6)
    ]
    chosen = max(fuller, key=counts.__getitem__, default=usual)
    own = [number for number in numbers if survey.mentions[number].names == chosen]
    marked = [number for number in own if find_mark(survey.mentions[number])]
    titled = [number for number in marked if survey.mentions[number].titles]
    # "Frau Dörr" needs her title, and "Frau Effi" does not.
    if len(chosen) == 1 and len(marked) > 0.6 * len(own) and len(titled) > 0.25 * len(own):
        return Counter(map(survey.wording, titled)).most_common(1)[0][0]
    return Counter(survey.wording(number, titles=False) for number in own).most_common(1)[0][0]


def _is_plain(survey: Survey, number: int) -> bool:
    """Whether a mention has its dictionary form, as "des Grafen" and "Effis" have not."""
    mention = survey.mentions[number]
    forms = survey.text.forms[mention.start : mention.end]
    is_inflected = any(make_key(f) != t.lemma for f, t in zip(forms, mention.titles, strict=False))
    return not mention.is_genitive and (mention.is_plural or not is_inflected)


class _Namer:
    def __init__(self, resolution: Resolution) -> None:
        self.survey, self.table = resolution.survey, resolution.people.table
        self._first_sight = resolution.people.of_mention
        self._mentions: dict[int, list[int]] = defaultdict(list)
        for number, person in enumerate(resolution.of_mention[:-1].tolist()):
            self._mentions[person].append(number)
        self._uses = Counter(self._first_sight[~self.survey.in_speech].tolist())

    def _spell(self, numbers: list[int]) -> str:
        plain = [number for number in numbers if _is_plain(self.survey, number)]
        return Counter(map(self.survey.wording, plain or numbers)).most_common(1)[0][0]

    def _list_descriptions(self, numbers: list[int], *, is_named: bool) -> list[str]:
        nouns: dict[int, list[int]] = defaultdict(list)
        for number in numbers:
            head = self.survey.mentions[number].head
            if head and head.sort != Sort.ADDRESS and not self.survey.in_speech[number]:
                nouns[int(self._first_sight[number])].append(number)
        least = min(len(numbers) / 20, 2) if is_named else 0
        return [
            self._spell(own)
            for noun, own in sorted(nouns.items(), key=lambda item: -len(item[1]))
            if len(own) >= max(least, _OWN_NOUN * self._uses[noun])
            and any(_is_plain(self.survey, number) for number in own)
        ][:_MOST]

    def describe(self, number: int) -> Character:
        survey, person, numbers = self.survey, self.table[number], self._mentions[number]
        named = [n for n in numbers if survey.is_named[n]]
        named = [n for n in named if not survey.mentions[n].is_genitive] or named
        plain = Counter(survey.wording(n) for n in named if _is_plain(survey, n))
        descriptions = self._list_descriptions(numbers, is_named=bool(named))
        gender = _find_gender(person)
        if named:
            name = _choose_name(survey, named)
        elif person.is_narrator:
            name = "Erzählerin" if gender == FEMALE else "Erzähler"
        else:
            name = self._spell((self._first_sight == number).nonzero()[0].tolist())
            descriptions = [name, *descriptions]
        return Character(
            name=name,
            names=[grammar.I] * person.is_narrator + (_list(plain) or [name] * bool(named)),
            descriptions=list(dict.fromkeys(descriptions)),
            gender=gender,
            narrator=person.is_narrator,
        )


def name_people(resolution: Resolution, wanted: Iterable[int]) -> dict[int, Character]:
    """The given characters, and one with a name and an id of its own for each wanted person."""
    namer, cast = _Namer(resolution), {}
    for number, person in enumerate(namer.table):
        if given := person.given:
            gender = given.gender or _find_gender(person)
            cast[number] = replace(given, gender=gender, narrator=person.is_narrator)
    ids, names = {c.id for c in cast.values()}, {c.name.casefold() for c in cast.values()}
    for number in (number for number in wanted if number not in cast):
        character = namer.describe(number)
        name = make_distinct(character.name, names)
        cast[number] = replace(character, name=name, id=make_id(name, ids))
        ids.add(cast[number].id)
        names.add(name.casefold())
    return cast
