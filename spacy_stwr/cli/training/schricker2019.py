"""The `tables` command."""

from pathlib import Path
from typing import Annotated

import typer
from spacy.util import load_config, registry

from spacy_stwr.cli.console import print_note
from spacy_stwr.cli.options import UsageError
from spacy_stwr.cli.training.word_lists import CACHE, CacheOption, TrainArgument
from spacy_stwr.errors import require_extra
from spacy_stwr.evaluation.report import format_markdown
from spacy_stwr.loading import load_parser
from spacy_stwr.pipeline import features, segmenter
from spacy_stwr.training.schricker2019.search import Search
from spacy_stwr.training.schricker2019.tables import Experiments, Sizes, make_table, read_texts


def tables(
    config: Annotated[
        Path, typer.Argument(help="The config of the search, such as configs/search/2019.cfg.")
    ],
    train: TrainArgument,
    test: Annotated[Path, typer.Argument(help="The labelled test data for Tables 2 and 3.")],
    cache: CacheOption = CACHE,
) -> None:
    """Repeat the parameter search and the three tables of the 2019 paper (Schricker et al.)."""
    require_extra("features", "The search", "sklearn", "imblearn")
    if not config.is_file():
        raise UsageError(f"{config}: there is no such config.")
    try:
        settings = registry.resolve(load_config(config, interpolate=True))
        grids = {kind: list(grid.values()) for kind, grid in settings["grids"].items()}
        search = Search(grids, settings["balancers"], settings["search"]["folds"])
        sizes = Sizes(**settings["sizes"])
    except (KeyError, TypeError, ValueError) as error:
        raise UsageError(f"{config}: this is not a config for a search: {error}") from error
    nlp = load_parser()
    nlp.add_pipe(segmenter.FACTORY)
    nlp.add_pipe(features.FACTORY)
    test_texts, table = read_texts(test, nlp, cache), make_table(read_texts(train, nlp, cache))
    print_note(f"{len(table.values)} segments to learn from, with {len(table.names)} features")
    print(format_markdown(Experiments(search, sizes, print_note).run(table, test_texts)))
