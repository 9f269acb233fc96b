"""Change a labelled text, and move its labels along."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from spacy_stwr.schema import ROLES, Record


def edit(record: Record, edits: Sequence[tuple[int, int, str]]) -> Record:
    """Apply (start_char, end_char, new text), in order and apart. Sections are dropped."""
    ends = [end for _, end, _ in edits]
    shifts = [0, *accumulate(len(new) - (end - start) for start, end, new in edits)]

    def move(position: int) -> int:
        return position + shifts[bisect_right(ends, position)]

    stretches = []
    for stretch in record.stretches or ():
        links: dict = {role: [(move(a), move(b)) for a, b in stretch.links(role)] for role in ROLES}
        start, end = move(stretch.start_char), move(stretch.end_char)
        stretches.append(replace(stretch, start_char=start, end_char=end, **links))
    kept = zip([0, *ends], [*edits, (len(record.text), 0, "")], strict=True)
    text = "".join(record.text[position:start] + new for position, (start, _, new) in kept)
    checked = record.checked and [(move(start), move(end)) for start, end in record.checked]
    return replace(record, text=text, stretches=stretches, sections=[], checked=checked)
