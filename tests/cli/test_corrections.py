"""Careless calls on a reviewed story. Its second speech is Otto's by hand, and else Konrad's."""

import json
import os
import shutil
from pathlib import Path

import pytest
from commands import contents, read_jsonl, write
from project import ROOT
from talks import cells

from spacy_stwr.cli.batch.annotator import Annotator

REVIEW = "zaun.review.jsonl"
CORRECTED = ["Berta", "Otto", "Berta", "Konrad", "Berta"]
SUFFIXES = [".jsonl", ".xml", ".spacy"]


@pytest.fixture(autouse=True)
def files(cli, tmp_path):
    shutil.copytree(ROOT / "tests/faults/corrections", tmp_path, dirs_exist_ok=True)


def speakers(cli, *arguments):
    status, out, _ = cli("annotate", *arguments, "--to", "csv")
    assert status == 0
    return [name for (name,) in cells(out, "character")]


def words(out):
    return dict(cells(out, "name", "words"))


def folder(*names):
    Path("shelf").mkdir()
    for name in names:
        shutil.copy(name, "shelf")
    return "shelf"


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("options", [[], ["--keep"], ["--characters", "--keep"]])
def test_an_export_keeps_the_corrections(cli, suffix, options):
    assert cli("annotate", REVIEW, *options, "-o", f"copy{suffix}") == (0, "", [])
    assert speakers(cli, f"copy{suffix}") == CORRECTED
    renamed = [name.replace("Berta", "Berta Holm") for name in CORRECTED]
    assert speakers(cli, f"copy{suffix}", "--cast", "rename.csv") == renamed


def test_replace_starts_afresh(cli):
    assert cli("annotate", REVIEW, "--replace", "-o", "a.jsonl").status == 0
    assert cli("annotate", "zaun.txt", "-o", "b.jsonl").status == 0
    assert read_jsonl(Path("a.jsonl")) == read_jsonl(Path("b.jsonl"))
    assert cli("annotate", REVIEW, "--replace", "--keep").status == 2


def test_only_what_is_open_follows_the_new_settings(cli):
    assert speakers(cli, REVIEW, "--threshold", "direct=1") == CORRECTED[:2]


def test_a_result_without_the_models_characters_is_not_counted_as_whole(cli):
    assert speakers(cli, REVIEW, "--no-characters") == [*CORRECTED[:2], "", "", ""]
    cli("annotate", REVIEW, "--no-characters", "-o", "a.jsonl")
    assert words(cli("cast", "a.jsonl").out) == words(cli("cast", REVIEW).out)


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".tsv"])
def test_corrections_are_not_overwritten(cli, suffix, monkeypatch):
    path = Path(f"gold{suffix}")
    for _ in range(2):  # The second result has all that the first one has.
        assert cli("annotate", REVIEW, "-o", path) == (0, "", [])
    before = path.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(Annotator, "__call__", lambda *_: pytest.fail("The work has begun."))
        for call in (
            ["zaun.txt"],
            ["two.txt"],
            [REVIEW, "--replace"],
            [REVIEW, "--to", "csv"],
            [REVIEW, "--character", "Berta"],
        ):
            status, _, (error,) = cli("annotate", *call, "-o", path)
            assert (status, path.read_bytes()) == (1, before)
            assert all(part in error for part in (path.name, "manual work", "--force"))
    assert cli("annotate", "zaun.txt", "-o", path, "--force") == (0, "", [])
    assert cli("annotate", "two.txt", "-o", path) == (0, "", [])


@pytest.mark.parametrize("options", [[], ["--resume"]])
def test_in_a_folder_the_other_inputs_get_their_results(cli, options):
    cli("annotate", folder("zaun.txt", "two.txt"), "-o", "out/")
    shutil.copy(REVIEW, "out/zaun.jsonl")
    Path("out/two.jsonl").unlink()
    status, _, errors = cli("annotate", "shelf", "-o", "out/", *options)
    assert (status, "zaun.jsonl: the file was not overwritten" in errors[-1]) == (1, True)
    assert contents(Path("out"))["zaun.jsonl"] == Path(REVIEW).read_bytes()
    assert Path("out/two.jsonl").exists()


@pytest.mark.parametrize(
    "content",
    [
        '{"text": "Ja.", "spans": [{"start_char": 0, "end_char": 2, "type": "direct"}]}',
        '{"text": "Ja.", "spans": [], "checked": [{"start_char": 0, "end_',
        "<TEI><text><body><p>Meine Ausgabe.</p></body></text></TEI>",
        "name;gender\nBerta;w",
    ],
    ids=["gold", "cut off", "edition", "cast"],
)
def test_other_work_is_not_overwritten_whatever_its_suffix(cli, content):
    path = write(Path("mine.txt"), content)
    assert cli("annotate", "zaun.txt", "-o", path).status == 1
    assert path.read_text("utf-8") == content


