"""Find a pretrained encoder: in a local folder, in the download cache, or on the model hub."""

import os
from pathlib import Path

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
    local = os.environ.get(FOLDER_VARIABLE) or (name if Path(name).is_dir() else None)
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
