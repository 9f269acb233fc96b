"""The `stwr_parser` component: a trained spaCy pipeline, run on a long text in clean pieces."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy
import spacy
from spacy.attrs import DEP, ENT_IOB, ENT_TYPE, HEAD, LEMMA, MORPH, POS, TAG
from spacy.language import Language
from spacy.symbols import SPACE
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_stwr import progress
from spacy_stwr.errors import PipelineError
from spacy_stwr.german.quotes import CLOSING, OPENING
from spacy_stwr.german.spelling import modern_spellings
from spacy_stwr.german.tokens import Tokens, read_tokens
from spacy_stwr.german.words import CLINGS_LEFT, CLINGS_RIGHT, SENTENCE_ENDS

FACTORY = "stwr_parser"

_LAYERS = [HEAD, DEP, TAG, POS, MORPH, LEMMA, ENT_IOB, ENT_TYPE]
_INSIDE, _OUTSIDE = 1, 2
# In tokens. A piece ends at the first sentence end past this length, and at twice it without one.
_PIECE = 1500


@Language.factory(
    FACTORY,
    assigns=["token.tag", "token.pos", "token.morph", "token.lemma", "token.dep", "doc.ents"],
    default_config={"model": "de_core_news_md"},
)
def make_parser(nlp: Language, name: str, model: str) -> "Parser":
    return Parser(nlp.vocab, model)


class Parser:
    """Writes the tags, lemmas, parse and entities of the pipeline `model`, and shares its vectors.

    That pipeline reads a copy of the text in today's spelling and without line breaks, a few
    pages at a time. So memory stays flat, and neither long s nor hard wraps change the parse.
    """

    def __init__(self, vocab: Vocab, model: str) -> None:
        try:
            self.nlp = spacy.load(model, vocab=vocab)
        except OSError as error:
            raise PipelineError(
                f"The features engine needs the spaCy pipeline '{model}', which is not "
                f"installed. Run: python -m spacy download {model}"
            ) from error

    def __call__(self, doc: Doc) -> Doc:
        if tokens := read_tokens(doc):
            copy_parse(self.parse(tokens.forms), doc, tokens)
        return doc

    def parse(self, forms: Sequence[str]) -> Doc:
        """A parsed Doc with one token for each form."""
        modern = {form: self._modernize(form) for form in set(forms)}
        words = [modern[form] for form in forms]
        spaces = [a not in CLINGS_RIGHT and b not in CLINGS_LEFT for a, b in pairwise(words)]
        spaces.append(False)
        tables = []
        for start, end in pairwise(find_cuts(words)):
            piece = self.nlp(Doc(self.nlp.vocab, words[start:end], spaces[start:end]))
            tables.append(piece.to_array(_LAYERS))
            progress.report(end, len(words))
        return Doc(self.nlp.vocab, words, spaces).from_array(_LAYERS, numpy.concatenate(tables))  # type: ignore[arg-type]

    def _modernize(self, form: str) -> str:
        """Of the spellings that have a vector, the one in the first row: frequent words lead."""
        if not form.isalpha():
            return form
        vocab = self.nlp.vocab
        rows = {s: vocab.vectors.key2row.get(vocab.strings[s]) for s in modern_spellings(form)}
        known = {spelling: row for spelling, row in rows.items() if row is not None}
        return min(known, key=known.__getitem__, default=form)


def find_cuts(words: Sequence[str]) -> Iterator[int]:
    """Where the pieces of a text begin, and where the last one ends."""
    yield (last := 0)
    for place in range(_PIECE, len(words)):
        if place - last >= _PIECE:
            ended = words[place - 1 - (words[place - 1] == CLOSING)] in SENTENCE_ENDS
            begins = words[place][0].isupper() or words[place] == OPENING
            if (ended and begins) or place - last == 2 * _PIECE:
                yield (last := place)
    yield len(words)


def copy_parse(parsed: Doc, doc: Doc, tokens: Tokens) -> None:
    """Give `doc` the annotations of `parsed`, which has a token for each of its `tokens`.

    White space hangs on the token before it, and belongs to an entity that goes on after it.
    """
    source, places = parsed.to_array(_LAYERS), numpy.arange(len(doc))
    strings = doc.vocab.strings
    blank = [0, strings.add("dep"), strings.add("_SP"), SPACE, strings.add("_"), 0, _OUTSIDE, 0]
    table = numpy.tile(numpy.array(blank, dtype=numpy.uint64), (len(doc), 1))
    before = numpy.maximum(tokens.starts.searchsorted(places, side="right") - 1, 0)
    after = numpy.minimum(before + 1, len(tokens) - 1)
    entity = slice(_LAYERS.index(ENT_IOB), None)
    inside = (source[after, entity.start] == _INSIDE) & (tokens.starts[before] <= places)
    inside &= places < tokens.starts[after]
    table[inside, entity] = source[after[inside], entity]
    table[:, _LAYERS.index(LEMMA)] = doc.to_array("ORTH")
    table[tokens.starts] = source
    heads = tokens.starts[before]
    offsets = source[:, _LAYERS.index(HEAD)].astype(numpy.int64)
    heads[tokens.starts] = tokens.starts[numpy.arange(len(tokens)) + offsets]
    table[:, _LAYERS.index(HEAD)] = (heads - places).astype(numpy.uint64)
    doc.from_array(_LAYERS, table)  # type: ignore[arg-type]
