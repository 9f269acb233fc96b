from dataclasses import replace
from pathlib import Path

import networkx
import pytest
from commands import results
from talks import ANNA, PAUL, WIRT, cells, store, talk


@pytest.mark.parametrize("format", ["gexf", "graphml"])
def test_the_network_opens_with_networkx(cli, format):
    store(
        "a.jsonl", replace(talk(), cast=[ANNA, replace(WIRT, name="<Wirt>\x1b", gender=None), PAUL])
    )
    assert cli("network", "a.jsonl", "-o", f"a.{format}", "--plot", "a.svg") == (0, "", [])
    graph = getattr(networkx, f"read_{format}")(f"a.{format}")
    assert dict(graph.nodes(data="label")) == {"anna": "Anna Berg", "wirt": "<Wirt>\ufffd"}
    assert list(graph.edges(data="words")) == [("anna", "wirt", 8), ("wirt", "anna", 3)]
    assert (graph.edges["anna", "wirt"]["weight"], graph.nodes["anna"]["utterances"]) == (2, 2)


def test_a_pipe_gets_the_edges_by_name(cli):
    assert cli("network", store("a.jsonl", talk())).out.splitlines() == [
        "\ufeffSource,Target,Weight,Words",
        "Anna Berg,Wirt,2,8",
        "Wirt,Anna Berg,1,3",
    ]


def test_the_characters_of_two_documents_stay_apart(cli):
    inputs = [store(f"{name}.jsonl", talk(name)) for name in "ab"]
    assert cells(cli("network", *inputs).out, "Source")[:2] == [
        ("Anna Berg (a/anna)",),
        ("Anna Berg (b/anna)",),
    ]
    assert cli("network", *inputs, "-o", "out/").status == 0
    assert cli("network", "a.jsonl", "-o", "out/", "--to", "csv").status == 0
    assert results(Path("out")) == ["a.network.csv", "a.network.gexf", "b.network.gexf"]


def test_an_unknown_suffix_is_refused(cli):
    status, _, (error,) = cli("network", "a.txt", "-o", "a.png")
    assert status == 2
    assert error.endswith("The file name must end in .gexf or .graphml or .csv or .xlsx.")
