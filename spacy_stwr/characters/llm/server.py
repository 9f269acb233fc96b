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
_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
# In seconds. A laptop may need many minutes for one answer.
_TO_CONNECT, _TO_ANSWER = 10, 3600
# The client waits between attempts for as long as a rate limit requires.
_RETRIES = 4
# Every tokenizer that we know produces at least as many tokens as there are such pieces.
_PIECE = re.compile(r"\w+|[^\w\s]+")
_TOO_LONG = re.compile(r"context[ _](length|size|window)|(prompt|input) is too long", re.IGNORECASE)
_NO_MODEL = re.compile(r"(invalid|unknown|no such) model|model.*not.(found|exist)", re.IGNORECASE)


class Reply(BaseModel):
    text: str = ""
    is_cut_off: bool = False
    is_refused: bool = False


def find_url() -> str | None:
    """The address is read at each use, so that no pipeline can hold one."""
    if not (url := os.environ.get(URL_VARIABLE, "").strip()):
        return None
    if "@" in url or "?" in url:
        raise PipelineError(
            f"The server's address must not contain '@' or '?'. "
            f"If you have an API key, set it in {KEY_VARIABLE}."
        )
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise PipelineError(f"{url!r} is not a valid server address. Use one {_EXAMPLE}.")
    return url


class Server:
    def __init__(self, model: str) -> None:
        if not (url := find_url()):
            raise PipelineError(
                f"No server is set for the language model {model!r}. Set its address, "
                f"{_EXAMPLE}, in {URL_VARIABLE} or with --llm-url."
            )
        self.url, self._model = url, model
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch("[!-~]*", self._key):
            raise PipelineError(
                f"{KEY_VARIABLE} contains a space or another character that is not valid in a key. "
                "Copy the key again."
            )
        require_extra("llm", "A language model", "openai")
        import openai

        # The text must not reach a host that the user has not named.
        transport = openai.DefaultHttpxClient(
            follow_redirects=False,
            trust_env=urlsplit(url).hostname not in _THIS_MACHINE,
            event_hooks={"request": [self._set_headers]},
        )
        self._client = openai.OpenAI(
            base_url=url,
            api_key="none",
            http_client=transport,
            timeout=openai.Timeout(_TO_ANSWER, connect=_TO_CONNECT),
            max_retries=_RETRIES,
        )
        self._sampling: dict[str, Any] = {"temperature": 0}

    def _set_headers(self, request: Any) -> None:
        """The client adds keys and other headers from OpenAI's variables, which are not for us."""
        for name in {*request.headers} - _HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    def close(self) -> None:
        self._client.close()

    def ask(self, request: Request) -> Reply:
        import openai

        schema: Any = {"name": "answer", "strict": True, "schema": request.schema}
        try:
            completion = self._client.chat.completions.create(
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
            # Reasoning models do not accept a temperature.
            if error.status_code == 400 and self._sampling and "temperature" in error.message:
                self._sampling = {}
                return self.ask(request)
            raise self._fail(self._explain(error.status_code, error.body)) from None
        except ValueError:
            completion = None  # It is no JSON.
        return self._read(completion, request)

    def _read(self, completion: Any, request: Request) -> Reply:
        if error := getattr(completion, "error", None):
            raise self._fail(self._explain(200, error))
        try:
            choice, seen = completion.choices[0], getattr(completion.usage, "prompt_tokens", None)
            reply = Reply(
                text=(choice.message.content or "").encode(errors="replace").decode(),
                is_cut_off=choice.finish_reason == "length",
                is_refused=bool(choice.message.refusal) or choice.finish_reason == "content_filter",
            )
        except (AttributeError, IndexError, TypeError, ValueError):
            raise self._fail(
                f"the answer is not a chat completion. Use the API's address, {_EXAMPLE}."
            ) from None
        least = len(_PIECE.findall(request.instructions + request.content))
        if seen and seen < 0.9 * least:
            raise self._fail(
                f"the server cut the request short: it read {seen:,} tokens, but at least "
                f"{least:,} were sent. {MORE_CONTEXT}"
            )
        return reply

    def _explain(self, status: int, body: object) -> str:
        message = str(body.get("message", body) if isinstance(body, dict) else body or "")
        message = message.replace(self._key, "…") if self._key else message
        said = f"The server's message: {' '.join(message.split())[:300]!r}"
        if status == 404 or (status != 401 and _NO_MODEL.search(str(body))):
            return (
                f"the server has no model {self._model!r}. Check the name, and that the address "
                f"ends in /v1. {said}"
            )
        # The server's message is left out here, because it may quote a part of the key.
        if status in (401, 403):
            problem = "does not accept the key in" if self._key else "needs an API key. Set it in"
            return f"the server {problem} {KEY_VARIABLE}."
        if status == 429:
            return (
                f"you have reached the server's rate limit or your quota. Try again later. {said}"
            )
        if status == 413 or _TOO_LONG.search(message):
            return f"the request is too long for the model. {MORE_CONTEXT} {said}"
        if 300 <= status < 400:
            return "the server redirects to another address. If you trust it, use that address."
        return f"the server returned an error (status {status}). {said}"

    def _fail(self, cause: str) -> PipelineError:
        """Every other input would meet the same error, so it ends the whole run."""
        return PipelineError(f"{self.url}: {cause}")
