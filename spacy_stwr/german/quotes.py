"""Tell which quotation marks open and which close, in any convention, and pair them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from spacy_stwr.schema import Extent

OPENING, CLOSING, APOSTROPHE = "„", "“", "'"

_FAMILIES = {
    "angle": ("»", "«", ">>", "<<"),
    "double": ("„", "“", "”", "‟", '"', '""', ",,", "''", "``", "‚‚", "‘‘", "’’", "″", "＂"),
    "single angle": ("›", "‹"),
    "single": ("‚", "‘", "’", "‛", "'", "`", "´"),
}
FAMILY = {glyph: family for family, glyphs in _FAMILIES.items() for glyph in glyphs}
_ALWAYS_OPEN = {"„", ",,", "‚‚", "‟", "``"}
_POINT_RIGHT = {"»", ">>", "›"}
_PUNCTUATION = set(",.;:!?)]")
_ELISIONS = {"s", "n", "ne", "nen", "nem", "ner", "mal", "ist", "nein", "raus", "rein", "rum"}
# A quotation in single marks that is longer than this many words is two strays.
_LONGEST_SINGLE = 1500


@dataclass(slots=True)
class Mark:
    """A quotation mark at word `index`."""

    index: int
    family: str
    opens: bool

    @property
    def is_single(self) -> bool:
        return self.family.startswith("single")


@dataclass(slots=True)
class _Sighting:
    """A character that may be a mark. `lean` is 1 if spacing says it opens, -1 if it closes."""

    index: int
    glyph: str
    lean: int
    before: str
    after: str


def _lean(text: str, start_char: int, end_char: int) -> int:
    left = text[start_char - 1] if start_char else " "
    right = text[end_char : end_char + 1] or " "
    free_left = left.isspace() or left in "([\ufeff\u200b"
    free_right = (
        right.isspace()
        or right == "\u200b"
        or (right in _PUNCTUATION and text[end_char : end_char + 2] != "..")
    )
    if free_left != free_right:
        return 1 if free_left else -1
    if right.isalnum() and (left in ":–—-" or left in FAMILY):
        return 1
    return -1 if left in "!?.," and not right.isalnum() else 0


def _guess_lean(sighting: _Sighting) -> int:
    """For a mark with a space on both sides, as in « so », its neighbours must do."""
    if not sighting.before:
        return 1
    in_sentence = sighting.after[:1].islower() and sighting.before in ("!", "?")
    return -1 if in_sentence or sighting.after in ("", ",", ".", ";") else 0


def _is_inch(sighting: _Sighting, following: _Sighting | None, *, inside: bool) -> bool:
    """A straight mark after a figure, where nothing is open or the next mark closes."""
    fits = (
        sighting.glyph in ('"', "″", "''") and sighting.before[-1:].isdigit() and sighting.lean < 0
    )
    return fits and (not inside or bool(following and following.lean < 0))


def _angle_opens(sightings: list[_Sighting]) -> dict[int, bool]:
    """German »so« or Swiss «so»: the document's majority decides, unless it mixes the two."""
    votes: Counter[bool] = Counter()
    for sighting in sightings:
        if lean := sighting.lean or sighting.before == ":":
            votes[(lean > 0) == (sighting.glyph in _POINT_RIGHT)] += 1
    mixed = min(votes[True], votes[False]) > 0.2 * votes.total()
    if not any(sighting.lean for sighting in sightings):
        votes.update(
            (_guess_lean(s) > 0) == (s.glyph in _POINT_RIGHT) for s in sightings if _guess_lean(s)
        )
    german = votes[True] >= votes[False]
    opens = {
        s.index: s.lean > 0 if mixed and s.lean else (s.glyph in _POINT_RIGHT) == german
        for s in sightings
    }
    # Where none ever closes, one that stands free is a bullet or an arrow, as on web pages.
    if all(opens.values()):
        return {s.index: True for s in sightings if s.lean or s.before == ":"}
    return opens


