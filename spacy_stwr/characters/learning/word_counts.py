"""Learn the vocabulary from annotated texts: which nouns are things, places and people."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy

from spacy_stwr.characters.mentions.usage import Usage
from spacy_stwr.characters.vocabulary import (
    HE,
    PERSONS,
    SHE,
    TITLES,
    Sort,
    Vocabulary,
    make_key,
    read_word_lists,
)
from spacy_stwr.german.lexicon import read_person_nouns

_AGENTS = ("er", "erin", "ist", "ant", "ent", "eur", "ling", "mann", "loge", "tor")
_MASCULINE = {"der", "ein", "sein", "ihr", "mein", "dieser", "jener", "unser"}
_FEMININE = {"die", "eine", "seine", "ihre", "meine", "diese", "jene", "unsere"}


def _count_speakers(usage: Usage, counts: dict[str, Counter]) -> None:
    """A frame's subject shows its gender by its article, and its number by the verb before it."""
    forms, speakers = usage.text.forms, set()
    for at in (usage.speakers & (usage.determiner > 0)).nonzero()[0].tolist():
        first, key = at - int(usage.determiner[at]), make_key(forms[at])
        article = forms[first].lower()
        if forms[at][0].isupper() and (article in _MASCULINE or article in _FEMININE):
            verb = (
                forms[first - 1]
                if forms[first - 1].isalpha()
                else forms[min(at + 1, len(forms) - 1)]
            )
            kind = "he" if article in _MASCULINE else "they" if verb.endswith("en") else "she"
            counts[key][kind] += 1
            speakers.add(key)
    for key in speakers:
        counts[key]["speaks_in"] += 1


def _count(usage: Usage, counts: dict[str, Counter]) -> None:
    text = usage.text
    inside = ~text.is_initial
    columns = {
        "uses": usage.count(numpy.ones(len(text), dtype=bool)),
        "inside": usage.count(inside),
        "determined": usage.count(inside & (usage.determiner > 0)),
        "located": usage.count(inside & usage.is_located),
    }
    for form, *values in zip(text.types, *(c.tolist() for c in columns.values()), strict=True):
        if form[0].islower():
            counts[make_key(form)]["lower"] += values[0]
        elif form[0].isupper():
            own = counts[make_key(form)]
            own.update(dict(zip(columns, values, strict=True)))
            # One book's hero must not outweigh the word's use in all others.
            if values[1]:
                own["texts"] += 1
                own["as_noun"] += values[2] > 0.25 * values[1]
    _count_speakers(usage, counts)


def _judge_person(key: str, counts: dict[str, Counter]) -> tuple[Sort, int] | None:
    count = counts[key]
    speaks = count["he"] + count["she"] + count["they"]
    if count["speaks_in"] < 1 + (count["texts"] > 8) or speaks < 0.012 * count["uses"]:
        return None
    if count["texts"] < 2 or count["as_noun"] < 0.6 * count["texts"]:
        return None
    if key.endswith("er"):
        return (Sort.PERSON, HE) if count["he"] or not count["they"] else (Sort.PEOPLE, 0)
    if count["they"] > speaks / 3 or (key.endswith(("en", "leute")) and not count["he"]):
        return Sort.PEOPLE, 0
    if key.endswith("e") and all(counts.get(key + end, Counter())["lower"] for end in "rn"):
        return Sort.ADJECTIVE, 0
    return Sort.PERSON, HE if count["he"] > count["she"] else SHE


def _judge(key: str, counts: dict[str, Counter], agents: set[str]) -> tuple[Sort, int] | None:
    if person := _judge_person(key, counts):
        return person
    count = counts[key]
    if key in agents and count["as_noun"] >= max(2, count["texts"] / 2):
        return Sort.PERSON, SHE if key.endswith("in") else HE
    if count["lower"] > 2 * count["inside"] and count["lower"] >= (1 if count["uses"] else 12):
        return Sort.WORD, 0
    if count["texts"] >= 2 and count["located"] > 0.3 * count["inside"] > count["determined"]:
        return Sort.PLACE, 0
    if count["as_noun"] >= 2 or count["texts"] >= 8:
        return Sort.THING, 0
    return None


def learn_vocabulary(usages: Iterable[Usage]) -> Vocabulary:
    """The lists of first names and titles go before what the texts suggest."""
    counts: dict[str, Counter] = defaultdict(Counter)
    for usage in usages:
        _count(usage, counts)
    agents = {make_key(noun) for noun in read_person_nouns() if noun.endswith(_AGENTS)}
    judged = ((key, _judge(key, counts, agents)) for key in sorted(counts))
    words = {key: (found[0].value, found[1]) for key, found in judged if found}
    listed = dict(read_word_lists())
    # A compound such as "Stiefmutter" is better told by its last part.
    titles = tuple(key for key, (sort, _) in listed.items() if sort in TITLES and len(key) > 3)
    kept = {k: v for k, v in words.items() if v[0] not in PERSONS or not k.endswith(titles)}
    # Nor is "Schwiegersohn" or "Dienerin" a thing because it never speaks in these texts.
    people = (
        "erin",
        "raetin",
        *(key for key in titles if listed[key][0] in (Sort.KIN, Sort.ADDRESS)),
    )
    kept = {k: v for k, v in kept.items() if v[0] != Sort.THING or not k.endswith(people)}
    return Vocabulary(kept | listed)
