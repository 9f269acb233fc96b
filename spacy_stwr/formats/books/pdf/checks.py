"""Detect a text layer that is missing or does not match the pages."""

import re

from spacy_stwr.formats.books.pdf.lines import Page
from spacy_stwr.formats.books.pdf.runs import UNKNOWN
from spacy_stwr.formats.inputs import InputFile

_ADVICE = "Run text recognition (OCR) on it first."
# Fraktur fonts store long s and ligatures under the codes of symbols that they do not need.
_SYMBOL_FOR_LETTER = re.compile(r"[\\<>|{}#$@^~+¡¢£¤¥¦¼½¾][a-zäöüß]|[a-zäöü][\\<|{#$¼½¾]")
_INNER_S = re.compile("[sſ][a-zäöü]")


def _is_garbled(text: str) -> bool:
    words = text.split()
    if sum(bool(_SYMBOL_FOR_LETTER.search(word)) for word in words) > max(2, len(words) / 20):
        return True
    # Long s may also have become a letter, as in "fie". Then s is left only at the ends of words,
    # while German has about one other s for every four e's.
    usual = text.count("e")
    return usual >= 150 and len(_INNER_S.findall(text)) < usual / 30


def check_text(pages: list[Page], file: InputFile) -> None:
    """Reject a scan, even with a library's cover sheet. Warn of partial scans and garbled text."""
    text = " ".join(line.text for page in pages for line in page.lines)
    scans = [n for n, page in enumerate(pages, 1) if page.is_picture and not page.lines]
    if not text or len(scans) >= 0.9 * len(pages):
        raise file.error(f"the PDF has no text layer: its pages are scanned images. {_ADVICE}")
    if (unknown := text.count(UNKNOWN)) > len(text) / 5:
        raise file.error(
            "the PDF's fonts do not say which letters they show, so its text cannot be read. "
            f"{_ADVICE}"
        )
    if unknown > len(text) / 1000:
        file.warn(
            f"the PDF's fonts do not say which letter is meant in {unknown:,} places. These are "
            f"read as {UNKNOWN}."
        )
    if _is_garbled(text):
        file.warn(
            "the PDF's text layer seems garbled: it does not match the letters on the pages. "
            "This often happens with Fraktur. Check the text, and if necessary run text "
            "recognition (OCR) for Fraktur on the file."
        )
    if len(scans) > len(pages) / 10:
        file.warn(
            f"{len(scans)} of {len(pages)} pages are images with no text layer, starting with "
            f"page {scans[0]}. If they show scanned text, run text recognition (OCR) on them."
        )
