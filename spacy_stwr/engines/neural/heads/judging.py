"""The linkers and the categorizer together: they judge the stretches that the decoder proposes."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import safetensors.numpy
from thinc.api import Optimizer

from spacy_stwr.arrays import Floats
from spacy_stwr.engines.neural.heads.categorizer import Categorization, make_categorizer
from spacy_stwr.engines.neural.heads.dense import get_parameters, initialize_head, set_parameters
from spacy_stwr.engines.neural.heads.linkable import count_along, find_mentions
from spacy_stwr.engines.neural.heads.linker import Linking, make_linker
from spacy_stwr.engines.neural.shape import MEDIA, ROLES, TYPES
from spacy_stwr.engines.neural.tagged import Stretches, Tagged
from spacy_stwr.engines.protocol import Candidate, Files, Gold, Lesson, Verdict
from spacy_stwr.german.lexicon import Lexicon
from spacy_stwr.pairing import pair_extents
from spacy_stwr.schema import CUES, Extent

_FILE = "heads.safetensors"
_CATEGORIZER = "categorizer"
# How much likelier a medium is if the lexicon gives it for the stretch's cue.
_HINT = 20.0
_STRETCHES_AT_A_TIME = 256


def _find_partners(proposed: Sequence[Candidate], gold: Sequence[Gold]) -> list[Gold | None]:
    partners: list[Gold | None] = [None] * len(proposed)
    for name in TYPES:
        ours = [number for number, candidate in enumerate(proposed) if candidate.type == name]
        theirs = [stretch for stretch in gold if stretch.candidate.type == name]
        pairs = pair_extents([proposed[n][:2] for n in ours], [g.candidate[:2] for g in theirs])
        for own, other in pairs.items():
            partners[ours[own]] = theirs[other]
    return partners


def _hint_at_medium(tagged: Tagged, cues: list[Extent], lexicon: Lexicon) -> list[float]:
    """Factors for MEDIA. Direct thought and writing are rare, so the head undervalues cues."""
    named = _name_media(tuple(form for cue in cues for form in tagged.forms[slice(*cue)]), lexicon)
    return [_HINT if medium in named else 1.0 for medium in MEDIA]


@lru_cache(maxsize=2**14)
def _name_media(cue: tuple[str, ...], lexicon: Lexicon) -> set[str | None]:
    return {entry.medium for entry in lexicon.search_forms(cue)}


class Heads:
    def __init__(self, *, vectors: int) -> None:
        self._heads = {role: make_linker(vectors) for role in ROLES}
        self._heads[_CATEGORIZER] = make_categorizer(vectors)

    def initialize(self) -> None:
        for head in self._heads.values():
            initialize_head(head)

    def _run(
        self, tagged: Tagged, candidates: Sequence[Candidate], size: int
    ) -> Iterator[tuple[dict[str, Linking], Categorization]]:
        totals = count_along(tagged)
        mentions = {role: find_mentions(tagged, role) for role in ROLES}
        for first in range(0, len(candidates), size):
            stretches = Stretches(candidates[first : first + size], tagged)
            linkings = {
                role: Linking(self._heads[role], role, tagged, stretches, totals, mentions[role])
                for role in ROLES
            }
            yield linkings, Categorization(self._heads[_CATEGORIZER], tagged, stretches, linkings)

    def judge(
        self, tagged: Tagged, lexicon: Lexicon, candidates: Sequence[Candidate]
    ) -> list[Verdict]:
        verdicts = []
        for linkings, found in self._run(tagged, candidates, _STRETCHES_AT_A_TIME):
            links = {role: linking.links() for role, linking in linkings.items()}
            hints = [_hint_at_medium(tagged, cues, lexicon) for cues in links[CUES]]
            media = (found.media * hints).argmax(axis=1).tolist()
            nonfactual = found.nonfactual.tolist()
            verdicts += [
                Verdict(score, MEDIA[media[n]], nonfactual[n], {r: links[r][n] for r in ROLES})
                for n, score in enumerate(found.stands.tolist())
            ]
        return verdicts

    def learn(
        self,
        tagged: Tagged,
        proposed: Sequence[Candidate],
        lesson: Lesson,
        d_vectors: Floats,
        weight: float,
    ) -> dict[str, float]:
        """Learn from the proposed stretches and from the gold ones that they missed."""
        proposed = list(filter(lesson.can_judge, proposed))
        partners = _find_partners(proposed, lesson.gold)
        missed = [
            gold for gold in lesson.gold if gold not in partners and gold.candidate.type in TYPES
        ]
        candidates = [*proposed, *(gold.candidate for gold in missed)]
        partners += missed
        losses = {}
        for linkings, found in self._run(tagged, candidates, len(candidates) or 1):
            losses["stretches"] = found.learn(partners, len(proposed), d_vectors, weight)
            losses["links"] = sum(
                linking.learn(
                    [p.links.get(role) if p else None for p in partners], d_vectors, weight
                )
                for role, linking in linkings.items()
            )
        return losses

    def finish_update(self, optimizer: Optimizer) -> None:
        for head in self._heads.values():
            head.finish_update(optimizer)

    def to_files(self) -> dict[str, bytes]:
        arrays = {
            k: v for name, h in self._heads.items() for k, v in get_parameters(h, name).items()
        }
        return {_FILE: safetensors.numpy.save(arrays)}

    def from_files(self, files: Files) -> None:
        arrays = safetensors.numpy.load(files[_FILE])
        for name, head in self._heads.items():
            set_parameters(head, name, arrays)
