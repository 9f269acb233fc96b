import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markup import from_markup
from talks import talk

from spacy_stwr.formats.display.terminal import write_text
from spacy_stwr.formats.nesting import nest
from spacy_stwr.schema import Record, Stretch


class Terminal(io.BytesIO):
    def isatty(self):
        return True


def written(*records, stream=io.BytesIO):
    write_text(records, output := stream())
    return output.getvalue().decode()


@pytest.mark.parametrize(
    "marked",
    [
        "Es regnete.\r\n",
        "[direct »Ja.«][direct »Nein.«]\n",
        "[direct »Er fragte, [indirect ob sie [reported bete]].«] rief sie.\n",
    ],
)
def test_stretches_are_in_brackets(marked):
    assert written(from_markup(marked)) == marked


def test_thought_and_writing_are_named():
    stretches = [Stretch(0, 2, "direct", "speech"), Stretch(3, 7, "direct", "thought")]
    assert written(Record("a", "Ja Nein", stretches)) == "[direct Ja] [direct/thought Nein]\n"


def test_a_crossing_stretch_is_parted():
    record = Record("a", "a b c", [Stretch(0, 3, "direct"), Stretch(2, 5, "reported")])
    assert written(record) == "[direct a [reported b]][reported  c]\n"


def test_several_documents_get_headings():
    assert written(Record("a", "Ja."), Record("b", "")) == "==> a <==\nJa.\n\n==> b <==\n\n"


def test_a_terminal_gets_colours_and_no_control_characters(monkeypatch):
    record = from_markup("[direct a [indirect b] c]\x1b\r\nd")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert written(record, stream=Terminal).endswith(
        "]\x1b[0;38;5;33m c\x1b[0;38;5;33m\x1b[1m]\x1b[0m\ufffd\nd\n"
    )
    monkeypatch.setenv("NO_COLOR", "1")
    assert written(record, stream=Terminal) == "[direct a [indirect b] c]\ufffd\nd\n"


def test_only_a_terminal_gets_the_names(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    named = "[direct Wirt → Anna Berg: »Paul rief: [direct Paul: ›Nein!‹]«]"
    assert named in written(talk(), stream=Terminal)
    assert "[direct »Paul rief: [direct ›Nein!‹]«]" in written(talk())


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12)), max_size=7))
def test_marks_nest_and_cover_exactly_their_ranges(extents):
    stack, covered = [], [[] for _ in extents]
    for position, opens, number in nest(extents):
        if opens:
            stack.append((number, position))
        else:
            opened, start = stack.pop()
            assert opened == number
            covered[number] += range(start, position)
    assert covered == [list(range(*extent)) for extent in extents]
