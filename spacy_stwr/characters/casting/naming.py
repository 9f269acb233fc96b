"""Turn a person into a Character, with the names by which the text calls them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from spacy_stwr.cast import FEMALE, GROUP, MALE, Character, make_id
from spacy_stwr.characters import grammar
from spacy_stwr.characters.casting.people import Person
from spacy_stwr.characters.casting.resolution import Resolution
from spacy_stwr.characters.casting.survey import Survey

_SURE_GENDER = 0.3
# A way of naming is listed from this share of a person's mentions on.
_LISTED, _MOST = 0.01, 12


def _find_gender(person: Person) -> str | None:
    if person.is_group:
        return GROUP
    return (
        FEMALE if person.gender > _SURE_GENDER else MALE if person.gender < -_SURE_GENDER else None
    )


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
        and (len(numbers) < 12 or count > 3 or min(map(words.__getitem__, names)) > 6)
    ]
    chosen = max(fuller, key=counts.__getitem__, default=usual)
    own = [number for number in numbers if survey.mentions[number].names == chosen]
    # "Frau Dörr" needs her title, and "Frau Effi" does not.
    is_titled = len(chosen) == 1 and sum(
        bool(survey.mentions[n].titles) and survey.genders[n] > 0 for n in own
    ) > 0.6 * len(own)
    titled = [number for number in own if survey.mentions[number].titles]
    wordings = Counter(
        survey.wording(number, titles=is_titled) for number in (titled if is_titled else own)
    )
    return wordings.most_common(1)[0][0]


def _describe(person: Person, survey: Survey, numbers: list[int], own: Iterable[int]) -> Character:
    plain = [number for number in numbers if not survey.mentions[number].is_genitive] or numbers
    named = [number for number in plain if survey.is_named[number]]
    nouns: dict[str, Counter[str]] = defaultdict(Counter)
    for number in plain or own:
        mention = survey.mentions[number]
        if mention.head:
            nouns[mention.head.lemma][survey.wording(number)] += 3 if mention.is_subject else 1
    ranked = sorted(nouns.items(), key=lambda item: -item[1].total())
    descriptions = {lemma: forms.most_common(1)[0][0] for lemma, forms in ranked}
    names, gender = _list(Counter(map(survey.wording, named))), _find_gender(person)
    if named:
        name = _choose_name(survey, named)
    elif person.is_narrator:
        name = "Erzählerin" if gender == FEMALE else "Erzähler"
    else:
        name = descriptions.get(person.head.lemma if person.head else "") or next(
            iter(descriptions.values()), "?"
        )
    listed = [
        descriptions[lemma]
        for lemma, forms in ranked[:_MOST]
        if not named or forms.total() >= min(len(numbers) / 10, 6)
    ]
    names = [grammar.I] * person.is_narrator + names
    return Character(
        name=name, names=names, descriptions=listed, gender=gender, narrator=person.is_narrator
    )


def name_people(resolution: Resolution, wanted: Iterable[int]) -> dict[int, Character]:
    """The given characters, and one with a name and an id of its own for each wanted person."""
    table, mentions, first_sight = resolution.people.table, defaultdict(list), defaultdict(list)
    for number, (person, own) in enumerate(
        zip(resolution.of_mention.tolist(), resolution.people.of_mention.tolist(), strict=False)
    ):
        mentions[person].append(number)
        first_sight[own].append(number)
    cast = {
        number: replace(
            person.given,
            gender=person.given.gender or _find_gender(person),
            narrator=person.is_narrator,
        )
        for number, person in enumerate(table)
        if person.given
    }
    ids, names = {c.id for c in cast.values()}, {c.name.casefold() for c in cast.values()}
    for number in (number for number in wanted if number not in cast):
        character = _describe(
            table[number], resolution.survey, mentions[number], first_sight[number]
        )
        name, count = character.name, 1
        # Two rows with one name would be one character in a cast file.
        while name.casefold() in names:
            count += 1
            name = f"{character.name} ({count})"
        cast[number] = replace(character, name=name, id=make_id(name, ids))
        ids.add(cast[number].id)
        names.add(name.casefold())
    return cast
