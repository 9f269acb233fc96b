"""Keep every answer on disk, so that none is paid for twice."""

import hashlib
import json
import logging
import os
import threading
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from spacy_stwr.characters.llm.prompts import Request
from spacy_stwr.characters.llm.server import Reply, Server
from spacy_stwr.environment import CACHE_VARIABLE, find_cache
from spacy_stwr.errors import PipelineError

# Unless a program sets up logging otherwise, Python prints its warnings to standard error.
LOGGER = logging.getLogger("spacy_stwr.llm")


def describe_sending(model: str, url: str, *, characters: int, documents: int = 1) -> str:
    """Say where the text is sent, and estimate the tokens (for a novel and Mistral's tokenizer)."""
    read, written = (
        f"{float(f'{tokens:.2g}'):,.0f}"
        for tokens in (characters * 0.5 + documents * 700, characters * 0.14 + documents * 100)
    )
    return (
        f"Sending the text to {model} at {url}: about {read} tokens, plus {written} tokens for "
        "the answers. Passages whose answers are in the cache are not sent again."
    )


class CachedServer:
    """Answers one document's requests from the cache, and connects only when it has to."""

    def __init__(self, model: str, characters: int) -> None:
        self.model, self._characters = model, characters
        self._server: Server | None = None

    def _find_path(self, request: Request) -> Path:
        digest = hashlib.sha256(json.dumps([self.model, request]).encode()).hexdigest()
        return find_cache() / "answers" / f"{digest}.json"

    def _connect(self) -> Server:
        if not self._server:
            self._server = Server(self.model)
            LOGGER.warning(
                describe_sending(self.model, self._server.url, characters=self._characters)
            )
        return self._server

    def ask(self, request: Request) -> Reply:
        path = self._find_path(request)
        temporary = path.with_suffix(f".{os.getpid()}-{threading.get_ident()}.part")
        try:
            if known := _read(path):
                return known
            # Before anything is paid for, make sure that the answer can be kept.
            path.parent.mkdir(parents=True, exist_ok=True)
            temporary.touch()
            temporary.unlink()
            reply = self._connect().ask(request)
            # Another process may have sent the same request. All of them use the first answer.
            if known := _read(path):
                return known
            temporary.write_text(reply.model_dump_json(), "utf-8")
            temporary.replace(path)
        except OSError as error:
            raise PipelineError(
                f"{path.parent}: cannot save the language model's answers ({error.strerror}). "
                f"Set {CACHE_VARIABLE} to a folder that you can write to."
            ) from error
        return reply

    def forget(self, request: Request) -> None:
        with suppress(OSError):
            self._find_path(request).unlink()

    def close(self) -> None:
        if self._server:
            self._server.close()


def _read(path: Path) -> Reply | None:
    with suppress(FileNotFoundError, ValidationError):
        return Reply.model_validate_json(path.read_bytes())
    return None
