"""Plot who speaks to whom, with a layout in which no name covers another."""

from textwrap import fill
from typing import Any, NamedTuple

import networkx
import numpy
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch

from spacy_stwr.analysis.plots.style import BLACK, GREY, WIDTH, shorten
from spacy_stwr.cast import FEMALE, GROUP, MALE
from spacy_stwr.formats.display.palette import CHARACTER_COLOURS, OTHERS_COLOUR

MAX_NODES, MAX_EDGES = 25, 70
# All lengths are points on the paper.
_SIZE = numpy.array([WIDTH, 6]) * 72
_TOP, _BOTTOM, _SIDE = 26, 40, 6
_BEND = 0.12
_NODE_STYLES = {
    FEMALE: ("o", CHARACTER_COLOURS[0]),
    MALE: ("s", CHARACTER_COLOURS[1]),
    GROUP: ("h", CHARACTER_COLOURS[2]),
    None: ("p", OTHERS_COLOUR),
}


class _Node(NamedTuple):
    """Where a character is drawn: the mark, and the box of the name."""

    centre: Any
    radius: float
    name_centre: Any
    name_size: Any

    def find_clearance(self, curve: Any) -> float:
        """How far from the centre a curve has left the mark and the name behind."""
        is_covered = (abs(curve - self.name_centre) <= self.name_size / 2).all(axis=1)
        distances = numpy.linalg.norm(curve[is_covered] - self.centre, axis=1)
        return float(distances.max(initial=1.15 * self.radius)) + 1.5


def _main_subgraph(graph: networkx.DiGraph, size: int) -> networkx.DiGraph:
    """The characters with the most words, in descending order, and their heaviest edges.

    Each character keeps its own heaviest edge, so that nobody wrongly appears isolated.
    """
    nodes = sorted(graph, key=lambda id: -graph.nodes[id]["words"])[:size]
    edges = [edge for edge in graph.edges(nodes, data=True) if edge[1] in nodes]
    edges.sort(key=lambda edge: -edge[2]["weight"])
    heaviest = {id: edge for edge in reversed(edges) for id in edge[:2]}
    part = networkx.DiGraph()
    part.add_nodes_from((id, graph.nodes[id]) for id in nodes)
    part.add_edges_from([*edges[:MAX_EDGES], *heaviest.values()])
    return part


def _spring_layout(graph: networkx.DiGraph) -> Any:
    """Positions from 0 to 1 on both axes. Characters who talk to each other are close."""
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


def _place_boxes(wanted: Any, sizes: Any, margins: Any) -> Any:
    """Place each box in turn at the nearest free position, and return the centres.

    A box keeps its margin from the others as long as there is room. Return None if one does not
    fit.
    """
    low, high = numpy.array([_SIDE, _BOTTOM]), _SIZE - [_SIDE, _TOP]
    grid = numpy.mgrid[low[0] : high[0] : 3, low[1] : high[1] : 3].reshape(2, -1).T
    centres = numpy.zeros_like(sizes)
    for number, size in enumerate(sizes):
        goal = low + size / 2 + wanted[number] * (high - low - size)
        costs = ((grid - goal) ** 2).sum(axis=1)
        costs += 1e12 * ((grid - size / 2 < low) | (grid + size / 2 > high)).any(axis=1)
        for other in range(number):
            gaps = (abs(grid - centres[other]) - (size + sizes[other]) / 2).max(axis=1)
            costs += 1e9 * (gaps < 1) + 1e4 * (gaps < margins[number] + margins[other])
        if costs.min() >= 1e9:
            return None
        centres[number] = grid[costs.argmin()]
    return centres


