"""Send a request to the server that the user has named, and explain what goes wrong."""

import os
import re
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel

from spacy_stwr.characters.llm.prompts import Request
from spacy_stwr.errors import PipelineError, require_extra

URL_VARIABLE, KEY_VARIABLE = "SPACY_STWR_LLM_URL", "SPACY_STWR_LLM_KEY"
MORE_CONTEXT = (
    "Give the model a context of 32,768 tokens, with --ctx-size in llama.cpp or "
    "OLLAMA_CONTEXT_LENGTH in Ollama."
)
_EXAMPLE = "such as http://localhost:11434/v1"
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
# In seconds. A laptop may need many minutes for one answer.
_TO_CONNECT, _TO_ANSWER = 10, 3600
# The client waits between its tries, for as long as a rate limit asks.
_RETRIES = 4
# No tokenizer that we know makes fewer tokens of a text than it has of these.
_PIECE = re.compile(r"\w+|[^\w\s]+")
_TOO_LONG = re.compile(r"context[ _](length|size|window)|too long", re.IGNORECASE)


class Reply(BaseModel):
    text: str = ""
    is_cut_off: bool = False
    is_refused: bool = False


def find_url() -> str | None:
    """The address is read at each use, so that no pipeline can hold one."""
    if not (url := os.environ.get(URL_VARIABLE, "").strip()):
        return None
    if "@" in url or "?" in url:
        raise PipelineError(f"The server's address must hold no key. Put that into {KEY_VARIABLE}.")
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise PipelineError(f"{url!r} is no address of a server, {_EXAMPLE}.")
    return url


class Server:
    def __init__(self, model: str) -> None:
        if not (url := find_url()):
            raise PipelineError(
                f"No server is named for the language model {model!r}. Give its address, "
                f"{_EXAMPLE}, in {URL_VARIABLE} or with --llm-url."
            )
        self.url, self._model = url, model
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch("[!-~]*", self._key):
            raise PipelineError(f"{KEY_VARIABLE} has a space or another character that no key has.")
        require_extra("llm", "A language model", "openai")
        import openai

        # Each of these keeps the client from taking a value from its own variables, or from
        # sending the text to a host that the user has not named.
        is_local = urlsplit(url).hostname in _THIS_MACHINE
        self._client = openai.OpenAI(
            base_url=url,
            api_key=self._key or "none",
            admin_api_key="",
            default_headers={"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit},  # type: ignore[dict-item]
            http_client=openai.DefaultHttpxClient(follow_redirects=False, trust_env=not is_local),
            timeout=openai.Timeout(_TO_ANSWER, connect=_TO_CONNECT),
            max_retries=_RETRIES,
        )
        self._sampling: dict[str, Any] = {"temperature": 0}

    def close(self) -> None:
        self._client.close()

    def ask(self, request: Request) -> Reply:
        import openai

        schema: Any = {"name": "answer", "strict": True, "schema": request.schema}
        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=self._model,
                messages=[
                    {"role": "system", "content": request.instructions},
                    {"role": "user", "content": request.content},
                ],
                response_format={"type": "json_schema", "json_schema": schema},
                **self._sampling,
            )
        except openai.APIConnectionError as error:
            raise self._fail(
                f"the server does not answer ({error.__cause__ or error}). Is it running?"
            ) from None
        except openai.APIStatusError as error:
            if error.code == "content_filter":
                return Reply(is_refused=True)
            # Models that think first allow no temperature.
            if error.status_code == 400 and self._sampling and "temperature" in error.message:
                self._sampling = {}
                return self.ask(request)
            raise self._fail(self._explain(error.status_code, error.body)) from None
        return self._read(response, request)

    def _read(self, response: Any, request: Request) -> Reply:
        try:
            completion = response.parse()
            choice, seen = completion.choices[0], getattr(completion.usage, "prompt_tokens", None)
            reply = Reply(
                text=choice.message.content or "",
                is_cut_off=choice.finish_reason == "length",
                is_refused=bool(choice.message.refusal) or choice.finish_reason == "content_filter",
            )
        except (AttributeError, IndexError, TypeError, ValueError):
            raise self._fail(
                f"the answer is no chat completion. Check the address, which is one {_EXAMPLE}."
            ) from None
        least = len(_PIECE.findall(request.instructions + request.content))
        if seen and seen < 0.9 * least:
            raise self._fail(
                f"the server cut the request short: it read {seen:,} tokens of more than "
                f"{least:,}. {MORE_CONTEXT}"
            )
        return reply

    def _explain(self, status: int, body: object) -> str:
        message = str(body.get("message", body) if isinstance(body, dict) else body or "")
        message = message.replace(self._key, "…") if self._key else message
        said = f"It says: {' '.join(message.split())[:300]!r}"
        # What a server says of a key may hold a part of it.
        if status in (401, 403):
            problem = "does not accept the key in" if self._key else "wants a key. Put it into"
            return f"the server {problem} {KEY_VARIABLE}."
        if status == 429:
            return f"the server's rate limit or your quota is reached. Try again later. {said}"
        if status == 413 or _TOO_LONG.search(message):
            return f"the request is too long for the model. {MORE_CONTEXT} {said}"
        if status == 404 or (status == 400 and self._model in message):
            return (
                f"the server has no model {self._model!r} for this request. Check the name, and "
                f"that the address ends in /v1. {said}"
            )
        if 300 <= status < 400:
            return "the server points to another address. If you trust that one, name it instead."
        return f"the server answers with the error {status}. {said}"

    def _fail(self, cause: str) -> PipelineError:
        """Every other input would meet the same error, so it ends the whole run."""
        return PipelineError(f"{self.url}: {cause}")
