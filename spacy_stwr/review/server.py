"""The web server of a review. It serves one user on this machine, and no static files."""

import io
import secrets
import socket
import threading
from functools import cache
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, jsonify, request, send_file
from pydantic import BaseModel, ValidationError
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from spacy_stwr.errors import OutputError, StwrError
from spacy_stwr.formats import write_stream
from spacy_stwr.formats.registry import XLSX
from spacy_stwr.review.session import Request, Session, StaleError
from spacy_stwr.review.view import DOWNLOADS, View, summarize

HOST = "127.0.0.1"
MAX_REQUEST_BYTES = 100_000
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _QuestionRequest(BaseModel):
    skipped: set[str]


def _guard(app: Flask, host: str, token: str) -> None:
    """Accept only requests that have the secret token and come from our own page."""

    @app.before_request
    def check() -> None:
        own = f"http://{host}"
        if request.headers.get("Host") != host or request.headers.get("Origin", own) != own:
            abort(403, f"This review only accepts requests from its own page, at {own}.")
        if not secrets.compare_digest(request.args.get("token", "").encode(), token.encode()):
            abort(
                403, "Open the complete link that `spacy-stwr review` printed when it last started."
            )

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response


def _explain_errors(app: Flask) -> None:
    """Send every error as a line of plain text, which the page shows unchanged."""

    def refuse(message: str, status: int) -> Response:
        return Response(message, status, mimetype="text/plain")

    @app.errorhandler(HTTPException)
    def http(error: HTTPException) -> Response:
        return refuse(error.description or error.name, error.code or 500)

    @app.errorhandler(ValidationError)
    def invalid(error: ValidationError) -> Response:
        first = error.errors()[0]
        return refuse(
            f"This is not a valid edit: {'.'.join(map(str, first['loc']))}: {first['msg']}.", 400
        )

    @app.errorhandler(StwrError)
    def ours(error: StwrError) -> Response:
        return refuse(str(error), {StaleError: 409, OutputError: 507}.get(type(error), 422))


def build_app(session: Session, host: str, token: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    _guard(app, host, token)
    _explain_errors(app)
    lock = threading.Lock()

    def document() -> int:
        index = request.args.get("document", session.last_document() + 1, type=int) - 1
        return (
            index if 0 <= index < len(session.drafts) else abort(404, "There is no such document.")
        )

    @cache
    def view(index: int) -> View:
        return View(session.drafts[index])

    @app.get("/")
    def page() -> str:
        with lock:
            index = document()
            session.drafts[index].prepare()
            texts = list(map(summarize, session.records))
            return view(index).page(texts=texts, number=index + 1, file=session.file.path.name)

    @app.get("/revision")
    def revision() -> dict[str, int]:
        return {"revision": session.drafts[document()].revision}

    @app.post("/question")
    def question() -> Response:
        sent = _QuestionRequest.model_validate_json(request.get_data())
        with lock:
            return jsonify(view(document()).question(sent.skipped))

    @app.post("/edit")
    def edit() -> Response:
        sent = Request.model_validate_json(request.get_data())
        with lock:
            index = document()
            before = session.drafts[index].version
            session.change(index, sent)
            response = jsonify(view(index).changes(before))
            if session.records[index].cast != before.record.cast:
                response.call_on_close(session.drafts[index].prepare)
        return response

    @app.get("/download/<format>")
    def download(format: str) -> Response:
        if format not in DOWNLOADS:
            abort(404, f"The formats are {', '.join(DOWNLOADS)}.")
        format, suffix = DOWNLOADS[format]
        name = session.file.path.stem + suffix
        columns = {"meta": session.columns} if format in ("csv", XLSX) else {}
        write_stream(session.records, stream := io.BytesIO(), format, Path(name), **columns)
        stream.seek(0)
        return send_file(stream, "application/octet-stream", True, name)

    return app


class _QuietHandler(WSGIRequestHandler):
    def log(self, type: str, message: str, *args: Any) -> None:
        """A log of the requests would hold the secret."""


def listen(port: int) -> socket.socket:
    """Listen on a local port. With 0, any free port is used."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise StwrError(f"Cannot listen on port {port}: {cause}. Choose another --port.") from None


def start_server(session: Session, listener: socket.socket) -> tuple[BaseWSGIServer, str]:
    """A server that is ready to `serve_forever`, and the link to its page."""
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    app = build_app(session, f"{HOST}:{port}", token)
    server = make_server(
        HOST, port, app, threaded=True, request_handler=_QuietHandler, fd=listener.fileno()
    )
    return server, f"http://{HOST}:{port}/?token={token}"