def _draw_nodes(panel: Any, graph: networkx.DiGraph) -> dict[str, _Node] | None:
    """Draw each character's marker and name, and return their positions, or None if not all fit.

    The name goes above or below, on the side with fewer arrows. Large markers get a wider margin.
    """
    words = numpy.array([count for _, count in graph.nodes(data="words")])
    radii = numpy.maximum(14 * numpy.sqrt(words / max(words.max(), 1)), 2.5)
    background = {"facecolor": "white", "alpha": 0.8, "lw": 0, "pad": 0.6}
    style = {"ha": "center", "va": "center", "color": BLACK, "bbox": background, "zorder": 4}
    names = (fill(shorten(name, 30), 18) for _, name in graph.nodes(data="name"))
    labels = [panel.text(0, 0, name, **style) for name in names]
    boxes = numpy.array([label.get_window_extent().size for label in labels])
    widths, heights = boxes.T * 72 / panel.figure.dpi + 2
    sizes = numpy.column_stack([numpy.maximum(widths, 2 * radii), 2 * radii + heights])
    margins = radii * min(1.8, 240 / radii.sum())
    if (centres := _place_boxes(_spring_layout(graph), sizes, margins)) is None:
        for label in labels:
            label.remove()
        return None
    ties = networkx.to_numpy_array(graph)
    offsets = centres[None] - centres[:, None]
    rises = offsets[..., 1] / (numpy.linalg.norm(offsets, axis=2) + 1)
    sides = numpy.where(((ties + ties.T) * rises**3).sum(axis=1) < 0, 1, -1)
    places = {}
    for number, (id, label) in enumerate(zip(graph, labels, strict=True)):
        (x, y), radius, side = centres[number], radii[number], sides[number]
        label.set_position(name := (x, y + side * radius))
        centre = numpy.array([x, y - side * heights[number] / 2])
        places[id] = _Node(centre, radius, name, numpy.array([widths[number], heights[number]]))
        marker, colour = _NODE_STYLES[graph.nodes[id].get("gender")]
        size = 2 * radius * (0.886 if marker == "s" else 1)  # A square with the circle's area.
        panel.plot(*centre, marker, ms=size, color=colour, mec="white", mew=0.6, zorder=3)
    return places


def _draw_edges(panel: Any, graph: networkx.DiGraph, places: dict[str, _Node]) -> None:
    edges = sorted(graph.edges(data="weight"), key=lambda edge: edge[2])
    for source, target, weight in edges:
        strength = (weight / max(edges[-1][2], 10)) ** 0.5
        start, end = places[source].centre, places[target].centre
        control_point = (start + end) / 2 + _BEND * (end - start)[::-1] * [1, -1]
        steps = numpy.linspace(0, 1, 200)[:, None]
        curve = (1 - steps) ** 2 * start + 2 * steps * (1 - steps) * control_point + steps**2 * end
        arrow = FancyArrowPatch(
            start,
            end,
            arrowstyle="-|>",
            connectionstyle=f"arc3,rad={_BEND}",
            shrinkA=places[source].find_clearance(curve),
            shrinkB=places[target].find_clearance(curve),
            mutation_scale=6 + 4 * strength,
            lw=0.2 + 2.4 * strength,
            color=str(0.75 - 0.5 * strength),
            joinstyle="miter",
        )
        panel.add_patch(arrow)


def draw_network(whole: networkx.DiGraph, title: str) -> Figure:
    figure = Figure(figsize=tuple(_SIZE / 72))
    figure.set_layout_engine("none")
    panel = figure.add_axes((0, 0, 1, 1), xlim=(0, _SIZE[0]), ylim=(0, _SIZE[1]))
    panel.axis("off")
    figure.suptitle(shorten(title, 70))
    if not whole:
        figure.text(0.5, 0.5, "nobody speaks", ha="center")
        return figure
    graph = _main_subgraph(whole, MAX_NODES)
    while (nodes := _draw_nodes(panel, graph)) is None:
        graph = _main_subgraph(whole, len(graph) - 1)
    _draw_edges(panel, graph, nodes)
    genders = {gender for _, gender in graph.nodes(data="gender")}
    legend = [
        Line2D([], [], ls="", marker=marker, color=colour, label=gender or "unknown")
        for gender, (marker, colour) in _NODE_STYLES.items()
        if gender in genders
    ]
    place: Any = {"loc": "lower center", "bbox_to_anchor": (0.5, 0.035), "handletextpad": 0.1}
    figure.legend(handles=legend, ncols=len(legend), frameon=False, **place)
    note = "Size: words spoken. Arrows: utterances."
    if len(graph) + len(graph.edges) < len(whole) + len(whole.edges):
        note += f" Shown are {len(graph)} of {len(whole):,} characters"
        note += f" and {len(graph.edges)} of {len(whole.edges):,} arrows."
    figure.text(0.5, 0.015, note, ha="center", color=GREY)
    return figure
