"""One self-contained page on which to read a text with its stretches marked."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html import escape
from typing import Any, BinaryIO

from jinja2 import Environment, PackageLoader, StrictUndefined

from spacy_stwr.formats.display.html_text import Block, Heading, Ranges, lay_out
from spacy_stwr.formats.display.palette import COLOURS
from spacy_stwr.schema import MEDIA, ROLES, TYPES, Extent, Record, find_levels, in_text_order

_GERMAN = dict(zip(TYPES, ("direkt", "indirekt", "erlebt", "erzählt"), strict=True))
_EXPLANATIONS = dict(
    zip(
        TYPES,
        (
            "Quoted in the speaker's own words",
            "Paraphrased in a dependent clause or in the subjunctive",
            "A character's voice in the narrator's tense and person",
            "Only mentioned or summed up",
        ),
        strict=True,
    )
)


@dataclass
class _Document:
    title: str
    author: str | None
    start: int
    blocks: list[Block]
    headings: list[Heading]


@dataclass
class _Page:
    """The documents, one after another: offsets and numbers run on through all of them."""

    documents: list[_Document] = field(default_factory=list)
    stretches: list[list[Any]] = field(default_factory=list)
    types: Counter[str] = field(default_factory=Counter)
    media: set[str | None] = field(default_factory=set)
    weights: set[str] = field(default_factory=set)
    has_scores: bool = False
    length: int = 0
    mentions: int = 0

    def add(self, record: Record) -> None:
        blocks, headings = lay_out(record, self._mark(record), offset=self.length)
        title, author = record.meta.get("title") or record.id, record.meta.get("author")
        self.documents.append(_Document(str(title), author, self.length, blocks, headings))
        self.length += len(record.text) + 1
        if weights := record.provenance.get("weights"):
            self.weights.add(str(weights))

    def _mark(self, record: Record) -> Ranges:
        """Note what the script needs of each stretch, and return the attributes of each range."""
        stretches = in_text_order(record.stretches or ())
        extents = [(stretch.start_char, stretch.end_char) for stretch in stretches]
        levels = find_levels(extents)
        ranges = Ranges()
        mentions: dict[Extent, int] = {}
        for stretch, extent, level, depth in zip(
            stretches, extents, levels, _find_depths(levels), strict=True
        ):
            for link in (link for role in ROLES for link in stretch.links(role)):
                mentions.setdefault(link, self.mentions + len(mentions))
            place = (self.length + stretch.start_char, self.length + stretch.end_char)
            values = (stretch.types, stretch.media, stretch.score, level, stretch.nonfactual)
            links = [[mentions[link] for link in stretch.links(role)] for role in ROLES]
            self.stretches.append([*place, *values, *links])
            number = len(self.stretches)
            classes = stretch.type + (f" around{min(depth, 3)}" if depth else "")
            attributes = f'class="{escape(classes)}" data-s="{number}"'
            ranges.add(extent, attributes, first=f' id="s{number}" tabindex="0"')
        for extent, number in mentions.items():
            ranges.add(extent, f'data-m="{number}"')
        self.mentions += len(mentions)
        self.types.update(stretch.type for stretch in stretches)
        self.media.update(stretch.medium for stretch in stretches)
        self.has_scores |= any(stretch.score is not None for stretch in stretches)
        return ranges

    def legend(self) -> Iterator[tuple[str, str, str, int]]:
        for name in TYPES:
            yield name, _GERMAN[name], _EXPLANATIONS[name], self.types[name]


def _find_depths(levels: list[int]) -> list[int]:
    """For stretches in text order, how many levels lie inside each."""
    depths = [0] * len(levels)
    around: list[int] = []
    for index, level in enumerate(levels):
        while around and levels[around[-1]] >= level:
            around.pop()
        for outer in around:
            depths[outer] = max(depths[outer], level - levels[outer])
        around.append(index)
    return depths


def write_html(records: Iterable[Record], stream: BinaryIO) -> None:
    """Write all records as one page, which loads nothing else."""
    page = _Page()
    for record in records:
        page.add(record)
    environment = Environment(
        loader=PackageLoader(__package__, "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    media = [medium for medium in MEDIA if medium in page.media]
    template = environment.get_template("page.html")
    for part in template.generate(page=page, media=media, colours=COLOURS):
        stream.write(part.encode())
