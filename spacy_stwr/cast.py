"""A character of a text, and the ids by which stretches refer to it."""

import re
import unicodedata
from collections.abc import Container
from dataclasses import dataclass, field

from spacy_stwr.errors import PipelineError

FEMALE, MALE, GROUP = GENDERS = ("female", "male", "group")
# A key in a gold document's metadata: the start, end and character (or None) of nouns in the
# narration.
MENTIONS = "mentions"
# Another such key: the passage's words that are "names", "nouns" for people, or "institutions".
WORDS = "words"
# An extra key of a gold stretch that has no speaker, or whose speaker the text does not show.
IS_NOBODYS = "is_nobodys"
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})


def make_id(name: str, taken: Container[str] = ()) -> str:
    """A readable id that is valid as an xml:id and is not in `taken`."""
    plain = unicodedata.normalize("NFKC", name).lower().translate(_UMLAUTS)
    plain = unicodedata.normalize("NFKD", plain).encode("ascii", "ignore").decode()
    stem = "-".join(re.findall("[a-z0-9]+", plain))
    stem = stem if stem[:1].isalpha() else f"character-{stem}".rstrip("-")
    id, number = stem, 1
    while id in taken:
        number += 1
        id = f"{stem}-{number}"
    return id


def make_distinct(name: str, taken: Container[str]) -> str:
    """The name, with a number if it is among the case-folded ones that are taken.

    Two rows with one name would be one character in a cast file.
    """
    distinct, number = name, 1
    while distinct.casefold() in taken:
        number += 1
        distinct = f"{name} ({number})"
    return distinct


@dataclass(frozen=True)
class Character:
    """Someone who speaks, thinks, writes or is addressed.

    `name` is for display, and the `id` is made from it if you give none. `names` and `descriptions`
    are the names and nouns that the text uses for the character. `manual` is true if a user has
    supplied or edited the character.
    """

    id: str = ""
    name: str = ""
    names: list[str] = field(default_factory=list)
    descriptions: list[str] = field(default_factory=list)
    gender: str | None = None
    narrator: bool = False
    manual: bool = field(default=False, compare=False, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        if not (self.name or self.id):
            raise PipelineError("A character needs a name, as in Character(name='Effi').")
        if self.gender not in (*GENDERS, None):
            raise PipelineError(
                f"The gender must be one of {GENDERS} or None, not {self.gender!r}."
            )
        # The class is frozen because a Doc stores copies: a change to one would be lost unseen.
        object.__setattr__(self, "name", self.name or self.id)
        object.__setattr__(self, "id", self.id or make_id(self.name))
        for key in ("names", "descriptions"):
            values = getattr(self, key)
            object.__setattr__(self, key, [values] if isinstance(values, str) else list(values))

    def __hash__(self) -> int:
        return hash(self.id)
