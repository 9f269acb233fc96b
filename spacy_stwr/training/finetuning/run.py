"""One run of fine-tuning: the stretches first, and then the characters on the stretches found."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from spacy.language import Language

from spacy_stwr.characters.protocol import CharacterEngine, Example
from spacy_stwr.corrections.manual import without_corrections
from spacy_stwr.engines.storage import write_files
from spacy_stwr.errors import PipelineError
from spacy_stwr.evaluation.characters import CharacterComparison
from spacy_stwr.german.words import split_words
from spacy_stwr.loading import load_built_in
from spacy_stwr.pipeline.characters import FACTORY
from spacy_stwr.records import get_stretches, to_doc
from spacy_stwr.schema import CHARACTERS, TYPES, Record
from spacy_stwr.training.finetuning.division import Division
from spacy_stwr.training.finetuning.measuring import Measure, measure_characters, measure_stretches
from spacy_stwr.training.finetuning.stretches import load_start, train_stretches
from spacy_stwr.training.finetuning.unused import Unused, find_unlearned
from spacy_stwr.training.finetuning.verdicts import Change, Outcome
from spacy_stwr.training.fitting import read_config
from spacy_stwr.training.gold import MODEL_LABELLED, list_labelling_models


@dataclass
class Result:
    """An outcome is None where there was nothing to learn.

    The measures are those of the first and of the saved pipeline, on the characters held out.
    """

    stretches: Outcome | None = None
    characters: Outcome | None = None
    first_characters: Measure = field(default_factory=Measure)
    saved_characters: Measure = field(default_factory=Measure)
    unused: list[Unused] = field(default_factory=list)


def _has_characters(record: Record) -> bool:
    gold = filter(record.is_checked, record.stretches or ())
    return CHARACTERS in record.annotated and any(stretch.characters for stretch in gold)


class Run:
    """It holds the best pipeline so far, and the stretches that this finds in each text."""

    def __init__(
        self,
        divisions: Sequence[Division],
        engine: str,
        config: Path,
        overrides: dict[str, Any],
        note: Callable[[str], None],
    ) -> None:
        self._divisions, self._config, self._overrides = divisions, config, overrides
        self._schedule = read_config(config, overrides).get(CHARACTERS, {})
        if not self._schedule:
            raise PipelineError(f"{config}: it lacks [{CHARACTERS}]. See configs/finetune.cfg.")
        self._note, self.result = note, Result()
        self._nlp, self._characters = load_start(engine), load_built_in(engine)
        note(f"Annotating with {engine}")
        self._found = self._first_found = self._annotate(self._nlp)

    def _annotate(self, nlp: Language) -> list[Record]:
        bare = (without_corrections(division.gold) for division in self._divisions)
        return [replace(r, stretches=get_stretches(nlp(to_doc(r, nlp)))) for r in bare]

    def learn_stretches(self, folder: Path, *, resume: bool, gpu: int) -> None:
        divisions = self._divisions
        records = [d.learnt for d in divisions if {*TYPES} & {*d.gold.annotated}]
        if not any(record.checked != [] for record in records):
            return
        self._note("Learning the stretches")
        nlp = train_stretches(
            self._nlp, records, self._config, folder, self._overrides, resume=resume, gpu=gpu
        )
        found = self._annotate(nlp)

        def compare(parts: list[Record]) -> Change:
            sides = (zip(parts, side, strict=True) for side in (self._found, found))
            return Change(*map(measure_stretches, sides))

        outcome = self.result.stretches = self._judge(compare)
        if outcome.is_saved:
            self._nlp, self._found = nlp, found

    def _judge(self, compare: Callable[[list[Record]], Change]) -> Outcome:
        divisions = self._divisions
        return Outcome(compare([d.kept for d in divisions]), compare([d.learnt for d in divisions]))

    def _attribute(self, found: list[Record], engine: CharacterEngine) -> list[CharacterComparison]:
        documents = []
        for division, record in zip(self._divisions, found, strict=True):
            if record.stretches and _has_characters(division.gold):
                cast, stretches = engine.attribute(split_words(record.text), record.stretches, [])
                record = replace(record, cast=cast, stretches=stretches)
            documents.append(CharacterComparison(division.gold, record))
        return documents

    def learn_characters(self) -> None:
        """Before and after are the whole pipeline's, as new stretches move characters too."""
        if not any(_has_characters(division.gold) for division in self._divisions):
            return
        self._note("Learning the characters")
        before = saved = self._attribute(self._first_found, self._characters)
        if self._found is not self._first_found:
            saved = self._attribute(self._found, self._characters)
        # A reviewed file's own stretches would give the answers away, since their speaker mentions
        # follow the characters. So the examples have those that `annotate` would read.
        texts = [
            (Example(division.learnt, found.stretches or []), document)
            for division, found, document in zip(self._divisions, self._found, saved, strict=True)
            if _has_characters(division.learnt)
        ]
        tuned = self._characters.finetune([example for example, _ in texts], self._schedule)
        for (example, document), learned in zip(texts, tuned.learned, strict=True):
            self.result.unused += find_unlearned(example.gold, learned, document)

        def measure(parts: list[Record], documents: list[CharacterComparison]) -> Measure:
            return measure_characters(zip(parts, documents, strict=True))

        if tuned.engine:
            after = self._attribute(self._found, tuned.engine)
            outcome = self._judge(lambda p: Change(measure(p, before), measure(p, after)))
            self.result.characters = outcome
            if outcome.is_saved:
                self._characters, saved = tuned.engine, after
        kept = [division.kept for division in self._divisions]
        self.result.first_characters = measure(kept, before)
        self.result.saved_characters = measure(kept, saved)

    def save(self, path: Path) -> None:
        """Write the whole pipeline beside `path` first, so that a fault leaves the old one."""
        draft = path.with_name(f"{path.name}.part")
        shutil.rmtree(draft, ignore_errors=True)
        draft.parent.mkdir(parents=True, exist_ok=True)
        self._nlp.add_pipe(FACTORY)
        if models := list_labelling_models(division.gold for division in self._divisions):
            self._nlp.meta[MODEL_LABELLED] = models
        self._nlp.to_disk(draft)
        write_files(draft / FACTORY, self._characters.to_files())
        shutil.rmtree(path, ignore_errors=True)
        draft.rename(path)
