"""Score the turns of plays, from their TEI and printed as plain text, and check other texts.

Usage: python benchmarks/turns.py PLAY.xml... [--others FILE...]

The plays must be in DraCor's TEI, whose @who is the gold. A word is right if it is spoken and has
its speaker, or is not spoken and has none. The share is of the words that are spoken or found.
The other texts change only if turns are found in them, so those are listed.
"""

import argparse
import re
import textwrap
from collections import Counter
from itertools import product
from pathlib import Path

from lxml import etree

import spacy_stwr
from spacy_stwr.analysis.speakers import count_by_character, find_speeches
from spacy_stwr.formats import read_records
from spacy_stwr.german.turns.finding import find_turns
from spacy_stwr.records import to_record

STYLES = {"NAME. speech": ". ", "NAME: speech": ": ", "NAME on its own line": "\n"}
# Whether the names are in capitals, what parts the turns, and the width of the lines.
LAYOUTS = list(product([True, False], ["\n\n", "\n"], [10**6, 70]))


def name_of(element):
    return etree.QName(element).localname


def list_parts(element):
    """The pieces of a speech, each with whether it is spoken."""
    yield element.text or "", True
    for child in element:
        if name_of(child) == "stage":
            yield f" ({''.join(child.itertext()).strip()}) ", False
        elif name_of(child) != "speaker":
            yield from list_parts(child)
            yield "\0" * (name_of(child) in ("l", "p")), True
        yield child.tail or "", True


def find_words(text):
    return re.findall(r"\w+", text)


def print_play(body, mark, in_capitals, gap, width):
    """The text, and for each of its words the ids of those who speak it."""
    blocks, gold = [], []
    for element in body.xpath(".//*[not(ancestor::*[local-name() = 'sp'])]"):
        if (name := name_of(element)) == "sp":
            label = " ".join(element.find("{*}speaker").itertext()).strip().rstrip(".")
            who = tuple(element.get("who").replace("#", "").split())
            parts = [(label.upper() if in_capitals else label, False), *list_parts(element)]
            gold += [who if is_spoken else () for p, is_spoken in parts for _ in find_words(p)]
            speech = "".join(part for part, _ in parts[1:])
            blocks.append(parts[0][0] + mark.replace("\n", "\0") + speech)
        elif name in ("head", "stage", "p", "trailer"):
            content = "".join(element.itertext()).strip()
            gold += [()] * len(find_words(content))
            blocks.append(f"({content})" if name == "stage" else content)
    lines = ([" ".join(line.split()) for line in block.split("\0")] for block in blocks)
    wrap = textwrap.TextWrapper(width, break_on_hyphens=False).fill
    return gap.join("\n".join(map(wrap, filter(None, own))) for own in lines), gold


def score(record, gold):
    """Found and gold characters are matched one to one, most shared words first."""
    owners = [()] * len(record.text)
    for stretch, *_ in find_speeches(record, ["direct"]):
        owners[slice(*stretch.extent)] = [tuple(stretch.characters) or "?"] * (
            stretch.end_char - stretch.start_char
        )
    found = [owners[word.start()] for word in re.finditer(r"\w+", record.text)]
    pairs = Counter(pair for pair in zip(found, gold, strict=True) if any(pair))
    right, taken = 0, set()
    for (ours, theirs), count in pairs.most_common():
        if ours and theirs and taken.isdisjoint([("ours", ours), ("theirs", theirs)]):
            right, taken = right + count, taken | {("ours", ours), ("theirs", theirs)}
    return right / pairs.total()


def compare_counts(nlp, path, body):
    (doc,) = nlp.pipe(spacy_stwr.read(path, nlp))
    (talk,) = count_by_character(to_record(doc), types=["direct"])
    found = Counter({own.character.id: own.utterances for own in talk.characters})
    gold = Counter(
        id.lstrip("#")
        for speech in body.iter("{*}sp")
        if any(is_spoken and find_words(part) for part, is_spoken in list_parts(speech))
        for id in speech.get("who").split()
    )
    wrong = (found - gold) + (gold - found)
    print(f"{path.stem}: {gold.total()} spoken turns in TEI, {wrong.total()} miscounted")


parser = argparse.ArgumentParser()
parser.add_argument("plays", nargs="*", type=Path)
parser.add_argument("--others", nargs="*", type=Path, default=[])
arguments, nlp = parser.parse_args(), spacy_stwr.load()
for path in arguments.plays:
    body = etree.parse(path).find(".//{*}body")
    compare_counts(nlp, path, body)
    for style, mark in STYLES.items():
        printed = (print_play(body, mark, *layout) for layout in LAYOUTS)
        scores = [score(to_record(nlp(text)), gold) for text, gold in printed]
        print(f"  {style}: {min(scores):.4f} to {max(scores):.4f} in {len(scores)} layouts")
if others := [record for path in arguments.others for record in read_records(path)]:
    changed = [r.id for r in others if find_turns(r.text, r.source.get("headings", ()))]
    print(f"{len(changed)} of {len(others)} other texts have turns", *changed)
