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
TOO_LARGE = (
    f"the file is larger than the limit of {MAX_BYTES // 10**6} MB. Split it into smaller files."
)
TOO_LONG = (
    f"a text is over the limit of {MAX_CHARACTERS:,} characters. Split it into shorter texts."
)
# A reader warns if it leaves out this fraction of a file's text and this many characters.
_MUCH_SHARE, _MUCH_CHARACTERS = 0.1, 200


def is_garbled(text: str) -> bool:
    """Whether a text holds UTF-8 that was read in another encoding, such as "SchÃ¶n"."""
    from ftfy.fixes import decode_inconsistent_utf8

    # In Windows-1252, "ß" and a mark of punctuation happen to be a character of UTF-8.
    text = text.replace("ß", "ss")
    return decode_inconsistent_utf8(text) != text


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. An option that is None is detected from the file.

    With `split`, each section of that kind is a document.
    """

    format: str | None = None
    encoding: str | None = None
    text_column: str | None = None
    split: str | None = None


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
        """Warn if much text is left out. Both arguments count characters, `left_out` by kind."""
        lost = sum(left_out.values())
        if lost >= max(_MUCH_CHARACTERS, _MUCH_SHARE * (kept + lost)):
            kinds = ", ".join(kind for kind, count in left_out.items() if count >= lost / 20)
            self.warn(f"{lost / (kept + lost):.0%} of the text is left out: {kinds}.")

    def decode(self) -> str:
        """The file as text, without a byte order mark."""
        named = self.options.encoding
        try:
            text = self.data.decode(named or self._find_encoding())
        except LookupError:
            raise self.error(
                f"unknown encoding {named!r}. Use a name such as utf-8 or cp1252."
            ) from None
        except UnicodeError as error:
            raise self._undecodable(error) from None
        if "\0" in text:
            raise self.error("this is not a text file: it contains null bytes.")
        return text.removeprefix("\ufeff")

    def _find_encoding(self) -> str:
        from charset_normalizer import from_bytes

        # The library's default threshold rejects dense punctuation, yet accepts some garbled text.
        matches = from_bytes(self.data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=inf)
        match = min(matches, key=lambda found: found.encoding != "utf_8", default=None)
        if match is None or (match.encoding == "cp1252" and is_garbled(str(match))):
            return "utf_8"
        return match.encoding

    def _undecodable(self, error: UnicodeError) -> InputError:
        named = self.options.encoding
        cause = (
            f"the file is not text in the encoding {named!r}"
            if named
            else "the file is not text in UTF-8"
        )
        if not isinstance(error, UnicodeDecodeError):
            return self.error(f"{cause}: {error}.")
        lines = error.object[: error.start].decode(named or "utf_8", "replace").split("\n")
        return self.error(
            f"{cause}: line {len(lines)} has the byte 0x{error.object[error.start]:02X}, after "
            f"{lines[-1][-20:]!r}. Correct it, or give the encoding with --encoding."
        )
