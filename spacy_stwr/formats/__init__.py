"""Readers and writers. They work on records, so none of them needs a pipeline."""

from spacy_stwr.formats.folders import find_files
from spacy_stwr.formats.inputs import ReadOptions
from spacy_stwr.formats.reading import read_bytes, read_data, read_records
from spacy_stwr.formats.registry import INPUT_FORMATS, OUTPUT_FORMATS, output_format, suffix_of
from spacy_stwr.formats.tables.spreadsheet import write_table
from spacy_stwr.formats.writing import atomic_file, write_records, write_stream

__all__ = [
    "INPUT_FORMATS",
    "OUTPUT_FORMATS",
    "ReadOptions",
    "atomic_file",
    "find_files",
    "output_format",
    "read_bytes",
    "read_data",
    "read_records",
    "suffix_of",
    "write_records",
    "write_stream",
    "write_table",
]
