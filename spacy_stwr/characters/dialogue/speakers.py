"""Keep a stretch's speaker mentions consistent with its characters."""

from spacy_stwr.characters import grammar
from spacy_stwr.characters.linking.people import People
from spacy_stwr.characters.turns import Turn
from spacy_stwr.schema import Extent

# In units: the maximum distance of a mention that replaces a wrong one.
_MAX_DISTANCE = 200


def find_joint_speakers(people: People, turn: Turn, speaker: int) -> list[int]:
    """Those who speak together with the speaker, as in "riefen Max und Ida"."""
    mentions, forms = people.mentions, people.mentions.text.forms
    if not turn.is_framed or (first := int(mentions.at[turn.speaker])) < 0:
        return []

    def joins(left: int, words: tuple[str, ...]) -> bool:
        is_there = 0 <= left < len(mentions) - 1
        return (
            is_there and " ".join(forms[mentions.ends[left] : mentions.firsts[left + 1]]) in words
        )

    # "Max, Ida und Otto": the list ends with "und".
    last = next((n + 1 for n in range(first - 1, first + 2) if joins(n, ("und",))), -1)
    if last < 0 or (last == first + 2 and not joins(first, (",",))):
        return []
    first = last - 1 - joins(last - 2, (",",))
    start, end = max(mentions.firsts[first] - 1, 0), mentions.ends[last]
    beside = forms[start], *forms[end : end + 1]
    is_plural = any(form.islower() and form.endswith(("en", "ern", "eln")) for form in beside)
    listed = dict.fromkeys(people.of_mention[first : last + 1].tolist())
    return [own for own in listed if own != speaker] if is_plural and speaker in listed else []


def _contradicts(people: People, turn: Turn, extent: Extent, speaker: int) -> bool:
    mentions, gender = people.mentions, people.genders[speaker]
    units = slice(*mentions.text.find(*extent))
    if (mention := mentions.at[units].max(initial=-1)) >= 0:
        other = int(people.of_mention[mention])
        if other == speaker or other in find_joint_speakers(people, turn, speaker):
            return False
        # A description in the frame may mean anyone of its gender.
        is_open = mentions.is_described[mention] and turn.is_framed
        return not is_open or mentions.genders[mention] * gender < -0.3
    word = " ".join(mentions.text.forms[units]).lower()
    return turn.outer < 0 and grammar.PRONOUN_GENDERS.get(word, 0) * gender < -0.3


def reconcile_speakers(people: People, turn: Turn, speaker: int) -> list[Extent]:
    """The speaker mentions that fit the person. If none is left, the nearest one that does."""
    own, mentions = turn.stretch.speakers, people.mentions
    kept = [extent for extent in own if not _contradicts(people, turn, extent, speaker)]
    if kept or not own:
        return kept
    first, last = mentions.starts.searchsorted(
        [turn.start - _MAX_DISTANCE, turn.end + _MAX_DISTANCE]
    )
    distances = [
        (max(turn.start - mentions.ends[number], mentions.starts[number] - turn.end), number)
        for number in range(first, last)
        if people.of_mention[number] == speaker and mentions.is_narrated[number]
    ]
    outside = [pair for pair in distances if pair[0] >= 0]
    if not outside:
        return []
    mention = mentions.all[min(outside)[1]]
    return [mentions.text.characters(mention.end - max(len(mention.names), 1), mention.end)]
