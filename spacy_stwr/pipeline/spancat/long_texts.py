"""Run a pipeline with spaCy's stock `spancat` on a long text, a few pages at a time.

That component holds a vector for every token of every candidate, which no machine has the memory
for in a novel.
"""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_stwr import progress
from spacy_stwr.engines.storage import digest_files
from spacy_stwr.pipeline.parser import find_cuts
from spacy_stwr.records import set_found
from spacy_stwr.schema import CHECKSUM, SPANS_KEY, VERSION, Stretch

FACTORY = "stwr_spancat_in_pieces"


@Language.factory(FACTORY, assigns=["doc.spans"])
def make_in_pieces(nlp: Language, name: str) -> "InPieces":
    return InPieces(nlp.vocab)


class InPieces:
    """Writes doc.spans["stwr"], with spancat's scores. No stretch crosses the end of a piece.

    Its folder holds the whole pipeline that it runs.
    """

    def __init__(self, vocab: Vocab) -> None:
        self._vocab = vocab

    def from_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> "InPieces":
        self.nlp = spacy.load(path, vocab=self._vocab)
        weights = self.nlp.to_bytes(exclude=["vocab", "tokenizer", "meta.json", "config.cfg"])
        self._checksum = digest_files({"weights": weights})
        return self

    def to_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> None:
        self.nlp.to_disk(path)

    def __call__(self, doc: Doc) -> Doc:
        stretches = []
        words = [token.text for token in doc]
        for start, end in pairwise(find_cuts(words) if words else ()):
            spaces = [bool(token.whitespace_) for token in doc[start:end]]
            piece, origin = self.nlp(Doc(doc.vocab, words[start:end], spaces)), doc[start].idx
            found = piece.spans[SPANS_KEY]
            stretches += [
                Stretch(
                    origin + s.start_char, origin + s.end_char, s.label_, score=round(float(p), 3)
                )
                for s, p in zip(found, found.attrs.get("scores", ()), strict=True)
            ]
            progress.report(end, len(doc))
        provenance = {"package": VERSION, "weights": "spancat", CHECKSUM: self._checksum}
        set_found(doc, stretches, provenance)
        return doc
