"""Who wrote a letter that the text quotes. Its frame and its scene show only who reads it."""

import numpy

from spacy_stwr.arrays import Bools, Ints
from spacy_stwr.characters import grammar
from spacy_stwr.characters.dialogue.exchange import Exchange
from spacy_stwr.characters.dialogue.presence import Presence
from spacy_stwr.characters.mentions.survey import Survey
from spacy_stwr.characters.text import shifted
from spacy_stwr.characters.timeline import FAR
from spacy_stwr.german.quotes import OPENING

# In units: the least length of a letter, and the most of its closing words.
_SHORTEST, _CLOSE = 30, 9
# In units: how far before a letter its sender may be named, and how far apart its parts may lie.
_SENDER, _INTERRUPTION = 400, 150
# In letters: after a signature, nothing longer stands than in "Renate von V."
_INITIAL = 3
_YOURS = {"Dein", "Deine", "Ihr", "Ihre", "Euer", "Eure", "Ihrige", "Deinige", "Deiner", "Ihres"}
_ADJECTIVE = ("e", "er", "em", "en", "lich", "ig", "igst")
_OF = {"von", "vom", "des", "der", "seines", "seiner", "ihres", "ihrer", "meines", "meiner"}


def _find_signature(survey: Survey, start: int, end: int, *, is_read: bool) -> int:
    """The name that ends a speech on a line of its own or after "Deine", or else -1.

    In what someone reads, it is enough that the name is the last sentence.
    """
    text, number = survey.text, int(survey.starts.searchsorted(end)) - 1
    if number < 0 or not survey.is_named[number] or survey.starts[number] < end - _CLOSE:
        return -1
    first, rest = int(survey.starts[number]), text.forms[survey.ends[number] : end]
    if any(len(form) > _INITIAL or form in ("?", "!") for form in rest):
        return -1
    if text.paragraph[first] > text.paragraph[first - 1] or (is_read and text.is_initial[first]):
        return number
    for at in range(first - 1, max(end - _CLOSE - 1, start), -1):
        form = text.forms[at]
        if form in _YOURS:
            return number if text.is_initial[at] or form.startswith("D") else -1
        if not (text.is_capitalised[at] or form.endswith(_ADJECTIVE) or (is_read and form == ",")):
            break
    return -1


def _find_senders(survey: Survey) -> Ints:
    """The mentions in "ein Brief von Lisette", "Lenes Billett" and "die Handschrift der Mutter"."""
    text = survey.text
    is_letter = text.among(grammar.LETTERS) & text.is_capitalised
    firsts = survey.starts - survey.usage.determiner[survey.starts]
    is_of = text.among(_OF)
    follows = (shifted(is_letter, 1) & is_of)[firsts]
    follows |= (shifted(is_letter, 2) & shifted(text.among({"von", "vom"}), 1))[firsts]
    leads = shifted(is_letter, -1) | (shifted(is_letter, -2) & shifted(~text.is_capitalised, -1))
    return (follows | (leads[survey.ends - 1] & survey.flag("is_genitive"))).nonzero()[0]


def find_narrating_writers(presence: Presence, exchange: Exchange) -> Ints:
    """For each turn, the writer of the narrator's letter in which it lies, or -1."""
    survey, writers = presence.survey, numpy.full(len(exchange), -1)
    for start, end, writer in survey.letters:
        is_inside = (start <= exchange.start) & (exchange.start < end)
        writers[is_inside] = presence.of_mention[survey.mention_at[writer]]
    return writers


def find_quoting_writers(presence: Presence, exchange: Exchange) -> Ints:
    """For each turn that a letter's writer gives to "er" or "die Tante", that writer, or else -1.

    A narrator may take over unnoticed, so the letter must say "ich" again soon after the turn.
    """
    survey, writers = presence.survey, numpy.full(len(exchange), -1)
    is_other = exchange.columns["by_pronoun"] | exchange.columns["by_description"]
    places = survey.starts[[n for n, mention in enumerate(survey.mentions) if mention.writer >= 0]]
    next_i = numpy.append(places, FAR)[places.searchsorted(exchange.end)]
    is_other &= next_i - exchange.end < _INTERRUPTION
    for start, end, writer in survey.letters:
        is_inside = (start <= exchange.start) & (next_i < end)
        writers[is_other & is_inside] = presence.of_mention[survey.mention_at[writer]]
    return writers


def find_writers(presence: Presence, exchange: Exchange, is_read: Bools) -> Ints:
    """For each turn that is a letter or a part of one, its signer or else its sender, or -1."""
    # An engine takes parts of a narrator's letter for direct, though no mark or frame says so.
    is_bare = exchange.columns["is_direct"] & ~exchange.is_framed
    is_bare &= ~presence.survey.text.among({OPENING})[exchange.start]
    writers = numpy.where(is_bare, find_narrating_writers(presence, exchange), -1)
    is_long = exchange.columns["is_direct"] & (exchange.end - exchange.start >= _SHORTEST)
    is_long &= writers < 0
    if not is_long.any():
        return writers
    survey, senders = presence.survey, _find_senders(presence.survey)
    places = survey.starts[senders]
    parts: list[int] = []
    for row in is_long.nonzero()[0].tolist():
        start, end = int(exchange.start[row]), int(exchange.end[row])
        signature = _find_signature(survey, start, end, is_read=is_read[row])
        goes_on = parts[-1:] == [row - 1] and exchange.columns["goes_on"][row]
        if signature < 0 and not is_read[row] and not goes_on:
            continue
        ended = exchange.end[parts[-1]] if parts else -FAR
        named = places.searchsorted(start) - 1
        place = places[named] if named >= 0 else -FAR
        if start - ended > _INTERRUPTION or place > ended:
            parts = []
        if parts:
            writers[row] = writers[parts[-1]]
        elif start - place < _SENDER:
            writers[row] = presence.of_mention[senders[named]]
        parts.append(row)
        if signature >= 0:
            writers[parts], parts = presence.of_mention[signature], []
    return writers
