"""Find the writer of a quoted letter. The frame and the scene show only who reads it."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from spacy_stwr.arrays import Ints
from spacy_stwr.characters import grammar
from spacy_stwr.characters.mentions.table import Mentions
from spacy_stwr.characters.text import shifted
from spacy_stwr.characters.timeline import FAR
from spacy_stwr.characters.turns import Turn
from spacy_stwr.german.quotes import OPENING
from spacy_stwr.schema import DIRECT, WRITING

# In units: the minimum length of a letter, and the maximum length of its closing words.
_SHORTEST, _CLOSE = 30, 9
# In units: how far before a letter its sender may be named, and how far apart its parts may lie.
_SENDER, _INTERRUPTION = 400, 150
# In characters: only words this short may follow a signature, as in "Renate von V."
_INITIAL = 3
_YOURS = {"Dein", "Deine", "Ihr", "Ihre", "Euer", "Eure", "Ihrige", "Deinige", "Deiner", "Ihres"}
_ADJECTIVE = ("e", "er", "em", "en", "lich", "ig", "igst")
_OF = {"von", "vom", "des", "der", "seines", "seiner", "ihres", "ihrer", "meines", "meiner"}


def _find_signature(mentions: Mentions, start: int, end: int, *, is_read: bool) -> int:
    """The name that ends a speech on a line of its own or after "Deine", or else -1.

    In what someone reads, it is enough that the name is the last sentence.
    """
    text, number = mentions.text, int(mentions.starts.searchsorted(end)) - 1
    if number < 0 or not mentions.is_named[number] or mentions.starts[number] < end - _CLOSE:
        return -1
    first, rest = int(mentions.starts[number]), text.forms[mentions.ends[number] : end]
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


def _find_senders(mentions: Mentions) -> Ints:
    """The mentions in "ein Brief von Lisette", "Lenes Billett" and "die Handschrift der Mutter"."""
    text = mentions.text
    is_letter = text.among(grammar.LETTERS) & text.is_capitalised
    firsts, is_of = mentions.firsts, text.among(_OF)
    follows = (shifted(is_letter, 1) & is_of)[firsts]
    follows |= (shifted(is_letter, 2) & shifted(text.among({"von", "vom"}), 1))[firsts]
    leads = shifted(is_letter, -1) | (shifted(is_letter, -2) & shifted(~text.is_capitalised, -1))
    return (follows | (leads[mentions.ends - 1] & mentions.is_genitive)).nonzero()[0]


def _is_read(mentions: Mentions, turn: Turn, last: Turn | None) -> bool:
    """Whether the sentence before a turn has someone read it, or announces a letter."""
    text, before = mentions.text, max(turn.start - 1, 0)
    first = max(text.sentence.searchsorted(text.sentence[before]), last.end if last else 0)
    for form in reversed(text.forms[first : turn.start]):
        if form.startswith(grammar.SAYING):
            break  # In "er las den Brief und rief:", what follows is not the letter.
        if form in grammar.READING or (
            form.lower() in grammar.LETTERS and text.forms[before] == ":"
        ):
            return True
    return False


def _find_writers(mentions: Mentions, turns: Sequence[Turn]) -> dict[int, int]:
    """For each turn that is a quoted letter or a part of one, its signature or else its sender."""
    senders = _find_senders(mentions)
    places = mentions.starts[senders]
    writers: dict[int, int] = {}
    parts: list[int] = []
    outermost = [number for number, turn in enumerate(turns) if turn.outer < 0]
    for before, number in pairwise([-1, *outermost]):
        turn, last = turns[number], turns[before] if before >= 0 else None
        if turn.stretch.type != DIRECT or turn.end - turn.start < _SHORTEST:
            continue
        is_read = _is_read(mentions, turn, last)
        is_said = turn.is_framed and not is_read and turn.stretch.medium != WRITING
        signature = -1 if is_said else _find_signature(mentions, *turn[1:3], is_read=is_read)
        continues = parts[-1:] == [before] and turn.stretch.utterance is not None
        continues &= turn.stretch.utterance == turns[before].stretch.utterance
        if signature < 0 and not is_read and not continues:
            continue
        ended = turns[parts[-1]].end if parts else -FAR
        named = places.searchsorted(turn.start) - 1
        place = places[named] if named >= 0 else -FAR
        if turn.start - ended > _INTERRUPTION or place > ended:
            parts = []
        if parts and parts[-1] in writers:
            writers[number] = writers[parts[-1]]
        elif not parts and turn.start - place < _SENDER:
            writers[number] = int(senders[named])
        parts.append(number)
        if signature >= 0:
            writers, parts = writers | dict.fromkeys(parts, signature), []
    return writers


def link_letters(mentions: Mentions, turns: Sequence[Turn]) -> list[Turn]:
    """The turns, in which the mention of a letter's writer counts as the speaker of a frame."""
    linked, opens = list(turns), mentions.text.among({OPENING})
    writers = {n: int(mentions.starts[m]) for n, m in _find_writers(mentions, turns).items()}
    # An engine may mark parts of a narrator's letter as direct, without quotation marks or a frame.
    starts = [turn.start for turn in turns]
    for start, end, writer in mentions.letters:
        for number in range(bisect_left(starts, start), bisect_left(starts, end)):
            turn = turns[number]
            is_bare = not (turn.is_framed or opens[turn.start])
            if is_bare and turn.outer < 0 and turn.stretch.type == DIRECT:
                writers[number] = writer
    for number, writer in writers.items():
        linked[number] = turns[number]._replace(speaker=writer, is_framed=True, is_letter=True)
    return linked
