from functools import partial
from itertools import pairwise, product

import numpy
import pytest
import torch
from gensim.models import FastText as Trainer
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_stwr.engines.crf.cache import FILE_VARIABLE, Cache
from spacy_stwr.engines.crf.chunks import find_cuts, plan_chunks
from spacy_stwr.engines.crf.field import Field
from spacy_stwr.engines.crf.network import BinaryTagger
from spacy_stwr.engines.embedders.character_models import Characters, LanguageModels
from spacy_stwr.engines.embedders.embedder import Excerpt
from spacy_stwr.engines.embedders.fasttext import FastText, save_vectors
from spacy_stwr.errors import PipelineError
from spacy_stwr.german.words import split_words


def brute_force(field, emissions):
    """The probability of every path of tags."""
    paths = list(product(range(emissions.shape[1]), repeat=len(emissions)))
    scores = [
        field.first[path[0]]
        + sum(emissions[word, tag] for word, tag in enumerate(path))
        + sum(field.transitions[a, b] for a, b in pairwise(path))
        + field.last[path[-1]]
        for path in paths
    ]
    return dict(zip(paths, torch.stack(scores).softmax(0).tolist(), strict=True))


@pytest.mark.parametrize("tags", [2, 3])
def test_the_crf_agrees_with_brute_force(tags):
    torch.manual_seed(0)
    field, lengths = Field(tags), [4, 1, 3]
    for parameter in field.parameters():
        torch.nn.init.normal_(parameter)
    emissions = torch.randn(3, 4, tags)
    mask = torch.arange(4) < torch.tensor(lengths)[:, None]
    allowed = torch.nn.functional.one_hot(torch.randint(tags, (3, 4)), tags).bool()
    allowed[0, 2] = True
    marginals, losses = field.marginals(emissions, mask), field.loss(emissions, mask, allowed)
    for row, length in enumerate(lengths):
        paths = brute_force(field, emissions[row, :length])
        right = sum(p for path, p in paths.items() if allowed[row, range(length), path].all())
        assert losses[row].item() == pytest.approx(-numpy.log(right), abs=1e-4)
        for word, tag in product(range(length), range(tags)):
            wanted = sum(p for path, p in paths.items() if path[word] == tag)
            assert marginals[row, word, tag].item() == pytest.approx(wanted, abs=1e-5)


def test_a_chunk_does_not_depend_on_its_batch():
    torch.manual_seed(0)
    tagger = BinaryTagger(inputs=5, hidden=4, depth=2)
    short, long = (torch.randn(length, 5).numpy() for length in (3, 9))
    assert numpy.allclose(tagger.predict([short])[0], tagger.predict([short, long])[0], atol=1e-6)


@pytest.mark.parametrize(
    ("overlap", "expected"),
    [
        (0, [(0, 7), (7, 12), (12, 22), (22, 27)]),
        (5, [(0, 7), (4, 12), (12, 22), (22, 27)]),
    ],
)
def test_chunks_cut_only_a_sentence_that_is_too_long(overlap, expected):
    chunks = plan_chunks([4, 7, 12, 25], 27, size=10, overlap=overlap)
    assert [chunk[:2] for chunk in chunks] == expected


@settings(derandomize=True, max_examples=200, database=None)
@given(st.lists(st.integers(1, 14), max_size=12), st.integers(0, 9))
def test_kept_parts_tile_the_text(sentences, overlap):
    edges = numpy.cumsum([0, *sentences]).tolist()
    chunks = plan_chunks(edges, edges[-1], size=10, overlap=overlap)
    assert [word for c in chunks for word in range(c.keep_start, c.keep_end)] == [*range(edges[-1])]
    assert all(c.end - c.start <= 10 and 0 <= c.keep_start - c.start <= overlap for c in chunks)
    if max(sentences, default=0) <= 10:
        assert {edge for chunk in chunks for edge in chunk} <= {*edges}


def test_a_docs_own_sentences_go_before_the_rule(nlp):
    text = "Er kam . Sie ging"
    own = Doc(nlp.vocab, text.split(), sent_starts=[True, True, False, False, False])
    assert find_cuts(own, split_words(text)) == [0, 1]
    assert find_cuts(nlp.make_doc(text), split_words(text)) == [0, 3]


@pytest.fixture
def fasttext(tmp_path):
    trained = Trainer([["sagte", "fragte"]], vector_size=8, min_count=1, bucket=50).wv
    path = tmp_path / "vectors"
    path.write_bytes(save_vectors(trained.index_to_key, trained.vectors, trained.vectors_ngrams))
    embedder = FastText(path=str(path), width=8)
    embedder.initialize()
    return embedder, trained


@pytest.mark.parametrize("form", ["sagte", "äußerte", "„"])
def test_fasttext_agrees_with_gensim_also_on_unknown_words(fasttext, form):
    embedder, trained = fasttext
    assert numpy.allclose(embedder.look_up(form), trained[form], atol=1e-4)


@pytest.mark.parametrize(("name", "cause"), [("vectors", "width is 8"), ("none", "No such file")])
def test_wrong_embeddings_are_named(fasttext, tmp_path, name, cause):
    with pytest.raises(PipelineError, match=f"{name}: .*{cause}.*spacy-stwr pretrain"):
        FastText(path=str(tmp_path / name), width=9).initialize()


def test_each_character_model_reads_one_side_of_a_word():
    embedder = Characters(path="", hidden=8)
    embedder.from_files({embedder.file_name: LanguageModels("abc ", 8).to_safetensors()})
    chunks = [["a", "bb", "c"], ["a", "bb", "aaa", "ü"], ["cc", "bb", "c"]]
    plain, other_end, other_start = (
        v[1] for v in embedder.predict([Excerpt(c, False) for c in chunks])
    )

    alike = partial(numpy.allclose, atol=1e-6)

    assert (alike(plain[:8], other_end[:8]), alike(plain[8:], other_end[8:])) == (True, False)
    assert (alike(plain[:8], other_start[:8]), alike(plain[8:], other_start[8:])) == (False, True)


def test_a_chunk_is_embedded_once_for_all_runs(fasttext, tmp_path, monkeypatch):
    embedder, _ = fasttext
    monkeypatch.setenv(FILE_VARIABLE, str(tmp_path / "cache"))
    (first,) = Cache(embedder).embed([["er", "sagte"]])
    asked, look_up = [], embedder.look_up
    monkeypatch.setattr(embedder, "look_up", lambda form: asked.append(form) or look_up(form))
    _, again = Cache(embedder).embed([["sie"], ["er", "sagte"]])
    assert (asked, again.tolist()) == (["sie"], first.tolist())
