"""Score the characters on the corpus's eight novellas whose speakers people have named.

Usage: python benchmarks/characters_novellas.py assets/corpus/train/full_fict.jsonl [LANGUAGE_MODEL]

Their names are not merged, so a speech is right if its character goes by a word of the gold name.
"""

import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import spacy_stwr
from spacy_stwr.evaluation.comparison import Comparison
from spacy_stwr.formats import read_records
from spacy_stwr.records import to_record
from spacy_stwr.schema import find_levels

NOVELLAS = {f"rwz_full_digbib_{number}" for number in range(5000, 5008)}


def list_words(*names):
    words = {word.removesuffix("s") for word in re.findall(r"\w+", " ".join(names))}
    return {w.lower() for w in words if w[:1].isupper() or w == "ich"} - {
        "herr",
        "frau",
        "der",
        "die",
    }


nlp, right, total = spacy_stwr.load(llm=sys.argv[2] if sys.argv[2:] else None), 0, 0
novellas = [record for record in read_records(Path(sys.argv[1])) if record.id in NOVELLAS]
nlp.get_pipe("stwr_characters").initialize(list)
docs = [nlp(gold.text, disable=["stwr_characters"]) for gold in novellas]
# A server can answer for several texts at once.
with ThreadPoolExecutor(len(docs)) as pool:
    docs = list(pool.map(nlp.get_pipe("stwr_characters"), docs))
for gold, doc in zip(novellas, docs, strict=True):
    found, comparison = to_record(doc), Comparison(gold)
    cast = {c.id: list_words(c.name, *c.names, *c.descriptions) for c in found.cast}
    ours = [stretch for stretch in found.stretches if stretch.type == "direct"]
    paired = {theirs: ours[own] for own, theirs in comparison.pair(ours, "direct").items()}
    speeches = comparison.plain["direct"]
    levels = find_levels((speech.start_char, speech.end_char) for speech in speeches)
    for number, speech in enumerate(speeches):
        name = list_words(*(gold.text[start:end] for start, end in speech.speakers))
        if levels[number] == 1 and len(speech.speakers) == 1 and name and number in paired:
            total += 1
            right += any(cast[id] & name for id in paired[number].characters)
print(f"{right} of {total} paired speeches: {right / total:.3f}")