def test_a_given_cast_is_overwritten_only_by_another(cli):
    for table in ("rename.csv", "relatives-cast.csv"):
        assert cli("annotate", "zaun.txt", "--cast", table, "-o", "a.jsonl").status == 0
    assert "'Gustav'" in cli("annotate", "zaun.txt", "-o", "a.jsonl").errors[0]


def test_a_table_of_cast_is_overwritten_until_it_is_edited(cli):
    for name in ("two.txt", "zaun.txt"):
        assert cli("cast", name, "-o", "cast.csv") == (0, "", [])
    (path := Path("cast.csv")).write_bytes(edited := path.read_bytes().replace(b"female", b""))
    for command in ("cast", "stats", "network", "cues", "annotate"):
        assert (cli(command, "zaun.txt", "-o", path).status, path.read_bytes()) == (1, edited)
    for command in ("cast", "stats", "network", "cues"):
        path.write_bytes(edited)
        assert cli(command, "zaun.txt", "-o", path, "--force").status == 0


def test_an_edition_can_be_annotated_again_after_a_typo_is_fixed(cli):
    book = Path("own-markup.xml")
    assert cli("annotate", book, "-o", "marked.xml") == (0, "", [])
    write(book, book.read_text("utf-8").replace("die Fähre heute", "die Faehre heut"))
    assert cli("annotate", book, "-o", "marked.xml") == (0, "", [])


@pytest.mark.parametrize("book", ["own-markup.xml", "zaun.txt"])
@pytest.mark.parametrize(
    "change", [("<p>", "<p rend='i'>"), ("</fileDesc>", "</fileDesc><revisionDesc/>")]
)
def test_what_was_added_to_a_result_in_tei_is_not_overwritten(cli, book, change):
    cli("annotate", book, "-o", marked := Path("marked.xml"))
    write(marked, marked.read_text("utf-8").replace(*change))
    assert "may have been edited" in cli("annotate", book, "-o", marked).errors[0]


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".tsv"])
@pytest.mark.parametrize("options", [[], ["--replace"], ["--type", "direct"], ["--no-characters"]])
def test_the_same_call_on_an_edition_can_be_repeated(cli, suffix, options):
    for _ in range(2):
        assert cli("annotate", "own-markup.xml", *options, "-o", f"a{suffix}") == (0, "", [])


def test_a_speaker_changed_in_an_editor_stays_and_leaves_the_addressee_open(cli):
    cli("annotate", "zaun.txt", "-o", marked := Path("marked.xml"))
    write(marked, marked.read_text("utf-8").replace(' who="#konrad"', ' who="#berta"', 1))
    out = cli("annotate", marked, "--to", "csv").out
    assert cells(out, "character", "addressee")[1] == ("Berta", "Konrad")
    assert cli("annotate", "zaun.txt", "-o", marked).status == 1


@pytest.mark.parametrize("call", [["cast", "--group", "name"], ["stats"], ["cues"], ["network"]])
def test_a_reviewed_text_is_counted_once(cli, call):
    _, out, (note,) = cli(*call, folder("zaun.txt", REVIEW), "--jobs", "1")
    assert out == cli(*call, REVIEW).out
    assert "zaun.txt: its review" in note


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".tsv"])
def test_nor_do_its_results_and_exports_count(cli, suffix):
    folder("zaun.txt", "two.txt")
    shutil.copy(REVIEW, "shelf/gold.jsonl")
    cli("annotate", "zaun.txt", "-o", f"shelf/result{suffix}")
    cli("annotate", REVIEW, "-o", f"shelf/export{suffix}")
    totals = words(cli("cast", "shelf", "--group", "name").out)
    assert (totals["Berta"], totals["Otto"], totals["Johanna"]) == ("12", "1", "3")


def test_a_text_that_has_changed_since_its_review_is_named(cli):
    story = Path(folder("zaun.txt", REVIEW), "zaun.txt")
    write(story, story.read_text("utf-8").replace("Koffer", "Korb"))
    _, out, (note,) = cli("cast", "shelf", "--group", "name")
    assert (words(out)["Berta"], "has changed since" in note) == ("12", True)


def test_of_a_table_only_the_reviewed_rows_are_left_out(cli):
    texts = [Path(name).read_text("utf-8") for name in ("two.txt", "zaun.txt")]
    write(Path(folder(REVIEW), "rows.jsonl"), "\n".join(json.dumps({"text": t}) for t in texts))
    assert cells(cli("stats", "shelf").out, "document") == [("rows-1",), ("zaun",)]


