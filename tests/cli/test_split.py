import json
from pathlib import Path

import pytest
from commands import read_jsonl, running, write
from files import tei
from talks import cells, store, talk

TALES = tei(
    '<div type="story"><head>Der Ring</head><p>»Wo ist mein Ring?« fragte der König.</p></div>'
    '<div type="story"><head>Die Gans</head><p>»Bringt die Gans!« rief der König.</p></div>',
    title="Märchen",
)
SPLIT = ("--split", "story")


@pytest.fixture
def tales(cli):
    return write(Path("tales.xml"), TALES)


@pytest.mark.parametrize("call", ["annotate --to csv", "stats", "cast", "cues", "stats --jobs 2"])
def test_each_story_is_a_document(cli, tales, call):
    status, out, errors = cli(*call.split(), tales, *SPLIT)
    assert (status, cells(out, "document"), errors) == (0, [("tales/1",), ("tales/2",)], [])


def test_each_story_has_its_own_king(cli, tales):
    assert cells(cli("cast", tales).out, "name", "utterances") == [("König", "2")]
    assert cells(cli("cast", tales, *SPLIT).out, "name", "utterances") == [("König", "1")] * 2
    graph = cli("network", tales, *SPLIT, "--to", "gexf").out
    assert 'id="tales/1/koenig"' in graph
    assert 'id="tales/2/koenig"' in graph


def test_the_users_tables_may_name_the_book_or_a_story(cli, tales):
    write(Path("meta.csv"), "id,title,year\ntales,Hausmärchen,1812\n")
    call = ("stats", tales, *SPLIT, "--metadata", "meta.csv", "--meta", "title", "--meta", "year")
    status, out, errors = cli(*call)
    assert (status, errors) == (0, [])
    assert cells(out, "title", "year") == [("Der Ring", "1812"), ("Die Gans", "1812")]
    for document, first in (("tales/2", "König"), ("tales", "Drosselbart")):
        write(Path("cast.csv"), f"document,name,descriptions\n{document},Drosselbart,König\n")
        _, out, errors = cli("cast", tales, *SPLIT, "--cast", "cast.csv")
        assert (cells(out, "name"), errors) == ([(first,), ("Drosselbart",)], [])


def test_books_of_one_name_stay_apart(cli):
    books = [write(Path(folder, "tales.xml"), TALES) for folder in "ab"]
    ids = [id for (id,) in cells(cli("stats", *books, *SPLIT).out, "document")]
    assert ids == ["a-tales/1", "a-tales/2", "b-tales/1", "b-tales/2"]


def test_a_book_without_such_sections_fails_alone(cli, tales):
    status, out, (error,) = cli("stats", write(Path("bleib.txt")), tales, *SPLIT)
    assert (status, len(cells(out, "document"))) == (1, 2)
    assert "bleib.txt: 'bleib' has no section of the kind 'story'" in error


def test_the_error_says_how_to_mark_titles(cli):
    book = write(Path("bleib.txt"))
    (error,) = cli("stats", book, *SPLIT).errors
    assert "'## Titel'" in error and "split by chapter" in error
    Path("bleib.txt").write_text("## Eins\nEr kam.\n## Zwei\nSie ging.", "utf-8")
    assert len(cells(cli("stats", book, "--split", "chapter").out, "document")) == 2


def test_evaluate_scores_each_section(cli):
    call = ("evaluate", store("inn.jsonl", talk()), "--json")
    whole, split = (json.loads(cli(*call, *more).out) for more in ((), ("--split", "chapter")))
    assert (whole["documents"], split["documents"]) == (1, 2)


def name_speaker(*call, document=1):
    with running("review", *call) as ask:
        ask("/edit", 0, document=document, kind="people", index=0, layer="characters", name="Hans")
    return Path("tales.review.jsonl").read_bytes()


def speakers(cli, *call):
    return [name for name, words in cells(cli("cast", *call).out, "name", "words") if words != "0"]


def test_a_split_review_goes_on_and_stands_for_its_book(cli, tales):
    saved = name_speaker(tales, *SPLIT, document=2)
    with running("review", tales, *SPLIT):
        assert Path("tales.review.jsonl").read_bytes() == saved
    status, _, (error,) = cli("review", tales, "--no-browser")
    assert (status, Path("tales.review.jsonl").read_bytes()) == (1, saved)
    assert "Add --split story to continue" in error
    assert speakers(cli, ".") == speakers(cli, ".", *SPLIT) == ["König", "Hans"]
    export = ("annotate", "tales.review.jsonl", "-o", "out/result.jsonl")
    assert (cli(*export).status, cli(*export, *SPLIT).status) == (0, 0)
    assert "not overwritten" in cli("annotate", tales, *SPLIT, *export[2:]).errors[0]


def test_a_review_of_the_whole_book_is_split_with_its_corrections(cli, tales):
    saved = name_speaker(tales)
    status, _, (error,) = cli("review", tales, *SPLIT, "--no-browser")
    assert (status, Path("tales.review.jsonl").read_bytes()) == (1, saved)
    assert "this review is not split" in error
    assert speakers(cli, ".", *SPLIT)[0] == "Hans"
    with running("review", "tales.review.jsonl", *SPLIT, "-o", "stories.jsonl"):
        first, second = read_jsonl(Path("stories.jsonl"))
    assert (first["id"], second["id"]) == ("tales/1", "tales/2")
    assert (first["spans"][0]["characters"], first["spans"][0]["manual"]) == (
        ["hans"],
        ["characters"],
    )


def test_an_edition_is_not_overwritten_by_its_stories(cli, tales):
    copy = write(Path("out/edition.xml"), TALES)
    assert "not overwritten" in cli("annotate", tales, *SPLIT, "-o", copy).errors[0]
    assert cli("annotate", tales, *SPLIT, "-o", "out/new.xml").status == 0
    assert cells(cli("cast", "out/new.xml").out, "document") == [("tales/1",), ("tales/2",)]
