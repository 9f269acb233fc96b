"""Give a text that has a space around every token the spacing of print again."""

from spacy_stwr.german.words import CLINGS_LEFT, CLINGS_RIGHT, split_words
from spacy_stwr.schema import Record
from spacy_stwr.training.sampling.editing import edit


def restore_spacing(record: Record) -> Record:
    """Drop the space before closing and after opening punctuation."""
    text, words = record.text, split_words(record.text)
    clings = words.among(CLINGS_LEFT)[1:] | words.among(CLINGS_RIGHT)[:-1]
    gaps = words.ends[:-1][clings & (words.starts[1:] - words.ends[:-1] == 1)].tolist()
    # Two commas or two apostrophes would become a quotation mark.
    return edit(
        record, [(g, g + 1, "") for g in gaps if text[g] == " " and text[g - 1] != text[g + 1]]
    )
