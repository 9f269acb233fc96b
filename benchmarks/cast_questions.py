"""How much of the gap between the found and the labelled cast fifteen answers close.

Usage: python benchmarks/cast_questions.py GOLD_FOLDER... [--cache FOLDER] [--engine ENGINE]
The score is the share of speeches with the right character, as a mean over the labelled ranges.

The questions are about the whole book, but gold covers only a range of it. It knows who a found
character is if most of their labelled stretches are one person's, and if these are several or the
names agree. It cannot tell that an entry is no person, so it deletes none. Questions that it cannot
answer are skipped, and there are two ways to count them:
- "15 answered" does not count them. All answers then bear on the range, as if it were the book.
- "15 shown" counts them, although a reader's answers to them would help the rest of the book.
"""

from collections import Counter, defaultdict
from statistics import fmean

from reviewing_books import add_characters, list_speeches, read_books, read_options

from spacy_stwr.evaluation.characters import CharacterComparison, may_match
from spacy_stwr.loading import load_built_in
from spacy_stwr.review.cast_edits import KeepCharacter
from spacy_stwr.review.draft import Draft
from spacy_stwr.review.questions import make_merge

ANSWERS, TARGET = 15, 0.5
ROW = "{:20.20}{:9.3f}{:9.3f}{:12.3f}{:9.3f}{:9.0f}{:9.0f}"


def score(gold, record):
    scored = CharacterComparison(gold, record)
    speeches = list_speeches(scored)
    return fmean(bool(ours) and scored.agree(ours.characters, g.characters) for g, ours in speeches)


def identify(gold, record):
    """{found id: gold id}, for the characters whom gold knows."""
    scored, shared = CharacterComparison(gold, record), defaultdict(Counter)
    for theirs, ours in scored.pairs:
        if ours and ours.characters and len(theirs.characters) == 1:
            shared[ours.characters[0]][theirs.characters[0]] += 1
    known = dict(scored.matches)
    for id, counts in shared.items():
        ((other, count),) = counts.most_common(1)
        agrees = may_match(scored.predicted_cast[id], scored.gold_cast[other])
        if id not in known and 2 * count > counts.total() and (agrees or count > 1):
            known[id] = other
    return known


def answer(question, known, record):
    """The edit that the page makes of gold's answer."""
    for other in question.candidates:
        if known.get(other) == known[question.id]:
            return make_merge(record, question.id, other)
    return KeepCharacter(kind="keep_character", id=question.id)


def review(gold, draft):
    """The scores with so many questions shown and answered, and how many were answered, skipped."""
    known, skipped, answered = identify(gold, draft.version.record), set(), 0
    early = draft.version.record
    while answered < ANSWERS and (question := draft.find_question(skipped)):
        if question.id in known:
            draft.go_to(draft.try_edit(answer(question, known, draft.version.record)))
            answered += 1
        else:
            skipped.add(question.id)
        if answered + len(skipped) <= ANSWERS:
            early = draft.version.record
    return score(gold, early), score(gold, draft.version.record), answered, len(skipped)


options = read_options(__doc__)
engine, rows = load_built_in(options.engine), []
print(f"{'':20}    found 15 shown 15 answered labelled answered  skipped")
for ranges, book in read_books(options):
    record = add_characters(book, options.engine)
    assistant = engine.make_assistant(record)
    for gold in ranges:
        shown, answered, *counts = review(gold, Draft(record, lambda _, own=assistant: own))
        labelled = score(gold, add_characters(book, options.engine, gold.cast))
        rows.append([score(gold, record), shown, answered, labelled, *counts])
        print(ROW.format(gold.id, *rows[-1]), flush=True)
found, shown, answered, labelled, *counts = map(fmean, zip(*rows, strict=True))
print(ROW.format("mean", found, shown, answered, labelled, *counts))
for name, own in [("shown", shown), ("answered", answered)]:
    print(f"{ANSWERS} {name} close {(own - found) / (labelled - found):.0%} of the gap.")
print(f"The target is {TARGET:.0%}.")
