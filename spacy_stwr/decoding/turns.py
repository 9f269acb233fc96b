"""In a dialogue without frames, two speakers take turns."""

from collections.abc import Sequence

from spacy_stwr.decoding.settings import Rules
from spacy_stwr.engines.protocol import Candidate, Verdict
from spacy_stwr.german.words import Words
from spacy_stwr.schema import DIRECT, FRAMES, SPEAKERS


def alternate_speakers(
    words: Words, judged: Sequence[tuple[Candidate, Verdict]], rules: Rules
) -> None:
    """A turn without a frame that answers another at once goes to the speaker before that one.

    This holds only where the engine found no speaker, or the one whom the turn answers.
    """

    def name(verdict: Verdict) -> list[str]:
        extents = verdict.links.get(SPEAKERS, ())
        return [form.lower() for start, end in extents for form in words.forms[start:end]]

    # The last turn, and the last one of another speaker.
    last: Verdict | None = None
    other: Verdict | None = None
    reach = 0
    for candidate, verdict in judged:
        if candidate.type != DIRECT or candidate.start < reach or SPEAKERS not in verdict.links:
            continue
        if candidate.start - reach > rules.longest_pause:
            last = other = None
        answers = last and not words.is_word[reach : candidate.start].any()
        if last and answers and not verdict.links.get(FRAMES) and name(verdict) in ([], name(last)):
            verdict.links[SPEAKERS] = other.links[SPEAKERS] if other else []
        if last and (answers or name(verdict) != name(last)):
            other = last
        last, reach = verdict, candidate.end
