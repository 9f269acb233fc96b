"""What all edits share. An edit makes a new record of an old one, and changes nothing in place."""

from dataclasses import replace
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict

from spacy_stwr.errors import StwrError
from spacy_stwr.german.words import Words
from spacy_stwr.schema import CAST_LAYERS, CHARACTERS, MEDIUM, SPAN, Extent, Record, Stretch


class EditError(StwrError):
    """An edit cannot be made. The message is for the person at the page."""


class Outcome(NamedTuple):
    """The edited record, the range that the edit is about, and the range to decide anew."""

    record: Record
    place: Extent | None = None
    unsettled: Extent | None = None


class Edit(BaseModel):
    """An edit as the page sends it. Its `kind` names the class."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    def apply(self, record: Record, words: Words) -> Outcome:
        raise NotImplementedError


def extent_of(stretch: Stretch) -> Extent:
    return stretch.start_char, stretch.end_char


def by_hand(stretch: Stretch, *names: str, **values: Any) -> Stretch:
    """The stretch with new values, and with a note that a person has set what `names` names."""
    # Whether addressees are given can hang on the score, which may change here.
    given = [layer for layer in CAST_LAYERS if stretch.is_given(layer)]
    if SPAN in names:
        values["score"] = 1.0
    if CHARACTERS in names:
        values["character_score"] = 1.0
    manual = tuple(dict.fromkeys([*stretch.manual, *names, *given]))
    return replace(stretch, manual=manual, **values)


def confirmed(stretch: Stretch) -> Stretch:
    """The stretch, with all that the page can change of it set by hand."""
    return by_hand(stretch, SPAN, MEDIUM, *CAST_LAYERS)
