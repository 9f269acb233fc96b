"""Reword the frames of direct speech in three ways that the corpus has too few examples of."""

import re
from dataclasses import replace
from random import Random
from typing import NamedTuple

from spacy_stwr.schema import DIRECT, Extent, Record
from spacy_stwr.training.sampling.editing import edit

_ADDRESSEES = (
    *("dem Arzt", "dem Diener", "dem Förster", "dem Fremden", "dem Freunde", "dem Gast"),
    *("dem Grafen", "dem Jungen", "dem Kinde", "dem Lehrer", "dem Mädchen", "dem Nachbarn"),
    *("dem Pfarrer", "dem Richter", "dem Sohn", "dem Wirt", "den Gästen", "den Kindern"),
    *("der Baronin", "der Köchin", "der Mutter", "der Schwester", "der Tante", "der Witwe"),
)
# Verbs that take a dative, each with the particle that it then needs.
_ADDRESSING = dict.fromkeys(["sagte", "antwortete", "erwiderte", "entgegnete", "erklärte"], "")
_ADDRESSING |= dict.fromkeys(["rief", "schrie", "flüsterte", "raunte"], " zu")
_PARTICLES = ("von", "von", "von der", "von der", "van der", "de", "van")
_SURNAMES = ("Berg", "Brink", "Felde", "Heide", "Horst", "Linden", "Marwitz", "Osten", "Recke")
_ADDRESS = re.compile(r"\b([Dd](u|ir|ich|ein\w*)|[Ee]u(ch|er|re\w*)|Sie|Ih(nen|r\w*)|Herr|Frau)\b")


class _Frame(NamedTuple):
    """A frame that begins with its verb and its speaker. `between` is the article, if any."""

    verb: str
    between: str
    speaker: str
    ends_there: bool
    speech: str


class _Wording(NamedTuple):
    """The new verb, what follows it, the new speaker, what follows that, and a new medium."""

    verb: str
    after_verb: str
    speaker: str
    after_speaker: str
    medium: str | None = None


def _to_oneself(frame: _Frame, random: Random) -> _Wording | None:
    """What is said to oneself is thought: "sagte er" becomes "sagte er sich"."""
    fits = frame.verb in ("sagte", "fragte", "dachte") and frame.speaker in ("er", "sie", "ich")
    if not fits or frame.between or not frame.ends_there or _ADDRESS.search(frame.speech):
        return None
    verb, own = ("fragte", " mich") if "?" in frame.speech else ("sagte", " mir")
    return _Wording(verb, "", frame.speaker, own if frame.speaker == "ich" else " sich", "thought")


def _addressee_first(frame: _Frame, random: Random) -> _Wording | None:
    """The first noun need not be the speaker: "antwortete dem Wirt der Fremde"."""
    particle = _ADDRESSING.get(frame.verb)
    if particle is None or not frame.between or (particle and not frame.ends_there):
        return None
    return _Wording(frame.verb, f" {random.choice(_ADDRESSEES)}", frame.speaker, particle)


def _longer_name(frame: _Frame, random: Random) -> _Wording | None:
    """A name runs on across its particles: "sagte Anna von der Heide"."""
    if frame.between or not frame.speaker.istitle() or " " in frame.speaker:
        return None
    name = f"{frame.speaker} {random.choice(_PARTICLES)} {random.choice(_SURNAMES)}"
    return _Wording(frame.verb, "", name, "") if frame.ends_there else None


_WAYS = (_to_oneself, _addressee_first, _longer_name)


def _find_frames(record: Record) -> dict[tuple[Extent, ...], _Frame]:
    """By their cue and speaker. Both parts of an interrupted speech have the same."""
    frames: dict[tuple[Extent, ...], _Frame] = {}
    for stretch in record.stretches or ():
        if stretch.types != (DIRECT,) or len(stretch.cues) != 1 or len(stretch.speakers) != 1:
            continue
        cue, speaker = key = stretch.cues[0], stretch.speakers[0]
        between = record.text[cue[1] : speaker[0]]
        if between in (" ", " der ", " die ", " das "):
            speech = frames[key].speech if key in frames else ""
            frames[key] = _Frame(
                record.text[slice(*cue)],
                between.strip(),
                record.text[slice(*speaker)],
                ends_there=record.text[speaker[1] : speaker[1] + 1] in ".,:;",
                speech=speech + record.text[stretch.start_char : stretch.end_char],
            )
    return frames


def with_reworded_frames(record: Record) -> Record:
    """Reword every frame that one of the ways fits. This adds words to the text."""
    random, wordings = Random(record.id), {}
    for key, frame in _find_frames(record).items():
        if wording := next(filter(None, (way(frame, random) for way in _WAYS)), None):
            wordings[key] = wording
    edits = []
    for (cue, speaker), new in sorted(wordings.items()):
        edits += [(*cue, new.verb + new.after_verb), (*speaker, new.speaker + new.after_speaker)]
    edited, stretches = edit(record, edits), []
    for before, after in zip(record.stretches or (), edited.stretches or (), strict=True):
        if wording := wordings.get((*before.cues, *before.speakers)):
            ((cue_start, _),), ((start, _),) = after.cues, after.speakers
            after = replace(
                after,
                cues=[(cue_start, cue_start + len(wording.verb))],
                speakers=[(start, start + len(wording.speaker))],
                medium=wording.medium or after.medium,
            )
        stretches.append(after)
    return replace(edited, stretches=stretches)
