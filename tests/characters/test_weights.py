import json
from dataclasses import replace

import numpy
import pytest
import safetensors.numpy
from project import ROOT

import spacy_stwr
from spacy_stwr import StwrError
from spacy_stwr.characters.engine import BuiltInEngine, read_shipped_vocabulary
from spacy_stwr.characters.weights import CARD, NETWORKS, load_weights, read_shipped_weights
from spacy_stwr.engines.storage import read_files
from spacy_stwr.errors import StwrWarning
from spacy_stwr.german.words import split_words
from spacy_stwr.records import get_stretches

STORY = (ROOT / "examples/erzaehlung.txt").read_text("utf-8")
STORED = ROOT / "tests/stored/0.2.0/pipeline"


def attribute(nlp, weights):
    stretches = get_stretches(nlp(STORY, disable=["stwr_characters"]))
    return BuiltInEngine(weights).attribute(split_words(STORY), stretches, [])


def with_card(change):
    files = read_shipped_weights().to_files()
    change(card := json.loads(files[CARD]))
    return load_weights(files | {CARD: json.dumps(card).encode()}, origin="mine")


def test_features_are_read_by_name_and_not_by_place(nlp):
    weights = read_shipped_weights()
    expected, network = attribute(nlp, weights), weights.networks["dialogue"]
    arrays = network.arrays | {name: network.arrays[name][:, ::-1] for name in ("own", "direct")}
    weights.networks["dialogue"] = replace(network, own=network.own[::-1], arrays=arrays)
    found = attribute(nlp, weights)
    assert [s.characters for s in found.stretches] == [s.characters for s in expected.stretches]


def test_the_vocabulary_is_read_without_the_networks(monkeypatch):
    expected = read_shipped_weights().vocabulary.words
    monkeypatch.delattr(safetensors.numpy, "load")
    assert read_shipped_vocabulary().words == expected


def test_a_feature_that_this_release_lacks_is_named(nlp):
    weights = with_card(lambda card: card["features"]["dialogue"]["own"].__setitem__(0, "is_wise"))
    with pytest.raises(StwrError, match="'is_wise'"):
        attribute(nlp, weights)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda card: card["features"]["nouns"]["own"].pop(),
            "'nouns' does not match the features",
        ),
        (lambda card: card.update(format_version=1), "have format 1"),
        (lambda card: card.update(format_version=4), "have format 4"),
    ],
)
def test_weights_that_do_not_fit_are_refused(change, message):
    with pytest.raises(StwrError, match=f"mine: .*{message}"):
        with_card(change)


def test_format_2_keeps_its_dialogue_network_and_says_what_it_loses(tmp_path):
    files = read_files(STORED / "stwr_characters")
    with pytest.warns(StwrWarning, match="release 0.2"):
        nlp = spacy_stwr.load(STORED)
    network = nlp.get_pipe("stwr_characters").engine.weights.networks["dialogue"]
    stored = safetensors.numpy.load(files[NETWORKS])
    # In format 2, "is_named" was a candidate's first feature.
    own = network.arrays["own"]
    assert numpy.array_equal(own[:, network.own.index("is_named")], stored["dialogue.own"][:, 0])
    assert not own[:, network.own.index("may_be_meant")].any()
    assert numpy.array_equal(network.arrays["second"], stored["dialogue.second"])
    nlp.to_disk(tmp_path)
    assert json.loads((tmp_path / "stwr_characters" / CARD).read_bytes())["format_version"] == 3
    assert get_stretches(spacy_stwr.load(tmp_path)(STORY)) == get_stretches(nlp(STORY))