def _double_opens(sightings: list[_Sighting]) -> dict[int, bool]:
    """Low marks open. For high ones spacing decides, then the neighbours, then whose turn it is."""
    glyphs = Counter(sighting.glyph for sighting in sightings)
    english = glyphs["”"] > glyphs["„"]
    opens: dict[int, bool] = {}
    inside, low = False, False
    for sighting, following in zip(sightings, [*sightings[1:], None], strict=True):
        if _is_inch(sighting, following, inside=inside):
            continue
        if sighting.glyph in _ALWAYS_OPEN:
            inside = True
        elif sighting.lean and not (low and sighting.glyph == "“"):
            inside = sighting.lean > 0
        elif sighting.glyph in "“”":
            inside = english and not low and sighting.glyph == "“"
        else:
            inside = sighting.before == ":" or not (inside or sighting.after in _PUNCTUATION)
        low = sighting.glyph in _ALWAYS_OPEN
        opens[sighting.index] = inside
    return opens


def _single_opens(sightings: list[_Sighting]) -> dict[int, bool]:
    """Single marks look like apostrophes, so they count only in pairs."""
    opens: dict[int, bool] = {}
    opener: _Sighting | None = None
    closer: _Sighting | None = None
    for sighting in [*sightings, None]:
        begins = sighting is None or (
            sighting.lean >= 0
            if sighting.glyph in "‚‛"
            else sighting.lean > 0 and sighting.after.lower() not in _ELISIONS - {"nein", "ist"}
        )
        if begins:
            if opener and closer:
                opens |= {opener.index: True, closer.index: False}
            opener, closer = sighting, None
        elif opener and sighting and sighting.index - opener.index < _LONGEST_SINGLE:
            typographic = opener.glyph == "‚" and sighting.glyph == "‘"
            at_punctuation = not sighting.before.isalnum() or sighting.after in _PUNCTUATION
            if (typographic and sighting.lean <= 0) or (sighting.lean < 0 and at_punctuation):
                opens |= {opener.index: True, sighting.index: False}
                opener = closer = None
            elif sighting.lean < 0 and not closer and sighting.index - opener.index < 8:
                # After a letter it may be a genitive (Hans'): it closes only if nothing else does.
                closer = sighting if opener.after.lower() not in _ELISIONS else None
    return opens


_DIRECTIONS = {
    "angle": _angle_opens,
    "single angle": _angle_opens,
    "double": _double_opens,
    "single": _single_opens,
}


def find_marks(
    text: str, forms: Sequence[str], starts: Sequence[int], ends: Sequence[int]
) -> list[Mark]:
    """The quotation marks among a text's words, in order. Apostrophes are left out."""
    sightings: dict[str, list[_Sighting]] = {}
    for index in [index for index, form in enumerate(forms) if form in FAMILY]:
        before = forms[index - 1] if index else ""
        after = forms[index + 1] if index + 1 < len(forms) else ""
        lean = _lean(text, starts[index], ends[index])
        sighting = _Sighting(index, forms[index], lean, before, after)
        sightings.setdefault(FAMILY[sighting.glyph], []).append(sighting)
    marks = [
        Mark(index, family, opens)
        for family, found in sightings.items()
        for index, opens in _DIRECTIONS[family](found).items()
    ]
    return sorted(marks, key=lambda mark: mark.index)


def pair_marks(marks: Sequence[Mark]) -> list[Extent]:
    """The words from each opening mark to its closing mark, both included, in text order.

    A mark that opens again while its family is open starts an inner quotation if two closing
    marks follow. Otherwise it begins a further paragraph of the speech, or the closing mark was
    forgotten, and the earlier mark stays without a partner.
    """
    upcoming: dict[str, list[bool]] = {}
    for mark in reversed(marks):
        upcoming.setdefault(mark.family, []).append(mark.opens)
    stack: list[Mark] = []
    pairs = []
    for mark in marks:
        upcoming[mark.family].pop()
        same = [depth for depth, other in enumerate(stack) if other.family == mark.family]
        if mark.opens:
            if same and upcoming[mark.family][-2:] != [False, False]:
                del stack[same[-1] :]
            stack.append(mark)
        elif same or (stack and not mark.is_single and not stack[-1].is_single):
            depth = same[-1] if same else len(stack) - 1
            start = stack[depth].index
            del stack[depth:]
            if not mark.is_single or mark.index - start < _LONGEST_SINGLE:
                pairs.append((start, mark.index + 1))
    return sorted(pairs)
