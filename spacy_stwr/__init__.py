"""Speech, thought and writing representation in German text, for spaCy."""

from spacy_stwr import environment as _environment  # noqa: F401
from spacy_stwr import interrupts as _interrupts  # noqa: F401
from spacy_stwr import registration as _registration  # noqa: F401
from spacy_stwr.cast import Character
from spacy_stwr.documents import network, read, render, to_rows, write
from spacy_stwr.errors import StwrError
from spacy_stwr.explanations import explain
from spacy_stwr.loading import load
from spacy_stwr.schema import VERSION as __version__

__all__ = [
    "Character",
    "StwrError",
    "__version__",
    "explain",
    "load",
    "network",
    "read",
    "render",
    "to_rows",
    "write",
]
