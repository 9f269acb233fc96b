"""Let the components around `stwr_classifier` use the word lists of its weights."""

from spacy.language import Language

from spacy_stwr.engines.protocol import HoldsLists
from spacy_stwr.german.lists import WordLists, shipped_lists
from spacy_stwr.pipeline.classifier import Classifier


def find_lists(nlp: Language) -> WordLists:
    """The lists that the pipeline's engine holds, and the shipped ones for which it has no use."""
    files = dict(shipped_lists().files)
    for _, pipe in nlp.components:
        if isinstance(pipe, Classifier) and isinstance(pipe.engine, HoldsLists):
            files |= pipe.engine.lists.files
    return WordLists(files)
