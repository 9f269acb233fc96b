"""The commands that project.yml calls: `download`, `convert`, `train`, `tune` and `label`."""

import json
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from spacy_stwr.cli.console import print_note, progress_bar
from spacy_stwr.cli.evaluate import GoldArgument, read_all_gold, with_progress
from spacy_stwr.cli.options import EngineOption, UsageError
from spacy_stwr.formats import ReadOptions
from spacy_stwr.loading import load, load_parser
from spacy_stwr.pipeline.classifier import FACTORY, Classifier
from spacy_stwr.training import fitting, tuning
from spacy_stwr.training.corpus import conversion, news, novels, voices
from spacy_stwr.training.corpus import download as downloading
from spacy_stwr.training.corpus.texts import convert_texts
from spacy_stwr.training.distillation.labelling import Teacher
from spacy_stwr.training.sampling.gold import list_files
from spacy_stwr.training.sampling.portions import plan_portions

SplitArgument = Annotated[Path, typer.Argument(help="The split list: path, part, split, sha256.")]
CorpusArgument = Annotated[Path, typer.Argument(help="The folder of the corpus's own files.")]
ResumeOption = Annotated[
    bool, typer.Option("--resume/--restart", help="Continue from the last checkpoint in OUTPUT.")
]
GpuOption = Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")]


def takes_overrides(command: Any) -> Any:
    """Let a command take options such as --run.steps 500, for `read_overrides`."""
    command.context_settings = {"allow_extra_args": True, "ignore_unknown_options": True}
    return command


def read_overrides(context: typer.Context) -> dict[str, Any]:
    from spacy.cli._util import parse_config_overrides

    return parse_config_overrides(context.args)


def download(
    split: SplitArgument,
    folder: CorpusArgument,
    source: Annotated[str, typer.Option(help="A git URL, or the folder of a local copy.")],
    commit: Annotated[str, typer.Option(help="The commit to take from a git URL.")] = "HEAD",
) -> None:
    """Fetch the corpus files of a split list, and verify their checksums."""
    entries = downloading.read_split(split)
    downloading.download(entries, source, commit, folder)
    print_note(f"{folder}: {len(entries)} files verified")


def convert(
    split: SplitArgument,
    folder: CorpusArgument,
    output: Annotated[Path, typer.Argument(help="The folder for the converted splits.")],
    kind: Annotated[
        Literal["corpus", "novels", "voices", "news", "texts"],
        typer.Option(
            help="The kind of corpus. Labels for novels and news are next to the split list. "
            "With texts, only the train books are converted, without labels."
        ),
    ] = "corpus",
    links: Annotated[
        bool,
        typer.Option("--links", help="Keep the news' frames and speakers. Needs de_core_news_md."),
    ] = False,
) -> None:
    """Convert a corpus into gold JSON Lines."""
    converters: dict[str, Callable[..., None]] = {
        "corpus": conversion.convert,
        "novels": partial(novels.convert_novels, labels=split.parent),
        "voices": partial(voices.convert_voices, labels=split.parent),
        "news": partial(
            news.convert_news, labels=split.parent, parser=load_parser() if links else None
        ),
        "texts": convert_texts,
    }
    converters[kind](downloading.read_split(split), folder, output)


@takes_overrides
def train(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(help="A training config, as in configs/.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the result.")],
    resume: ResumeOption = False,
    finish: Annotated[
        bool, typer.Option("--finish", help="Start or resume the run, unless it has ended.")
    ] = False,
    gpu_id: GpuOption = -1,
) -> None:
    """Run `spacy train` with checkpoints. Options such as --run.steps 500 override the config."""
    run = fitting.finish if finish else partial(fitting.train, resume=resume)
    run(config, output, read_overrides(context), print_note, gpu=gpu_id)


def tune(
    pipeline: Annotated[Path, typer.Argument(help="A trained pipeline. It is changed in place.")],
    gold: GoldArgument,
    name: Annotated[
        str | None, typer.Option(help="The name of the weights, which outputs record.")
    ] = None,
) -> None:
    """Choose a trained pipeline's thresholds, and calibrate its scores, on dev data."""
    if not (pipeline / "config.cfg").is_file():
        raise UsageError(f"{pipeline}: this is not a trained pipeline: it has no config.cfg.")
    nlp = load(pipeline, characters=False)
    classifier = dict(nlp.pipeline).get(FACTORY)
    if not isinstance(classifier, Classifier):
        print_note(f"{pipeline}: nothing to tune: it has no '{FACTORY}'")
        return
    records = with_progress(read_all_gold(gold, ReadOptions()), "Predicting")
    samples = tuning.predict_samples(records, nlp, classifier.engine)
    decoding = tuning.tune(samples, classifier.decoding.rules)
    classifier.weights.decoding = asdict(decoding)
    classifier.weights.name = name or classifier.weights.name
    classifier.to_disk(pipeline / FACTORY)
    print(json.dumps(classifier.weights.decoding))


def label(
    texts: Annotated[
        list[Path], typer.Argument(help="Files or folders. Leave out dev and test works.")
    ],
    output: Annotated[Path, typer.Argument(help="A folder, which training reads as one part.")],
    engine: EngineOption = "transformer",
    words: Annotated[int | None, typer.Option(help="Stop after about this many words.")] = None,
    share: Annotated[
        str, typer.Option(metavar="K/N", help="Label only part K of N, to share the work.")
    ] = "1/1",
) -> None:
    """Label texts with a teacher, for distillation. Repeat the call to continue after a stop."""
    own, _, shares = share.partition("/")
    if not (own.isdecimal() and shares.isdecimal() and 1 <= int(own) <= int(shares)):
        raise UsageError(f"--share takes K/N, such as 1/2, not {share!r}.")
    teacher = Teacher(engine, output)
    portions = plan_portions(list_files(texts), words=words)[int(own) - 1 :: int(shares)]
    with progress_bar("Labelling") as show:
        for done, portion in enumerate(portions, start=1):
            teacher.label(portion)
            show(done, len(portions))
