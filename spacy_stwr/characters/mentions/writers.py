"""In a narration made of letters, each letter's "ich" is its writer, and not one narrator.

A letter begins with a heading, a salutation or a date. Its writer is the sender in the heading, or
else whoever signs it, or else whoever writes the other letters to the same person.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy

from spacy_stwr.characters import grammar
from spacy_stwr.characters.mentions.letter_parts import (
    Opening,
    is_date,
    is_postscript,
    list_paragraphs,
    read_opening,
    read_signature,
)
from spacy_stwr.characters.mentions.phrases import I_FORMS, Mention, find_narrator
from spacy_stwr.characters.mentions.table import Mentions
from spacy_stwr.characters.vocabulary import Category, make_key
from spacy_stwr.german.layout.headings import named_kind
from spacy_stwr.schema import Extent

# In units: the maximum distance from a heading to its salutation, and the maximum lengths of an
# unmarked postscript and of a letter.
_HEAD, _POSTSCRIPT, _LETTER = 20, 300, 20_000


@dataclass
class _Part:
    """From an opening to the next one, or to a chapter's end. Signatures are mentions' numbers."""

    opening: Opening
    end: int
    signatures: list[int] = field(default_factory=list)


def _find_parts(mentions: Mentions, paragraphs: list[Extent]) -> Iterator[_Part]:
    """Diaries have dates too, so a date begins a letter only if a greeting ends it."""
    text = mentions.text
    part: _Part | None = None
    date: int | None = None
    for start, end in paragraphs:
        opening = read_opening(mentions, start, end)
        if opening and part and not part.signatures and start - part.opening.start < _HEAD:
            opening = None
        if opening or named_kind(text.text[slice(*text.characters(start, end))]):
            yield from filter(None, [part])
            part, date = _Part(opening, end) if opening else None, None
        elif is_date(mentions, start, end):
            is_open = part and not part.signatures
            date = start if date is None and not is_open else date
        elif date is not None and read_signature(mentions, start, end, needs_greeting=True) >= 0:
            yield from filter(None, [part])
            part, date = _Part(Opening(date), end), None
        if part:
            part.end = end
            if (number := read_signature(mentions, start, end)) >= 0:
                part.signatures.append(number)
    yield from filter(None, [part])


def _find_signer(mentions: Mentions, part: _Part, addressees: set[str]) -> int:
    """Find the signature. A name alone could be a place, so it must be known as a person's."""
    for number in part.signatures:
        mention = mentions.all[number]
        if mention.names == (make_key(part.opening.to),) and len(part.signatures) > 1:
            continue  # "Alles Gute, Karl" may call the reader, if someone else signs.
        is_greeted = (
            mentions.text.paragraph[mention.start - 1] == mentions.text.paragraph[mention.start]
        )
        is_first_name = (
            mentions.vocabulary.look_up(mention.names[0]).category == Category.FIRST_NAME
        )
        if is_greeted or is_first_name or mention.titles or mention.names[-1] in addressees:
            return number
    return -1


def _add_postscripts(mentions: Mentions, paragraphs: list[Extent], end: int) -> int:
    """Where a letter ends whose signature ends at `end`."""
    for before, paragraph in pairwise(paragraphs[bisect_left(paragraphs, (end, 0)) - 1 :]):
        if not is_postscript(mentions.text, paragraph, before):
            break
        end = paragraph[1]
    return end


def _find_letters(mentions: Mentions) -> Iterator[tuple[int, int, int]]:
    """Where each letter starts and ends, and where its writer is named."""
    paragraphs = list_paragraphs(mentions.text)
    parts, listed = list(_find_parts(mentions, paragraphs)), mentions.all
    addressees = {make_key(part.opening.to) for part in parts}
    writers: list[int] = []
    usual: dict[str, list[int]] = defaultdict(list)
    for part in parts:
        before = writers[-1:] * part.opening.has_same_sender
        choice = (part.opening.sender, _find_signer(mentions, part, addressees), *before)
        writers.append(next((number for number in choice if number >= 0), -1))
        usual[part.opening.to] += [writers[-1]] * (writers[-1] >= 0)
    for part, writer in zip(parts, writers, strict=True):
        start, end, others = part.opening.start, part.end, usual[part.opening.to]
        if writer < 0 and others:
            uses = Counter(listed[number].names for number in others)
            writer = max(others, key=lambda number: uses[listed[number].names])
        elif writer < 0:
            writer = next((n for n in part.signatures if end - listed[n].end <= 1), -1)
        if writer < 0:
            continue
        signed = [n for n in part.signatures if {*listed[n].names} & {*listed[writer].names}]
        if signed and (end - listed[signed[-1]].end > _POSTSCRIPT or part is parts[-1]):
            end = _add_postscripts(mentions, paragraphs, listed[signed[-1]].end)
        if end - start <= _LETTER:
            yield start, end, listed[writer].start


def add_writers(mentions: Mentions) -> Mentions:
    """Return the mentions, with each "ich" in a letter referring to that letter's writer."""
    if not (letters := list(_find_letters(mentions))):
        return mentions
    text, usage, writers = mentions.text, mentions.usage, numpy.full(len(mentions.text), -1)
    for start, end, writer in letters:
        writers[start:end] = writer
    narrated = find_narrator(usage, numpy.maximum(usage.speech, writers))
    (written,) = (text.among(I_FORMS) & (writers >= 0) & (usage.speech < 0)).nonzero()
    listed = [mention for mention in mentions.all if mention.names or mention.titles]
    listed += [
        Mention(at, at + 1, is_subject=text.forms[at].lower() == grammar.I, writer=int(writers[at]))
        for at in (*narrated.tolist(), *written.tolist())
    ]
    listed.sort(key=lambda mention: mention.start)
    result = Mentions(usage, mentions.vocabulary, listed, mentions.probs)
    result.letters = letters
    return result
