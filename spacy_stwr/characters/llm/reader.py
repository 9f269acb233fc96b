"""Have the language model read one document, and check each of its answers."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from typing import TypeVar

from pydantic import ValidationError

from spacy_stwr.cast import Character
from spacy_stwr.characters.llm import prompts
from spacy_stwr.characters.llm.agreement import FrameCheck
from spacy_stwr.characters.llm.book import Book
from spacy_stwr.characters.llm.cache import CachedServer
from spacy_stwr.characters.llm.cast import Cast
from spacy_stwr.characters.llm.prompts import Answer, MergeAnswer, PartAnswer, People, Request
from spacy_stwr.characters.llm.server import MORE_CONTEXT
from spacy_stwr.errors import InputError
from spacy_stwr.progress import report
from spacy_stwr.schema import ADDRESSEES, CHARACTERS, DIRECT, Extent, Stretch

A = TypeVar("A", bound=Answer)
ATTEMPTS = 4


class _BadAnswerError(Exception):
    """Its message completes a sentence that begins with "The last answer"."""


def _check_ids(ids: Iterable[str], known: Container[str]) -> None:
    if unknown := [id for id in ids if id not in known]:
        raise _BadAnswerError(f"used the character {unknown[0][:40]!r}, whom it never listed.")


def _check_start(answer: Answer) -> None:
    if prompts.CHECK.lower() not in answer.check.lower():
        raise _BadAnswerError(
            f"shows that the server may have dropped the start of the request. {MORE_CONTEXT}"
        )


class Reader:
    """`people` has each stretch's speakers and addressees, by their ids in `cast`."""

    def __init__(
        self,
        book: Book,
        stretches: Sequence[Stretch],
        given: Sequence[Character],
        server: CachedServer,
        frames: FrameCheck,
    ) -> None:
        self._book, self._stretches, self._server, self._frames = book, stretches, server, frames
        self.cast = Cast(given)
        self.people = [self._bind(s, People(by=[], to=[])) for s in stretches]
        self._parts: list[list[int]] = []

    @staticmethod
    def _bind(stretch: Stretch, people: People) -> People:
        return People(
            by=stretch.characters if stretch.is_given(CHARACTERS) else people.by,
            to=stretch.addressees if stretch.is_given(ADDRESSEES) else people.to,
        )

    def read(self) -> None:
        parts = list(self._book.split())
        for done, part in enumerate(parts):
            report(done, len(parts) + 1)
            self._read_part(part, attempt=1)
        if len(self._parts) > 1 and len(self.cast.entries) > 1:
            report(len(parts), len(parts) + 1)
            self._merge_duplicates()

    def _ask(self, request: Request, form: type[A]) -> A:
        reply = self._server.ask(request)
        # A server that ignores the schema lets the model think aloud, or use Markdown.
        text = reply.text.rpartition("</think>")[2]
        try:
            return form.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
        except ValidationError:
            if reply.is_refused:
                raise _BadAnswerError("was a refusal.") from None
            if reply.is_cut_off:
                advice = f"Raise the server's limit on answer length or context. {MORE_CONTEXT}"
                raise _BadAnswerError(f"was cut off. {advice}") from None
            raise _BadAnswerError("was not JSON in the requested form.") from None

    def _give_up(self, request: Request, subject: str, error: _BadAnswerError) -> InputError:
        """Remove the last answer from the cache, so that the next run tries once more."""
        self._server.forget(request)
        return InputError(
            f"{self._server.model} gave no usable answer in {ATTEMPTS} attempts for {subject}. "
            f"The last answer {error}"
        )

    def _label(self, index: int, number: int | None) -> str:
        stretch, people = self._stretches[index], self.people[index]
        known = [f"{key} {', '.join(ids)}" for key, ids in people if ids]
        type = stretch.type if stretch.type != DIRECT else None
        return " ".join(str(part) for part in (number, type, *known) if part) or "?"

    def _read_part(self, part: Extent, attempt: int) -> None:
        if not (asked := self._book.find_open(part)):
            return
        numbers = {index: number for number, index in enumerate(asked, 1)}
        labels = {n: self._label(n, numbers.get(n)) for n in self._book.find_shown(part)}
        passage = self._book.show(part, labels)
        request = prompts.ask_about_part(self.cast.show(), passage, len(asked)).again(attempt)
        try:
            self._accept(self._ask(request, PartAnswer), numbers)
        except _BadAnswerError as error:
            if attempt == ATTEMPTS:
                subject = f"the passage at character {self._stretches[asked[0]].start_char:,}"
                raise self._give_up(request, subject, error) from None
            for half in self._book.halve(part):
                self._read_part(half, attempt + 1)

    def _accept(self, answer: PartAnswer, numbers: dict[int, int]) -> None:
        _check_start(answer)
        if missing := [n for n in numbers.values() if str(n) not in answer.stretches]:
            raise _BadAnswerError(f"left out {len(missing)} of the stretches.")
        found = {
            index: self._bind(self._stretches[index], answer.stretches[str(number)])
            for index, number in numbers.items()
        }
        used = [id for people in found.values() for id in people.by + people.to]
        ids = self.cast.find_ids(answer.characters, set(used))
        _check_ids(used, ids)
        found = {index: people.renamed(ids) for index, people in found.items()}
        self.cast.learn(e.model_copy(update={"id": ids[e.id]}) for e in answer.characters)
        self.cast.touch(ids[id] for id in used)
        self._frames.check(found, self.cast.entries.values())
        for index, people in found.items():
            self.people[index] = people
        self._parts.append(list(found))

    def _describe_cast(self) -> list[dict]:
        """Those who talk to each other, or who belong to distant scenes, are seldom one person."""
        passages: dict[str, set[int]] = defaultdict(set)
        partners: dict[str, Counter[str]] = defaultdict(Counter)
        for number, indexes in enumerate(self._parts, 1):
            for people in (self.people[index] for index in indexes):
                for id in people.by + people.to:
                    passages[id].add(number)
                    partners[id].update(people.to if id in people.by else people.by)
        return [
            self.cast.describe(id)
            | {"passages": sorted(passages[id])}
            | {"talks_with": [other for other, _ in partners[id].most_common(4)]}
            for id in sorted(self.cast.entries)
        ]

    def _merge_duplicates(self, attempt: int = 1) -> None:
        request = prompts.ask_for_duplicates(self._describe_cast()).again(attempt)
        try:
            _check_start(answer := self._ask(request, MergeAnswer))
            _check_ids((id for group in answer.same for id in group), self.cast.entries)
        except _BadAnswerError as error:
            if attempt == ATTEMPTS:
                raise self._give_up(request, "the list of characters", error) from None
            return self._merge_duplicates(attempt + 1)
        becomes = self.cast.merge(answer.same)
        self.people = [people.renamed(becomes) for people in self.people]
