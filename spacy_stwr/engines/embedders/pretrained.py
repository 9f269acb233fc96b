"""What the embedders share whose weights `spacy-stwr pretrain` writes into one file."""

from abc import abstractmethod
from pathlib import Path

from safetensors import SafetensorError

from spacy_stwr.engines.embedders.embedder import Frozen
from spacy_stwr.engines.protocol import Files
from spacy_stwr.errors import PipelineError


class Pretrained(Frozen):
    """The file is read when training starts. From then on, the trained pipeline has a copy."""

    file_name: str

    def __init__(self, path: str) -> None:
        self._path, self._content = Path(path), b""

    @abstractmethod
    def _load(self, content: bytes) -> int:
        """Take over the weights, and return the width of the vectors that they give."""

    def initialize(self) -> None:
        try:
            self.from_files({self.file_name: self._path.read_bytes()})
        except (OSError, KeyError, ValueError, SafetensorError) as error:
            raise PipelineError(
                f"{self._path}: cannot use these embeddings ({error}). "
                "Make them with `spacy-stwr pretrain` and this config."
            ) from error

    def to_files(self) -> dict[str, bytes]:
        return {self.file_name: self._content}

    def from_files(self, files: Files) -> None:
        self._content = files[self.file_name]
        if (width := self._load(self._content)) != self.width:
            raise ValueError(f"their width is {width}, not {self.width}")
