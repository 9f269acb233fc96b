"""What every reader is given: a file's name and bytes, and the user's options."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from math import inf
from pathlib import PurePath

from spacy_stwr.errors import InputError, StwrWarning

# The longest novels have about ten million characters.
MAX_BYTES = 500_000_000
MAX_CHARACTERS = 50_000_000
TOO_LARGE = f"larger than the limit of {MAX_BYTES // 10**6} MB. Split it."
TOO_LONG = f"a text is over the limit of {MAX_CHARACTERS:,} characters. Split it."
# A reader has left out much if it is this share of a file's text, and this many characters.
_MUCH_SHARE, _MUCH_CHARACTERS = 0.1, 200


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. What is None is found from the file itself."""

    format: str | None = None
    encoding: str | None = None
    text_column: str | None = None


@dataclass(frozen=True)
class InputFile:
    """A file to read. `name` is its path as the user gave it, or a name for standard input."""

    name: str
    data: bytes
    options: ReadOptions

    @property
    def stem(self) -> str:
        """The id of the file's document, unless the file gives one."""
        # Bytes of a file name that are not UTF-8 arrive as surrogates, which no writer can encode.
        return PurePath(self.name).stem.encode(errors="replace").decode()

    def _message(self, cause: str, line: int | None) -> str:
        place = f"{self.name}, line {line}" if line else self.name
        return f"{place}: {' '.join(cause.split())}"

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(self._message(cause, line))

    def warn(self, cause: str, line: int | None = None) -> None:
        warnings.warn(StwrWarning(self._message(cause, line)), stacklevel=2)

    def warn_of_loss(self, kept: int, left_out: Mapping[str, int]) -> None:
        """Warn if much is left out. Both count characters, `left_out` by what they were."""
        lost = sum(left_out.values())
        if lost >= max(_MUCH_CHARACTERS, _MUCH_SHARE * (kept + lost)):
            kinds = ", ".join(kind for kind, count in left_out.items() if count >= lost / 20)
            self.warn(f"{lost / (kept + lost):.0%} of the text is left out: {kinds}.")

    def decode(self) -> str:
        """The file as text, without a byte order mark."""
        text = self._decode_as(self.options.encoding) if self.options.encoding else self._detect()
        if "\0" in text:
            raise self.error("not a text file: it holds null bytes.")
        return text.removeprefix("\ufeff")

    def _detect(self) -> str:
        from charset_normalizer import from_bytes

        # Thick punctuation looks untidy to the library, which then rejects or demotes valid UTF-8.
        matches = from_bytes(self.data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=inf)
        match = min(matches, key=lambda found: found.encoding != "utf_8", default=None)
        if match is None:
            raise self.error(
                "not text in UTF-8, UTF-16 or Windows-1252. If it is text, name its --encoding."
            )
        return str(match)

    def _decode_as(self, encoding: str) -> str:
        try:
            return self.data.decode(encoding)
        except LookupError:
            raise self.error(f"unknown encoding {encoding!r}.") from None
        except UnicodeError as error:
            raise self.error(f"not text in the encoding {encoding!r}: {error}.") from None
