"""Reporting words and person nouns. data/README.md gives their source and licence."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from spacy.tokens import Token

from spacy_stwr.german.spelling import fold, normalize
from spacy_stwr.schema import DIRECT, INDIRECT, REPORTED

FOLDER = Path(__file__).parent.parent / "data" / "features"
REPORTING_WORDS, PERSON_NOUNS = "reporting_words.tsv", "person_nouns.txt"
PENALTIES = range(6)
# Free indirect has no cues.
CUED_TYPES = (DIRECT, INDIRECT, REPORTED)


@dataclass(frozen=True)
class Entry:
    """A reporting word: a noun if it is capitalised, else a verb.

    `penalty` runs from 0, the most typical, to 5. `rates` are the shares of its uses in which it
    introduces each of CUED_TYPES. A form such as "rief aus" is a verb with its particle.
    """

    word: str
    penalty: int
    reported_only: bool
    medium: str | None
    rates: tuple[float, ...]
    forms: tuple[str, ...]

    @property
    def is_noun(self) -> bool:
        return self.word[0].isupper()


@lru_cache(maxsize=2**17)
def make_key(word: str) -> str:
    """What the spellings of a word share. A capital stays, as it tells Frage from frage."""
    key = fold(normalize(word))
    return key.capitalize() if word[0].isupper() else key


def find_particle(verb: Token) -> Token | None:
    """The "aus" of "rief … aus"."""
    return next((child for child in verb.rights if child.dep_ == "svp"), None)


def dictionary_word(token: Token) -> str | None:
    """A noun's or full verb's lemma as the lexicon lists it: "ausrufen" for "rief … aus"."""
    lemma = token.lemma_
    if not lemma[:1].isalpha() or token.pos_ not in ("NOUN", "VERB"):
        return None
    if token.pos_ == "NOUN":
        return lemma[0].upper() + lemma[1:]
    particle = find_particle(token)
    return (normalize(particle.text) + lemma if particle else lemma).lower()


class Lexicon:
    """Finds reporting words by lemma or by form, in any spelling."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = list(entries)
        self._by_lemma = {make_key(entry.word): entry for entry in self.entries}
        # Of two words with one form, the more typical wins.
        self._by_form = {
            tuple(map(make_key, form.split())): entry
            for entry in sorted(self.entries, key=lambda entry: -entry.penalty)
            for form in (entry.word, *entry.forms)
        }

    def look_up(self, token: Token) -> Entry | None:
        """The entry of a token that has a lemma and a part of speech."""
        word = dictionary_word(token)
        return self._by_lemma.get(make_key(word)) if word else None

    def search_forms(self, clause: Sequence[str]) -> list[Entry]:
        """The entries among the words of a clause, whose last may be a verb's particle."""
        found = []
        for place, word in enumerate(clause):
            keys = [make_key(word), *[make_key(word.lower())] * (place == 0)]
            tried = [(key, make_key(clause[-1])) for key in keys] + [(key,) for key in keys]
            found += [self._by_form[form] for form in tried if form in self._by_form][:1]
        return found


def write_lexicon(entries: Iterable[Entry], path: Path) -> None:
    lines = ["\t".join(["word", "penalty", "reported_only", "medium", *CUED_TYPES, "forms"])]
    for e in entries:
        cells = [e.word, e.penalty, int(e.reported_only), e.medium or "", *e.rates]
        lines.append("\t".join([*map(str, cells), ",".join(e.forms)]))
    path.write_text("\n".join(lines) + "\n", "utf-8")


@lru_cache(maxsize=4)
def parse_lexicon(content: bytes) -> Lexicon:
    return Lexicon(
        Entry(
            row["word"],
            int(row["penalty"]),
            row["reported_only"] == "1",
            row["medium"] or None,
            tuple(float(row[name]) for name in CUED_TYPES),
            tuple(row["forms"].split(",")),
        )
        for row in csv.DictReader(content.decode().splitlines(), delimiter="\t")
    )


@lru_cache(maxsize=4)
def parse_person_nouns(content: bytes) -> frozenset[str]:
    """Lemmas in today's spelling."""
    return frozenset(content.decode().split())


@cache
def read_lexicon(path: Path = FOLDER / REPORTING_WORDS) -> Lexicon:
    return parse_lexicon(path.read_bytes())


@cache
def read_person_nouns(path: Path = FOLDER / PERSON_NOUNS) -> frozenset[str]:
    return parse_person_nouns(path.read_bytes())
