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
from spacy_stwr.training.brunner2020.pretraining import steps

_DIFFERENCES = "differences.txt"


@takes_overrides
def pretrain(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(help="A config with crf in its name.")],
) -> None:
    """Train the embeddings that a config lacks. --paths.texts names the folder of text."""
    settings = fitting.read_config(config, read_overrides(context))
    if steps.SECTION not in settings:
        raise UsageError(
            f"{config}: it has no [{steps.SECTION}]. Use a config with crf in its name."
        )
    steps.pretrain(settings[steps.SECTION], print_note)


@takes_overrides
def experiments(
    context: typer.Context,
    flair: Annotated[Path, typer.Argument(help="The config with fastText and characters.")],
    bert: Annotated[Path, typer.Argument(help="The config with BERT.")],
    test: Annotated[Path, typer.Argument(help="The gold to score: a file or a folder.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder for the runs.")],
    seeds: Annotated[int, typer.Option(min=1, help="The runs of each configuration.")] = 3,
) -> None:
    """Rerun the experiments of the 2020 paper. Further options override both configs."""
    require_extra("transformer", "Running the experiments", "spacy_transformers", "filelock")
    from spacy_stwr.training.brunner2020.experiments import perform_runs, plan_runs
    from spacy_stwr.training.brunner2020.tables import Tables

    records = read_all_gold([test], ReadOptions())
    planned = plan_runs(flair, bert, read_overrides(context), seeds=seeds)
    tables = Tables(perform_runs(planned, records, output, print_note), records)
    listed = "".join(f"{line}\n" for line in tables.list_differences())
    (output / _DIFFERENCES).write_text(listed, "utf-8")
    print(format_markdown(tables.make()))
    print_note(f"{output / _DIFFERENCES}: the passages on which the top models differ")
