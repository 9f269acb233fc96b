"""Who speaks to whom. Each character has a place of its own, so no name covers another."""

from typing import Any

import networkx
import numpy
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch

from spacy_stwr.analysis.plots.style import INK, QUIET, WIDTH, shorten
from spacy_stwr.cast import FEMALE, GROUP, MALE
from spacy_stwr.formats.display.palette import CHARACTER_COLOURS, OTHERS_COLOUR

MAX_NODES, MAX_EDGES = 25, 70
# All lengths are points on the paper.
_SIZE = numpy.array([WIDTH, 5.6]) * 72
_TOP, _BOTTOM, _SIDE, _GAP, _LINE = 26, 40, 6, 9, 11
_LOOKS = {
    FEMALE: ("o", CHARACTER_COLOURS[0]),
    MALE: ("s", CHARACTER_COLOURS[1]),
    GROUP: ("h", CHARACTER_COLOURS[2]),
    None: ("p", OTHERS_COLOUR),
}


def _main_part(graph: networkx.DiGraph) -> networkx.DiGraph:
    """The characters with most words, the first of them first, and their heaviest edges.

    Each keeps its own heaviest edge, so that nobody seems to stand alone who does not.
    """
    nodes = sorted(graph, key=lambda id: -graph.nodes[id]["words"])[:MAX_NODES]
    edges = [edge for edge in graph.edges(nodes, data=True) if edge[1] in nodes]
    edges.sort(key=lambda edge: -edge[2]["weight"])
    heaviest = {id: edge for edge in reversed(edges) for id in edge[:2]}
    part = networkx.DiGraph()
    part.add_nodes_from((id, graph.nodes[id]) for id in nodes)
    part.add_edges_from([*edges[:MAX_EDGES], *heaviest.values()])
    return part


def _wanted_places(graph: networkx.DiGraph) -> Any:
    """From 0 to 1 on both axes. Those who talk with each other stand close."""
    springs = networkx.complete_graph(graph)
    networkx.set_edge_attributes(springs, 0.02, "weight")  # This keeps loners from drifting off.
    for source, target, weight in graph.edges(data="weight"):
        springs[source][target]["weight"] += numpy.log1p(weight) / 6
    layout = networkx.spring_layout(springs, seed=0, iterations=300, k=1.5)
    places = numpy.array([layout[id] for id in graph])
    # Half by rank, which evens out the crowd in the middle.
    ranks = places.argsort(axis=0).argsort(axis=0) + 0.5
    spread = (places - places.min(axis=0) + 1e-9) / (numpy.ptp(places, axis=0) + 2e-9)
    return (spread + ranks / len(graph)) / 2


def _settle(wanted: Any, sizes: Any) -> Any:
    """The centres of boxes of these sizes: each in turn takes the nearest place that is free."""
    low, high = numpy.array([_SIDE, _BOTTOM]), _SIZE - [_SIDE, _TOP]
    grid = numpy.mgrid[low[0] : high[0] : 3, low[1] : high[1] : 3].reshape(2, -1).T
    centres = numpy.zeros_like(sizes)
    for number, size in enumerate(sizes):
        goal = low + size / 2 + wanted[number] * (high - low - size)
        is_free = ((grid - size / 2 >= low) & (grid + size / 2 <= high)).all(axis=1)
        for centre, other in zip(centres[:number], sizes, strict=False):
            is_free &= (abs(grid - centre) >= (size + other) / 2 + _GAP).any(axis=1)
        centres[number] = grid[(((grid - goal) ** 2).sum(axis=1) + 1e9 * ~is_free).argmin()]
    return centres


def _draw_nodes(panel: Any, graph: networkx.DiGraph) -> dict[str, tuple[Any, float]]:
    """Draw each character's mark with the name below it, and return its place and radius."""
    words = numpy.array([count for _, count in graph.nodes(data="words")])
    radii = numpy.maximum(15 * numpy.sqrt(words / max(words.max(), 1)), 2.5)
    ground = {"facecolor": "white", "alpha": 0.85, "lw": 0, "pad": 0.8}
    style = {"ha": "center", "va": "top", "color": INK, "bbox": ground, "zorder": 4}
    labels = [panel.text(0, 0, shorten(name, 22), **style) for _, name in graph.nodes(data="name")]
    widths = numpy.array([label.get_window_extent().width for label in labels])
    widths = numpy.maximum(widths * 72 / panel.figure.dpi, 2 * radii)
    places = _settle(_wanted_places(graph), numpy.column_stack([widths, 2 * radii + _LINE]))
    places[:, 1] += _LINE / 2
    for id, label, (x, y), radius in zip(graph, labels, places, radii, strict=True):
        marker, colour = _LOOKS[graph.nodes[id].get("gender")]
        size = 2 * radius * (0.886 if marker == "s" else 1)  # A square with the circle's area.
        panel.plot(x, y, marker, ms=size, color=colour, mec="white", mew=0.6, zorder=3)
        label.set_position((x, y - radius - 2))
    return dict(zip(graph, zip(places, radii, strict=True), strict=True))


def _draw_edges(panel: Any, graph: networkx.DiGraph, places: dict[str, tuple[Any, float]]) -> None:
    edges = sorted(graph.edges(data="weight"), key=lambda edge: edge[2])
    for source, target, weight in edges:
        strength = (weight / max(edges[-1][2], 10)) ** 0.5
        (start, before), (end, after) = places[source], places[target]
        arrow = FancyArrowPatch(
            start,
            end,
            arrowstyle="-|>",
            connectionstyle="arc3,rad=0.12",
            shrinkA=before + 1,
            shrinkB=1.15 * after + 2,
            mutation_scale=6 + 4 * strength,
            lw=0.2 + 2.8 * strength,
            color=str(0.75 - 0.5 * strength),
            joinstyle="miter",
        )
        panel.add_patch(arrow)


def draw_network(whole: networkx.DiGraph, title: str) -> Figure:
    graph = _main_part(whole)
    figure = Figure(figsize=tuple(_SIZE / 72), layout="none")
    panel = figure.add_axes((0, 0, 1, 1), xlim=(0, _SIZE[0]), ylim=(0, _SIZE[1]))
    panel.axis("off")
    figure.suptitle(shorten(title, 70))
    if not graph:
        figure.text(0.5, 0.5, "nobody speaks", ha="center")
        return figure
    _draw_edges(panel, graph, _draw_nodes(panel, graph))
    genders = {gender for _, gender in graph.nodes(data="gender")}
    legend = [
        Line2D([], [], ls="", marker=marker, color=colour, label=gender or "unknown")
        for gender, (marker, colour) in _LOOKS.items()
        if gender in genders
    ]
    place = {"loc": "lower center", "bbox_to_anchor": (0.5, 0.035), "handletextpad": 0.1}
    figure.legend(handles=legend, ncols=len(legend), frameon=False, **place)
    note = "Size: words spoken. Arrows: utterances."
    if len(graph) + len(graph.edges) < len(whole) + len(whole.edges):
        note += f" Shown are {len(graph)} of {len(whole):,} characters"
        note += f" and {len(graph.edges)} of {len(whole.edges):,} arrows."
    figure.text(0.5, 0.015, note, ha="center", color=QUIET)
    return figure
