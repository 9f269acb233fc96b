"""The gold corpus with its parses, which are kept on disk, as several commands need them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import registry

from spacy_stwr.errors import PipelineError
from spacy_stwr.german.tokens import read_tokens
from spacy_stwr.pipeline.parser import FACTORY, Parser, copy_parse
from spacy_stwr.records import to_doc
from spacy_stwr.schema import Record
from spacy_stwr.training.readers import find_parts, read_gold


def _labelled_share(record: Record) -> float:
    return sum(s.end_char - s.start_char for s in record.stretches or ()) / (len(record.text) + 1)


def choose_records(path: Path, limits: Mapping[str, int]) -> Iterator[Record]:
    """The gold of a file or folder. A part with a limit gives its most densely labelled texts."""
    for part, file in find_parts(path).items():
        if part not in limits:
            yield from read_gold(file)
        elif limits[part]:
            yield from sorted(read_gold(file), key=_labelled_share, reverse=True)[: limits[part]]


def read_parsed(record: Record, nlp: Language, cache: Path) -> Doc:
    """The record's text as a parsed Doc without stretches. `cache` is a folder of parses."""
    parser = next((pipe for _, pipe in nlp.pipeline if isinstance(pipe, Parser)), None)
    if parser is None:
        raise PipelineError(f"Reading parsed documents needs '{FACTORY}'. Add it to the pipeline.")
    doc = to_doc(replace(record, stretches=None), nlp)
    if tokens := read_tokens(doc):
        content = [parser.nlp.meta["name"], parser.nlp.meta["version"], *tokens.forms]
        file = cache / f"{sha256(' '.join(content).encode()).hexdigest()[:24]}.spacy"
        if not file.is_file():
            cache.mkdir(parents=True, exist_ok=True)
            DocBin(docs=[parser.parse(tokens.forms)]).to_disk(file.with_suffix(".part"))
            file.with_suffix(".part").replace(file)
        copy_parse(next(DocBin().from_disk(file).get_docs(nlp.vocab)), doc, tokens)
    return doc


@registry.readers("spacy_stwr.ParsedDocuments.v1")
def build_parsed_reader(
    path: Path, limits: dict[str, int], cache: Path
) -> Callable[[Language], Iterator[Example]]:
    """Whole documents that `stwr_parser` has been through."""

    def read(nlp: Language) -> Iterator[Example]:
        for record in choose_records(Path(path), limits):
            yield Example(read_parsed(record, nlp, Path(cache)), to_doc(record, nlp))

    return read
