import io
from itertools import combinations
from pathlib import Path

import networkx
import pytest
from matplotlib.text import Text

from spacy_stwr.analysis.groups import Group
from spacy_stwr.analysis.plots.cast import MAX_CHARACTERS, draw_speakers, draw_speakers_by_section
from spacy_stwr.analysis.plots.groups import draw_groups
from spacy_stwr.analysis.plots.network import MAX_NODES, draw_network
from spacy_stwr.analysis.plots.style import write_figure
from spacy_stwr.analysis.shares import Count
from spacy_stwr.analysis.speakers import CharacterCount, SectionCount
from spacy_stwr.cast import Character
from spacy_stwr.schema import TYPES

NAMES = [f"Wirklicher Geheimer Rat von Wüllersdorf {number}" for number in range(60)]


def drawn(draw, *arguments):
    """The figure, after a check that its labels lie on the paper and apart from each other."""
    figures, boxes = [], {}
    original = Text.draw

    def note(text, renderer):
        original(text, renderer)
        if text.get_visible() and text.get_text():
            boxes[text] = text.get_window_extent(renderer).frozen(), text.figure.bbox.frozen()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Text, "draw", note)
        keep = lambda: figures.append(draw(*arguments)) or figures[0]  # noqa: E731
        write_figure(keep, io.BytesIO(), Path("a.svg"))
    assert all(paper.padded(1).count_contains(box.corners()) == 4 for box, paper in boxes.values())
    assert [(a, b) for a, b in combinations(boxes, 2) if boxes[a][0].overlaps(boxes[b][0])] == []
    return figures[0]


@pytest.mark.parametrize(
    "shape",
    [networkx.empty_graph(size) for size in (0, 1, 30)]
    + [networkx.star_graph(40), networkx.complete_graph(30)],
    ids=str,
)
def test_no_name_of_a_network_covers_another(shape):
    graph = networkx.DiGraph()
    graph.add_nodes_from((n, {"name": NAMES[n], "words": 100 - n}) for n in shape)
    graph.add_edges_from(shape.edges, weight=3)
    names = drawn(draw_network, graph, "Titel").axes[0].texts
    assert min(len(graph), 15) <= len(names) <= MAX_NODES


@pytest.mark.parametrize("size", [0, 1, 60])
def test_speakers_get_a_bar_each_as_far_as_they_fit(size):
    figure = drawn(draw_speakers, [(name, 1 / size) for name in NAMES[:size]], "Titel", TYPES)
    assert [bar.get_width() for bar in figure.axes[0].patches] == [1 / size for _ in range(size)][
        :40
    ]


@pytest.mark.parametrize(("speakers", "chapters"), [(0, 1), (2, 1), (30, 150)])
def test_circles_show_who_speaks_in_which_chapter(speakers, chapters):
    parts = [
        CharacterCount(Character(name=name), 1, 100 - n) for n, name in enumerate(NAMES[:speakers])
    ]
    sections = [SectionCount("Eins", 0, [])] + [SectionCount("Zwei", 3000, parts)] * chapters
    rows = (
        drawn(draw_speakers_by_section, sections, "chapter", "Titel", ["direct"])
        .axes[0]
        .collections
    )
    assert len(rows) == min(speakers, MAX_CHARACTERS + 1)
    assert all(list(row.get_offsets()[:, 0]) == list(range(2, chapters + 2)) for row in rows)


def group(*key, year=None):
    counts = [Count("a", None, 0, 1, 10, dict.fromkeys(TYPES, words)) for words in (1, 3)]
    return Group(key, counts, [(year, None)] * 2)


def test_groups_are_drawn_with_their_documents_and_intervals():
    panel = drawn(draw_groups, [group("a"), group("")], ["author"]).axes[0]
    assert [label.get_text() for label in panel.get_yticklabels()] == ["a (2)", "unknown (2)"]
    assert [list(line.get_xdata()) for line in panel.lines] == [[0.1, 0.3], [0.1, 0.3], [0.2, 0.2]]
    assert list(panel.collections[0].get_segments()[0][:, 0]) == [0.1, 0.3]
    drawn(draw_groups, [group(name) for name in NAMES[:41]], ["author"])


def test_decades_are_drawn_over_time_with_a_line_for_each_other_group():
    groups = [group(d, sex, year=int(d) + 3) for d in ("1850", "1900") for sex in "fm"]
    figure = drawn(draw_groups, groups, ["decade", "gender"])
    assert list(figure.axes[0].lines[0].get_xdata()) == [1853, 1853, 1903, 1903]
    assert [text.get_text() for text in figure.legends[0].texts] == ["f", "m"]
