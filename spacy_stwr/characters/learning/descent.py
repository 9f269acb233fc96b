"""Train the networks with torch."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, dropout

from spacy_stwr.arrays import Ints
from spacy_stwr.characters.dialogue.chain import advance, match_slots
from spacy_stwr.characters.dialogue.inference import FOR_ALL, FOR_EACH, LIMIT, find_possible
from spacy_stwr.characters.learning.lessons import DescriptionLesson, DialogueLesson
from spacy_stwr.characters.network import Parameters, Questions, apply, list_shapes

# In turns: the length of the runs into which a dialogue is cut.
_RUN = 24
_Member = dict[str, Tensor]


@dataclass(frozen=True)
class Schedule:
    """`batch_size` counts descriptions or turns. `members` is the size of the ensemble."""

    hidden: int
    members: int
    epochs: int
    batch_size: int
    rate: float
    decay: float
    dropout: float
    seed: int


class _Course:
    """The questions of all lessons as tensors."""

    for_each, for_all = 1, 1

    def __init__(self, questions: Sequence[Questions]) -> None:
        self.candidates = numpy.concatenate([q.candidates for q in questions])
        self.shared = torch.from_numpy(numpy.concatenate([q.shared for q in questions]))
        self.own = torch.from_numpy(numpy.concatenate([q.own for q in questions]))
        self.filled = torch.from_numpy(self.candidates >= 0).float()

    def score(self, member: _Member, rows: Ints, drop: float) -> tuple[Tensor, Tensor]:
        def thin(values: Tensor) -> Tensor:
            # One mask for all slots of a question is as good, and much quicker to draw.
            return values * dropout(
                torch.ones_like(values[:, :1] if values.ndim == 3 else values), drop
            )

        return apply(member, self.shared[rows], self.own[rows], self.filled[rows], thin)

    def draw(self, random: numpy.random.Generator, size: int) -> list[Ints]:
        raise NotImplementedError

    def find_loss(self, member: _Member, rows: Ints, drop: float) -> Tensor:
        raise NotImplementedError


class DescriptionCourse(_Course):
    def __init__(self, lessons: Sequence[DescriptionLesson]) -> None:
        super().__init__([lesson.questions for lesson in lessons])
        self._right = torch.from_numpy(numpy.concatenate([lesson.right for lesson in lessons]))
        self._weights = torch.from_numpy(numpy.concatenate([lesson.weights for lesson in lessons]))

    def draw(self, random: numpy.random.Generator, size: int) -> list[Ints]:
        rows = random.permutation(self._weights.numpy().nonzero()[0])
        return numpy.array_split(rows, len(rows) // size + 1) if len(rows) else []

    def find_loss(self, member: _Member, rows: Ints, drop: float) -> Tensor:
        scores = self.score(member, rows, drop)[0][..., 0] - 1e4 * (1 - self.filled[rows])
        losses = scores.logsumexp(1) - (scores - 1e4 * ~self._right[rows]).logsumexp(1)
        return (losses * self._weights[rows]).sum() / self._weights[rows].sum()


class DialogueCourse(_Course):
    for_each, for_all = FOR_EACH, FOR_ALL

    def __init__(self, lessons: Sequence[DialogueLesson]) -> None:
        super().__init__([lesson.questions for lesson in lessons])
        right = numpy.concatenate([lesson.right for lesson in lessons])
        possible = find_possible(self.candidates, numpy.full((len(right), 2), -1))
        allowed = possible & right[:, 0, :, None] & right[:, 1, None, :]
        self._masks = torch.from_numpy(numpy.stack([possible, allowed]))
        self._addressed = torch.from_numpy(
            numpy.concatenate([lesson.addressed for lesson in lessons])
        )
        self._lesson = numpy.repeat(range(len(lessons)), [len(lesson.right) for lesson in lessons])

    def draw(self, random: numpy.random.Generator, size: int) -> list[Ints]:
        """Batches of runs × turns, cut in other places each time."""
        length = min(_RUN, len(self._lesson))
        firsts = numpy.arange(-random.integers(length), len(self._lesson), length)
        runs = random.permutation(firsts.clip(0, len(self._lesson) - length))[
            :, None
        ] + numpy.arange(length)
        return numpy.array_split(runs, min(runs.size // size + 1, len(runs)))

    def find_loss(self, member: _Member, rows: Ints, drop: float) -> Tensor:
        """The chain's weight over all paths, against that over the paths that agree with gold."""
        for_each, for_all = (
            s.unflatten(0, rows.shape) for s in self.score(member, rows.flatten(), drop)
        )
        powers = for_each.clip(-LIMIT, LIMIT).double().exp()
        weights = powers[..., :, None, 0] * powers[..., None, :, 1] * self._masks[:, rows]
        moves = for_all[..., :-1, None, None].clip(-LIMIT / 2, LIMIT / 2).double().exp()
        same = match_slots(self.candidates[rows[:, :-1]], self.candidates[rows[:, 1:]])
        same &= (numpy.diff(self._lesson[rows]) == 0)[..., None, None]
        pairs, *later = weights.unbind(2)
        totals = []
        for weight, slots, move in zip(
            later, torch.from_numpy(same).double().unbind(1), moves.unbind(1)[1:], strict=True
        ):
            totals.append(pairs.sum((2, 3), keepdim=True))
            pairs = weight * advance(pairs / totals[-1], slots, move)
        paths = torch.cat([*totals, pairs.sum((2, 3), keepdim=True)], 1).log().sum((1, 2, 3))
        addressed = self._addressed[rows]
        heard = binary_cross_entropy_with_logits(
            for_all[..., -1], addressed.clip(min=0).float(), (addressed >= 0).float()
        )
        return (paths[0] - paths[1]) / rows.size + 0.3 * heard


