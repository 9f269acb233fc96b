import re
from contextlib import closing
from functools import cache

import llm_server
import pytest
from firefox import Firefox
from project import ROOT, tiny_crf, tiny_encoder, train

import spacy_stwr
from spacy_stwr.cli import main


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Keep the tests' exports out of the user's cache, and their texts from her server."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPACY_STWR_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("SPACY_STWR_LLM_URL", raising=False)
        patch.delenv("SPACY_STWR_LLM_KEY", raising=False)
        yield


@pytest.fixture(scope="session")
def shipped():
    """`spacy_stwr.load`, once for each engine."""
    return cache(spacy_stwr.load)


@pytest.fixture(scope="session")
def nlp(shipped):
    return shipped("compact")


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The project's small corpus, converted: train/, dev/ and test/."""
    source, folder = ROOT / "corpus/sample", tmp_path_factory.mktemp("sample")
    assert main(["convert", str(source / "split.tsv"), str(source), str(folder)]) == 0
    return folder


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """The folder of a randomly initialised BERT that knows the sample's words."""
    import transformers

    folder = tmp_path_factory.mktemp("bert")
    text = " ".join(path.read_text("utf-8") for path in (ROOT / "corpus/sample").glob("*.xml"))
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    words = special + sorted(set(re.findall(r"\w+|[^\w\s]", text)))
    (folder / "vocab.txt").write_text("\n".join(words), "utf-8")
    transformers.BertTokenizer.from_pretrained(folder, do_lower_case=False).save_pretrained(folder)
    transformers.set_seed(0)
    shape = {"num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    config = transformers.BertConfig(vocab_size=len(words), hidden_size=32, **shape)
    transformers.BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_transformer_folder(tiny_bert, sample, tmp_path_factory):
    """configs/transformer.cfg, trained on the sample with the tiny BERT."""
    settings = tiny_encoder(tiny_bert) | {"run.steps": 200}
    return train("transformer", sample, tmp_path_factory.mktemp("transformer"), settings)


@pytest.fixture(scope="session")
def tiny_transformer(tiny_transformer_folder):
    return spacy_stwr.load(tiny_transformer_folder)


@pytest.fixture(scope="session")
def tiny_crf_folder(tiny_bert, sample, tmp_path_factory):
    """For "flair" or "bert", that configuration of the BiLSTM-CRF, trained on the sample."""

    @cache
    def trained(embeddings):
        folder = tmp_path_factory.mktemp(embeddings)
        return train(tiny_crf(embeddings, folder, tiny_bert), sample, folder, {})

    return trained


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    """One Firefox for all tests, since it is slow to start."""
    with closing(Firefox(tmp_path_factory.mktemp("firefox"))) as running:
        yield running


@pytest.fixture
def model_server(monkeypatch, tmp_path):
    """A scripted language model at SPACY_STWR_LLM_URL, and an empty cache for its answers."""
    with llm_server.serving() as running:
        monkeypatch.setenv("SPACY_STWR_LLM_URL", running.url)
        monkeypatch.setenv("SPACY_STWR_CACHE", str(tmp_path / "cache"))
        yield running


@pytest.fixture(scope="session")
def llm():
    return spacy_stwr.load(llm="big")
