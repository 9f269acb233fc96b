"""A Doc's tokens without white space and typography, each tied to the words that it holds."""

from dataclasses import dataclass

import numpy
from spacy.attrs import IDX
from spacy.tokens import Doc

from spacy_stwr.arrays import Bools, Ints
from spacy_stwr.german.words import Words, read_words


@dataclass
class Tokens:
    """The tokens in which a word or a punctuation mark begins.

    That leaves out white space, page numbers and the second half of a hyphenated word.
    `starts` and `ends` give each one's place in the Doc, with such a second half. `edges` has the
    first word of each, and then the number of words. `forms` are normalised as those of `words`
    are, and lack the marks that the text only implies.
    """

    words: Words
    starts: Ints
    ends: Ints
    edges: Ints
    forms: list[str]

    def __len__(self) -> int:
        return len(self.forms)

    def holding(self, flags: Bools) -> Bools:
        """Which tokens hold a flagged word."""
        before = numpy.concatenate([[0], flags.cumsum()])
        return numpy.diff(before[self.edges]) > 0

    @property
    def begin_paragraph(self) -> Bools:
        return numpy.isin(self.edges[:-1], self.words.paragraph_starts)


def read_tokens(doc: Doc, words: Words | None = None) -> Tokens:
    """`words` saves splitting the Doc's text again."""
    words = read_words(doc) if words is None else words
    offsets = doc.to_array(IDX).astype(numpy.int64)
    owners = (
        offsets.searchsorted(words.starts - (words.is_implied & words.closes), side="right") - 1
    )
    starts, first_words = numpy.unique(owners, return_index=True)
    edges = numpy.append(first_words, len(words))
    ends = offsets.searchsorted(words.ends[edges[1:] - 1])
    ends[:-1] = numpy.minimum(ends[:-1], starts[1:])
    pairs = zip(first_words.tolist(), edges[1:].tolist(), strict=True)
    forms = [
        "" if implied else form
        for form, implied in zip(words.forms, words.is_implied.tolist(), strict=True)
    ]
    return Tokens(words, starts, ends, edges, ["".join(forms[a:b]) for a, b in pairs])