def test_of_two_reviews_that_disagree_the_later_one_counts(cli):
    other = Path(REVIEW).read_text("utf-8").replace('["otto"]', '["konrad"]')
    os.utime(write(Path(folder(REVIEW), "earlier.jsonl"), other), (0, 0))
    _, out, (note,) = cli("cast", "shelf", "--group", "name")
    assert (words(out)["Otto"], "earlier.jsonl: the later review" in note) == ("1", True)


def test_a_folder_says_what_it_passes_over(cli):
    for name in ("a.pdf", "b.pdf", "c.odt", ".hidden"):
        write(Path("shelf", name))
    write(Path("shelf/d.txt"))
    (note,) = cli("stats", "shelf").errors
    assert all(part in note for part in ("3 files are skipped", ".odt", "--from pdf"))


def test_a_row_renames_a_reviewed_character(cli):
    out = cli("cast", REVIEW, "--cast", "rename.csv").out
    assert words(out) == {"Berta Holm": "12", "Konrad": "3", "Otto": "1"}


def test_a_row_absorbs_no_relative(cli):
    out = cli("cast", "relatives.txt", "--cast", "relatives-cast.csv").out
    assert words(out) == {"Albrecht Brandt": "5", "Gustav": "3", "Fritz Brandt": "3"}


def test_a_list_for_all_rows_of_a_table_changes_no_count(cli):
    call = ("cast", "r200.csv", "--group", "name")
    listed = words(cli(*call, "--cast", "k200.csv").out)
    assert (len(listed), listed) == (200, words(cli(*call).out))


def test_tsv_says_that_it_lost_the_paragraphs(cli):
    cli("annotate", "two.txt", "-o", "two.tsv")
    cli("annotate", "two.tsv", "--keep", "-o", "two.jsonl")
    for name in ("two.tsv", "two.jsonl"):
        assert "paragraphs" in cli("cast", name).errors[0]
        assert cli("stats", name).errors == []


def test_a_few_said_are_completed(cli):
    cli("annotate", "one-said.xml", "--keep", "-o", "one.jsonl")
    for name in ("one-said.xml", "one.jsonl"):
        _, out, (note,) = cli("cast", name)
        assert (words(out), "partial" in note) == ({"Berta": "6", "Konrad": "1"}, True)


def test_complete_markup_of_one_type_is_counted_for_that_type(cli):
    text = Path("one-said.xml").read_text("utf-8")
    for speech in ("»Vermutlich«", "»Dann komm«"):
        text = text.replace(speech, f"<said ana='#direct' who='Ida'>{speech}</said>")
    _, out, errors = cli("cast", write(Path("all.xml"), text))
    assert (words(out), errors) == ({"Berta": "4", "Ida": "3", "Konrad": "0"}, [])
    assert "only the file's own <said> elements" in cli("stats", "all.xml").errors[0]


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".tsv"])
def test_a_filtered_result_says_so(cli, suffix):
    cli("annotate", "zaun.txt", "--type", "indirect", "-o", f"i{suffix}")
    for command in ("cast", "network"):
        status, _, errors = cli(command, f"i{suffix}")
        assert (status, "no direct stretches to count" in errors[-1]) == (1, True)
    cli("annotate", "zaun.txt", "--character", "Berta", "-o", f"b{suffix}")
    assert "was filtered with" in cli("stats", f"b{suffix}").errors[0]


def test_a_filter_drops_what_would_be_false_gold(cli):
    cli("annotate", REVIEW, "--keep", "--character", "Otto", "-o", "o.jsonl")
    assert "checked" not in read_jsonl(Path("o.jsonl"))[0]
    assert cli("evaluate", "o.jsonl").status == 1


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".tsv"])
def test_only_checked_passages_are_scored(cli, suffix):
    cli("annotate", REVIEW, "-o", f"{folder('zaun.txt')}/gold{suffix}")
    cli("annotate", "two.txt", "-o", f"shelf/two{suffix}")
    status, out, errors = cli("evaluate", "shelf", "--json")
    scores = json.loads(out)["scores"]
    assert (status, scores["span"]["gold"], "a model's output" in errors[-1]) == (0, 2, True)
    assert "medium" in scores
    assert not {"frames", "cues", "speakers", "nonfactual"} & scores.keys()
    assert cli("evaluate", f"shelf/two{suffix}").status == 1


def test_evaluate_says_when_nothing_is_checked(cli):
    write(Path("a.jsonl"), json.dumps(read_jsonl(Path(REVIEW))[0] | {"checked": []}))
    for name, cause in [("a.jsonl", "no text in it is checked"), ("one-said.xml", "only some")]:
        status, out, (error,) = cli("evaluate", name)
        assert (status, out, cause in error) == (1, "", True)
