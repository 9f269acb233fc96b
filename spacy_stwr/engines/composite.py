"""The base of a model that is trained and stored part by part."""

from collections.abc import Sequence
from typing import Protocol

from thinc.api import Optimizer

from spacy_stwr.engines.protocol import Files


class Part(Protocol):
    def finish_update(self, optimizer: Optimizer) -> None: ...

    def to_files(self) -> dict[str, bytes]: ...

    def from_files(self, files: Files) -> None: ...


class Composite:
    """No two of the parts may store a file of the same name."""

    _parts: Sequence[Part]

    def finish_update(self, optimizer: Optimizer) -> None:
        for part in self._parts:
            part.finish_update(optimizer)

    def to_files(self) -> dict[str, bytes]:
        return {name: file for part in self._parts for name, file in part.to_files().items()}

    def from_files(self, files: Files) -> None:
        for part in self._parts:
            part.from_files(files)
