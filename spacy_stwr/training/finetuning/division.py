"""Divide the checked text into a part to learn from and a part to hold out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from spacy_stwr.schema import Extent, Record
from spacy_stwr.training.sampling.passages import Cutter

# Sizes count words and punctuation marks. Below this one, nothing is held out.
LEAST = 1000
# Short blocks mix the two parts well, and long ones keep an exchange in one part.
_BLOCKS, _SHORTEST, _LONGEST = 16, 200, 1000
_KEPT = 0.25


@dataclass
class Division:
    """A corrected record, and two copies that differ from it in `checked` alone."""

    gold: Record
    learnt: Record
    kept: Record


def _cut_blocks(cutter: Cutter, size: int) -> list[Extent]:
    """Runs of sentences that part no stretch."""
    blocks: list[Extent] = []
    for start, end in cutter.cut(size, Random(0)):
        is_inside = any(s.start_char < start for s in cutter.stretches((start, end)))
        if is_inside and blocks and blocks[-1][1] == start:
            start = blocks.pop()[0]
        blocks.append((start, end))
    return blocks


def divide(records: Sequence[Record]) -> list[Division]:
    """Hold out a quarter, in blocks. Records of which nothing is checked are left out.

    Where a corpus is mixed in, only the records that were annotated or reviewed here give blocks:
    the shipped weights know the corpus by heart.
    """
    cutters = [Cutter(record) for record in records]
    cutters = [cutter for cutter in cutters if cutter.size]
    own = {c for c in cutters if c.record.provenance or c.record.checked} or set(cutters)
    total = sum(cutter.size for cutter in own)
    size, divisions = min(max(total // _BLOCKS, _SHORTEST), _LONGEST), []
    owed = 0.0
    for cutter in cutters:
        gold = cutter.record
        if total < LEAST or cutter not in own:
            divisions.append(Division(gold, gold, replace(gold, checked=[])))
            continue
        learnt: list[Extent] = []
        kept: list[Extent] = []
        for start, end in _cut_blocks(cutter, size):
            owed += _KEPT * (end - start)
            is_kept = owed > (end - start) / 2
            owed -= is_kept * (end - start)
            part = kept if is_kept else learnt
            part.append((part.pop()[0] if part and part[-1][1] == start else start, end))
        divisions.append(Division(gold, replace(gold, checked=learnt), replace(gold, checked=kept)))
    return divisions
