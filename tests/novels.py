"""A tiny collection of novels and one of news, laid out as their repositories and labels are."""

import hashlib
import json
from itertools import cycle, islice

_CASTS = {
    "train": [("Anna", "Karl"), ("Berta", "Otto"), ("Klara", "Emil")],
    "dev": [("Luise", "Anton")],
    "test": [("Marie", "Paul")],
}
# Who speaks, the speech, and its frame with that frame's kind.
_SCENE = [
    (0, "Kommst du mit?", " fragte {0}.", "name"),
    (1, "Wohin denn, {0}?", "", "none"),
    (0, "An den Fluss.", "", "none"),
    (1, "Es ist zu kalt", ", sagte der Förster.", "description"),
    (0, "Dann gehe ich allein", ", sagte sie.", "pronoun"),
    (1, "Ich komme ja", ", rief {1}.", "name"),
]
THOUGHT = "Ach, wäre es doch schon Sommer!"
ARTICLE = "Ministerin Karin Wessel kam nach Erfurt. „Wir liegen im Plan“, sagte die Ministerin."


def _write_listed(folder, files):
    rows = ["path\tsplit\tsha256"]
    for path, split, content in files:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content.encode())
        rows.append(f"{path}\t{split}\t{hashlib.sha256(content.encode()).hexdigest()}")
    (folder / "split.tsv").write_text("\n".join(rows) + "\n", "utf-8")


def _make_novel(names):
    text, stretches = f"{names[0]} traf den Förster {names[1]} am Tor.", []
    for speaker, speech, frame, kind in islice(cycle(_SCENE), 24):
        start = len(text) + 2
        text += f"\n\n»{speech}«".format(*names)
        roles = {"by": [names[speaker]], "to": [names[1 - speaker]], "frame": kind}
        stretches.append({"span": [start, len(text)], "type": "direct", **roles})
        text += frame.format(*names)
    text += f"\n\nEs dunkelte. {THOUGHT}"
    cast = [
        {"id": name, "name": name, "gender": gender, "names": [name], "descriptions": nouns}
        for name, gender, nouns in zip(names, ["female", "male"], [[], ["Förster"]], strict=True)
    ]
    checksum = hashlib.sha256(text.encode()).hexdigest()
    labels = {"text_sha256": checksum, "range": [0, len(text)], "cast": cast}
    body = "".join(f"<p>{paragraph}</p>" for paragraph in text.split("\n\n"))
    tei = f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>{body}</body></text></TEI>'
    return tei, labels | {"stretches": stretches}


def write_novels(folder):
    (folder / "characters").mkdir(parents=True)
    (folder / "voices").mkdir()
    files = []
    for split, casts in _CASTS.items():
        for names in casts:
            tei, labels = _make_novel(names)
            (folder / f"characters/{names[0]}.json").write_text(json.dumps(labels), "utf-8")
            thought = [labels["range"][1] - len(THOUGHT), labels["range"][1]]
            voices = labels | {"stretches": [{"span": thought, "type": "free_indirect"}]}
            for name in (f"{names[0]}a", f"{names[0]}-1"):
                (folder / f"voices/{name}.json").write_text(json.dumps(voices), "utf-8")
            files.append((f"level1/{names[0]}.xml", split, tei))
    _write_listed(folder, files)


def write_books(folder):
    """Plain books without labels: non-fiction for train, and one for dev."""
    journey = "Wir kamen nach Verona.\r\nDer Wirt meinte, es werde regnen.\r\n"
    _write_listed(folder, [("reise.txt", "train", journey), ("roman.txt", "dev", THOUGHT)])
    head, *rows = (folder / "split.tsv").read_text("utf-8").splitlines()
    rows = [f"{head}\tpart", *(f"{row}\tnonfiction" for row in rows)]
    (folder / "split.tsv").write_text("\n".join(rows) + "\n", "utf-8")


def write_news(folder):
    annotation = {"id": 0, "type": "Direct", "medium": "SW"}
    phrases = {"quote": "„Wir liegen im Plan“", "cue": "sagte", "speaker": "die Ministerin"}
    for key, phrase in phrases.items():
        start = ARTICLE.index(phrase)
        annotation[key] = {"spans": [{"charBegin": start, "charEnd": start + len(phrase)}]}
    files = [
        (
            f"data/{number} - Wessel besucht Erfurt (2020).json",
            split,
            json.dumps({"originalText": ARTICLE, "annotations": [annotation], "name": number}),
        )
        for number, split in enumerate(["train", "dev"])
    ]
    _write_listed(folder, files)
    sources = "article\tannotation\tkind\tname\n1\t0\tperson\tKarin Wessel\n"
    (folder / "sources.tsv").write_text(sources, "utf-8")
    quote = annotation["quote"]["spans"][0]
    labels = {
        "article": "0",
        "text_sha256": hashlib.sha256(ARTICLE.encode()).hexdigest(),
        "range": [0, len(ARTICLE)],
        "cast": [{"id": "w", "name": "Karin Wessel", "names": ["Karin Wessel"]}],
        "words": {"names": ["Karin", "Wessel"], "nouns": [], "institutions": []},
        "stretches": [{"span": [*quote.values()], "type": "direct", "by": ["w"], "to": []}],
    }
    (folder / "characters.jsonl").write_text(json.dumps(labels) + "\n", "utf-8")
