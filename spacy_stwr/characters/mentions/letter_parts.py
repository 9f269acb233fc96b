"""Recognise a letter's heading, salutation, date, signature and postscript."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy

from spacy_stwr.characters.mentions.table import Mentions
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.vocabulary import TITLES, Category, Vocabulary, make_key
from spacy_stwr.german.spelling import DASH
from spacy_stwr.schema import Extent

# In units: the maximum length of a heading, a salutation or a signature.
_LINE = 12
_PERSON = r"(?:(?:d(?:er|ie|en)|(?:[ms]ein|ihr)en?) )?(?:[A-ZÄÖÜ][\w'-]* (?:von |v )?){1,4}"
_HEADING = re.compile(
    rf"(?:(?:\w+ ){{1,2}}\. )?(?:(?:Brief )?[Aa]n |(?P<sender>{_PERSON})an )"
    rf"(?P<to>{_PERSON}|d(?:en|ie)selben? )(?:(?:in|nach) \w+ )?(?:\. )?"
)
_GREETING = r"Gr[uü](?:ß|ss)(?:en?)? "
_SALUTATION = re.compile(
    r"(?:Meine? |Sehr )?(?i:lieb|th?eue?r|best|verehrt|geehrt|geliebt|werth?)(?:e?st)?e[rs]? "
    rf"(?:[a-zäöü]+e[rs]? )?(?!{_GREETING})(?P<to>{_PERSON})[,!] "
)
_DATE = re.compile(
    r"(?:.* )?(?:Januar|Februar|März|April|Mai|Ju[nl]i|August|(?:Septem|O[kc]to|Novem|De[zc]em)ber)"
    r" (?:\d+ )?(?:\. )?"
)
# The closing words that can share a line with a signature.
_CLOSE = re.compile(
    rf"(?:\w+ ){{0,3}}{_GREETING}(?:(?:\w+ ){{0,3}}, )?"
    r"|(?:Alles (?:Liebe|Gute)|In Liebe|Bis bald|Herzlich(?:st)?|Hochachtungsvoll|[LV]G) (?:, )?"
)
_SIGNED = re.compile(
    rf"(?:(?:Deine?|Ihre?|Euer|Eure) (?:\w+ )*|{_CLOSE.pattern})([A-ZÄÖÜ]\w+) (?:\. )?"
)
_POSTSCRIPT = re.compile(r"(?:(?:P\.? ?){1,3}S|N\. ?S|Nachschrift|Posts[ck]ript(?:um)?)\b")
_SAME = ("Derselbe ", "Dieselbe ")
_YOURS = {"Dein", "Deine", "Deiner", "Deinem", "Ihr", "Ihre", "Euer", "Eure"}


class Opening(NamedTuple):
    """`sender` is the number of a mention, or -1. `to` is the addressee's last word."""

    start: int
    sender: int = -1
    to: str = ""
    has_same_sender: bool = False


def list_paragraphs(text: Text) -> list[Extent]:
    """A postscript begins a paragraph even on the line right below the signature."""
    edges = numpy.flatnonzero(numpy.diff(text.paragraph, prepend=-1, append=-1)).tolist()
    marks = text.starts.searchsorted([mark.start() for mark in _POSTSCRIPT.finditer(text.text)])
    lines = [at for at in marks.tolist() if at < len(text) and text.begins_line[at]]
    return list(pairwise(sorted({*edges, *lines})))


def _spell(text: Text, start: int, end: int) -> str:
    return " ".join(text.forms[start:end]) + " "


def find_correspondents(text: Text, vocabulary: Vocabulary) -> set[str]:
    """The keys of the names in headings and signatures, which the text may have nowhere else."""
    lines = [_spell(text, *own) for own in list_paragraphs(text) if own[1] - own[0] <= _LINE]
    headings = list(filter(None, map(_HEADING.fullmatch, lines)))
    addressees = {heading["to"].split()[-1] for heading in headings}
    words = {h["sender"].split()[-1] for h in headings if h["sender"] not in (None, *_SAME)}
    words |= {signed[1] for signed in map(_SIGNED.fullmatch, lines) if signed}
    categories = {word: vocabulary.look_up(word).category for word in words}
    return {
        make_key(word)
        for word, category in categories.items()
        if category == Category.FIRST_NAME or (word in addressees and category not in TITLES)
    }


def _find_name(mentions: Mentions, start: int, end: int) -> int:
    """The number of the last mention with a name in a range, or -1."""
    numbers = reversed(range(*mentions.starts.searchsorted([start, end])))
    return next((number for number in numbers if mentions.is_named[number]), -1)


def read_opening(mentions: Mentions, start: int, end: int) -> Opening | None:
    """A paragraph that is a heading, or whose first line is a salutation."""
    if end - start <= _LINE and (heading := _HEADING.fullmatch(_spell(mentions.text, start, end))):
        sender_end = start + heading.string[: heading.end("sender") + 1].count(" ")
        sender = _find_name(mentions, start, sender_end) if heading["sender"] else -1
        return Opening(start, sender, heading["to"].split()[-1], heading["sender"] in _SAME)
    if salutation := _SALUTATION.match(_spell(mentions.text, start, min(end, start + _LINE))):
        last = start + salutation[0].count(" ")
        if last == end or mentions.text.begins_line[last]:
            return Opening(start, to=salutation["to"].split()[-1])
    return None


def is_date(mentions: Mentions, start: int, end: int) -> bool:
    return end - start <= _LINE and bool(_DATE.fullmatch(_spell(mentions.text, start, end)))


def is_postscript(text: Text, paragraph: Extent, before: Extent) -> bool:
    """Whether a paragraph begins with "PS" or the like, or follows one that has no other word."""
    own, last = (text.text[slice(*text.characters(*extent))] for extent in (paragraph, before))
    return bool(_POSTSCRIPT.match(own) or _POSTSCRIPT.fullmatch(last.rstrip(".:")))


def read_signature(
    mentions: Mentions, start: int, end: int, *, needs_greeting: bool = False
) -> int:
    """The number of the name that ends a paragraph after a greeting, or alone. Otherwise -1."""
    text, number = mentions.text, _find_name(mentions, max(start, end - _LINE), end)
    if (
        number < 0
        or is_date(mentions, start, end)
        or {*text.forms[mentions.ends[number] : end]} - {".", DASH}
    ):
        return -1
    first = int(mentions.starts[number])
    before = range(first - 1, max(start, end - _LINE) - 1, -1)
    line_starts = (at for at in before if at == start or text.begins_line[at])
    if any(_CLOSE.fullmatch(_spell(text, at, first)) for at in line_starts):
        return number
    for at in before:
        form = text.forms[at]
        is_yours = form in _YOURS and (text.is_initial[at] or form[0] == "D")
        if is_yours or re.fullmatch(_GREETING, f"{form} "):
            return number
        if not (text.is_capitalised[at] or form.endswith(("e", "er", "en"))):
            break
    is_alone = first == start or (text.begins_line[first] and not text.is_word[first - 1])
    return number if is_alone and not needs_greeting else -1
