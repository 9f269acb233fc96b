"""A stretch's speaker mentions and its characters, kept in agreement."""

from spacy_stwr.characters import grammar
from spacy_stwr.characters.descriptions.resolution import Resolution
from spacy_stwr.characters.turns import Turn
from spacy_stwr.schema import Extent

# In units: how far away a mention may stand that takes the place of a wrong one.
_REACH = 200


def _find_mention(resolution: Resolution, extent: Extent) -> int:
    return int(
        resolution.survey.mention_at[slice(*resolution.survey.text.find(*extent))].max(initial=-1)
    )


def find_fellows(resolution: Resolution, turn: Turn, speaker: int) -> list[int]:
    """Those who speak together with the speaker, as in "riefen Max und Ida"."""
    survey, people = resolution.survey, resolution.of_mention[:-1]
    first = int(survey.mention_at[turn.speaker])
    if not turn.is_framed or first < 0 or people[first] != speaker:
        return []
    forms = survey.text.forms
    for left in (first, first - 1):
        right = left + 1
        if left < 0 or right == len(people) or people[left] == people[right]:
            continue
        start = survey.starts[left] - survey.usage.determiner[survey.starts[left]]
        end = survey.starts[right] - survey.usage.determiner[survey.starts[right]]
        is_plural = forms[start - 1].islower() and forms[start - 1].endswith("en")
        if forms[survey.ends[left] : end] == ["und"] and is_plural:
            return [int(people[right if left == first else left])]
    return []


def _contradicts(resolution: Resolution, turn: Turn, extent: Extent, speaker: int) -> bool:
    survey, person = resolution.survey, resolution.people.table[speaker]
    if (mention := _find_mention(resolution, extent)) >= 0:
        other = int(resolution.of_mention[mention])
        if other == speaker or other in find_fellows(resolution, turn, speaker):
            return False
        # A description in the frame may mean anyone of its gender.
        is_open = survey.is_described[mention] and turn.is_framed
        return not is_open or survey.genders[mention] * person.gender < -0.3
    word = survey.text.text[slice(*extent)].lower()
    return turn.outer < 0 and grammar.PRONOUN_GENDERS.get(word, 0) * person.gender < -0.3


def reconcile_speakers(resolution: Resolution, turn: Turn, speaker: int) -> list[Extent]:
    """The speaker mentions that fit the person. If none is left, the nearest one that does."""
    own = turn.stretch.speakers
    kept = [extent for extent in own if not _contradicts(resolution, turn, extent, speaker)]
    if kept or not own:
        return kept
    survey = resolution.survey
    first, last = survey.starts.searchsorted([turn.start - _REACH, turn.end + _REACH])
    distances = [
        (max(turn.start - survey.ends[number], survey.starts[number] - turn.end), number)
        for number in range(first, last)
        if resolution.of_mention[number] == speaker and not survey.in_speech[number]
    ]
    outside = [pair for pair in distances if pair[0] >= 0]
    if not outside:
        return []
    mention = survey.mentions[min(outside)[1]]
    return [survey.text.characters(mention.end - max(len(mention.names), 1), mention.end)]
