"""The linkers and the categorizer together: they judge the stretches that the decoder proposes."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, cast

import safetensors.numpy
from thinc.api import Optimizer

from spacy_stwr.arrays import Floats
from spacy_stwr.engines.neural.heads.categorizer import Categorization, make_categorizer
from spacy_stwr.engines.neural.heads.linkable import count_along, find_mentions
from spacy_stwr.engines.neural.heads.linker import Linking, make_linker
from spacy_stwr.engines.neural.shape import MEDIA, ROLES, TYPES
from spacy_stwr.engines.neural.tagged import Stretches, Tagged
from spacy_stwr.engines.protocol import Candidate, Files, Gold, TrainingExample, Verdict
from spacy_stwr.german.lexicon import Lexicon
from spacy_stwr.german.reflexives import REACH, is_said_to_oneself
from spacy_stwr.pairing import pair_extents
from spacy_stwr.schema import CUES, THOUGHT, Extent

if TYPE_CHECKING:
    from torch import Tensor

_FILE = "heads.safetensors"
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
    for cue, _ in cues:
        # In a batch, the words of other texts must not count.
        first, last = max(tagged.bounds[0][cue], cue - 1), min(tagged.bounds[1][cue], cue + REACH)
        if is_said_to_oneself(tagged.forms[first:last], cue - first):
            return [float(medium == THOUGHT) for medium in MEDIA]
    named = _name_media(tuple(form for cue in cues for form in tagged.forms[slice(*cue)]), lexicon)
    return [_HINT if medium in named else 1.0 for medium in MEDIA]


@lru_cache(maxsize=2**14)
def _name_media(cue: tuple[str, ...], lexicon: Lexicon) -> set[str | None]:
    return {entry.medium for entry in lexicon.search_forms(cue)}


class Heads:
    """They predict in NumPy. In training, torch's tensors share the memory of the same arrays."""

    def __init__(self, *, vectors: int) -> None:
        self._vectors = vectors
        self._arrays: dict[str, Floats] = {}
        self._tensors: dict[str, Tensor] = {}

    def initialize(self) -> None:
        self._arrays, self._tensors = {}, {}
        for role in ROLES:
            self._arrays |= make_linker(role, self._vectors)
        self._arrays |= make_categorizer(self._vectors)

    def _run(
        self, tagged: Tagged, candidates: Sequence[Candidate], size: int
    ) -> Iterator[tuple[dict[str, Linking], Categorization]]:
        totals = count_along(tagged)
        mentions = {role: find_mentions(tagged, role) for role in ROLES}
        for first in range(0, len(candidates), size):
            stretches = Stretches(candidates[first : first + size], tagged)
            linkings = {
                role: Linking(self._arrays, role, tagged, stretches, totals, mentions[role])
                for role in ROLES
            }
            yield linkings, Categorization(self._arrays, tagged, stretches, linkings)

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
                for n, score in enumerate(found.is_real.tolist())
            ]
        return verdicts

    def find_losses(
        self,
        tagged: Tagged,
        vectors: "Tensor",
        proposed: Sequence[Candidate],
        example: TrainingExample,
    ) -> dict[str, "Tensor"]:
        """The losses on the proposed stretches, and on the gold ones that they missed.

        `vectors` are those of `tagged`, as the tensor that takes their gradient.
        """
        from spacy_stwr.engines.neural import losses

        self._tensors = self._tensors or losses.make_trainable(self._arrays)
        proposed = list(filter(example.can_judge, proposed))
        partners = _find_partners(proposed, example.gold)
        missed = [
            gold for gold in example.gold if gold not in partners and gold.candidate.type in TYPES
        ]
        candidates = [*proposed, *(gold.candidate for gold in missed)]
        partners += missed
        if not candidates:
            return {}
        linkings, found = next(self._run(tagged, candidates, len(candidates)))
        head = self._tensors, vectors
        return {
            "stretches": losses.find_category_loss(*head, found, partners, len(proposed)),
            "links": losses.find_link_loss(*head, linkings, partners),
        }

    def finish_update(self, optimizer: Optimizer) -> None:
        for name, tensor in self._tensors.items():
            if tensor.grad is not None:
                array: Any = self._arrays[name]
                array[:], _ = optimizer((id(self), name), array, cast(Any, tensor.grad.numpy()))
                tensor.grad.zero_()

    def to_files(self) -> dict[str, bytes]:
        return {_FILE: safetensors.numpy.save(self._arrays)}

    def from_files(self, files: Files) -> None:
        arrays = safetensors.numpy.load(files[_FILE])
        self._arrays, self._tensors = {name: array.copy() for name, array in arrays.items()}, {}
