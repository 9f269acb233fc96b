"""Readers and writers. They work on records, so none of them needs a pipeline."""

from spacy_stwr.formats.jsonl import read_jsonl as read_records
from spacy_stwr.formats.jsonl import write_jsonl as write_records

__all__ = ["read_records", "write_records"]
