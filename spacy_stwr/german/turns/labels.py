"""What a speaker's label looks like. Whether it is one depends on the rest of the text."""

import re
from typing import NamedTuple

from spacy.lang.de.stop_words import STOP_WORDS

from spacy_stwr.german.layout.headings import BARE, MARKDOWN, named_kind

ARTICLES = {"der", "die", "das", "ein", "eine"}
PARTICLES = {"von", "vom", "van", "de", "zu", "zur", "und", "des", "am", "v.", "h.", "c.", "med."}
# These appear before a colon or on a line of their own, and name no speaker.
_FIELD = re.compile(
    r"ort|zeit|datum|termin|thema|titel|betreff|fotos?|bild|video|quellen?|text|autor(?:in)?|tel"
    r"|hintergrund|hinweis|anmerkung|beispiel|fazit|stichwort|zitat|tipp|update|info|ps|kontakt"
    r"|zutaten|zubereitung|aufgabe|lösung|personen|s[zc]ene|vorhang|ende|pause|beginn|schlu(?:ss|ß)"
    r"|(?:erst|zweit|dritt|viert|fünft)ens|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch"
)
_PAPERS = {"ZEIT", "BILD"}
# These are stop words, but they also begin labels: "Erster Bürger", "Alle".
_BEGINS_LABEL = re.compile(
    r"(?:erst|zweit|dritt|viert|fünft|sechst|ander)e[rs]?|alle|beide|einige|mehrere|viele|zwei|drei"
    r"|mann"
)

# A stage direction or the like. It may hold another pair of brackets.
BRACKETS = r"[(\[](?:[^()\[\]]++|[(\[][^()\[\]]*+[)\]])*+[)\]]"
_LETTER = r"(?:[^\W_]|[\u0300-\u036f])"
_SHORTENED = r"(?:(?i:Dr|Prof|Abg|St|Hr|Fr|Frl|Mrs?|med)|[A-ZÄÖÜhcv]|\d)\.(?:-Ing\.)?"
_INITIALS = rf"(?:[A-ZÄÖÜ]\.-?){{1,4}}(?=[*_]*+(?: {BRACKETS})?:)"
WORD = rf"(?:{_INITIALS}|{_SHORTENED}(?=\s+\w)|{_LETTER}(?:{_LETTER}|['’/&-]|\.(?=[a-z]))*+)"
_NAME = rf"{WORD}(?:[ \xa0]+{WORD}){{0,6}}"
_OFFICE = (
    r",\s+(?:[A-ZÄÖÜ]\w+\.?\s+)?(?=[A-ZÄÖÜ])\w*"
    r"(?i:minister|kanzler|sekretär|senator|beauftragte|bürgermeister|berichterstatter)[^:.!?]{0,120}"
)
_TIME = r"(?:[(\[]?\d\d?:\d\d(?::\d\d)?[)\]]?[ \t]+)?"
# Bold and italic type, as Markdown and Project Gutenberg show it.
_TYPE = r"[*_]*+"
_LABEL = re.compile(
    rf"{_TIME}{_TYPE}(?P<name>{_NAME}){_TYPE}(?P<rest>(?:{_OFFICE})?(?:[ \t]*{_TYPE}{BRACKETS})*)"
    rf"{_TYPE}(?:[ \xa0]?(?P<mark>[.:]){_TYPE}(?!\S)|(?<=[)\]])|(?=[ \t]*(?:[\r\n]|\Z)))"
)
BARE_DIRECTION = r",? [a-zäöü][^.:!?]{0,300}[.:]"
# A name in capitals needs no mark, and a stage direction after it needs no brackets.
_CAPITALS = re.compile(
    r"(?P<name>[A-ZÄÖÜ][A-ZÄÖÜß-]+\b(?: [A-ZÄÖÜ][A-ZÄÖÜß-]+\b)*+)"
    rf"(?P<rest>{BARE_DIRECTION})?(?P<mark>)(?=\s)"
)
_DIRECTED = re.compile(
    rf"{_TYPE}(?P<name>{_NAME}){_TYPE}(?P<rest>, {_TYPE}[a-zäöü][^.:!?]{{0,300}})(?P<mark>:){_TYPE}"
)
OPENS_QUOTATION = re.compile(r'\s*[„»«“"]')
_LINE_END = re.compile(r"[ \t]*(?:[\r\n]|\Z)")


class Label(NamedTuple):
    """The range takes in the `mark`, which is ".", ":" or none, and any addition before it.

    An addition is a party, an office or a stage direction.
    """

    start_char: int
    end_char: int
    name: str
    mark: str
    has_addition: bool
    is_alone: bool


def is_heading(line: str) -> bool:
    """A bare figure is none, as it may be a page's number."""
    title = line.strip("_*= ")
    is_numeral = BARE.fullmatch(title) and not title[0].isdigit()
    return bool(is_numeral or MARKDOWN.fullmatch(line) or named_kind(title))


def is_upper(name: str) -> bool:
    return name.replace("ß", "").isupper()


def is_name(name: str) -> bool:
    """Whether these words may name someone: "Anna", "Dr. von Holt", "Der junge Herr", "B2"."""
    words, first = name.split(), name.split()[0].lower()
    is_field = _FIELD.fullmatch(first) and words[0] not in _PAPERS
    if is_field or named_kind(name) or not any(map(str.isalpha, name)):
        return False
    if len(name) == 1 or first == name.lower() in ("ich", "er", "sie"):
        return name[0].isupper()
    is_led = len(words) > 1 and first in ARTICLES
    is_noun = is_led or _BEGINS_LABEL.fullmatch(first) or words[0] in _PAPERS
    if first in STOP_WORDS and not is_noun:
        return False
    return not (name[0].islower() or words[-1][0].islower()) and all(
        not word[0].islower() or word in PARTICLES | ARTICLES or (is_led and _is_adjective(word))
        for word in words
    )


def _is_adjective(word: str) -> bool:
    return word.endswith(("e", "en", "er", "es"))


def read_label(text: str, start: int) -> Label | None:
    """The label that may begin at a character."""
    found = _DIRECTED.match(text, start)
    if not (found and is_upper(found["name"])):
        found = _LABEL.match(text, start)
    is_whole = found and (is_upper(found["name"]) or found["mark"] == ":")
    if not (found and is_whole and is_name(found["name"])):
        found = _CAPITALS.match(text, start) or found
    if not found:
        return None
    name, mark = " ".join(found["name"].split()), found["mark"] or ""
    # Some papers spell themselves in lower case: "taz:".
    is_paper = mark == ":" and " " not in name and name.islower() and is_name(name.title())
    if not (is_paper or is_name(name)) or (mark != ":" and BARE.fullmatch(name)):
        return None
    is_alone = _LINE_END.match(text, found.end()) is not None
    return Label(start, found.end(), name, mark, bool(found["rest"]), is_alone)
