"""Shared by the tests of `review`: a small dialogue, and a session on it."""

import threading
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from unittest.mock import Mock, patch

from markup import from_markup

from spacy_stwr.cast import Character
from spacy_stwr.cli import main
from spacy_stwr.corrections.manual import list_answers
from spacy_stwr.formats import read_records
from spacy_stwr.review.server import listen, start_server
from spacy_stwr.review.session import Request, Session
from spacy_stwr.review.storage import ReviewFile
from spacy_stwr.schema import DISTINCT, Section, default_layers

FIRST = (
    "Eins\n\n[direct »Bleib doch!«] rief Botho.\n\n[direct »Nein.«]\n\n"
    "[direct »Warum nicht?«]\n\n😀 Lene fragte,\r\nob der Zug schon fort sei.\n\n"
)
SECOND = "Zwei\n\n[direct »Der Baron sagt, [indirect es regne].«]\n\n[direct »So?«]"
CAST = [
    Character("botho", "Botho", ["Botho", "Baron"], gender="male"),
    Character("lene", "Lene", ["Lene"], ["Mädchen"], gender="female"),
    Character("doerr", "Frau Dörr", ["Frau Dörr"], gender="female"),
]


def dialogue(id="dialog"):
    """Six stretches, all given to Botho, as a model might."""
    record = from_markup(FIRST + SECOND, id)
    for stretch, score in zip(record.stretches, [0.9, 0.4, 0.6, 0.5, 0.1, 0.7], strict=True):
        stretch.characters, stretch.addressees = ["botho"], ["lene"]
        stretch.medium, stretch.character_score, stretch.score = "speech", score, 1 - score / 2
    first, middle = record.stretches[0], record.text.index("Zwei")
    first.frames, first.cues, first.speakers = [(20, 31)], [(20, 24)], [(25, 30)]
    record.sections = [
        Section(0, middle - 2, "chapter", title="Eins"),
        Section(middle, len(record.text), "chapter", title="Zwei"),
    ]
    return replace(record, cast=list(CAST), annotated=default_layers(CAST))


class Answering:
    """An assistant whose work is plain to see: the next stretch goes to the edited one's addressee.

    It asks the `questions` whose characters are still there and have no answer.
    """

    questions = ()

    def __init__(self, record):
        pass

    def prepare(self, record):
        pass

    def update(self, before, after, is_settled):
        stretches = list(after.stretches)
        edited = [s for s in stretches if not any(s is old for old in before.stretches)]
        if len(edited) != 1 or len(after.cast) < len(before.cast):
            return stretches
        for index, (one, other) in enumerate(pairwise(after.stretches), 1):
            if one is edited[0] and not (other.is_given("characters") or is_settled(other)):
                others = [c.id for c in after.cast if c.id not in one.characters]
                stretches[index] = replace(other, characters=one.addressees or others[:1])
        return stretches

    def find_questions(self, record):
        ids = {character.id for character in record.cast}
        for question in self.questions:
            if question.id in ids and question.id not in list_answers(record, DISTINCT):
                yield question._replace(candidates=[id for id in question.candidates if id in ids])


def start_session(path, *records):
    return Session(list(records) or [dialogue()], ReviewFile(path), Answering)


def edit(session, kind, document=0, **values):
    """Make an edit, and return the record as the file then has it."""
    revision = session.drafts[document].revision
    session.change(document, Request(revision=revision, edit={"kind": kind, **values}))
    return list(read_records(session.file.path))[document]


@contextmanager
def serving(session):
    """Yield the link to the session's page."""
    with listen(0) as listener:
        server, link = start_server(session, listener)
        thread = threading.Thread(target=server.serve_forever, args=[0.02])
        thread.start()
        try:
            yield link
        finally:
            server.shutdown()
            thread.join()


def reviewed(*arguments):
    """Run `review` up to where it would serve its page, and return its session."""
    sessions = []

    def start(session, listener):
        sessions.append(session)
        return Mock(), "link"

    with patch("spacy_stwr.review.server.start_server", start), patch("gc.freeze"):
        assert main(["review", *map(str, arguments), "--no-browser"]) == 0
    return sessions[0]
