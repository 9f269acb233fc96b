"""Cut a text into chunks of whole sentences (Brunner et al. 2020, sections 3 and 6)."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from spacy.tokens import Doc

from spacy_stwr.engines.windows import Window
from spacy_stwr.german.sentences import find_sentence_starts
from spacy_stwr.german.words import Words


def find_cuts(doc: Doc, words: Words) -> list[int]:
    """The first word of each sentence: the Doc's own sentences, or else those of our rule."""
    if len(doc) < 2 or not doc.has_annotation("SENT_START"):
        return find_sentence_starts(words)
    return words.ends.searchsorted([s.start_char for s in doc.sents], side="right").tolist()


def plan_chunks(cuts: Sequence[int], length: int, *, size: int, overlap: int) -> list[Window]:
    """Chunks of at most `size` words that begin and end at `cuts`, unless a sentence is longer.

    Their kept parts tile the text. Each also begins with up to `overlap` words of whole sentences
    that the chunk before it has kept, as far as they leave room for its first own sentence.
    """
    edges = sorted({0, *cuts, length})
    chunks: list[Window] = []
    own = 0
    while own < length:
        sentence_end = min(edges[bisect_right(edges, own)], own + size)
        start = min(edges[bisect_left(edges, max(own - overlap, sentence_end - size))], own)
        end = max(edges[bisect_right(edges, start + size) - 1], sentence_end)
        chunks.append(Window(start, end, own, end))
        own = end
    return chunks
