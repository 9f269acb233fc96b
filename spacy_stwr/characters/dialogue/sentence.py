"""A text of one sentence, such as a table's row, has no dialogue to weigh.

The network has learned from scenes, and would guess a speaker among whoever is mentioned. So the
sentence's own words decide, as they do for a stretch inside another.
"""

from collections.abc import Sequence

from spacy_stwr.characters import grammar
from spacy_stwr.characters.descriptions.resolution import Resolution
from spacy_stwr.characters.dialogue.nested import Role, find_role
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.turns import Turn, find_speeches
from spacy_stwr.german.sentences import find_sentence_starts
from spacy_stwr.german.words import Words
from spacy_stwr.schema import CHARACTERS, DIRECT, THOUGHT, Stretch

# In units: a longer run of words without a stop is rather a text without punctuation.
_LONGEST = 120
# How often a pronoun means that subject.
_BY_PRONOUN = 0.7
_PERSONAL = grammar.FAMILIAR | grammar.WE | grammar.IMPERSONAL | {"euch", "ihnen"}


def is_one_sentence(text: Text) -> bool:
    return len(text) <= _LONGEST and text.sentence[0] == text.sentence[-1]


def is_all_speech(words: Words, stretches: Sequence[Stretch]) -> bool:
    """Whether one sentence is one bare stretch, which leaves no word to give its speaker."""
    first, *others = stretches
    is_set = first.manual or first.is_given(CHARACTERS)
    is_bare = not (others or first.frames or first.speakers or is_set)
    is_whole = first.start_char <= words.starts[0] and first.end_char >= words.ends[-1]
    is_short = len(words) <= _LONGEST
    return is_bare and is_whole and is_short and len(find_sentence_starts(words)) == 1


def may_show_speaker(text: Text, turns: Sequence[Turn]) -> bool:
    """False if no stretch's speaker can be anyone whom the sentence mentions."""
    for turn in (turn for turn in turns if turn.speaker >= 0):
        at, word = turn.speaker, text.forms[turn.speaker].lower()
        if word in grammar.FIRST_PERSON:
            is_shown = find_speeches(text, turns)[at] < 0
        elif word in grammar.PRONOUN_GENDERS:
            is_shown = (text.is_capitalised & (find_speeches(text, turns) < 0))[:at].any()
        else:
            is_shown = word not in _PERSONAL
        if is_shown:
            return True
    return False


def may_mean_another(resolution: Resolution) -> bool:
    """Whether a speaker is described, and the sentence names someone who may be meant."""
    survey = resolution.survey
    linked = (survey.mention_at[turn.speaker] for turn in survey.turns)
    return bool(survey.is_named.any()) and any(survey.is_described[n] for n in linked if n >= 0)


def _find_subject(resolution: Resolution, at: int, gender: int) -> int:
    """The narration's last subject before a pronoun that it may stand for."""
    survey = resolution.survey
    (numbers,) = (survey.is_subject & ~survey.in_speech & (survey.starts < at)).nonzero()
    for person in resolution.of_mention[numbers[::-1]].tolist():
        own = resolution.people.table[person]
        if own.gender * gender >= 0 and not own.is_narrator:
            return person
    return -1


def _find_addressee(resolution: Resolution, turn: Turn) -> int:
    """Whom the frame turns to, or else whom the speech calls."""
    survey = resolution.survey
    for start, end in turn.frames:
        for number in range(*survey.starts.searchsorted([start, end])):
            at = survey.starts[number]
            first = at - survey.usage.determiner[at]
            if not grammar.TOWARDS.isdisjoint(survey.text.forms[max(first - 1, 0) : first + 1]):
                return int(resolution.of_mention[number])
    for number in range(*survey.starts.searchsorted([turn.start, turn.end])):
        if survey.is_vocative[number] and turn.stretch.type == DIRECT:
            return int(resolution.of_mention[number])
    return -1


def find_lone_role(resolution: Resolution, turn: Turn) -> Role:
    """The role of an outermost turn."""
    role, word = (
        find_role(resolution, turn, Role(), None),
        resolution.survey.text.forms[turn.speaker],
    )
    if turn.speaker >= 0 and word.lower() in grammar.PRONOUN_GENDERS:
        subject = _find_subject(resolution, turn.speaker, grammar.PRONOUN_GENDERS[word.lower()])
        role = role._replace(speaker=subject, chance=_BY_PRONOUN)
    if role.addressee < 0 and turn.stretch.medium != THOUGHT:
        role = role._replace(addressee=_find_addressee(resolution, turn))
    return role if role.speaker not in (-1, role.addressee) else role._replace(addressee=-1)
