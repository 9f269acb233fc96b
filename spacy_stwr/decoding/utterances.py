"""Tell which stretches are parts of one interrupted utterance, and let them share their links."""

from collections.abc import Sequence

from spacy_stwr.arrays import Floats
from spacy_stwr.decoding.settings import Rules
from spacy_stwr.engines.protocol import Candidate, Verdict
from spacy_stwr.german.words import SENTENCE_ENDS, Words
from spacy_stwr.schema import DIRECT, INDIRECT, find_levels


def _goes_on(
    words: Words, first: Candidate, second: Candidate, continues: Floats | None, rules: Rules
) -> bool:
    between = words.forms[first.end : min(second.start, first.end + rules.longest_interruption)]
    spoken = [number for number, form in enumerate(between) if form[0].isalnum()]
    if not spoken or len(between) == rules.longest_interruption:
        return False
    if not SENTENCE_ENDS.isdisjoint(between[spoken[0] :]) or between[0] == ".":
        return False
    # Without a colon, a new speech would hardly begin in the middle of a sentence.
    expected = first.type == DIRECT and between[-1] != ":"
    if continues is None:
        return expected or (first.type == INDIRECT and len(spoken) <= 4)
    return continues[second.start] > (
        rules.continues_if_expected if expected else rules.continues_otherwise
    )


def number_utterances(
    words: Words, candidates: Sequence[Candidate], continues: Floats | None, rules: Rules
) -> list[int]:
    """Number the utterances from 1. After an interruption with a full stop, a new one begins."""
    numbers: list[int] = []
    latest: dict[tuple[str, int], int] = {}
    count = 0
    for index, level in enumerate(find_levels(candidate[:2] for candidate in candidates)):
        candidate = candidates[index]
        earlier = latest.get((candidate.type, level))
        if earlier is not None and _goes_on(
            words, candidates[earlier], candidate, continues, rules
        ):
            numbers.append(numbers[earlier])
        else:
            numbers.append(count := count + 1)
        latest = {key: value for key, value in latest.items() if key[1] <= level}
        latest[candidate.type, level] = index
    return numbers


def share_within_utterances(verdicts: Sequence[Verdict], numbers: Sequence[int]) -> None:
    """An utterance has one medium and one speaker: those of its first part that has any."""
    parts: dict[int, list[Verdict]] = {}
    for verdict, number in zip(verdicts, numbers, strict=True):
        parts.setdefault(number, []).append(verdict)
    for first, *others in (group for group in parts.values() if len(group) > 1):
        for role in first.links:
            shared = next((v.links[role] for v in (first, *others) if v.links.get(role)), [])
            for verdict in (first, *others):
                verdict.links[role] = shared
        for verdict in others:
            verdict.medium, verdict.nonfactual = first.medium, first.nonfactual
