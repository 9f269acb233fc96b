"""Find a pretrained encoder: in a local folder, in the download cache, or on the model hub."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download
from huggingface_hub.errors import HFValidationError

from spacy_stwr.errors import PipelineError

FOLDER_VARIABLE = "SPACY_STWR_BASE_MODEL"
_FILES = ["config.json", "tokenizer*", "special_tokens_map.json", "vocab.*", "merges.txt"]
_WEIGHTS = "*.safetensors"


def _is_complete(folder: Path) -> bool:
    return (folder / "config.json").is_file() and any(folder.glob(_WEIGHTS))


def find_base_model(name: str) -> Path:
    """The folder with the encoder's files. A hub model downloads once, with a progress bar."""
    local = name if Path(name).is_dir() else os.environ.get(FOLDER_VARIABLE)
    if local:
        if not _is_complete(Path(local)):
            raise PipelineError(
                f"{local}: this is no copy of {name}: it lacks config.json or model.safetensors."
            )
        return Path(local)
    cause: object = "it has no weights in the safetensors format"
    for cached in (True, False):
        try:
            found = snapshot_download(
                name, allow_patterns=[*_FILES, _WEIGHTS], local_files_only=cached
            )
        except (OSError, HFValidationError) as error:
            cause = type(error).__name__
            continue
        if _is_complete(Path(found)):
            return Path(found)
    raise PipelineError(
        f"The base model {name} is not on this machine and could not be downloaded ({cause}). "
        f"Connect to the internet once, or copy the model's files into a folder and set "
        f"{FOLDER_VARIABLE} to that folder."
    )


def read_config(folder: Path) -> dict[str, Any]:
    return json.loads((folder / "config.json").read_bytes())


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
    for path in sorted(folder.glob(_WEIGHTS)):
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return " ".join(digests)
