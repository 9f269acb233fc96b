"""Shared by the benchmarks of `review`: labelled books, as its page would open them."""

import argparse
from dataclasses import replace
from pathlib import Path

from spacy_stwr.cli.batch.annotator import Annotator, Characters, Stretches
from spacy_stwr.corrections.manual import without_corrections
from spacy_stwr.evaluation.characters import GOLD_LEVEL
from spacy_stwr.formats import find_files, read_records, write_records
from spacy_stwr.schema import DIRECT


def read_options(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("gold", nargs="+", type=Path, help="folders of labelled books")
    parser.add_argument("--engine", default="compact")
    parser.add_argument("--cache", type=Path, help="keep the books' stretches in this folder")
    return parser.parse_args()


def read_books(options):
    """Yield each book's labelled ranges, and its stretches without characters."""
    for path in (path for folder in options.gold for path in find_files(folder)):
        ranges, kept = list(read_records(path)), options.cache and options.cache / path.name
        if kept and kept.exists():
            (book,) = read_records(kept)
        else:
            annotator = Annotator(options.engine, characters=Characters.NEVER)
            (book,) = annotator([without_corrections(ranges[0])])
        if kept and not kept.exists():
            options.cache.mkdir(parents=True, exist_ok=True)
            write_records([book], kept)
        yield ranges, book


def add_characters(book, engine, cast=None):
    given = cast and [replace(character, manual=True) for character in cast]
    return Annotator(engine, (), Stretches.KEPT, Characters.ALWAYS)([replace(book, cast=given)])[0]


def list_speeches(scored):
    """The gold speeches of level 1 that have one speaker, each with the stretch found there."""
    return [
        (gold, ours)
        for gold, ours in scored.pairs
        if gold.type == DIRECT
        and gold.further.get(GOLD_LEVEL, 1) == 1
        and len(gold.characters) == 1
    ]
