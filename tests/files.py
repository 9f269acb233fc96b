"""Files in memory, and random annotated texts, for the tests of the formats."""

import io
import zipfile
from pathlib import Path

import openpyxl
from hypothesis import settings
from hypothesis import strategies as st

from spacy_stwr.formats import ReadOptions, read_bytes, read_records, write_stream
from spacy_stwr.schema import MEDIA, ROLES, TYPES, Record, Stretch, in_text_order

FAULTS = Path(__file__).parent / "faults"

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)

_WORDS = ["Effi", "rief", "daß", "Thür", "ſagte", "»", "«", '"', "&", "<b>", ",", ".", "–", "𝔄"]
_SPACES = [" ", " ", " ", "", "\n", "\r\n", "\n\n", "\t", "\xa0", "-\n", "\x0c"]


def read_all(content, name, **options):
    data = content.encode() if isinstance(content, str) else content
    return list(read_bytes(data, name, ReadOptions(**options)))


def read_one(content, name, **options):
    (record,) = read_all(content, name, **options)
    return record


def read_fault(name):
    return list(read_records(FAULTS / name))


def marked(record, key):
    """The words of a record's headings or quotations."""
    return [record.text[start:end] for start, end in record.source.get(key, ())]


def written(records, format):
    stream = io.BytesIO()
    write_stream(records, stream, format)
    return stream.getvalue()


def tei(body, *, prolog="", title="Probe"):
    header = (
        f"<teiHeader><fileDesc><titleStmt><title>{title}</title></titleStmt></fileDesc></teiHeader>"
    )
    namespace = 'xmlns="http://www.tei-c.org/ns/1.0"'
    return f"{prolog}<TEI {namespace}>{header}<text><body>{body}</body></text></TEI>"


def zipped(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def workbook(rows, change=lambda sheet: None):
    """A workbook's bytes. `change` may do more to its sheet."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def sheet_rows(data):
    """The values of a workbook's first sheet, below its header, by column."""
    header, *rows = openpyxl.load_workbook(io.BytesIO(data)).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def find(text, words):
    return text.index(words), text.index(words) + len(words)


def outline(record):
    return [(section.kind, section.level, section.title) for section in record.sections]


def described(record, roles=ROLES):
    """The stretches, counted in characters that are not white space."""

    def extent(*edges):
        return tuple(len("".join(record.text[:edge].split())) for edge in edges)

    return sorted(
        (
            *(extent(s.start_char, s.end_char), s.types, s.media, bool(s.nonfactual)),
            [[extent(*link) for link in s.links(role)] for role in roles],
        )
        for s in record.stretches or ()
    )


@st.composite
def stretches_in(draw, text):
    """Stretches that nest and cross at will, and start and end with no white space."""
    visible = [index for index, character in enumerate(text) if not character.isspace()]
    edge = st.sampled_from(visible)
    extents = st.tuples(edge, edge).map(lambda pair: (min(pair), max(pair) + 1))
    keys = draw(st.lists(st.tuples(extents, st.sampled_from(TYPES)), max_size=5, unique=True))
    return in_text_order(
        Stretch(
            *extent,
            type,
            medium=draw(st.sampled_from([None, *MEDIA])),
            score=draw(st.sampled_from([None, 0.5, 0.987, 1.0])),
            utterance=draw(st.sampled_from([None, 1, 2])),
            nonfactual=draw(st.sampled_from([None, True, False])),
            **{role: draw(st.lists(extents, max_size=1)) for role in ROLES},
        )
        for extent, type in keys
    )


@st.composite
def records(draw):
    pairs = st.tuples(st.sampled_from(_WORDS), st.sampled_from(_SPACES))
    text = "".join(map("".join, draw(st.lists(pairs, min_size=1, max_size=12))))
    return Record("probe", text, draw(stretches_in(text)))
