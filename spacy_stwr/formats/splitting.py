"""Make a document of each section of a kind, such as each story of a collection."""

import re
from dataclasses import replace

from spacy_stwr.cast import Character
from spacy_stwr.corrections.comparing import find_losses
from spacy_stwr.corrections.manual import has_corrections
from spacy_stwr.formats.books.flow import trim
from spacy_stwr.formats.cutting import cut_sections
from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.formats.tables.name_index import NameIndex
from spacy_stwr.schema import ATTRIBUTIONS, CAST_LAYERS, Record, Section

_NUMBERED = re.compile(r"(.+)/[1-9]\d*", re.DOTALL)
_NO_SECTIONS = (
    "It has no sections at all. In plain text, write each title as '## Titel' on a line of its "
    "own, and split by chapter."
)


def find_origin(record: Record) -> tuple[str, str] | None:
    """The book's id and the section's kind, if the record is a section that was split off."""
    if found := _NUMBERED.fullmatch(record.id):
        for s in sorted(record.sections, key=lambda section: section.level)[:1]:
            if not (record.text[: s.start_char].strip() or record.text[s.end_char :].strip()):
                return found[1], s.kind
    return None


def _distribute_cast(cast: list[Character], parts: list[Record]) -> None:
    """Give each part those who speak or are addressed in it, and the manual ones it mentions."""
    own = NameIndex({c.id: [c.name, *c.names, *c.descriptions] for c in cast if c.manual})
    shares = []
    for part in parts:
        ids = {id for s in part.stretches or () for n in CAST_LAYERS for id in getattr(s, n)}
        ids |= {id for _, _, who, whom in part.source.get(ATTRIBUTIONS, ()) for id in who + whom}
        shares.append(ids | own.find_named(part))
    unassigned = {c.id for c in cast if c.manual}.difference(*shares)
    for part, ids in zip(parts, shares, strict=True):
        part.cast = [c for c in cast if c.id in ids or c.id in unassigned]


def _choose_sections(record: Record, kind: str) -> list[Section]:
    """The outermost ones that have any text, without the white space at their edges."""
    chosen: list[Section] = []
    for s in sorted(record.sections, key=lambda s: (s.start_char, s.level)):
        is_free = s.kind == kind and (not chosen or chosen[-1].end_char <= s.start_char)
        if is_free and (extent := trim(record.text, s.start_char, s.end_char)):
            chosen.append(replace(s, start_char=extent[0], end_char=extent[1]))
    return chosen


def _warn_of_rest(book: Record, chosen: list[Section], file: InputFile) -> None:
    """Warn if much text, or any correction, is outside the chosen sections."""
    where = f"outside every {chosen[0].kind}"
    edges = [0, *(edge for s in chosen for edge in (s.start_char, s.end_char)), len(book.text)]
    gaps = [
        gap for pair in zip(edges[::2], edges[1::2], strict=True) if (gap := trim(book.text, *pair))
    ]
    lost = sum(end - start for start, end in gaps)
    file.warn_of_loss(len(book.text) - lost, {f"the text {where}": lost})
    rest = [Section(*gap, "") for gap in gaps if has_corrections(book)]
    for part in cut_sections(replace(book, checked=None), rest) if rest else ():
        part = replace(part, cast=[replace(c, manual=False) for c in book.cast or ()])
        if loss := next(find_losses(part, Record(part.id, part.text)), None):
            file.warn(f"corrections {where} are left out, such as {loss.rpartition(' at ')[0]}.")
            return


def split_record(book: Record, kind: str, file: InputFile) -> list[Record]:
    """One record for each section of this kind. A record that is already one is unchanged."""
    if (origin := find_origin(book)) and origin[1] == kind:
        return [book]
    if not (chosen := _choose_sections(book, kind)):
        kinds = ", ".join(dict.fromkeys(section.kind for section in book.sections))
        known = f"It can be split by {kinds}." if kinds else _NO_SECTIONS
        raise file.error(f"{book.id!r} has no section of the kind {kind!r}. {known}")
    _warn_of_rest(book, chosen, file)
    parts = list(cut_sections(book, chosen))
    if book.cast is not None:
        _distribute_cast(book.cast, parts)
    return parts
