"""Know a letter's heading, salutation, date and signature. Each takes a paragraph, in units."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy

from spacy_stwr.characters.mentions.survey import Survey
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.vocabulary import TITLES, Sort, Vocabulary, make_key
from spacy_stwr.german.spelling import DASH
from spacy_stwr.schema import Extent

# In units: the most that a heading, a salutation or a signature has.
_LINE = 12
_PERSON = r"(?:(?:d(?:er|ie|en)|(?:[ms]ein|ihr)en?) )?(?:[A-ZÄÖÜ][\w'-]* (?:von |v )?){1,4}"
_HEADING = re.compile(
    rf"(?:(?:\w+ ){{1,2}}\. )?(?:(?:Brief )?[Aa]n |(?P<sender>{_PERSON})an )"
    rf"(?P<to>{_PERSON}|d(?:en|ie)selben? )(?:(?:in|nach) \w+ )?(?:\. )?"
)
_SALUTATION = re.compile(
    r"(?:Meine? |Sehr )?(?i:lieb|th?eue?r|best|verehrt|geehrt|geliebt|werth?)(?:e?st)?e[rs]? "
    rf"(?:[a-zäöü]+e[rs]? )?(?P<to>{_PERSON})[,!] "
)
_DATE = re.compile(
    r"(?:.* )?(?:Januar|Februar|März|April|Mai|Ju[nl]i|August|(?:Septem|O[kc]to|Novem|De[zc]em)ber)"
    r" (?:\d+ )?(?:\. )?"
)
_SIGNED = re.compile(r"(?:Deine?|Ihre?|Euer|Eure) (?:\w+ )*([A-ZÄÖÜ]\w+) (?:\. )?")
_SAME = ("Derselbe ", "Dieselbe ")
_GREETINGS = {"Gruß", "Gruss", "Grüße", "Grüsse", "Grüßen", "Grüssen"}
_YOURS = {"Dein", "Deine", "Deiner", "Deinem", "Ihr", "Ihre", "Euer", "Eure"}


class Opening(NamedTuple):
    """`sender` is the number of a mention, or -1. `to` is the addressee's last word."""

    start: int
    sender: int = -1
    to: str = ""
    has_same_sender: bool = False


def list_paragraphs(text: Text) -> list[Extent]:
    edges = numpy.flatnonzero(numpy.diff(text.paragraph, prepend=-1, append=-1))
    return list(pairwise(edges.tolist()))


def _spell(text: Text, start: int, end: int) -> str:
    return " ".join(text.forms[start:end]) + " "


def find_correspondents(text: Text, vocabulary: Vocabulary) -> set[str]:
    """The keys of the names in headings and signatures, which the text may have nowhere else."""
    lines = [_spell(text, *own) for own in list_paragraphs(text) if own[1] - own[0] <= _LINE]
    headings = list(filter(None, map(_HEADING.fullmatch, lines)))
    addressees = {heading["to"].split()[-1] for heading in headings}
    words = {h["sender"].split()[-1] for h in headings if h["sender"] not in (None, *_SAME)}
    words |= {signed[1] for signed in map(_SIGNED.fullmatch, lines) if signed}
    sorts = {word: vocabulary.look_up(word).sort for word in words}
    return {
        make_key(word)
        for word, sort in sorts.items()
        if sort == Sort.FIRST_NAME or (word in addressees and sort not in TITLES)
    }


def _find_name(survey: Survey, start: int, end: int) -> int:
    """The number of the last mention with a name in a range, or -1."""
    numbers = reversed(range(*survey.starts.searchsorted([start, end])))
    return next((number for number in numbers if survey.is_named[number]), -1)


def _begins_line(survey: Survey, at: int) -> bool:
    text = survey.text
    return not {"\r", "\n"}.isdisjoint(text.text[text.ends[at - 1] : text.starts[at]])


def read_opening(survey: Survey, start: int, end: int) -> Opening | None:
    """A paragraph that is a heading, or whose first line is a salutation."""
    if end - start <= _LINE and (heading := _HEADING.fullmatch(_spell(survey.text, start, end))):
        sender_end = start + heading.string[: heading.end("sender") + 1].count(" ")
        sender = _find_name(survey, start, sender_end) if heading["sender"] else -1
        return Opening(start, sender, heading["to"].split()[-1], heading["sender"] in _SAME)
    if salutation := _SALUTATION.match(_spell(survey.text, start, min(end, start + _LINE))):
        last = start + salutation[0].count(" ")
        if last == end or _begins_line(survey, last):
            return Opening(start, to=salutation["to"].split()[-1])
    return None


def is_date(survey: Survey, start: int, end: int) -> bool:
    return end - start <= _LINE and bool(_DATE.fullmatch(_spell(survey.text, start, end)))


def read_signature(survey: Survey, start: int, end: int, *, needs_greeting: bool = False) -> int:
    """The number of the name that ends a paragraph after "Deine", or else alone. Otherwise -1."""
    text, number = survey.text, _find_name(survey, max(start, end - _LINE), end)
    if (
        number < 0
        or is_date(survey, start, end)
        or {*text.forms[survey.ends[number] : end]} - {".", DASH}
    ):
        return -1
    first = int(survey.starts[number])
    for at in range(first - 1, max(start, end - _LINE) - 1, -1):
        form = text.forms[at]
        if form in _GREETINGS or (form in _YOURS and (text.is_initial[at] or form[0] == "D")):
            return number
        if not (text.is_capitalised[at] or form.endswith(("e", "er", "en"))):
            break
    is_alone = first == start or (_begins_line(survey, first) and not text.is_word[first - 1])
    return number if is_alone and not needs_greeting else -1
