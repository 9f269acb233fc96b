from dataclasses import replace
from pathlib import Path

import pytest
from markup import from_markup

from spacy_stwr.corrections.manual import confirmed
from spacy_stwr.errors import StwrWarning
from spacy_stwr.schema import DEFAULT_LAYERS, MEDIUM, TYPES
from spacy_stwr.training.gold import choose_gold

STORY = from_markup("Er kam. [direct »Ich war fort.«]")
PREDICTED = replace(STORY, provenance={"weights": "model"})


def test_layers_that_the_page_cannot_change_are_no_gold():
    reviewed = replace(STORY, stretches=list(map(confirmed, STORY.stretches)))
    gold = choose_gold([(Path("a"), STORY), (Path("b"), reviewed)])
    assert [record.annotated for record in gold] == [DEFAULT_LAYERS, (*TYPES, MEDIUM)]


def test_a_models_output_is_gold_only_where_it_is_checked():
    checked = replace(PREDICTED, checked=[(0, 7)])
    with pytest.warns(StwrWarning, match="a: document 'example' is a model's output"):
        assert choose_gold([(Path("a"), PREDICTED), (Path("b"), checked)]) == [checked]


@pytest.mark.parametrize("selection", ["--level 1", "--character Anna", "--medium thought"])
def test_filtered_gold_is_no_gold(selection):
    filtered = replace(STORY, provenance={"selection": selection})
    with pytest.warns(StwrWarning, match=f"was filtered with {selection}"):
        assert choose_gold([(Path("a"), filtered), (Path("b"), STORY)]) == [STORY]
