"""Against a real llama-server, with a model that is far too small for the task."""

import json
import os
import shutil
import socket
import subprocess
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from commands import wait_until
from llm_server import describe, write_story

from spacy_stwr import StwrError
from spacy_stwr.characters.llm import prompts
from spacy_stwr.characters.llm.server import Server

MODEL, KEY = "HuggingFaceTB/SmolLM2-135M-Instruct", "sk-test"
EXAMPLE = {
    "check": prompts.CHECK,
    "characters": [describe("Max", "x")],
    "stretches": {number: {"by": ["x"], "to": []} for number in "123"},
}
# So small a model would list one character until its context is full. It gets a short answer to
# imitate, in the last turn before its own.
TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "<|im_start|>user\nAnswer like this: "
    + json.dumps(EXAMPLE).replace("}}", "} }")
    + ' or {"check": "", "same": []}<|im_end|>\n'
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
pytestmark = pytest.mark.skipif(
    not (shutil.which("llama-server") or os.getenv("CI")), reason="needs llama-server"
)


def write_gguf(path):
    """llama.cpp's own converter is not among its programs."""
    import gguf
    from huggingface_hub import snapshot_download
    from safetensors.torch import load_file

    folder = Path(snapshot_download(MODEL, allow_patterns=["*.json", "model.safetensors"]))
    config, tokenizer = (
        json.loads((folder / f"{name}.json").read_bytes()) for name in ("config", "tokenizer")
    )
    heads = {"q": config["num_attention_heads"], "k": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q"])
    writer.add_head_count_kv(heads["k"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    ids, special = tokenizer["model"]["vocab"], {t["content"] for t in tokenizer["added_tokens"]}
    tokens, kinds = sorted(ids, key=ids.get), gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if t in special else kinds.NORMAL for t in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(TEMPLATE)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(folder / "model.safetensors").items():
        array, kind = tensor.float().numpy(), gguf.GGMLQuantizationType.F32
        # The two libraries pair a head's rows differently for the rotary embedding.
        if count := heads.get(name.split(".")[-2].removesuffix("_proj")):
            array = array.reshape(count, 2, -1, array.shape[1]).swapaxes(1, 2).reshape(array.shape)
        if array.ndim == 2:
            kind = gguf.GGMLQuantizationType.Q8_0
        own = names.get_name(name, try_suffixes=[".weight"])
        writer.add_tensor(own, gguf.quantize(array, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    write_gguf(path := tmp_path_factory.mktemp("llama") / "tiny.gguf")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = f"--port {port} --api-key {KEY} --ctx-size 3072 --parallel 1 --threads 1 -n 400"
    call = ["llama-server", "--model", path, *options.split()]
    with subprocess.Popen(call, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:

        def is_ready():
            assert process.poll() is None
            with suppress(OSError):
                return build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/health")

        try:
            wait_until(is_ready)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


@pytest.fixture(autouse=True)
def named(url, monkeypatch, tmp_path):
    monkeypatch.setenv("SPACY_STWR_LLM_URL", url)
    monkeypatch.setenv("SPACY_STWR_LLM_KEY", KEY)
    monkeypatch.setenv("SPACY_STWR_CACHE", str(tmp_path))


def test_the_server_holds_the_model_to_both_schemas():
    server = Server("tiny")
    request = prompts.ask_about_part([], "[1|„Ja“], sagte Anna. [2|„Nein.“]", 2)
    assert [*prompts.PartAnswer.model_validate_json(server.ask(request).text).stretches] == [
        "1",
        "2",
    ]
    request = prompts.ask_for_duplicates([{"id": "anna"}, {"id": "karl"}])
    assert json.loads(server.ask(request).text).keys() == {"check", "same"}


def test_a_weak_model_is_noticed(llm):
    with pytest.raises(StwrError, match=r"too weak.*built-in engine will do better"):
        llm(write_story(4))


def test_a_request_that_overflows_the_context_is_an_error(llm):
    with pytest.raises(StwrError, match=r"too long for the model.*--ctx-size"):
        llm(write_story(8, walk=20))


def test_a_wrong_key_is_an_error(llm, monkeypatch):
    monkeypatch.setenv("SPACY_STWR_LLM_KEY", "sk-other")
    with pytest.raises(StwrError, match="does not accept the key"):
        llm(write_story(1))
