"""Turn each stretch into a Turn, which has offsets in units and its speaker mention."""

from collections.abc import Sequence
from typing import NamedTuple

from spacy_stwr.characters.grammar import (
    DETERMINERS,
    METONYMS,
    PARTICLES,
    POSSESSIVES,
    PREPOSITIONS,
)
from spacy_stwr.characters.text import Text
from spacy_stwr.german.quotes import OPENING
from spacy_stwr.german.spelling import DASH
from spacy_stwr.schema import DIRECT, FREE_INDIRECT, REPORTED, Extent, Stretch, find_levels

_PRONOUNS = {"er", "sie", "ich", "du", "wir", "man"}
_OF = {
    "von",
    "des",
    "der",
    "seines",
    "seiner",
    "ihres",
    "ihrer",
    "meines",
    "meiner",
    "eines",
    "einer",
}
# In units: the maximum length of a guessed frame.
_FRAME = 25


class Turn(NamedTuple):
    """A stretch, with offsets in units.

    `speaker` is one unit of the speaker mention, or -1. `outer` is the index of the enclosing turn,
    or -1.
    """

    stretch: Stretch
    start: int
    end: int
    outer: int
    frames: list[Extent]
    speaker: int
    is_framed: bool
    is_letter: bool = False


def _find_subject(text: Text, start: int, end: int) -> int:
    """The first pronoun or noun in a clause that no preposition governs."""
    is_governed = False
    for at in range(start, end):
        form = text.forms[at].lower()
        if form in _PRONOUNS and not is_governed:
            return at
        if form in PREPOSITIONS or form in DETERMINERS:
            is_governed |= form in PREPOSITIONS
        elif text.is_capitalised[at]:
            # The first word of a sentence is its subject only if no other follows the verb.
            if text.is_initial[at] and text.forms[min(at + 2, end - 1)] in _PRONOUNS | DETERMINERS:
                continue
            if not is_governed:
                return at
            is_governed = False
    return -1


def _guess_frame(text: Text, start: int, end: int) -> Extent | None:
    """The clause that continues in lower case after a stretch, or else the one before it."""
    forms, first = text.forms, end
    while first < len(forms) and forms[first] in (",", DASH):
        first += 1
    if first < len(forms) and forms[first][0].islower() and forms[first] not in ("und", "aber"):
        last = first
        while last < min(first + _FRAME, len(forms)) and not text.ends_clause[last]:
            last += 1
        return first, last
    if start and forms[start - 1] in (":", ",") and text.is_word[max(start - 2, 0)]:
        first = start - 1
        while first > max(start - _FRAME, 0) and not text.is_initial[first]:
            first -= 1
        return first, start
    return None


def _is_metonym(form: str) -> bool:
    return form.lower() in METONYMS or form.endswith("stimme")


def _find_owner(text: Text, at: int) -> int:
    """Whose voice it is: "ihre Stimme", "Annas Stimme", "die Stimme des Wirts". Else -1."""
    forms = text.forms
    for before in range(at - 1, max(at - 4, -1), -1):
        is_genitive = text.is_capitalised[before] and forms[before].endswith("s")
        if forms[before].lower() in POSSESSIVES or (is_genitive and not text.is_initial[before]):
            return before
        if forms[before].lower() in DETERMINERS or not text.is_word[before]:
            break
    following = forms[at + 1 : at + 5]
    if following and (following[0] in _OF or following[0][0].isupper()):
        return next((n for n, form in enumerate(following, at + 1) if form[0].isupper()), -1)
    return -1


def _correct_inversion(text: Text, speaker: int, cue: int) -> int:
    """In "im Gespräch mit der Zeitung sagte er", the subject follows the verb."""
    forms = text.forms
    if speaker != cue - 1 or cue + 2 >= len(forms) or not text.is_capitalised[speaker]:
        return speaker
    if forms[cue + 1] in ("er", "ich"):
        return cue + 1
    start = speaker
    while start > 0 and not text.is_initial[start] and not text.ends_clause[start - 1]:
        start -= 1
    first = forms[start].lower()
    is_object = first in PREPOSITIONS | {"dem", "laut", "gegenüber"}
    if is_object or (first == "der" and forms[speaker].endswith(("ung", "agentur"))):
        subject = _find_subject(text, cue + 1, min(cue + 5, len(forms)))
        if subject >= 0 and text.clause[subject] == text.clause[cue]:
            return subject
    return speaker


def _make_turn(text: Text, stretch: Stretch, outer: int) -> Turn:
    start, end = text.find(stretch.start_char, stretch.end_char)
    frames = [text.find(*frame) for frame in stretch.frames]
    links = [link for extent in stretch.speakers if (link := text.find(*extent))[0] < link[1]]
    # In "seufzte Anna, und Karl brummte:", one frame serves two speeches.
    nearest = min(links, key=lambda link: max(start - link[1], link[0] - end), default=(0, 0))
    links = [link for link in links if text.clause[link[0]] == text.clause[nearest[0]]]
    speaker = links[0][1] - 1 if links else -1
    while links and speaker > links[0][0] and not text.is_word[speaker]:
        speaker -= 1
    # The engine may take only the "van" of "van der Kamp".
    if links and text.forms[speaker] in PARTICLES:
        name = text.is_capitalised[speaker : speaker + 3].nonzero()[0]
        speaker += int(name[0]) if len(name) else 0
    if stretch.score is None or not stretch.cues:
        is_bare = not (frames or links) and stretch.type not in (FREE_INDIRECT, REPORTED)
        if is_bare and (frame := _guess_frame(text, start, end)):
            frames = [frame]
    if not links and frames:
        speaker = _find_subject(text, *frames[0])
    for cue in stretch.cues if links else ():
        speaker = _correct_inversion(text, speaker, text.find(*cue)[0])
    if speaker >= 0 and _is_metonym(text.forms[speaker]):
        # A voice without an owner counts as a nameless person.
        is_voice = text.forms[speaker].lower().endswith("stimme")
        owner = _find_owner(text, speaker)
        speaker = speaker if is_voice and owner < 0 else owner
    is_framed = any(first <= speaker < last for first, last in frames)
    if stretch.type != DIRECT and speaker >= 0 and start < len(text):
        is_framed |= bool(text.sentence[speaker] == text.sentence[start])
    return Turn(stretch, min(start, len(text) - 1), end, outer, frames, speaker, is_framed)


def make_turns(text: Text, stretches: Sequence[Stretch]) -> list[Turn]:
    """A turn for each stretch. They must be in text order, and the text must have a word."""
    turns: list[Turn] = []
    around: list[int] = []
    for stretch, level in zip(
        stretches, find_levels((s.start_char, s.end_char) for s in stretches), strict=True
    ):
        del around[level - 1 :]
        turn = _make_turn(text, stretch, around[-1] if around else -1)
        last = turns[-1] if turns else turn
        # A speech after the comma of an unmarked frame has the same speaker as the one before.
        continues = text.forms[turn.start - 1] == "," and text.forms[turn.start] == OPENING
        if (
            continues
            and not stretch.frames
            and last.frames[-1:]
            and last.frames[-1][1] >= turn.start - 1
        ):
            turn = turn._replace(frames=last.frames, speaker=last.speaker, is_framed=last.is_framed)
        around.append(len(turns))
        turns.append(turn)
    return turns
