"""One self-contained page on which to read a text with its stretches marked."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from itertools import count
from typing import Any, BinaryIO

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined

from spacy_stwr.arrays import Ints
from spacy_stwr.formats.display.html_stretches import COLUMNS, list_levels, to_ranges, to_values
from spacy_stwr.formats.display.html_text import Block, Heading, lay_out, mark_up
from spacy_stwr.formats.display.palette import CHARACTER_COLOURS, COLOURS, OTHERS_COLOUR
from spacy_stwr.german.counting import find_word_starts
from spacy_stwr.schema import FIELDS, MEDIA, TYPES, Record, in_text_order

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
    blocks: list[tuple[Block, str]]
    headings: list[Heading]
    cast: list[dict[str, Any]]


@dataclass
class Page:
    """The documents, one after another: offsets and numbers run on through all of them."""

    documents: list[_Document] = field(default_factory=list)
    stretches: list[list[Any]] = field(default_factory=list)
    types: Counter[str] = field(default_factory=Counter)
    media: set[str | None] = field(default_factory=set)
    weights: set[str] = field(default_factory=set)
    has_scores: bool = False
    has_cast: bool = False
    length: int = 0

    def add(self, record: Record, word_starts: Ints | None = None) -> None:
        """Add a document. Its words are counted for the cast's shares, unless they are given."""
        if word_starts is None and record.cast:
            word_starts = find_word_starts(record.text)
        stretches, offset = in_text_order(record.stretches or ()), self.length
        numbered = list(zip(count(len(self.stretches) + 1), stretches, list_levels(stretches)))
        blocks, headings = lay_out(record, offset=offset)
        marked = mark_up(record.text, blocks, to_ranges(numbered, offset=offset))
        title, author = str(record.meta.get("title") or record.id), record.meta.get("author")
        cast = [asdict(character) for character in record.cast or ()]
        contents = list(zip(blocks, marked, strict=True))
        self.documents.append(_Document(title, author, offset, contents, headings, cast))
        self.stretches += [
            to_values(stretch, level, word_starts, offset=offset) for _, stretch, level in numbered
        ]
        self.types.update(stretch.type for stretch in stretches)
        self.media.update(stretch.medium for stretch in stretches)
        self.has_scores |= any(stretch.score is not None for stretch in stretches)
        self.has_cast |= bool(cast)
        self.length += len(record.text) + 1
        if weights := record.provenance.get("weights"):
            self.weights.add(str(weights))

    def legend(self) -> Iterator[tuple[str, str, str, int]]:
        for name in TYPES:
            yield name, _GERMAN[name], _EXPLANATIONS[name], self.types[name]

    def data(self) -> dict[str, Any]:
        """What the script needs."""
        return {
            "length": self.length,
            "documents": [{"start": d.start, "cast": d.cast} for d in self.documents],
            "fields": [{"name": f.name, "kind": f.kind.value, "term": f.column} for f in FIELDS],
            "columns": COLUMNS,
            "stretches": self.stretches,
            "colours": {"types": COLOURS, "cast": CHARACTER_COLOURS, "others": OTHERS_COLOUR},
        }

    def render(self, name: str = "page.html", *loaders: BaseLoader, **values: Any) -> Iterator[str]:
        """The page in pieces. Another template, from one of `loaders`, may extend page.html."""
        environment = Environment(
            loader=ChoiceLoader([*loaders, PackageLoader(__package__, "page")]),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        environment.policies["json.dumps_kwargs"] = {"separators": ",:", "ensure_ascii": False}
        media = [medium for medium in MEDIA if medium in self.media]
        template = environment.get_template(name)
        return template.generate(page=self, media=media, colours=COLOURS, **values)


def write_html(records: Iterable[Record], stream: BinaryIO) -> None:
    """Write all records as one page, which loads nothing else."""
    page = Page()
    for record in records:
        page.add(record)
    for part in page.render():
        stream.write(part.encode())
