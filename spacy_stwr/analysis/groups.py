"""Sort documents into groups by their metadata, and estimate each group's shares."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy

from spacy_stwr.analysis.shares import CATEGORIES, Count
from spacy_stwr.formats.tables.metadata import META_PREFIX, find_key, meta_cell

RESAMPLES, SEED = 2000, 0
_UNITS = {"year": 1, "decade": 10}
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
COLUMNS = (
    *("documents", "words"),
    *(f"{name}_{unit}" for name in CATEGORIES for unit in ("words", "share", "low", "high")),
)

# A value for each grouping. It is empty where a document has none.
Key = tuple[str, ...]


def is_year(value: str) -> bool:
    return bool(_YEAR.fullmatch(value))


@dataclass(frozen=True)
class Grouping:
    """What --group names: a column, "COLUMN:decade" or "COLUMN:year".

    "decade" is short for "year:decade", unless the metadata has such a column.
    """

    name: str

    def source(self, keys: Mapping[str, Any]) -> tuple[str, int | None]:
        """The metadata column to read, and the number of years per group if it is a date."""
        if find_key(keys, self.name):
            return self.name, None
        column, _, unit = self.name.rpartition(":")
        if unit.lower() in _UNITS:
            return column or "year", _UNITS[unit.lower()]
        return self.name.removeprefix(META_PREFIX), None

    def _cell(self, meta: Mapping[str, Any]) -> str:
        value = meta_cell(meta, self.source(meta)[0])
        # pandas writes 1895.0 in a column with gaps.
        return "" if value is None else re.sub(r"^(\d+)\.0$", r"\1", str(value))

    def year(self, meta: Mapping[str, Any]) -> int | None:
        """The first year that occurs in the document's cell."""
        return int(found[0]) if (found := _YEAR.search(self._cell(meta))) else None

    def value(self, meta: Mapping[str, Any]) -> str:
        if (step := self.source(meta)[1]) is None:
            return self._cell(meta)
        return "" if (year := self.year(meta)) is None else str(year - year % step)


def in_order(key: Key) -> list[Any]:
    """For sorting groups: numbers by their size, and those without a value last."""
    parts = (
        [
            part.zfill(20) if part.isdigit() else part
            for part in re.split(r"(\d+)", value.casefold())
        ]
        for value in key
    )
    return [(not value, part, value) for value, part in zip(key, parts, strict=True)]


def name_group(key: Key) -> str:
    return ", ".join(value or "unknown" for value in key)


class Estimate(NamedTuple):
    """The covered words, their share of all, and its 95% interval."""

    words: int | None = None
    share: float | None = None
    low: float | None = None
    high: float | None = None


def estimate(counts: Sequence[Count], category: str) -> Estimate:
    """The share over all documents for which it is known, as if they were one text.

    The interval is a percentile bootstrap over the documents. They are sorted first, so that the
    order of the inputs does not matter.
    """
    pairs = sorted((c.covered[category], c.words) for c in counts if c.share(category) is not None)
    if not pairs:
        return Estimate()
    covered, words = numpy.array(pairs).T
    whole = Estimate(int(covered.sum()), float(covered.sum() / words.sum()))
    if len(pairs) == 1:
        return whole
    random, shares = numpy.random.default_rng(SEED), list[float]()
    batch = max(min(100_000 // len(pairs), RESAMPLES), 1)
    while len(shares) < RESAMPLES:
        drawn = random.integers(len(pairs), size=(batch, len(pairs)))
        shares += (covered[drawn].sum(axis=1) / words[drawn].sum(axis=1)).tolist()
    low, high = numpy.quantile(shares[:RESAMPLES], [0.025, 0.975]).tolist()
    return whole._replace(low=low, high=high)


@dataclass
class Group:
    """The counts of a group's documents, and their years by each grouping, for the plot."""

    key: Key
    counts: list[Count] = field(default_factory=list)
    years: list[tuple[int | None, ...]] = field(default_factory=list)

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        """Read this only when the group is complete."""
        return {category: estimate(self.counts, category) for category in CATEGORIES}

    def to_row(self) -> dict[str, Any]:
        values: list[Any] = [len(self.counts), sum(count.words for count in self.counts)]
        for found in self.estimates.values():
            values += [value and round(value, 4) for value in found]
        return dict(zip(COLUMNS, values, strict=True))
