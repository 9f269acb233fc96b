"""The commands that derive the features engine's word lists and vectors."""

from pathlib import Path
from typing import Annotated

import typer

from spacy_stwr.cli.console import print_note
from spacy_stwr.errors import require_extra
from spacy_stwr.german.lexicon import PERSON_NOUNS, REPORTING_WORDS, write_lexicon
from spacy_stwr.german.lists import HISTORICAL_VECTORS, write_vectors
from spacy_stwr.loading import load_parser
from spacy_stwr.schema import CUES, SPEAKERS
from spacy_stwr.training.schricker2019 import word_lists
from spacy_stwr.training.schricker2019.parses import choose_records, read_parsed

TrainArgument = Annotated[
    Path, typer.Argument(help="The labelled training data: a JSON Lines file, or a folder of them.")
]
FolderArgument = Annotated[Path, typer.Argument(help="The folder to write into.")]
CacheOption = Annotated[
    Path, typer.Option(help="The folder in which parsed texts are cached for the next run.")
]
CACHE = Path("training/parses")


def lexicon(train: TrainArgument, folder: FolderArgument, cache: CacheOption = CACHE) -> None:
    """Build the lists of reporting words and person nouns from labelled texts."""
    require_extra("features", "Deriving person nouns", "sklearn")
    nlp = load_parser()
    records = (r for r in choose_records(train, {}) if {CUES, SPEAKERS} & {*r.annotated})
    texts = [(record, read_parsed(record, nlp, cache)) for record in records]
    entries = word_lists.derive_lexicon(texts)
    nouns = word_lists.derive_person_nouns(texts, nlp.vocab)
    folder.mkdir(parents=True, exist_ok=True)
    write_lexicon(entries, folder / REPORTING_WORDS)
    (folder / PERSON_NOUNS).write_text("\n".join(nouns) + "\n", "utf-8")
    print_note(f"{folder}: {len(entries)} reporting words, {len(nouns)} person nouns")


def vectors(
    train: TrainArgument,
    folder: FolderArgument,
    width: Annotated[int, typer.Option(min=1, help="The number of dimensions of a vector.")] = 64,
    epochs: Annotated[int, typer.Option(min=1, help="The number of passes over the texts.")] = 5,
    least_uses: Annotated[
        int, typer.Option(min=1, help="How often a word must occur to get a vector.")
    ] = 6,
    seed: Annotated[int, typer.Option(min=0, help="The random seed.")] = 0,
) -> None:
    """Train historical word vectors on the texts."""
    require_extra("features", "Training word vectors (before Python 3.14)", "gensim")
    texts = (record.text for record in choose_records(train, {}))
    keys, table = word_lists.train_vectors(
        texts, width=width, epochs=epochs, least_uses=least_uses, seed=seed
    )
    folder.mkdir(parents=True, exist_ok=True)
    write_vectors(keys, table, folder / HISTORICAL_VECTORS)
    print_note(f"{folder}: {len(keys)} vectors")
