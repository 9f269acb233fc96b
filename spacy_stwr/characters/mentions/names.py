"""Decide which words of a text are names of people, and which are nouns for them.

Every German noun has a capital, so the whole text must tell: a name goes without an article,
follows a title or a first name, speaks in frames, and seldom follows "in" or "nach".
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

import numpy

from spacy_stwr.arrays import Bools, Ints
from spacy_stwr.characters import grammar
from spacy_stwr.characters.mentions.usage import Usage
from spacy_stwr.characters.text import shifted
from spacy_stwr.characters.turns import is_part
from spacy_stwr.characters.vocabulary import PERSONS, TITLES, Entry, Sort, Vocabulary, make_key

_NO_NOUN = Entry(Sort.WORD)
_CLOSED = grammar.DETERMINERS | grammar.PREPOSITIONS | {*grammar.PRONOUN_GENDERS, "ihnen", "euch"}
_CLOSED |= (
    grammar.FIRST_PERSON
    | grammar.FAMILIAR
    | grammar.WE
    | grammar.IMPERSONAL
    | grammar.INDEFINITE
    | grammar.INTERJECTIONS
    | grammar.CONJUNCTIONS
    | {"wer", "was", "ew"}
    | {"ps", "pps", "lg", "vg"}  # These stand beside a letter's signature.
)
_SORT_NUMBERS = {sort: number for number, sort in enumerate(Sort)}
_CASES = [("s", ""), ("ns", ""), ("ens", ""), ("ens", "a"), ("n", ""), ("en", ""), ("en", "a")]
# In units: up to this length, a text is too short to show a name twice.
_SHORT = 1500
_PLAIN_VOWELS = str.maketrans("äöüÄ", "aouA")


@dataclass
class Nouns:
    """`entries` and `keys` go by distinct form, the flags by unit. "Effis" has Effi's key."""

    entries: list[Entry]
    keys: list[str]
    is_name: Bools
    is_genitive: Bools
    is_person: Bools


def _look_up(usage: Usage, vocabulary: Vocabulary) -> list[Entry]:
    text = usage.text
    inside, lower = usage.count(~text.is_initial).tolist(), usage.in_lower_case.tolist()
    speaks = usage.count(usage.speakers).tolist()
    described = usage.count(usage.speakers & (usage.determiner > 0)).tolist()
    entries = []
    for form, own, others, spoken, with_article in zip(
        text.types, inside, lower, speaks, described, strict=True
    ):
        if not form[0].isupper() or form.lower() in _CLOSED or is_part(form):
            entries.append(_NO_NOUN)
            continue
        entry = vocabulary.look_up(form)
        if len(form) < 2:
            # An initial that keeps speaking is a name: "sagte K."
            entry = entry._replace(sort=Sort.UNKNOWN) if spoken >= 3 else _NO_NOUN
        elif entry.sort == Sort.WORD and with_article and form.endswith("e"):
            entry = entry._replace(sort=Sort.ADJECTIVE)
        elif entry.sort not in PERSONS and others > 2 * own and not spoken:
            entry = _NO_NOUN
        entries.append(entry)
    return entries


@cache
def _tabulate_sorts(sorts: tuple[Sort, ...]) -> Bools:
    return numpy.array([sort in sorts for sort in Sort])


class _Evidence:
    """Counts for each distinct form."""

    def __init__(self, usage: Usage, entries: list[Entry]) -> None:
        self.usage, self.entries = usage, entries
        self.is_bare = usage.determiner == 0
        self.uses = usage.count(numpy.ones(len(usage.text), dtype=bool))
        self.inside = usage.count(~usage.text.is_initial)
        self.with_article = 1 - usage.count(self.is_bare) / self.uses
        self.located = usage.count(usage.is_located) / self.uses
        self.speaks = usage.count(usage.speakers & self.is_bare & ~self._needs_no_article())
        # "Roberts" is a name of its own where it speaks and no noun follows it.
        ends = usage.speakers & ~shifted(usage.text.is_capitalised, -1)
        self.is_subject = usage.count(ends) >= numpy.maximum(0.05 * self.uses, 1)
        self.is_compound = numpy.array([entry.lemma != entry.stem for entry in entries])
        self._sorts = numpy.array([_SORT_NUMBERS[entry.sort] for entry in entries])

    def of_sort(self, *sorts: Sort) -> Bools:
        return _tabulate_sorts(sorts)[self._sorts]

    def _needs_no_article(self) -> Bools:
        """ "Effis Zofe" and "riefen viele Stimmen" have no article, and yet are no names."""
        text = self.usage.text
        is_owner = text.where(lambda form: form[0].isupper() and form.endswith("s"))
        is_plural = text.where(lambda form: form[0].islower() and form.endswith("en"))
        is_plural &= ~shifted(text.among({"und"}), -2) & ~shifted(text.among({"und"}), 1)
        return shifted(is_owner | is_plural | text.among(grammar.INDEFINITE), 1)

    def following(self, forms: Bools, *, particle: Bools) -> Ints:
        """How often a form follows one of `forms`, or one of `particle` and then "von"."""
        text = self.usage.text
        through = shifted(text.among(grammar.PARTICLES), 1) & shifted(particle[text.ids], 2)
        return self.usage.count(shifted(forms[text.ids], 1) | through)

    def preceding(self, forms: Bools) -> Ints:
        return self.usage.count(shifted(forms[self.usage.text.ids], -1))


