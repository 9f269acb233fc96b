from textwrap import fill

import pytest
from files import outline, read_one

TITLES = ["Der Brunnen", "Das Schloß im Wald", "Hans und der Wolf"]


def tale(title, name):
    told = (
        f"Es war einmal ein König, und als {name} zu ihm kam, war es Nacht. Da ging {name} fort. "
    )
    return f"{told * 3}{title}, so hieß es seitdem."


def collection(spell=str, gap="\n\n", names=("Liese", "Peter", "Hans"), front="Märchen"):
    tales = [f"{spell(t)}\n\n{tale(t, name)}" for t, name in zip(TITLES, names, strict=True)]
    return gap.join([front, *tales])


@pytest.mark.parametrize(
    ("spell", "gap"), [(str, "\n\n"), (str.upper, "\r\n\r\n"), ("{}.".format, "\n\n\n\n")]
)
def test_titles_that_are_set_off_begin_stories(spell, gap):
    record = read_one(collection(spell, gap), "a.txt")
    assert outline(record) == [("story", 1, spell(title)) for title in TITLES]


def test_the_contents_name_the_stories_and_a_preface_is_none():
    contents = "\n".join(f"{title} ..... {page}" for page, title in enumerate(TITLES, 7))
    front = f"Erster Band\n\nInhalt\n\nVorwort\n{contents}\n\nVorwort\n\nEs sind alte Sagen."
    assert outline(read_one(collection("{}.".format, front=front), "a.txt")) == [
        *[("volume", 1, "Erster Band"), ("section", 2, "Vorwort")],
        *[("story", 2, f"{title}.") for title in TITLES],
    ]


def test_a_story_has_its_chapters():
    text = collection().replace("Es war", "Erstes Kapitel\n\nEs war", 1)
    assert outline(read_one(text, "a.txt"))[:3] == [
        *[("story", 1, TITLES[0]), ("chapter", 2, "Erstes Kapitel"), ("story", 1, TITLES[1])]
    ]


def test_the_titles_of_a_novel_with_one_hero_are_no_stories():
    assert outline(read_one(collection(names=["Hans"] * 3), "a.txt")) == []


def test_the_subheadings_of_a_report_are_no_stories():
    report = "Der Rat berät am Montag über den Brunnen, das Schloß und den Wolf. " * 5
    assert outline(read_one("\n\n".join(f"{t}\n\n{report}" for t in TITLES), "a.txt")) == []


def test_numbered_titles_are_stories_unless_the_introduction_is_one_of_them():
    text = collection(lambda title: f"{TITLES.index(title) + 1}. {title}")
    assert [kind for kind, *_ in outline(read_one(text, "a.txt"))] == ["story"] * 3
    assert outline(read_one(text.replace("1. Der Brunnen", "1. Einleitung"), "a.txt")) == []


@pytest.mark.parametrize("width", [1000, 72])
@pytest.mark.parametrize("gap", ["\n", "\r\n", "\n\n", "\n\n\n"])
def test_a_title_needs_no_blank_line(gap, width):
    def book(*names):
        tales = (fill(tale(t, name), width) for t, name in zip(TITLES, names, strict=True))
        return gap.join(["Märchen", *map("{}\n{}".format, TITLES, tales)])

    stories = [("story", 1, title) for title in TITLES]
    assert outline(read_one(book("Liese", "Peter", "Hans"), "a.txt")) == stories
    assert outline(read_one(book("Hans", "Hans", "Hans"), "a.txt")) == []
