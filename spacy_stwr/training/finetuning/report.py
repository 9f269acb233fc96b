"""Tell a person what fine-tuning has done, in plain words."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import fill, shorten

from spacy_stwr.evaluation.report import format_table
from spacy_stwr.german.counting import find_word_starts
from spacy_stwr.schema import Record
from spacy_stwr.training.finetuning.division import Division
from spacy_stwr.training.finetuning.run import Result
from spacy_stwr.training.finetuning.unused import Unused
from spacy_stwr.training.finetuning.verdicts import LEAST_CASES, Change, Outcome, Verdict
from spacy_stwr.training.gold import list_labelling_models

_EXAMPLES = 5
_VERDICTS = {
    Verdict.BETTER: "better. {change} The new weights are saved.",
    Verdict.NO_BETTER: "no better, beyond what chance would give. {change} The new weights are "
    "saved, but there is no reason to prefer them.",
    Verdict.WORSE: "worse. {change} The new weights are dropped, and the old ones are saved.",
    Verdict.UNTESTED: f"not tested, as fewer than {LEAST_CASES} could be held out. The new "
    "weights are saved, but they may be worse than the old ones.",
}


def _count_words(records: Sequence[Record]) -> int:
    return sum(
        len(find_word_starts(record.text[start:end]))
        for record in records
        for start, end in ([(0, len(record.text))] if record.checked is None else record.checked)
    )


def _describe_division(divisions: Sequence[Division]) -> str:
    learnt = _count_words([division.learnt for division in divisions])
    if kept := _count_words([division.kept for division in divisions]):
        return (
            f"Of the checked words, {learnt:,} were learnt from. {kept:,} were held out for the "
            "scores, so the corrections among them were not learnt."
        )
    return (
        f"Only {learnt:,} words are checked. That is too little to hold out a part for the scores."
    )


def _describe_labels(divisions: Sequence[Division]) -> str:
    labelled = [d.gold for d in divisions if list_labelling_models([d.gold])]
    if not labelled:
        return ""
    return (
        f"{_count_words(labelled):,} of these words are model-labelled, by "
        f"{', '.join(list_labelling_models(labelled))}, and no person has checked them. There, "
        "the scores only measure the agreement with that model."
    )


def _describe(name: str, places: str, outcome: Outcome | None) -> str:
    if outcome is None:
        return f"{name}: there was nothing to learn from. The old weights are saved."
    kept, learnt = outcome.kept, outcome.learnt
    change = f"Of the {places} held out, {kept.improved} got better and {kept.worsened} worse."
    if kept.fallen:
        change += f" Lower than before: {', '.join(kept.fallen)}."
    text = f"{name}: {_VERDICTS[kept.verdict].format(change=change)}"
    if outcome.is_saved:
        text += (
            f" In the text learnt from, {len(learnt.before.faults)} {places} were wrong and "
            f"{len(learnt.after.faults)} are now, which says nothing about other texts."
        )
    return text


def _tabulate(result: Result) -> str:
    rows: list[Sequence[object]] = []
    if outcome := result.stretches:
        before, after = outcome.kept.before.scores, outcome.kept.after.scores
        saved = after if outcome.is_saved else before
        rows += [[n, old, after[n][0], saved[n][0], gold] for n, (old, gold) in before.items()]
    before = result.first_characters.scores
    after = result.characters.kept.after.scores if result.characters else {}
    for name, (score, gold) in result.saved_characters.scores.items():
        rows.append([name, before[name][0], after[name][0] if after else "-", score, gold])
    return format_table([["held out", "before", "after", "saved", "gold"], *rows]) if rows else ""


def list_unused(unused: Sequence[Unused]) -> Iterator[str]:
    """A paragraph for each reason, with its first cases as document:offset."""
    for reason in dict.fromkeys(entry.reason for entry in unused):
        own = [entry for entry in unused if entry.reason == reason]
        lines = [fill(f"Corrections not used: {len(own)}. {reason}.", 100)]
        for _, record, stretch in own[:_EXAMPLES]:
            words = shorten(
                record.text[stretch.start_char : stretch.end_char], 70, placeholder=" …"
            )
            lines.append(f"  {record.id}:{stretch.start_char}  {words}")
        yield "\n".join(lines + [f"  and {len(own) - _EXAMPLES} more"] * (len(own) > _EXAMPLES))


def _conclude(result: Result, engine: str, path: Path) -> str:
    outcomes = {"the stretches": result.stretches, "the characters": result.characters}
    better = [name for name, o in outcomes.items() if o and o.kept.verdict is Verdict.BETTER]
    if not better:
        return f"{path} is not shown to be better than {engine}. Check more text, and try again."
    fallen = Change(result.first_characters, result.saved_characters).fallen
    loss = f", but scores lower on {' and '.join(fallen)}" if fallen else ""
    return f"On the text held out, {path} is better than {engine} at {' and '.join(better)}{loss}."


def format_result(result: Result, divisions: Sequence[Division], engine: str, path: Path) -> str:
    """The verdict on the whole comes last, where the eye falls."""
    paragraphs = [
        fill(_describe_division(divisions), 100),
        fill(_describe_labels(divisions), 100),
        _tabulate(result),
        fill(_describe("Stretches", "sentences", result.stretches), 100),
        fill(_describe("Characters", "stretches", result.characters), 100),
        *list_unused(result.unused),
        _conclude(result, engine, path),
    ]
    return "\n\n".join(filter(None, paragraphs))
