import numpy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_stwr.engines.embedders.word_pieces import Pieces
from spacy_stwr.engines.windows import plan_windows


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(0, 3000), st.integers(50, 300), st.integers(0, 24))
def test_windows_tile_the_text_with_margins(length, size, margin):
    windows = plan_windows(length, size=size, margin=margin)
    assert [i for w in windows for i in range(w.keep_start, w.keep_end)] == list(range(length))
    assert len({w.end - w.start for w in windows}) <= 1
    for window in windows:
        assert 0 <= window.start < window.end <= min(length, window.start + size)
        assert window.keep_start == 0 or window.keep_start - window.start >= margin
        assert window.keep_end == length or window.end - window.keep_end >= margin


def test_no_piece_is_dropped_when_a_window_overflows():
    words = [[1, 2, 3], [4], list(range(5, 25)), [25, 27]]
    pieces = Pieces(words, prefix=[100], suffix=[101], limit=10)
    assert max(map(len, pieces.rows)) <= 10
    pooled = pieces.pool([row[:, None].astype("f") for row in pieces.rows])
    assert pooled.ravel().tolist() == [2, 4, 14.5, 26]
    spread = pieces.spread(numpy.ones((4, 1), dtype="f"))
    assert [len(row) for row in spread] == [len(row) for row in pieces.rows]
    assert numpy.isclose(numpy.concatenate(spread).sum(), 4)
