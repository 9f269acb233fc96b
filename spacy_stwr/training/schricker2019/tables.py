"""The three tables of Schricker et al. 2019, with the paper's features alone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy
from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_stwr.arrays import Bools, Floats, Ints, lie_within
from spacy_stwr.engines.segments.model import GOLD, HISTORIES, NONE, PREDICTED, SegmentModel
from spacy_stwr.engines.segments.table import Rows, Table, find_work
from spacy_stwr.errors import InputError
from spacy_stwr.evaluation.report import Row
from spacy_stwr.evaluation.scores import Tally
from spacy_stwr.evaluation.segments import find_touched, is_complete, locate_segments
from spacy_stwr.features.extraction import ADDITIONS, get_names, read_features
from spacy_stwr.german.lexicon import read_lexicon
from spacy_stwr.german.medium import choose_medium
from spacy_stwr.schema import MEDIA, SEGMENTS_KEY, TYPES, Record
from spacy_stwr.training.schricker2019.parses import choose_records, prepare, read_parsed
from spacy_stwr.training.schricker2019.search import (
    Choice,
    Search,
    best_for_all,
    best_individually,
    draw,
    score,
    with_vectors,
)

Texts = Sequence[tuple[Record, Doc]]


@dataclass(frozen=True)
class Sizes:
    """How many segments the search compares on, and Table 1 validates the winners on."""

    search: int
    validation: int
    history_folds: int
    seed: int


def read_texts(path: Path, nlp: Language, cache: Path) -> Texts:
    """The texts that are labelled for all four types, with their segments and features."""
    records = filter(is_complete, choose_records(path, {}))
    texts = [(record, prepare(read_parsed(record, nlp, cache), nlp)) for record in records]
    if not (texts := [text for text in texts if _find_checked(*text)[0]]):
        raise InputError(f"{path}: no text here is labelled for all four types.")
    return texts


def _find_checked(record: Record, doc: Doc) -> tuple[list[Span], Ints]:
    """The segments that are gold, and where they lie."""
    starts, ends = located = locate_segments(doc)
    checked = lie_within(starts, ends, record.checked)
    return list(compress(doc.spans[SEGMENTS_KEY], checked)), located[:, checked]


def make_table(texts: Texts) -> Table:
    names = get_names(texts[0][1].spans[SEGMENTS_KEY])
    documents = []
    for record, doc in texts:
        segments, located = _find_checked(record, doc)
        labels = find_touched(located, record.stretches or ())
        values = read_features(segments, names)
        work = find_work(record.id, record.meta)
        documents.append(Rows(values, labels, numpy.ones_like(labels), work))
    return Table.join(names, documents).without(ADDITIONS)


def _figures(tally: Tally) -> Row:
    return {"precision": tally.precision, "recall": tally.recall, "F1": tally.f1}


def _score_media(texts: Texts, found: Bools, name: str) -> Iterator[Row]:
    """The rule's medium for the segments found. As in the paper, a false one is wrong here too."""
    gold, chosen = [], []
    for record, doc in texts:
        segments, located = _find_checked(record, doc)
        by_medium = [[s for s in record.stretches or () if m in s.media] for m in MEDIA]
        touched = [find_touched(located, own)[:, TYPES.index(name)] for own in by_medium]
        own, found = found[: len(segments)], found[len(segments) :]
        gold.append(numpy.array(touched).T[own])
        spans = (
            Span(doc, segments[row].start, segments[row].end, name) for row in own.nonzero()[0]
        )
        chosen += [choose_medium(span, read_lexicon()) for span in spans]
    for medium, wanted in zip(MEDIA, numpy.concatenate(gold).T, strict=True):
        tally = Tally()
        tally.add_masks(numpy.array(chosen, dtype=str) == medium, wanted)
        yield {"medium": medium, "count": tally.gold, **_figures(tally)}


@dataclass
class Experiments:
    """`note` is told of each step, as they take minutes."""

    search: Search
    sizes: Sizes
    note: Callable[[str], None]

    def _run_search(self, table: Table, tables: dict[str, list[Row]]) -> dict[str, Choice]:
        """Fill in the search and Table 1, and return BEST-ALL without and with history."""
        with_gold = table.with_history(table.labels.astype(numpy.float32), lookahead=False)
        self.note("Tuning each learner's settings")
        self.search.tune(draw(table, self.sizes.search, self.sizes.seed))
        for (kind, name), learner in self.search.tuned.items():
            settings = ", ".join(f"{k} {v}" for k, v in learner.config.items() if k != "@misc")
            tables["Settings"].append({"learner": kind, "type": name, "settings": settings})
        best = {}
        for history, full in [(NONE, table), (GOLD, with_gold)]:
            self.note(f"Comparing the combinations, history {history}")
            results = dict(self.search.compare(draw(full, self.sizes.search, self.sizes.seed)))
            for choice, f1 in results.items():
                tables["Search"].append({"history": history, "model": str(choice), **f1})
            best[history] = best_for_all(results)
            sample = draw(full, self.sizes.validation, self.sizes.seed)
            for name in TYPES:
                choice = best_individually(results, name)
                figures = _figures(self.search.validate(choice, sample, name))
                row = {"type": name, "history": history, "model": str(choice), **figures}
                tables["Table 1"].append(row)
        return best

    def _predict(self, choice: Choice, history: str, train: Table, test: Table) -> Floats:
        recipes = {name: self.search.recipe(choice, name) for name in TYPES}
        model = SegmentModel(recipes, history, False, self.sizes.history_folds)
        return model.fit(with_vectors(train, choice.vectors)).predict(test)

    def _predict_by_length(self, choice: Choice, train: Table, test: Table) -> Floats:
        """The baseline. With one feature there is nothing to augment, so it is oversampled."""
        plain = Choice(choice.learner, next(iter(self.search.balancers)), choice.vectors)
        recipes = {name: self.search.recipe(plain, name) for name in TYPES}
        model = SegmentModel(recipes, NONE, False, self.sizes.history_folds)
        return model.fit(train.select(["character_length"])).predict(test)

    def run(self, train: Table, test_texts: Texts) -> dict[str, list[Row]]:
        """Rows by the table's title. Nothing is chosen on the test texts."""
        titles = ("Settings", "Search", "Table 1", "Table 2", "Table 3")
        tables: dict[str, list[Row]] = {title: [] for title in titles}
        best, test = self._run_search(train, tables), make_table(test_texts)
        best[PREDICTED] = best[NONE]
        self.note("Training BEST-ALL")
        runs = [(NONE, "length only", self._predict_by_length(best[NONE], train, test))]
        runs += [(h, str(best[h]), self._predict(best[h], h, train, test)) for h in HISTORIES]
        for column, name in enumerate(TYPES):
            for number, (history, model, probabilities) in enumerate(runs):
                own: Row = {"type": name, "history": history}
                tally = score(probabilities[:, column], test.labels[:, column])
                tables["Table 2"].append({**own, "model": model, **_figures(tally)})
                if number:
                    rows = _score_media(test_texts, probabilities[:, column] >= 0.5, name)
                    tables["Table 3"] += [own | row for row in rows if row["count"]]
        return tables
