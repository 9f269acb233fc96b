"""The `network` command."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from spacy_stwr.cli import options
from spacy_stwr.cli.batch.annotator import Annotator, Characters, Stretches
from spacy_stwr.cli.batch.corpus import Corpus, Document
from spacy_stwr.cli.batch.outputs import open_output
from spacy_stwr.cli.batch.runner import Runner
from spacy_stwr.cli.counting.job import Job, choose_counted, name_documents
from spacy_stwr.formats import ReadOptions

_FORMATS = ("gexf", "graphml", *options.TABLE_FORMATS)


def network(
    inputs: options.InputsArgument,
    output: Annotated[
        str,
        typer.Option(
            "-o",
            "--output",
            metavar="PATH",
            help="Write the network to this .gexf, .graphml, .csv or .xlsx file, or write one "
            "file per input to this folder. By default, the edges are printed.",
            show_default=False,
        ),
    ] = "-",
    to: Annotated[
        str | None,
        typer.Option(
            "--to",
            metavar="FORMAT",
            help=f"The output format: {', '.join(_FORMATS)}. By default, the file extension of "
            "-o decides. A folder gets gexf, and standard output gets csv.",
            callback=lambda name: options.check_format(name, "network", _FORMATS),
        ),
    ] = None,
    plot: Annotated[
        Path | None,
        typer.Option(
            "--plot", metavar="FILE", help="Also plot the network, as a .png, .svg or .pdf file."
        ),
    ] = None,
    cast_file: options.CastOption = None,
    types: options.CountedTypeOption = None,
    media: options.MediumOption = None,
    engine: options.EngineOption = options.DEFAULT_ENGINE,
    llm: options.LlmOption = None,
    llm_url: options.LlmUrlOption = None,
    threshold: options.ThresholdOption = None,
    input_format: options.FromOption = None,
    encoding: options.EncodingOption = None,
    text_column: options.TextColumnOption = None,
    split: options.SplitOption = None,
    jobs: options.JobsOption = 1,
    scheduler: options.SchedulerOption = None,
    force: options.ForceOption = False,
) -> None:
    """Build the network of who speaks to whom, for Gephi or NetworkX."""
    from spacy_stwr.analysis import networks

    thresholds, given = options.pair_thresholds(threshold), options.read_cast(cast_file)
    annotator = Annotator(
        engine, thresholds, Stretches.WHERE_MISSING, Characters.WHERE_MISSING, given, llm
    )
    reading = ReadOptions(input_format, encoding, text_column, split)
    runner = Runner(annotator, reading, jobs, scheduler)
    corpus = Corpus(runner, force=force)
    job = Job("network", corpus, inputs, output, to=to, formats=_FORMATS, plot=plot)
    counted = choose_counted(types, media)
    drawn: list[Document] = []
    for path, batch in job.batches(partial(networks.build_network, **counted), **counted):
        documents = list(batch)
        drawn += documents if plot else ()
        graph = networks.join_networks((d.id, d.value) for d in documents)
        format = to or (path and path.suffix.lower()[1:]) or "csv"
        if format in options.TABLE_FORMATS:
            job.write_rows(networks.EDGE_COLUMNS, networks.edge_rows(graph), path)
        else:
            with open_output(path) as stream:
                networks.write_graph(graph, stream, format)
    if drawn:
        from spacy_stwr.analysis.plots.network import draw_network

        graph = networks.join_networks((d.id, d.value) for d in drawn)
        job.write_plot(partial(draw_network, graph, name_documents(drawn[0], len(drawn))))
    job.end()
