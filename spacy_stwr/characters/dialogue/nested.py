"""Stretches inside another. No gold exists for them, so these are rules and not a model."""

from typing import NamedTuple

from spacy_stwr.characters import grammar
from spacy_stwr.characters.descriptions.resolution import Resolution
from spacy_stwr.characters.turns import Turn
from spacy_stwr.schema import DIRECT, SPEECH, THOUGHT

_YOU = grammar.FAMILIAR | {"euch"}
# In units: how far back a pronoun's name is looked for.
_REACH = 400
# How often each rule is taken to be right, given the stretch around.
_BY_GRAMMAR, _BY_NAME, _BY_PRONOUN, _BY_DEFAULT = 0.95, 0.9, 0.55, 0.3


class Role(NamedTuple):
    """People's numbers, or -1."""

    speaker: int = -1
    addressee: int = -1
    chance: float = 0.0


def _find_antecedent(
    resolution: Resolution, at: int, gender: int, taking_part: tuple[int, ...]
) -> int:
    survey = resolution.survey
    for number in range(int(survey.starts.searchsorted(at)) - 1, -1, -1):
        person = int(resolution.of_mention[number])
        if at - survey.starts[number] > _REACH:
            break
        if (
            resolution.people.table[person].gender * gender > 0.2
            and person not in taking_part
            and not survey.is_vocative[number]
        ):
            return person
    return -1


def _find_speaker(
    resolution: Resolution, turn: Turn, around: Role, voice: Role | None
) -> tuple[int, float]:
    """`voice` is that of the nearest direct stretch around, whose "ich" and "du" count."""
    text, at = resolution.survey.text, turn.speaker
    if at < 0:
        return (
            (around.speaker, _BY_DEFAULT * around.chance)
            if turn.stretch.medium == THOUGHT
            else (-1, 0)
        )
    word = text.forms[at].lower()
    if voice and word in grammar.FIRST_PERSON | grammar.WE:
        return voice.speaker, _BY_GRAMMAR * voice.chance
    if voice and (
        word in _YOU
        or text.is_formal_address[at]
        or (word == "ihr" and text.forms[at - 1].endswith("t"))
    ):
        return voice.addressee, _BY_GRAMMAR * voice.chance**2
    if (mention := resolution.survey.mention_at[at]) >= 0:
        return int(resolution.of_mention[mention]), _BY_NAME * float(
            resolution.chances[mention].max()
        )
    if not (gender := grammar.PRONOUN_GENDERS.get(word, 0)):
        return -1, 0
    taking_part = voice[:2] if voice else ()
    for person, chance in [(around.speaker, 0.8), (around.addressee, _BY_PRONOUN)]:
        if (
            person >= 0
            and person not in taking_part
            and resolution.people.table[person].gender * gender >= 0
        ):
            return person, chance * around.chance
    return _find_antecedent(resolution, at, gender, taking_part), _BY_PRONOUN


def _find_addressee(resolution: Resolution, turn: Turn, speaker: int, voice: Role | None) -> int:
    """Whom a direct stretch calls by name, or else the "mir" or "dir" beside its speaker."""
    survey, text = resolution.survey, resolution.survey.text
    if turn.stretch.type == DIRECT:
        for number in range(*survey.starts.searchsorted([turn.start, turn.end])):
            if survey.is_vocative[number] and survey.is_named[number]:
                return int(resolution.of_mention[number])
    if voice and turn.speaker >= 0 and turn.stretch.medium in (SPEECH, None):
        for at in range(*text.clause.searchsorted(text.clause[turn.speaker] + [0, 1])):
            if text.forms[at] in ("mir", "mich") and speaker != voice.speaker:
                return voice.speaker
            if text.forms[at].lower() in ("dir", "dich") or text.forms[at] == "Ihnen":
                return voice.addressee
    return -1


def find_role(resolution: Resolution, turn: Turn, around: Role, voice: Role | None) -> Role:
    speaker, chance = _find_speaker(resolution, turn, around, voice)
    addressee = _find_addressee(resolution, turn, speaker, voice)
    return Role(speaker, -1 if addressee == speaker else addressee, chance)
