"""What only the transformer engine has: a base model, an adapter and a cached export."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
import safetensors.numpy
import transformers
from huggingface_hub import constants
from thinc.api import Adam

from spacy_stwr import errors
from spacy_stwr.engines.builders import build_encoder
from spacy_stwr.engines.embedders import base_model
from spacy_stwr.engines.embedders.base_model import find_base_model
from spacy_stwr.engines.embedders.bert_files import read_vocabulary
from spacy_stwr.engines.embedders.embedder import Excerpt
from spacy_stwr.engines.embedders.encoder import Encoder
from spacy_stwr.engines.embedders.encoder_network import load_vocabulary
from spacy_stwr.errors import PipelineError

EXCERPT = Excerpt(["Er", "sagte", ",", "es", "regne", "."], in_quotation=False)


def trained_encoder(folder, lora_rank=4):
    encoder = build_encoder(str(folder), 32, lora_rank, 1)
    encoder.initialize()
    optimizer = Adam(0.03)
    for _ in range(5):
        vectors, backprop = encoder.begin_update([EXCERPT], drop=0.0)
        backprop([vectors[0] - numpy.linspace(-1, 1, 32, dtype="f")])
        encoder.finish_update(optimizer)
    return encoder


def reloaded(encoder):
    copy = build_encoder(**{key: v for key, v in encoder.config.items() if key != "@misc"})
    copy.from_files(encoder.to_files())
    return copy


@pytest.mark.parametrize("lora_rank", [4, 0])
def test_only_changes_are_stored_and_the_export_has_them(tiny_bert, lora_rank, monkeypatch):
    encoder = trained_encoder(tiny_bert, lora_rank)
    names = safetensors.numpy.load(encoder.to_files()["adapter.safetensors"])
    assert all(".layer.1." in name and ("lora" in name) == bool(lora_rank) for name in names)
    (exported,) = reloaded(encoder).predict([EXCERPT])
    monkeypatch.setenv("SPACY_STWR_PRECISION", "32")
    (exact,) = reloaded(encoder).predict([EXCERPT])
    (untrained,) = build_encoder(str(tiny_bert), 32, lora_rank, 1).predict([EXCERPT])
    assert 0 < abs(exported - exact).mean() < 0.1 * abs(untrained - exact).mean()


def test_the_export_is_built_once_when_two_want_it(tiny_bert, tmp_path, monkeypatch):
    monkeypatch.setenv("SPACY_STWR_CACHE", str(tmp_path))
    exports, build = [], Encoder._build_graph
    monkeypatch.setattr(Encoder, "_build_graph", lambda self: exports.append(1) or build(self))
    encoder = trained_encoder(tiny_bert)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda e: e.predict([EXCERPT])[0], map(reloaded, [encoder] * 2))
    assert (first == second).all()
    assert len(exports) == len(list(tmp_path.glob("*.onnx"))) == 1


def test_a_cache_that_cannot_be_written_is_named(tiny_bert, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SPACY_STWR_CACHE", str(tmp_path / "file"))
    with pytest.raises(PipelineError, match="Set SPACY_STWR_CACHE"):
        reloaded(trained_encoder(tiny_bert)).predict([EXCERPT])


def test_without_network_or_copy_the_error_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(PipelineError, match=r"could not be downloaded.*SPACY_STWR_BASE_MODEL"):
        find_base_model("deepset/gbert-base")


def test_a_local_folder_serves_as_the_base_model(tiny_bert, tmp_path, monkeypatch):
    copy = shutil.copytree(tiny_bert, tmp_path / "copy")
    monkeypatch.setenv("SPACY_STWR_BASE_MODEL", str(copy))
    assert find_base_model("deepset/gbert-base") == copy
    (copy / "model.safetensors").unlink()
    with pytest.raises(PipelineError, match=r"lacks model\.safetensors"):
        find_base_model("deepset/gbert-base")


def test_a_copy_that_would_be_lower_cased_is_refused(tiny_bert, tmp_path):
    copy = shutil.copytree(tiny_bert, tmp_path / "copy")
    (copy / "tokenizer_config.json").unlink()
    with pytest.raises(PipelineError, match=r"copy: .*lacks tokenizer_config\.json"):
        find_base_model(str(copy))


@pytest.mark.parametrize(
    "missing", ["tokenizer_config.json", "model.safetensors", "vocab.txt tokenizer.json"]
)
def test_a_half_filled_cache_is_completed(tiny_bert, tmp_path, monkeypatch, missing):
    cached = shutil.copytree(tiny_bert, tmp_path / "cached", ignore=lambda *_: missing.split())

    def download(name, *, local_files_only, **options):
        return (
            cached if local_files_only else shutil.copytree(tiny_bert, cached, dirs_exist_ok=True)
        )

    monkeypatch.setattr(base_model, "snapshot_download", download)
    assert all((find_base_model("deepset/gbert-base") / name).exists() for name in missing.split())


def test_a_missing_extra_is_named(tiny_bert, monkeypatch):
    encoder = build_encoder(str(tiny_bert), 32, 4, 1)
    monkeypatch.setattr(errors, "find_spec", lambda module: None)
    with pytest.raises(PipelineError, match=r"spacy-stwr\[accurate\]"):
        build_encoder("deepset/gbert-base", 768, 16, 4)
    assert encoder.predict([EXCERPT])[0].shape == (6, 32)
    with pytest.raises(PipelineError, match=r"spacy-stwr\[transformer\]"):
        encoder.initialize()


def test_only_the_first_start_reads_the_base_models_weights(tiny_bert, monkeypatch):
    encoder = reloaded(trained_encoder(tiny_bert))
    (first,) = encoder.predict([EXCERPT])
    monkeypatch.delattr(base_model, "fingerprint")
    assert (reloaded(encoder).predict([EXCERPT])[0] == first).all()


@pytest.mark.parametrize("left_out", ["tokenizer.json", "vocab.txt"])
def test_words_are_split_as_transformers_does(tiny_bert, tmp_path, left_out):
    folder = shutil.copytree(tiny_bert, tmp_path / "base", ignore=lambda *_: [left_out])
    ours, theirs = read_vocabulary(folder), load_vocabulary(folder)
    words = [" Laterne", " laterne", " Mühle", " Muhle", " ist's", " 語"]
    assert (ours[1:], [*map(ours.split, words)]) == (theirs[1:], [*map(theirs.split, words)])


def test_an_encoder_other_than_bert_is_exported_by_torch(tiny_bert, tmp_path, monkeypatch):
    folder = shutil.copytree(tiny_bert, tmp_path / "base")
    size = transformers.BertConfig.from_pretrained(folder).vocab_size
    config = transformers.DistilBertConfig(
        vocab_size=size, n_layers=2, n_heads=2, dim=32, hidden_dim=64
    )
    transformers.DistilBertModel(config).save_pretrained(folder)
    encoder = trained_encoder(folder)
    (exported,) = reloaded(encoder).predict([EXCERPT])
    monkeypatch.setenv("SPACY_STWR_PRECISION", "32")
    assert 0 < abs(exported - reloaded(encoder).predict([EXCERPT])[0]).mean() < 0.05


def test_other_weights_of_the_same_width_are_refused(tiny_bert, tmp_path):
    folder = shutil.copytree(tiny_bert, tmp_path / "base")
    encoder = reloaded(trained_encoder(folder))
    # The same encoder, saved with a head and so under other names, is no other.
    model = transformers.BertForMaskedLM.from_pretrained(tiny_bert)
    model.save_pretrained(folder)
    assert reloaded(encoder).predict([EXCERPT])[0].shape == (6, 32)
    model.bert.encoder.layer[0].output.dense.weight.data += 0.01
    model.save_pretrained(folder)
    with pytest.raises(PipelineError, match=r"base: this is not the .* other weights"):
        reloaded(encoder).predict([EXCERPT])
    (folder / "model.safetensors").write_bytes(b"cut off")
    with pytest.raises(PipelineError, match=r"model\.safetensors: these weights are damaged"):
        reloaded(encoder).predict([EXCERPT])


def test_a_released_adapter_is_held_to_the_pinned_model(tiny_bert, monkeypatch):
    monkeypatch.setenv("SPACY_STWR_BASE_MODEL", str(tiny_bert))
    encoder = build_encoder("deepset/gbert-base", 32, 4, 1)
    encoder.from_files({"adapter.safetensors": b""})
    with pytest.raises(
        PipelineError, match="not the deepset/gbert-base that the engine learned on"
    ):
        encoder.predict([EXCERPT])


def test_a_download_is_pinned_and_explained_if_it_breaks_off(monkeypatch):
    class RemoteProtocolError(Exception):
        """Like that of httpx, it is no OSError."""

    def break_off(name, *, revision, **options):
        revisions.append(revision)
        raise RemoteProtocolError

    revisions = []
    monkeypatch.setattr(base_model, "snapshot_download", break_off)
    with pytest.raises(PipelineError, match=r"downloaded \(RemoteProtocolError\).*try again"):
        find_base_model("deepset/gbert-base")
    assert [len(revision) for revision in revisions] == [40, 40]
