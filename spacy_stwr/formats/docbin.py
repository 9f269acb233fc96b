"""spaCy's DocBin, with user data."""

import zlib
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_stwr.errors import PipelineError
from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.formats.tokenizing import blank_pipeline
from spacy_stwr.records import to_doc, to_record
from spacy_stwr.schema import Record

# A token takes about 110 bytes, so this is room for some fifty novels.
MAX_UNPACKED_BYTES = 1_000_000_000


def _check_size(file: InputFile) -> None:
    unpacker, size, rest = zlib.decompressobj(), 0, file.data
    while rest and not unpacker.eof:
        size += len(unpacker.decompress(rest, 2**24))
        rest = unpacker.unconsumed_tail
        if size > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES // 10**6
            raise file.error(
                f"the file unpacks to more than the limit of {limit} MB. Split it into smaller "
                "files."
            )


def _read_docs(file: InputFile) -> Iterator[Doc]:
    try:
        _check_size(file)
        yield from DocBin(store_user_data=True).from_bytes(file.data).get_docs(Vocab())
    except (zlib.error, ValueError, LookupError, TypeError, AssertionError) as error:
        raise file.error("this is not a DocBin file, or it is damaged.") from error


def read_docbin(file: InputFile) -> Iterator[Record]:
    """Yield each Doc's text, tokens and stretches. Other annotations are left behind."""
    for number, doc in enumerate(_read_docs(file), 1):
        try:
            record = to_record(doc, default_id=f"{file.stem}-{number}")
        except PipelineError as error:
            raise file.error(f"document {number}: {error}") from None
        words, spaces = [t.text for t in doc], [bool(t.whitespace_) for t in doc]
        record.source = {**record.source, "words": words, "spaces": spaces}
        yield record


def write_docs(docs: Iterable[Doc], stream: BinaryIO) -> None:
    stream.write(DocBin(store_user_data=True, docs=docs).to_bytes())


def write_docbin(records: Iterable[Record], stream: BinaryIO) -> None:
    write_docs((to_doc(record, blank_pipeline()) for record in records), stream)
