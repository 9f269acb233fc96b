"""Read the ZIP archives that EPUB and DOCX files are."""

import io
import posixpath
import unicodedata
import zipfile
import zlib
from contextlib import suppress
from urllib.parse import unquote

from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.formats.xml_parsing import Element, parse_xml

# Only the parts that are read count, so images do not. A long novel in DOCX has about 10 MB.
MAX_UNPACKED_BYTES = 200_000_000
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_UTF_8_FLAG = 0x800


def _key(part: str) -> str:
    """Normalise a name. Archives from Windows or macOS may spell it differently from links."""
    return unicodedata.normalize("NFC", part).replace("\\", "/").lower()


def _name(info: zipfile.ZipInfo) -> str:
    """A part's name, which is UTF-8 even where the archive does not say so."""
    if not info.flag_bits & _UTF_8_FLAG:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


class Archive:
    """Reads parts of an archive into memory, up to a limit for all of them together."""

    def __init__(self, file: InputFile, kind: str) -> None:
        self.file, self._kind = file, kind
        self._remaining_bytes = MAX_UNPACKED_BYTES
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(file.data))
        except _DAMAGED:
            raise file.error(
                f"this is not {kind} file, or it is damaged: it is not a ZIP archive."
            ) from None
        self._parts = {_key(_name(info)): info for info in self._zip.infolist()}

    def __contains__(self, part: str) -> bool:
        return _key(part) in self._parts

    def read(self, part: str) -> bytes:
        if part not in self:
            raise self.file.error(
                f"this is not {self._kind} file, or it is damaged: {part} is missing."
            )
        info = self._parts[_key(part)]
        self._remaining_bytes -= info.file_size
        if self._remaining_bytes < 0:
            limit = MAX_UNPACKED_BYTES // 10**6
            raise self.file.error(
                f"the file unpacks to more than the limit of {limit} MB. Split it into smaller "
                "files."
            )
        try:
            with self._zip.open(info) as stream:
                return stream.read(info.file_size)
        except _DAMAGED as error:
            raise self.file.error(f"{part} cannot be unpacked: {error}.") from None

    def parse(self, part: str) -> Element:
        return parse_xml(self.read(part), self.file, part=part)


def resolve(base: str, link: str) -> str:
    """The part that a link in the part `base` leads to."""
    path = posixpath.join(posixpath.dirname(base), unquote(link.partition("#")[0]))
    return posixpath.normpath(path).lstrip("/") if link.partition("#")[0] else base
