import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from files import sheet_rows
from reviewing import serving, start_session

from spacy_stwr.errors import StwrError
from spacy_stwr.formats import OUTPUT_FORMATS
from spacy_stwr.review.server import listen

DELETE = json.dumps({"revision": 0, "edit": {"kind": "delete", "index": 0}})


@pytest.fixture
def link(tmp_path):
    with serving(start_session(tmp_path / "gold.jsonl")) as link:
        yield urlsplit(link)


def call(link, path, body=None, query=None, **headers):
    connection = HTTPConnection(link.netloc)
    query = link.query if query is None else query
    connection.request("POST" if body else "GET", f"{path}?{query}", body, headers)
    response = connection.getresponse()
    return response.status, response.read()


@pytest.mark.parametrize(
    "stranger",
    [
        {"query": ""},
        {"query": "token=%C3%A4"},
        {"Host": "example.invalid"},
        {"Origin": "http://example.invalid"},
        {"Origin": "null"},
    ],
    ids=str,
)
def test_only_the_link_and_the_own_page_get_in(link, stranger):
    assert link.hostname == "127.0.0.1"
    for path, body in [("/", None), ("/download/jsonl", None), ("/edit", DELETE)]:
        status, answer = call(link, path, body, **stranger)
        assert status == 403
        assert b"Botho" not in answer
    assert call(link, "/edit", DELETE, Origin=f"http://{link.netloc}")[0] == 200


def test_no_file_is_served(link):
    paths = ["/gold.jsonl", "/static/review.css", "/download/../gold.jsonl", "/download/epub"]
    assert {call(link, path)[0] for path in paths} == {404}
    assert call(link, "/", query=f"{link.query}&document=2")[0] == 404


def test_a_tab_that_is_behind_cannot_edit(link):
    assert [call(link, "/edit", DELETE)[0] for _ in range(2)] == [200, 409]
    assert len(json.loads(call(link, "/download/jsonl")[1])["spans"]) == 5


@pytest.mark.parametrize(
    ("body", "status"),
    [("{", 400), (DELETE.replace("0}", "-1}"), 400), (DELETE + " " * 100_000, 413)],
    ids=["broken", "negative", "long"],
)
def test_what_is_no_edit_is_refused(link, body, status):
    assert call(link, "/edit", body)[0] == status


def test_every_output_format_can_be_downloaded(link):
    for name in OUTPUT_FORMATS:
        status, content = call(link, f"/download/{name}")
        assert (status, bool(content)) == (200, True), name


def test_the_tables_can_be_downloaded_as_workbooks(link):
    stretches, script = (call(link, f"/download/{name}")[1] for name in ("xlsx", "script.xlsx"))
    assert "type" in sheet_rows(stretches)[0]
    assert sheet_rows(script)[0]["start_char"] == 0


def test_a_port_that_is_taken_is_named(link):
    with pytest.raises(StwrError, match=f"port {link.port}"):
        listen(link.port)
