"""Count the words that introduce stretches."""

import warnings
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from spacy_stwr.analysis.groups import Key
from spacy_stwr.analysis.lemmas import find_lemmas
from spacy_stwr.analysis.selection import Selection
from spacy_stwr.analysis.speakers import find_traits
from spacy_stwr.errors import StwrWarning
from spacy_stwr.german.counting import find_word_starts
from spacy_stwr.schema import CUES, Record


class Cue(NamedTuple):
    lemma: str
    type: str
    medium: str


def count_cues(
    selection: Selection, traits: Sequence[str], record: Record
) -> tuple[int, dict[Key, Counter[Cue]]]:
    """Return the record's number of words, and its cues grouped by the speakers' `traits`.

    A cue counts once per type, however many stretches it introduces.
    """
    if CUES not in record.annotated:
        cause = (
            "its annotation has no cues, so none are counted. Annotate it with the engine "
            "'compact'."
        )
        warnings.warn(StwrWarning(f"{record.id}: {cause}"), stacklevel=1)
    cast = {character.id: character for character in record.cast or ()}
    counts: dict[Key, Counter[Cue]] = {}
    seen = set()
    for stretch in selection.apply(record).stretches or ():
        kinds = {find_traits(cast[id], traits) for id in stretch.characters}
        for position, lemma in find_lemmas(record.text, stretch.cues):
            for kind in kinds or [("",) * len(traits)]:
                if (use := (position, stretch.type, kind)) not in seen:
                    seen.add(use)
                    cue = Cue(lemma, stretch.type, stretch.medium or "")
                    counts.setdefault(kind, Counter())[cue] += 1
    return len(find_word_starts(record.text)), counts
