"""The documents of a review and their file. A change counts only once it is saved."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from spacy_stwr.characters.protocol import Assistant
from spacy_stwr.review import cast_edits, checking, stretch_edits
from spacy_stwr.review.draft import Draft, Version
from spacy_stwr.review.edits import Edit, EditError
from spacy_stwr.review.storage import LineEncoder, ReviewFile
from spacy_stwr.schema import LAST_EDIT, Record


class UndoRedo(BaseModel):
    kind: Literal["undo", "redo"]


class Request(BaseModel):
    """An edit, and the revision of the document that its page was showing."""

    revision: int
    edit: Annotated[
        UndoRedo
        | stretch_edits.Add
        | stretch_edits.Delete
        | stretch_edits.Confirm
        | stretch_edits.SetType
        | stretch_edits.SetMedium
        | stretch_edits.SetEdges
        | stretch_edits.MoveEdges
        | stretch_edits.SetPeople
        | cast_edits.AddCharacter
        | cast_edits.Rename
        | cast_edits.SetGender
        | cast_edits.Merge
        | cast_edits.Split
        | cast_edits.DeleteCharacter
        | cast_edits.KeepCharacter
        | cast_edits.GiveName
        | checking.Check,
        Field(discriminator="kind"),
    ]


class StaleError(EditError):
    """The page that sent an edit has not seen the latest change."""


def last_edit(record: Record) -> dict[str, Any]:
    return {"number": 0, "start_char": 0} | record.provenance.get(LAST_EDIT, {})


class Session:
    """`columns` are those of the user's table, which a download of the stretches has too."""

    def __init__(
        self,
        records: list[Record],
        file: ReviewFile,
        make_assistant: Callable[[Record], Assistant],
        columns: Sequence[str] = (),
    ) -> None:
        self.file, self.columns = file, columns
        self.drafts = [Draft(record, make_assistant) for record in records]
        self._encoders = [LineEncoder(record.text) for record in records]
        self._lines = [
            e.encode(d.version) for e, d in zip(self._encoders, self.drafts, strict=True)
        ]
        file.write(self._lines, if_changed=True)

    @property
    def records(self) -> list[Record]:
        return [draft.version.record for draft in self.drafts]

    def last_document(self) -> int:
        """The index of the document that was edited last."""
        numbers = [last_edit(record)["number"] for record in self.records]
        return numbers.index(max(numbers))

    def _try(self, draft: Draft, edit: Edit | UndoRedo) -> Version:
        if isinstance(edit, UndoRedo):
            if versions := draft.earlier if edit.kind == "undo" else draft.later:
                return versions[-1]
            raise EditError(f"There is nothing to {edit.kind}.")
        record, levels, place = draft.try_edit(edit)
        note = last_edit(record) | ({"start_char": place[0]} if place else {})
        note["number"] = last_edit(self.records[self.last_document()])["number"] + 1
        provenance = record.provenance | {LAST_EDIT: note}
        return Version(replace(record, provenance=provenance), levels, place)

    def change(self, document: int, request: Request) -> None:
        """Apply an edit and save it. After an error, memory and disk are both unchanged."""
        draft = self.drafts[document]
        if request.revision != draft.revision:
            raise StaleError("This text was changed in another tab.")
        version = self._try(draft, request.edit)
        lines = list(self._lines)
        lines[document] = self._encoders[document].encode(version)
        self.file.write(lines)
        self._lines = lines
        draft.go_to(version)
