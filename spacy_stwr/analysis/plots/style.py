"""What all figures share: their size, type and scales, and how they are saved."""

import re
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from spacy_stwr.analysis.shares import Count
from spacy_stwr.errors import StwrWarning
from spacy_stwr.formats.display.controls import as_label

WIDTH = 6.7  # Inches: the text of an A4 page.
MAX_BARS = 40  # More do not fit on a page.
BLACK, GREY = "0.1", "0.4"
_NO_GLYPH = "Glyph .* missing"
_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "figure.titlesize": 10,
    "figure.labelsize": 8,
    "figure.constrained_layout.use": True,
    "axes.titlesize": 8,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titlepad": 4,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.linewidth": 0.6,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "grid.color": "0.88",
    "grid.linewidth": 0.5,
    "text.parse_math": False,  # A title may hold a dollar sign.
    "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
    "svg.hashsalt": "stwr",
    "savefig.dpi": 300,
}
# Without a date, the same counts give the same bytes.
_METADATA: dict[str, Any] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def shorten(text: str, limit: int) -> str:
    text = as_label(text)
    return text if len(text) <= limit else f"{text[: limit // 2]}…{text[1 - limit // 2 :]}"


def name_panel(panel: Any, name: str, counts: Sequence[Count]) -> None:
    is_known = any(name in count.covered for count in counts)
    panel.set_title(name.replace("_", " ") + ("" if is_known else " (not annotated)"))


def as_percent(axis: Any, largest: float, *, ticks: int) -> None:
    """A percent scale from 0 to at least 1%, so that a very rare type also looks rare."""
    steps = MaxNLocator(ticks, steps=[1, 2, 2.5, 5, 10]).tick_values(0, max(largest, 0.01))
    axis.set_ticks(steps)
    axis.axes.set(**{f"{axis.axis_name}lim": (0, steps[-1])})
    axis.set_major_formatter(lambda share, _: f"{share * 100:g}%")
    axis.grid(True)


def write_figure(draw: Callable[[], Figure], stream: BinaryIO, path: Path) -> None:
    """Draw a figure in our style, and write it in the format of the path's suffix."""
    format = path.suffix.lower()[1:]
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", _NO_GLYPH)
        draw().savefig(stream, format=format, metadata=_METADATA[format])
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        cause = (
            "the font lacks a letter that is used in a label."
            if re.match(_NO_GLYPH, message)
            else message
        )
        warnings.warn(StwrWarning(f"{path}: {cause}"), stacklevel=1)
