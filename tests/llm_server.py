"""A scripted server for the language model's tests, and a story that it can answer."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from spacy_stwr.characters.llm.prompts import CHECK

PEOPLE = {"Anna": "female", "Karl": "male", "Marie": "female", "Otto": "male"}
_WALK = "Der Weg führte lange am Fluß entlang und dann über die kahlen Felder zum Dorf. "


def write_story(scenes, walk=0):
    """In each scene, two speeches have a name in their frame. The third is the second one's too."""
    names, paragraphs = list(PEOPLE), []
    for scene in range(scenes):
        one, other = names[scene % 4], names[(scene + 1) % 4]
        paragraphs += [f"{one} ging zu {other}. {_WALK * walk}".strip()]
        paragraphs += [f"»Es sind {scene} Tage«, sagte {one}.", f"»Wo warst du?« fragte {other}."]
        paragraphs += ["»Komm mit!«"]
    return "\n\n".join(paragraphs)


def list_speakers(scenes):
    names = list(PEOPLE)
    return [names[(scene + turn) % 4] for scene in range(scenes) for turn in (0, 1, 1)]


def describe(name, id=None, **values):
    entry = {"id": id or name.lower(), "name": name, "names": [name], "descriptions": []}
    return entry | {"gender": PEOPLE.get(name, "unknown"), "narrator": False, "note": ""} | values


def read_well(content):
    """The right answer for a part of `write_story`, or for the last request."""
    if "Passage" not in content:
        return {"check": CHECK, "same": []}
    passage, stretches = content.partition("Passage")[2], {}
    for match in re.finditer(r"\[(\d+)[^|]*\|", passage):
        pair = re.findall(r"(\w+) ging zu (\w+)", passage[: match.start()]) or [("Anna", "Karl")]
        by, to = pair[-1] if passage[match.end() :].startswith("„Es sind") else pair[-1][::-1]
        stretches[match[1]] = {"by": [by.lower()], "to": [to.lower()]}
    return {"check": CHECK, "characters": list(map(describe, PEOPLE)), "stretches": stretches}


def completion(answer, *, finish="stop", refusal=None, tokens=None):
    content = answer if answer is None or isinstance(answer, str) else json.dumps(answer)
    message = {"role": "assistant", "content": content, "refusal": refusal}
    body = {"choices": [{"index": 0, "finish_reason": finish, "message": message}]}
    return 200, body | ({"usage": {"prompt_tokens": tokens}} if tokens else {}), {}


def failure(status, message, headers=None, **more):
    return (
        status,
        {"error": {"message": message, **more}},
        {"retry-after-ms": "1", **(headers or {})},
    )


class Server(ThreadingHTTPServer):
    """`script` gets the right answer, and gives an answer, a `completion` or a `failure`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.headers, self.script = [], [], lambda answer: answer

    @property
    def contents(self):
        return [request["messages"][1]["content"] for request in self.requests]

    def handle_error(self, request, client_address):
        pass  # A client that is killed breaks its connection.


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.headers.append(self.headers)
        result = self.server.script(read_well(request["messages"][1]["content"]))
        status, body, headers = result if isinstance(result, tuple) else completion(result)
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        own = {"Content-Type": "application/json", "Content-Length": str(len(data))}
        for name, value in (own | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving():
    with Server() as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.02])
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
