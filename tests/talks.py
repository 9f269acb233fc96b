"""Small annotated records with a cast, and the tables that commands print."""

import csv
import io
from pathlib import Path

from markup import from_markup

from spacy_stwr.cast import Character
from spacy_stwr.formats import write_records
from spacy_stwr.schema import Section, default_layers

ANNA = Character("anna", "Anna Berg", ["Anna", "Anna Berg"], ["Fräulein"], "female")
WIRT = Character("wirt", "Wirt", [], ["Wirt"], "male")
PAUL = Character("paul", "Paul", ["Paul"], [], "male")
MARKED = (
    "[direct »Guten Tag«], sagte Anna Berg zum Wirt, [direct »ist noch ein Zimmer frei?«]\n\n"
    "[direct »Paul rief: [direct ›Nein!‹]«] erwiderte der Wirt.\n\n"
    "Anna fragte, [indirect ob das wahr sei].\n\n"
    "[direct »Schade«], rief Anna aus."
)


def talk(id="inn", **meta):
    """Of 28 words, Anna says 8 in two utterances, and the Wirt 3. The second chapter is Anna's."""
    record = from_markup(MARKED, id)
    text = record.text
    parts = [
        (1, "anna", "wirt", ["sagte"]),
        (1, "anna", "wirt", ["sagte"]),
        (2, "wirt", "anna", ["erwiderte"]),
        (3, "paul", None, ["rief"]),
        (4, "anna", "wirt", ["fragte"]),
        (5, "anna", "wirt", ["rief A", "aus"]),
    ]
    for stretch, (number, by, to, cues) in zip(record.stretches, parts, strict=True):
        stretch.utterance, stretch.medium, stretch.character_score = number, "speech", 0.9
        stretch.characters, stretch.addressees = [by], [to] if to else []
        stretch.cues = [(text.index(cue), text.index(cue) + len(cue.split()[0])) for cue in cues]
    second = text.index("Anna fragte")
    record.sections = [
        Section(0, second, "chapter", 1, "Eins"),
        Section(second, len(text), "chapter"),
    ]
    record.cast, record.meta = [ANNA, WIRT, PAUL], meta
    record.annotated = default_layers(record.cast)
    return record


def store(name, *records):
    write_records(records, Path(name))
    return name


def table(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def cells(text, *columns):
    return [tuple(row[column] for column in columns) for row in table(text)]
