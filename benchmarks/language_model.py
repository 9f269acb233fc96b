"""Score a language model on labelled ranges, each read with 15,000 characters before it.

Usage: python benchmarks/language_model.py MODEL GOLD... [--cast]

SPACY_STWR_LLM_URL names the server. The stretches are those that `compact` finds in the whole book.
It also counts how often the model is right where the built-in engine agrees and where it does not,
which gives the scores in characters/llm/agreement.py, and how much text goes each way.
"""

import json
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import spacy_stwr
from spacy_stwr.characters.llm.agreement import SURE
from spacy_stwr.characters.llm.cache import CachedServer
from spacy_stwr.evaluation.characters import GOLD_LEVEL, CharacterComparison, CharacterScores
from spacy_stwr.formats import read_records
from spacy_stwr.german.words import split_words
from spacy_stwr.records import get_stretches
from spacy_stwr.training.characters.books import Book

BEFORE = 15_000
model, *paths = [argument for argument in sys.argv[1:] if argument != "--cast"]
nlp = spacy_stwr.load(llm=model)
engine, traffic, ask = nlp.get_pipe("stwr_characters").engine, [], CachedServer.ask


def count_traffic(server, request):
    reply = ask(server, request)
    traffic.append((len(request.instructions + request.content), len(reply.text)))
    return reply


def cut(gold):
    book = Book([gold], get_stretches(nlp(gold.text, disable=["stwr_characters"])))
    checked = gold.checked or [(0, len(gold.text))]
    return book.cut(gold, checked[0][0] - BEFORE, checked[-1][1])


def attribute(part):
    (gold,) = part.golds
    cast, stretches = engine.attribute(split_words(gold.text), part.stretches, [])
    return CharacterComparison(gold, replace(gold, stretches=stretches, cast=cast))


CachedServer.ask = count_traffic
with ThreadPoolExecutor(16) as pool:
    parts = (cut(gold) for path in paths for gold in read_records(Path(path)))
    documents = list(pool.map(attribute, parts))
scores, right, seen = CharacterScores(), Counter(), Counter()
for document in documents:
    scores.add(document)
    print(f"{scores.by_document[-1]:.3f}  {document.gold.id}")
    for theirs, ours in document.pairs:
        if ours and ours.characters and len(theirs.characters) == 1:
            is_speech = theirs.type == "direct" and theirs.further.get(GOLD_LEVEL, 1) == 1
            kind = "agrees" if ours.character_score >= SURE else "disagrees", is_speech
            seen[kind] += 1
            right[kind] += document.agree(ours.characters, theirs.characters)
    spoken = Counter(id for stretch in document.predicted.stretches for id in stretch.characters)
    for c in document.predicted.cast if "--cast" in sys.argv else ():
        print(f"  {spoken[c.id]:4}  {c.name} ({c.gender}): {', '.join(c.names + c.descriptions)}")
print(json.dumps(scores.describe(), indent=1))
for kind in sorted(seen):
    stretches = "speeches of level 1" if kind[1] else "other stretches"
    print(f"The built-in engine {kind[0]}, {stretches}: {right[kind]} of {seen[kind]} right")
length, (sent, received) = (
    sum(len(d.gold.text) for d in documents),
    map(sum, zip(*traffic, strict=True)),
)
print(f"{len(traffic)} requests for {length:,} characters: {sent:,} sent, {received:,} received")
