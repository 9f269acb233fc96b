"""JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy_stwr.schema import LAYERS, ROLES, Record, Stretch


def read_jsonl(path: Path) -> Iterator[Record]:
    for line in path.read_text("utf-8").split("\n")[:-1]:
        d = json.loads(line)
        yield Record(
            d["id"],
            d["text"],
            [
                Stretch(
                    s["start_char"],
                    s["end_char"],
                    s["type"][0],
                    (s["medium"] or [None])[0],
                    None,
                    s["utterance"],
                    s["nonfactual"],
                    *[[(e["start_char"], e["end_char"]) for e in s[r]] for r in ROLES],
                    tuple(s["type"][1:]),
                    tuple((s["medium"] or [])[1:]),
                )
                for s in d["spans"]
            ],
            d["meta"],
            [],
            tuple(d.get("annotated", LAYERS)),
        )


def write_jsonl(records: Iterable[Record], path: Path) -> None:
    path.write_text(
        "".join(
            json.dumps(
                {
                    "format_version": 1,
                    "id": r.id,
                    "text": r.text,
                    "meta": r.meta,
                    "annotated": r.annotated,
                    "spans": [
                        {
                            "start_char": s.start_char,
                            "end_char": s.end_char,
                            "type": s.types,
                            "medium": s.media or None,
                            "utterance": s.utterance,
                            "nonfactual": s.nonfactual,
                            **{
                                role: [{"start_char": a, "end_char": b} for a, b in s.links(role)]
                                for role in ROLES
                            },
                        }
                        for s in r.stretches
                    ],
                },
                ensure_ascii=False,
            )
            + "\n"
            for r in records
        ),
        "utf-8",
    )