def _is_small_name(form: str, vocabulary: Vocabulary) -> bool:
    if not form.endswith("chen") or not form[0].isupper():
        return False
    stem = form.removesuffix("chen").translate(_PLAIN_VOWELS)
    return any(vocabulary.look_up(stem + end).sort == Sort.FIRST_NAME for end in ("", "a", "e"))


def _takes_article(
    found: _Evidence, vocabulary: Vocabulary, *, called: Ints, titled: Ints
) -> Bools:
    """The forms that may be names although they have an article."""
    usage = found.usage
    # In the south, any name has: "die Hanni".
    is_pet_name = numpy.array([form.endswith(("i", "y", "erl")) for form in usage.text.types])
    is_southern = found.of_sort(Sort.UNKNOWN) & ((called >= 2) | is_pet_name)
    # So has a first name's diminutive: "das Fränzchen".
    is_small = numpy.array([_is_small_name(form, vocabulary) for form in usage.text.types])
    # So has a woman's surname, as "die Zwicker" has beside "Geheimrätin Zwicker".
    is_hers = usage.count(shifted(usage.text.among({"die"}), 1)) >= 0.4 * found.uses
    is_other = is_small | (is_hers & (titled >= 2))
    return is_southern | (found.of_sort(Sort.UNKNOWN, Sort.THING) & is_other)


def _decide(found: _Evidence, vocabulary: Vocabulary) -> Bools:
    """Which distinct forms are names."""
    usage, uses, speaks = found.usage, found.uses, found.speaks
    titles = found.of_sort(Sort.ADDRESS, Sort.RANK, Sort.KIN)
    is_first = found.of_sort(Sort.FIRST_NAME)
    is_first &= (found.with_article < 0.7) | (usage.count(usage.speakers) > 0)
    is_first &= (
        (2 * usage.in_lower_case < uses)
        | (speaks > 0)
        | (found.preceding(found.of_sort(Sort.UNKNOWN)) > 0.2 * uses)
    )
    # "Innstetten" and "Hoffmann" look like compounds, so these count as unknown too.
    is_new = found.of_sort(Sort.UNKNOWN) | (found.is_compound & found.of_sort(Sort.THING))
    is_new |= found.is_compound & found.of_sort(*PERSONS) & (found.with_article < 0.15)
    is_new &= ~found.of_sort(Sort.RANK)
    titled = found.following(titles, particle=found.of_sort(Sort.ADDRESS))
    introduced = found.following(found.of_sort(*PERSONS), particle=found.of_sort(Sort.ADDRESS))
    names, least = is_first, 1 if len(usage.text) < _SHORT else 2
    for _ in range(2):
        is_given_name = names & (is_first | found.of_sort(Sort.UNKNOWN))
        is_given_name &= (
            numpy.array([not form.endswith("s") for form in usage.text.types]) | is_first
        )
        surname = found.following(is_given_name, particle=is_first)
        shown = speaks + introduced + surname
        new = is_new & (shown > 0) & (shown >= 0.02 * uses) & (found.located < 0.34)
        new &= (found.with_article < 0.5) | (titled + surname >= numpy.minimum(0.15 * uses, 3))
        shown = speaks + surname + titled * (found.with_article < 0.2)
        is_common = ~found.of_sort(Sort.WORD, Sort.ADJECTIVE, *TITLES)
        common = (
            is_common & (shown >= numpy.maximum(0.34 * uses, least)) & (found.with_article < 0.5)
        )
        common |= is_common & (speaks >= 3) & (speaks >= 0.03 * uses) & (found.with_article < 0.7)
        common |= found.of_sort(Sort.WORD) & (speaks + surname + titled >= 0.5 * found.inside + 1.2)
        # A short text may have "Karl Roth" only once.
        common |= found.of_sort(Sort.WORD) & (surname == uses) & (len(usage.text) < _SHORT)
        before_name = found.of_sort(Sort.UNKNOWN) & (found.preceding(names) >= 0.5 * uses)
        further = (new | common | (before_name & (found.with_article < 0.3))) & ~names
        if not further.any():
            break
        names = names | further
    is_plain = found.of_sort(Sort.UNKNOWN) & (found.with_article < 0.15) & (found.located < 0.12)
    called = usage.count(usage.is_set_off)
    if (speaks_twice := usage.count(usage.speakers) >= 2).any():
        names |= speaks_twice & _takes_article(found, vocabulary, called=called, titled=titled)
    often = (found.inside >= 4) | (called >= 2) | (len(usage.text) < _SHORT)
    return (names | (is_plain & often)) & numpy.array([e is not _NO_NOUN for e in found.entries])


