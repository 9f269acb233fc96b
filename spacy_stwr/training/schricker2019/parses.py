"""The gold corpus with its parses, which are kept on disk, as several commands need them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256
from itertools import takewhile
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import registry

from spacy_stwr.errors import InputError, PipelineError
from spacy_stwr.german.tokens import read_tokens
from spacy_stwr.pipeline.classifier import Classifier
from spacy_stwr.pipeline.parser import FACTORY, Parser, copy_parse
from spacy_stwr.records import to_doc
from spacy_stwr.schema import Record
from spacy_stwr.training.sampling.gold import read_gold


def _labelled_share(record: Record) -> float:
    gold = filter(record.is_checked, record.stretches or ())
    return sum(s.end_char - s.start_char for s in gold) / (len(record.text) + 1)


def choose_records(path: Path, limits: Mapping[str, int]) -> Iterator[Record]:
    """The gold of a file, or of a folder with a JSON Lines file for each part.

    A part with a limit gives that many texts, the most densely labelled ones.
    """
    files = sorted(path.glob("*.jsonl")) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path}: this folder has no .jsonl files.")
    for file in files:
        if (limit := limits.get(file.stem)) is None:
            yield from read_gold(file)
        elif limit:
            yield from sorted(read_gold(file), key=_labelled_share, reverse=True)[:limit]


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


def prepare(doc: Doc, nlp: Language) -> Doc:
    """Run the components before `stwr_classifier`, but parse nothing twice."""
    for _, pipe in takewhile(lambda item: not isinstance(item[1], Classifier), nlp.pipeline):
        if not (isinstance(pipe, Parser) and doc.has_annotation("DEP")):
            doc = pipe(doc)
    return doc


@registry.readers("spacy_stwr.Segments.v1")
def build_segment_reader(
    path: Path, limits: dict[str, int], cache: Path
) -> Callable[[Language], Iterator[Example]]:
    """Whole documents with their segments and features.

    The engine learns while spaCy initializes it, and then no other component runs.
    """

    @lru_cache(maxsize=1)
    def read_once(nlp: Language) -> list[Example]:
        return [
            Example(prepare(read_parsed(record, nlp, Path(cache)), nlp), to_doc(record, nlp))
            for record in choose_records(Path(path), limits)
        ]

    return lambda nlp: iter(read_once(nlp))
