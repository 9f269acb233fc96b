"""Find a pretrained encoder: in a local folder, in the download cache, or on the model hub."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download
from safetensors import SafetensorError, safe_open

from spacy_stwr.errors import PipelineError

FOLDER_VARIABLE = "SPACY_STWR_BASE_MODEL"
_FILES = ["config.json", "tokenizer*", "special_tokens_map.json", "vocab.*", "merges.txt"]
_VOCABULARIES = ["vocab.txt", "vocab.json", "tokenizer.json"]
_WEIGHTS = "*.safetensors"
# The hub's commits of the models that our weights and published figures come from.
_REVISIONS = {
    "deepset/gbert-base": "d50cb1df9660ff2de1af8a5362d322b3d5a1a28a",
    "google-bert/bert-base-german-cased": "0b061b4f7ce140d10dce6b6bd8a77da8ec80931b",
}
# What `fingerprint` gives at that commit, for adapters that were stored without one.
FINGERPRINTS = {
    "deepset/gbert-base": "771ae03ebfa5e4e5d9a3c275222e804e256a4256a29b97d3d03573d6c147fdc7"
}


def list_weights(folder: Path) -> list[Path]:
    return sorted(folder.glob(_WEIGHTS))


def _find_missing(folder: Path) -> str | None:
    """A file that the folder lacks. Without its settings, a tokenizer lower-cases every word."""
    for names in (["config.json"], ["tokenizer_config.json"], _VOCABULARIES):
        if not any((folder / name).is_file() for name in names):
            return names[0]
    return None if any(path.is_file() for path in list_weights(folder)) else "model.safetensors"


def find_base_model(name: str) -> Path:
    """The folder with the encoder's files. A hub model downloads once, with a progress bar."""
    local = name if Path(name).is_dir() else os.environ.get(FOLDER_VARIABLE)
    if local:
        if missing := _find_missing(Path(local)):
            raise PipelineError(
                f"{local}: this is not a complete copy of {name}: it lacks {missing}."
            )
        return Path(local)
    # A download that broke off leaves a part of the files in the cache. Round two adds the rest.
    for cached in (True, False):
        try:
            found = snapshot_download(
                name,
                revision=_REVISIONS.get(name),
                allow_patterns=[*_FILES, _WEIGHTS],
                local_files_only=cached,
            )
        # A transfer that breaks off raises an error of whichever HTTP library the hub uses.
        except Exception as error:
            cause = type(error).__name__
            continue
        if not (missing := _find_missing(Path(found))):
            return Path(found)
        cause = f"it lacks {missing}"
    raise PipelineError(
        f"The base model {name} is not on this machine and could not be downloaded ({cause}). "
        f"Connect to the internet and try again, or copy the model's files into a folder and set "
        f"{FOLDER_VARIABLE} to that folder."
    )


def read_config(folder: Path) -> dict[str, Any]:
    return json.loads((folder / "config.json").read_bytes())


def read_limit(folder: Path) -> int:
    """How many pieces the encoder reads at a time."""
    return min(read_config(folder)["max_position_embeddings"], 512)


def find_encoder(name: str, width: int) -> Path:
    """Like `find_base_model`, for an encoder that must have this width."""
    folder = find_base_model(name)
    config = read_config(folder)
    if (found := config.get("hidden_size", config.get("dim"))) != width:
        raise PipelineError(f"{folder}: the encoder's width is {found}, not {width}.")
    return folder


def checksum(folder: Path) -> str:
    """Of the encoder's weights, so that nothing made from one is used with another."""
    digests = []
    for path in list_weights(folder):
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return " ".join(digests)


def stamp(folder: Path) -> str:
    """Changes when the weights' files do, and takes no time."""
    files = [(path.resolve(), path.stat()) for path in list_weights(folder)]
    return str([(path, status.st_size, status.st_mtime_ns) for path, status in files])


def fingerprint(folder: Path) -> str:
    """Of the encoder's matrices alone, so that a copy from `save_pretrained` has the same."""
    digests = []
    for path in list_weights(folder):
        try:
            tensors = safe_open(path, "np")
        except SafetensorError as error:
            raise PipelineError(
                f"{path}: these weights are damaged or truncated: {error}"
            ) from error
        with tensors:
            for name in tensors.keys():  # noqa: SIM118
                matrix = tensors.get_tensor(name)
                is_own = "embeddings." in name or "layer." in name
                if is_own and matrix.ndim == 2 and matrix.dtype.kind not in "iub":
                    digests.append(hashlib.sha256(matrix.astype("float32", copy=False)).digest())
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()
