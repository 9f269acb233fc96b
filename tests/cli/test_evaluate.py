import json

import pytest
from markup import from_markup

from spacy_stwr.cli import main
from spacy_stwr.formats import write_records


def test_every_score_is_printed_with_its_breakdowns(sample, capsys):
    assert main(["evaluate", str(sample / "train")]) == 0
    rows = {line.split("  ")[0]: line.split() for line in capsys.readouterr().out.splitlines()}
    assert rows["quotation_rule"][1:4] == ["1.000"] * 3
    assert {"direct", "free_indirect", "span", "medium", "cues", "speakers_direct"} < set(rows)
    assert {"F1 by perspective", "F1 by fictional", "F1 by quotes", "chevron"} < set(rows)


def test_errors_are_listed_in_context(tmp_path, capsys):
    gold = from_markup("[reported Es regnete.] »Komm!« rief er.", id="regen")
    write_records([gold], tmp_path / "gold.jsonl")
    assert main(["evaluate", str(tmp_path / "gold.jsonl"), "--errors", "--json"]) == 0
    errors = json.loads(capsys.readouterr().out)["errors"]
    assert [(e["kind"], e["document"], e["passage"]) for e in errors] == [
        ("spurious", "regen", "Es regnete. ⟨»Komm!«⟩ rief er."),
        ("missed", "regen", "⟦Es regnete.⟧ »Komm!« rief er."),
    ]


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "gold.jsonl"), ('{"text": "Er kam."}\n', "has no spans")]
)
def test_what_is_no_gold_gets_one_line(tmp_path, capsys, content, cause):
    if content:
        (tmp_path / "gold.jsonl").write_text(content)
    assert main(["evaluate", str(tmp_path / "gold.jsonl")]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
