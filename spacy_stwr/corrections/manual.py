"""Which parts of a record were set manually.

They are the `manual` values of its stretches, its `manual` characters, the `checked` ranges and the
`deleted` stretches. The TEI reader marks the user's own markup as `manual`.
"""

from dataclasses import replace
from typing import Any

from spacy_stwr.cast import Character
from spacy_stwr.schema import (
    ATTRIBUTIONS,
    CAST_ANSWERS,
    CAST_LAYERS,
    CHARACTERS,
    LAST_EDIT,
    LLM_PREFIX,
    MEDIUM,
    NO_PERSON,
    SELECTION,
    SPAN,
    Record,
    Stretch,
)


def list_manual(stretch: Stretch) -> tuple[str, ...]:
    """The names of a stretch's manual fields. SPAN means its edges and type."""
    return tuple(dict.fromkeys([*stretch.manual, *filter(stretch.is_given, CAST_LAYERS)]))


def set_manually(stretch: Stretch, *names: str, **values: Any) -> Stretch:
    """A copy of the stretch with new `values`, and with the fields in `names` marked as manual."""
    # Whether the addressees count as manual can depend on the score, which may change here.
    manual = tuple(dict.fromkeys([*stretch.manual, *names, *list_manual(stretch)]))
    if SPAN in manual:
        values["score"] = 1.0
    if CHARACTERS in names:
        values["character_score"] = 1.0
    return replace(stretch, manual=manual, **values)


def confirmed(stretch: Stretch) -> Stretch:
    """A copy of the stretch in which every field that `review` can edit is marked as manual."""
    return set_manually(stretch, SPAN, MEDIUM, *CAST_LAYERS)


def confirm_checked(record: Record) -> Record:
    """The record with its checked stretches marked as manual, as `review` marks them itself."""
    if not (record.checked and record.stretches):
        return record
    names = [SPAN, *(layer for layer in (MEDIUM, *CAST_LAYERS) if layer in record.annotated)]
    stretches = [
        set_manually(s, *names) if record.is_checked(s) and SPAN not in s.manual else s
        for s in record.stretches
    ]
    return replace(record, stretches=stretches)


def is_predicted(record: Record) -> bool:
    """Whether a model found the record's stretches, even if a person has corrected them since."""
    return "weights" in record.provenance


def find_language_model(record: Record) -> str | None:
    """The name of the language model that gave the record's characters, if one did."""
    name = str(record.provenance.get(CHARACTERS))
    return name.removeprefix(LLM_PREFIX) if name.startswith(LLM_PREFIX) else None


def is_reviewed(record: Record) -> bool:
    """`review` writes `checked` into every record, even where nothing is checked yet."""
    return record.checked is not None


def is_own_markup(record: Record) -> bool:
    """Whether all stretches come from the user's own <said> elements, which may be incomplete."""
    is_raw = not (is_predicted(record) or is_reviewed(record) or SELECTION in record.provenance)
    stretches = record.stretches or []
    return is_raw and bool(stretches) and all(SPAN in stretch.manual for stretch in stretches)


def has_untracked_deletions(record: Record) -> bool:
    """Whether stretches may have been deleted without a record, as in TSV and release 0.2.0."""
    return is_reviewed(record) and is_predicted(record) and record.deleted is None


def list_answers(record: Record, answer: str) -> list[str]:
    """The ids of the characters for which the user has answered NO_PERSON, or DISTINCT."""
    return record.provenance.get(CAST_ANSWERS, {}).get(answer, [])


def with_answer(record: Record, answer: str, id: str) -> Record:
    ids = sorted({*list_answers(record, answer), id})
    answers = record.provenance.get(CAST_ANSWERS, {}) | {answer: ids}
    return replace(record, provenance=record.provenance | {CAST_ANSWERS: answers})


def has_corrections(record: Record) -> bool:
    return bool(
        record.checked
        or record.deleted
        or list_answers(record, NO_PERSON)
        or (has_untracked_deletions(record) and record.provenance.get(LAST_EDIT))
        or any(map(list_manual, record.stretches or ()))
        or any(character.manual for character in record.cast or ())
    )


def find_given_cast(record: Record) -> list[Character]:
    """The characters that a model must keep. In a predicted cast, these are the manual ones."""
    stretches, cast = record.stretches or (), record.cast or []
    is_found = CHARACTERS in record.provenance or any(
        s.characters and not s.is_given(CHARACTERS) for s in stretches
    )
    if is_reviewed(record) or not is_found:
        return cast
    named = {id for s in stretches for n in filter(s.is_given, CAST_LAYERS) for id in getattr(s, n)}
    return [character for character in cast if character.manual or character.id in named]


def without_results(record: Record) -> Record:
    """The record ready to be annotated again. It keeps its stretches if it has corrections."""
    if record.stretches is not None and has_corrections(replace(record, cast=None)):
        return record
    cast = find_given_cast(record) or None
    return replace(without_corrections(record), cast=cast, source=record.source)


def without_corrections(record: Record) -> Record:
    """The plain text, with only the headings and quotations that its markup shows."""
    source = {key: value for key, value in record.source.items() if key != ATTRIBUTIONS}
    return Record(record.id, record.text, meta=record.meta, sections=record.sections, source=source)
