"""The base class of edits. An edit returns a new record, and changes nothing in place."""

from typing import NamedTuple

from pydantic import BaseModel, ConfigDict

from spacy_stwr.errors import StwrError
from spacy_stwr.german.words import Words
from spacy_stwr.schema import Extent, Record


class EditError(StwrError):
    """An edit cannot be made. The page shows the message to the user."""


class Outcome(NamedTuple):
    """The edited record, and the range that the edit is about."""

    record: Record
    place: Extent | None = None


class Edit(BaseModel):
    """An edit as the page sends it. Its `kind` names the class."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    def apply(self, record: Record, words: Words) -> Outcome:
        raise NotImplementedError
