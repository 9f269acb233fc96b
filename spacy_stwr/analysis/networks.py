"""Who speaks to whom, as a graph and in the files that Gephi opens."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import product
from typing import Any, BinaryIO

import networkx

from spacy_stwr.analysis.speakers import Tally, find_speeches
from spacy_stwr.formats.display.controls import as_label
from spacy_stwr.schema import Record

EDGE_COLUMNS = ("Source", "Target", "Weight", "Words")


def build_network(
    record: Record, types: Collection[str], media: Collection[str] = ()
) -> networkx.DiGraph:
    """A node for each speaker and addressee. An edge's `weight` is its number of utterances."""
    nodes: dict[str, Tally] = defaultdict(Tally)
    edges: dict[tuple[str, str], Tally] = defaultdict(Tally)
    addressed: set[str] = set()
    for speech in find_speeches(record, types, media):
        speakers, addressees = speech.stretch.characters, speech.stretch.addressees
        addressed.update(addressees)
        for id in speakers:
            nodes[id].add(speech)
        for source, target in product(speakers, addressees):
            if source != target:
                edges[source, target].add(speech)
    graph = networkx.DiGraph()
    for c in record.cast or ():
        if c.id in nodes or c.id in addressed:
            counts = {"utterances": nodes[c.id].utterances, "words": nodes[c.id].words}
            gender = {"gender": c.gender} if c.gender else {}
            graph.add_node(c.id, name=c.name, label=c.name, **gender, **counts)
    for pair, tally in sorted(edges.items(), key=lambda item: -item[1].utterances):
        count = tally.utterances
        graph.add_edge(*pair, weight=count, utterances=count, words=tally.words)
    return graph


def join_networks(graphs: Iterable[tuple[str, networkx.DiGraph]]) -> networkx.DiGraph:
    """Combine the networks of documents. The "Mutter" of one stays apart from that of another."""
    if len(graphs := list(graphs)) == 1:
        return graphs[0][1]
    joined, uses = networkx.DiGraph(), Counter[str]()
    for document, graph in graphs:
        uses[document] += 1
        prefix = document if uses[document] == 1 else f"{document}-{uses[document]}"
        graph = networkx.relabel_nodes(graph, {id: f"{prefix}/{id}" for id in graph})
        networkx.set_node_attributes(graph, prefix, "document")
        joined.update(graph)
    return joined


def distinct_labels(graph: networkx.DiGraph) -> dict[str, str]:
    """Each node's name, and its id too where another has that name."""
    names = dict(graph.nodes(data="name"))
    uses = Counter(names.values())
    return {id: name if uses[name] == 1 else f"{name} ({id})" for id, name in names.items()}


def edge_rows(graph: networkx.DiGraph) -> Iterator[dict[str, Any]]:
    """The heaviest edge first. Gephi makes the nodes of an edge list from its names."""
    labels = distinct_labels(graph)
    for source, target, data in sorted(graph.edges(data=True), key=lambda e: -e[2]["weight"]):
        values = (labels[source], labels[target], data["weight"], data["words"])
        yield dict(zip(EDGE_COLUMNS, values, strict=True))


def write_graph(graph: networkx.DiGraph, stream: BinaryIO, format: str) -> None:
    """Write "gexf" or "graphml". XML cannot hold the control characters that a name may."""
    graph = networkx.relabel_nodes(graph, as_label)
    for _, data in graph.nodes(data=True):
        data |= {key: as_label(value) for key, value in data.items() if isinstance(value, str)}
    {"gexf": networkx.write_gexf, "graphml": networkx.write_graphml_xml}[format](graph, stream)
