"""The corpus reader of the BiLSTM-CRF. It cuts a text one way only, so embeddings can be cached."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from spacy_stwr.engines.crf.chunks import find_cuts, plan_chunks
from spacy_stwr.engines.examples import SURROUNDINGS
from spacy_stwr.errors import InputError
from spacy_stwr.german.sentences import find_sentence_starts
from spacy_stwr.german.words import split_words
from spacy_stwr.records import to_doc
from spacy_stwr.schema import FREE_INDIRECT, Extent
from spacy_stwr.training.sampling.gold import find_parts, read_gold, to_example
from spacy_stwr.training.sampling.passages import Cutter
from spacy_stwr.training.sampling.readers import Reader

# In characters: enough to tell whether a quotation mark at a chunk's edge opens or closes.
_REACH = 200


def _cut(cutter: Cutter, nlp: Language, size: int, overlap: int) -> Iterator[Extent]:
    record = cutter.record
    words = split_words(record.text)
    if "sent_starts" in record.source:
        cuts = find_cuts(to_doc(replace(record, stretches=None), nlp), words)
    else:
        cuts = find_sentence_starts(words)
    for start, end in cutter.runs:
        own = [cut - start for cut in cuts if start < cut < end]
        for chunk in plan_chunks(own, end - start, size=size, overlap=overlap):
            yield words.characters(start + chunk.start, start + chunk.end)


@registry.readers("spacy_stwr.Chunks.v1")
def build_chunk_reader(
    path: Path, chunk: int, overlap: int, shares: dict[str, float], empty: float, seed: int
) -> Reader:
    """An endless stream of chunks, shuffled for each pass.

    `shares` gives the share of each part's chunks that is used, the same ones for every seed. If
    it names none of the parts, all are used whole. Of the texts that are labelled for free
    indirect alone, chunks without an instance are thinned further, to the share `empty`.
    """
    chunks: list[tuple[Cutter, Extent]] = []

    def choose(nlp: Language) -> Iterator[tuple[Cutter, Extent]]:
        parts, random = find_parts(Path(path)), Random(0)
        used = {name: shares[name] for name in parts if shares.get(name)}
        for name, share in (used or dict.fromkeys(parts, 1.0)).items():
            for record in (record for file in parts[name] for record in read_gold(file)):
                cutter, is_sparse = Cutter(record), record.annotated == (FREE_INDIRECT,)
                for extent in _cut(cutter, nlp, chunk, overlap):
                    is_empty = is_sparse and not cutter.stretches(extent)
                    if random.random() < (share * empty if is_empty else share):
                        yield cutter, extent

    def read(nlp: Language) -> Iterator[Example]:
        if not chunks:
            chunks.extend(choose(nlp))
        if not chunks:
            raise InputError(f"{path}: there is no text to train on in the shares {shares}.")
        random = Random(seed)
        while True:
            for cutter, (start, end) in random.sample(chunks, len(chunks)):
                example, text = to_example(cutter.excerpt((start, end)), nlp), cutter.record.text
                around = text[max(start - _REACH, 0) : start], text[end : end + _REACH]
                example.reference.user_data[SURROUNDINGS] = around
                yield example

    return read
