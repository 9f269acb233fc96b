"""What a reviewer's edits do to the other speeches, and how many errors a little reviewing removes.

Usage: python benchmarks/reviewer.py GOLD_FOLDER... [--cache FOLDER] [--engine ENGINE]
The reviewer is simulated. The model reads the whole book, and the reviewer goes through a third of
its labelled speeches as `review` leads, least sure first. She sets a wrong speaker or addressee
from gold, and confirms the speech. Apart from that, she adds the names that the found cast lacks.
"""

from collections import Counter, defaultdict

from reviewing_books import add_characters, list_speeches, read_books, read_options

from spacy_stwr.evaluation.characters import CharacterComparison
from spacy_stwr.loading import load_built_in
from spacy_stwr.review.cast_edits import AddCharacter
from spacy_stwr.review.checking import find_uncertain
from spacy_stwr.review.draft import Draft
from spacy_stwr.review.stretch_edits import Confirm, SetPeople
from spacy_stwr.schema import CAST_LAYERS, CHARACTERS

SHARES, RATIO = (0.1, 1 / 3), 10


class Reviewer:
    """`counts` has, for each kind of edit, what became of the stretches that were not edited."""

    def __init__(self, gold, draft, counts):
        self.gold, self.draft, self.counts = gold, draft, counts
        scored = CharacterComparison(gold, draft.version.record)
        places = {place: index for index, place in enumerate(draft.version.record.places)}
        self.truths = {places[ours.place]: theirs for theirs, ours in scored.pairs if ours}
        self.speeches = {places[ours.place] for _, ours in list_speeches(scored) if ours}
        self.ids = {theirs: ours for ours, theirs in scored.matches.items()}
        self.names = {character.id: character.name for character in gold.cast}

    def is_right(self, stretch, index, layer):
        """None where gold does not say."""
        theirs = getattr(self.truths[index], layer) if index in self.truths else []
        return getattr(stretch, layer)[:1] == [self.ids.get(*theirs)] if len(theirs) == 1 else None

    def count_errors(self):
        stretches = self.draft.version.record.stretches
        return sum(not self.is_right(stretches[n], n, CHARACTERS) for n in self.speeches)

    def edit(self, kind, edit, new=None):
        """`new` is gold's id of a character whose name the edit types in."""
        before = self.draft.version.record.stretches
        self.draft.go_to(version := self.draft.try_edit(edit))
        if new:
            name = self.names[new].casefold()
            self.ids[new] = next(c.id for c in version.record.cast if c.name.casefold() == name)
        counts = self.counts[kind]
        counts["edits"] += 1
        for index, pair in enumerate(zip(before, version.record.stretches, strict=True)):
            if pair[0] is not pair[1] and index != getattr(edit, "index", None):
                counts["changed"] += any(
                    getattr(pair[0], n) != getattr(pair[1], n) for n in CAST_LAYERS
                )
                for layer in CAST_LAYERS:
                    counts[layer, *(self.is_right(s, index, layer) for s in pair)] += 1

    def correct(self, index):
        for layer, kind in zip(CAST_LAYERS, ("set a speaker", "set an addressee"), strict=True):
            if self.is_right(self.draft.version.record.stretches[index], index, layer) is False:
                (id,) = getattr(self.truths[index], layer)
                who = {"ids": [self.ids[id]]} if id in self.ids else {"name": self.names[id]}
                edit = SetPeople(kind="people", index=index, layer=layer, **who)
                self.edit(kind, edit, new=None if id in self.ids else id)
        self.edit("confirm", Confirm(kind="confirm", index=index))

    def follow_the_page(self, steps):
        for _ in range(steps):
            record, levels, _ = self.draft.version
            self.correct(
                next(n for n in find_uncertain(record, levels)[CHARACTERS] if n in self.speeches)
            )

    def add_names(self):
        for character in self.gold.cast:
            known = {
                n.casefold() for c in self.draft.version.record.cast for n in (c.name, *c.names)
            }
            if (
                character.id not in self.ids
                and character.names
                and character.names[0].casefold() not in known
            ):
                self.names[character.id] = character.names[0]
                edit = AddCharacter(kind="add_character", name=character.names[0])
                self.edit("add a name", edit, new=character.id)


options = read_options(__doc__)
engine, counts, errors = load_built_in(options.engine), defaultdict(Counter), Counter()
for ranges, book in read_books(options):
    record = add_characters(book, options.engine)
    assistant = engine.make_assistant(record)
    for gold in ranges:
        Reviewer(gold, Draft(record, lambda _, own=assistant: own), counts).add_names()
        reviewer, done = Reviewer(gold, Draft(record, lambda _, own=assistant: own), counts), 0
        errors.update({"speeches": len(reviewer.speeches), 0: reviewer.count_errors()})
        for share in SHARES:
            reviewer.follow_the_page((steps := round(share * len(reviewer.speeches))) - done)
            errors[share], done = errors[share] + reviewer.count_errors(), steps

counts["all"] = sum(counts.values(), Counter())
print(f"{'':26}others     speakers turn   addressees turn")
print(f"{'':18} edits changed    right    wrong    right    wrong")
for kind, own in counts.items():
    turned = (own[layer, not now, now] for layer in CAST_LAYERS for now in (True, False))
    print(f"{kind:18}{own['edits']:6}{own['changed']:8}", *(f"{number:8}" for number in turned))
print(f"The target is that at most one speaker turns wrong for every {RATIO} that turn right.")
print(f"Of {errors['speeches']} speeches, {errors[0]} have a wrong speaker.")
for share in SHARES:
    print(
        f"Reviewing {share:.0%} leaves {errors[share]}: {1 - errors[share] / errors[0]:.0%} fewer."
    )
