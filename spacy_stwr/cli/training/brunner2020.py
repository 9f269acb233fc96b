"""The commands of the 2020 system: `pretrain` and `experiments`."""

from pathlib import Path
from typing import Annotated

import typer

from spacy_stwr.cli.console import print_note
from spacy_stwr.cli.evaluate import read_all_gold
from spacy_stwr.cli.options import UsageError
from spacy_stwr.cli.training.steps import read_overrides, takes_overrides
from spacy_stwr.errors import require_extra
from spacy_stwr.evaluation.report import format_markdown
from spacy_stwr.formats import ReadOptions
from spacy_stwr.training import fitting
from spacy_stwr.training.brunner2020.plan import plan_runs
from spacy_stwr.training.brunner2020.pretraining import steps
from spacy_stwr.training.brunner2020.results import read_results
from spacy_stwr.training.brunner2020.tables import Tables

_DIFFERENCES = "differences.txt"


@takes_overrides
def pretrain(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(help="A BiLSTM-CRF config (crf in its name).")],
) -> None:
    """Train the embeddings that a BiLSTM-CRF config still needs.

    Give the folder of training texts with --paths.texts FOLDER.
    """
    settings = fitting.read_config(config, read_overrides(context))
    if steps.SECTION not in settings:
        raise UsageError(
            f"{config}: this config has no [{steps.SECTION}] section. Use a config with crf in "
            "its name."
        )
    steps.pretrain(settings[steps.SECTION], print_note)


def _show(scores: Path | None) -> None:
    if scores:
        print(format_markdown(Tables(read_results(scores).runs).make()))
        raise typer.Exit


@takes_overrides
def experiments(
    context: typer.Context,
    flair: Annotated[
        Path, typer.Argument(help="The config with fastText and character embeddings.")
    ],
    bert: Annotated[Path, typer.Argument(help="The config with BERT.")],
    test: Annotated[Path, typer.Argument(help="The labelled test data: a file or a folder.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder in which the runs are saved.")
    ],
    seeds: Annotated[
        int, typer.Option(min=1, help="The number of runs of each configuration.")
    ] = 3,
    scores: Annotated[
        Path | None,
        typer.Option(
            help="The file in which the scores are saved, by default in the output folder. "
            "Runs that it already lists are skipped."
        ),
    ] = None,
    training: Annotated[
        bool,
        typer.Option(
            help="Train the missing runs. With --no-training, only record the finished ones."
        ),
    ] = True,
    show: Annotated[
        Path | None,
        typer.Option(
            help="Print the tables for this file of scores and exit. No other argument is needed.",
            callback=_show,
            is_eager=True,
        ),
    ] = None,
) -> None:
    """Repeat the experiments of the 2020 paper (Brunner et al.).

    Any other options override settings in both configs.
    """
    require_extra("transformer", "Running the experiments", "spacy_transformers", "filelock")
    from spacy_stwr.training.brunner2020.experiments import Experiment

    planned = plan_runs(flair, bert, read_overrides(context), seeds=seeds)
    experiment = Experiment(
        planned, read_all_gold([test], ReadOptions()), output, scores, print_note
    )
    if training:
        experiment.perform()
    runs = experiment.record()
    print_note(f"{experiment.scores}: {len(runs)} of {len(planned)} runs have finished")
    tables = Tables(runs)
    print(format_markdown(tables.make()))
    if listed := "".join(f"{line}\n" for line in experiment.list_disputes(tables)):
        (output / _DIFFERENCES).write_text(listed, "utf-8")
        print_note(f"{output / _DIFFERENCES}: lists the passages on which the best models differ")