def _find_stems(found: _Evidence, names: Bools, keys: list[str]) -> dict[int, int]:
    """For each form such as "Effis" or "Marien", the number of the name that it inflects."""
    stems = {keys[number]: number for number in names.nonzero()[0].tolist()}
    result = {}
    for number, (key, entry) in enumerate(zip(keys, found.entries, strict=True)):
        if entry is _NO_NOUN or entry.sort == Sort.FIRST_NAME or not key.endswith(("s", "n")):
            continue
        for ending, rest in _CASES:
            stem = (
                stems.get(key.removesuffix(ending) + rest, number)
                if key.endswith(ending)
                else number
            )
            is_other = not ending.endswith("s") and entry.sort != Sort.UNKNOWN and not names[number]
            if stem != number and not is_other and found.speaks[number] <= found.speaks[stem] / 8:
                result[number] = stem
                break
    return result


def find_nouns(
    usage: Usage, vocabulary: Vocabulary, *, names: Collection[str], heads: Collection[str]
) -> Nouns:
    """`names` and `heads` are keys that a user's cast gives for names and for descriptions."""
    text, entries = usage.text, _look_up(usage, vocabulary)
    keys = [make_key(f) if f[0].isupper() else "" for f in text.types]
    found = _Evidence(usage, entries)
    is_listed = numpy.array([key in names for key in keys])
    is_name = _decide(found, vocabulary) | is_listed
    is_genitive = numpy.zeros(len(keys), dtype=bool)
    for number, stem in _find_stems(found, is_name, keys).items():
        keys[number], is_name[number], is_genitive[number] = keys[stem], True, True
    for number in (is_name & ~is_genitive & found.of_sort(Sort.UNKNOWN)).nonzero()[0].tolist():
        stem = keys[number].removesuffix("s")
        if vocabulary.look_up(stem).sort == Sort.FIRST_NAME and not found.is_subject[number]:
            keys[number], is_genitive[number] = stem, True
    # Whatever speaks in a frame is someone in this text: a voice, a newspaper, the police.
    speaks = (usage.count(usage.speakers) > 0.03 * found.uses) & ~found.of_sort(Sort.WORD)
    is_head = numpy.array([entry.lemma in heads for entry in entries])
    is_person = found.of_sort(*PERSONS) | speaks | is_head
    # "Kraft" may be a name in one place, and strength in the next.
    is_also_noun = found.of_sort(Sort.THING, Sort.PERSON, Sort.WORD) & ~found.is_compound
    as_noun = is_also_noun[text.ids] & ~found.is_bare & ~usage.speakers
    # "Werther an Wilhelm" begins with a name, and "Werther Freund" does not.
    is_sender = is_listed[text.ids] & shifted(text.among({"an"}), -1)
    as_noun |= found.of_sort(Sort.WORD)[text.ids] & text.is_initial & ~usage.speakers & ~is_sender
    named = is_name[text.ids] & ~as_noun
    # In a long text, a thing that once seems to speak is not someone wherever it stands.
    is_slip = ~found.of_sort(*PERSONS) & ~is_head & (usage.count(usage.speakers) < 2)
    described = (is_person & ~is_name)[text.ids]
    if len(text) >= _SHORT:
        is_lifeless = found.of_sort(Sort.THING) | (found.located >= 0.2)
        described &= ~is_slip[text.ids] | (usage.speakers & ~is_lifeless[text.ids])
    return Nouns(entries, keys, named, is_genitive[text.ids], described)