def _start(course: _Course, schedule: Schedule, trained: Parameters | None) -> Iterator[_Member]:
    if trained:
        for arrays in zip(*trained.values(), strict=True):
            yield {name: torch.tensor(array) for name, array in zip(trained, arrays, strict=True)}
        return
    sizes = {"hidden": schedule.hidden, "for_each": course.for_each, "for_all": course.for_all}
    shapes = list_shapes(course.shared.shape[-1], course.own.shape[-1], **sizes)
    for _ in range(schedule.members):
        yield {
            name: torch.randn(shape) * (shape[0] > 1) * 0.7 / shape[0] ** 0.5
            for name, shape in shapes.items()
        }


def fit(
    course: _Course,
    schedule: Schedule,
    log: Callable[[str], None],
    trained: Parameters | None = None,
) -> Parameters:
    """Train an ensemble afresh, or go on from a `trained` one."""
    torch.manual_seed(schedule.seed)
    random, members = numpy.random.default_rng(schedule.seed), []
    for member in _start(course, schedule, trained):
        optimizer = torch.optim.AdamW(
            [array.requires_grad_() for array in member.values()], weight_decay=schedule.decay
        )
        batches = [
            rows
            for _ in range(schedule.epochs)
            for rows in course.draw(random, schedule.batch_size)
        ]
        find_loss, losses = partial(course.find_loss, member, drop=schedule.dropout), []
        for step, rows in enumerate(batches):
            optimizer.param_groups[0]["lr"] = schedule.rate * min(
                (step + 1) / 10, 1 - step / len(batches)
            )
            optimizer.zero_grad()
            (loss := find_loss(rows)).backward()
            torch.nn.utils.clip_grad_norm_(member.values(), 2.0)
            optimizer.step()
            losses.append(loss.item())
        if losses:
            log(f"{len(batches)} steps, loss {numpy.mean(losses[len(losses) * 9 // 10 :]):.3f}")
        members.append(member)
    return {name: numpy.stack([m[name].detach().numpy() for m in members]) for name in members[0]}


def differentiate(course: _Course, trained: Parameters, drop: float) -> tuple[float, Parameters]:
    """The mean loss of the ensemble's members on the whole course, and its gradients."""
    arrays = {name: torch.tensor(array, requires_grad=True) for name, array in trained.items()}
    members = [dict(zip(arrays, own, strict=True)) for own in zip(*arrays.values(), strict=True)]
    batches = course.draw(numpy.random.default_rng(0), 10**9)
    losses = [course.find_loss(member, rows, drop) for member in members for rows in batches]
    if not losses:
        return 0.0, {}
    (loss := torch.stack(losses).mean()).backward()
    return loss.item(), {name: a.grad.numpy() for name, a in arrays.items() if a.grad is not None}
