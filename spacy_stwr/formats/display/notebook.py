"""A passage with its stretches marked, as a piece of HTML that needs no script or style sheet."""

from html import escape

from spacy_stwr.formats.display.controls import printable
from spacy_stwr.formats.display.palette import COLOURS
from spacy_stwr.formats.display.terminal import who_to_whom
from spacy_stwr.formats.nesting import nest
from spacy_stwr.schema import (
    DIRECT,
    FREE_INDIRECT,
    INDIRECT,
    REPORTED,
    Record,
    Stretch,
    find_levels,
    in_text_order,
)

# As on the page, each type has its own line style, so that it does not depend on colour alone.
_LINES = {
    DIRECT: "2px solid",
    INDIRECT: "2px dashed",
    FREE_INDIRECT: "3px double",
    REPORTED: "3px dotted",
}
_TEXT = "white-space:pre-line;font:1.1em/2 Georgia,serif;max-width:42em"
_SMALL = "font:0.7em sans-serif"
# Jupyter would render text between two dollar signs as a formula.
_NO_MATH = "tex2jax_ignore mathjax_ignore"


class Html(str):
    """A string that a notebook renders as HTML."""

    def _repr_html_(self) -> str:
        return str(self)


def _escape(text: str) -> str:
    return escape(printable(text)).replace("$", "<span>$</span>")


def _style(type: str, level: int = 1) -> str:
    """An outer stretch's line runs below those inside it."""
    colour, drop = COLOURS[type], max(6 - 3 * level, 0)
    return f"background:{colour}33;border-bottom:{_LINES[type]} {colour};padding-bottom:{drop}px"


def _opening(stretch: Stretch, level: int, who: str) -> str:
    score = None if stretch.score is None else f"score {stretch.score:.2f}"
    title = ", ".join(filter(None, [stretch.type.replace("_", " "), stretch.medium, score]))
    name = f'<b style="{_SMALL};font-weight:bold;margin:0 0.4em">{_escape(who)}</b>' if who else ""
    return f'<span title="{title}" style="{_style(stretch.type, level)}">{name}'


def to_html(record: Record, start_char: int, end_char: int) -> Html:
    """The text between these offsets, with a legend of the types in it."""
    stretches = in_text_order(record.stretches or ())
    levels = find_levels((s.start_char, s.end_char) for s in stretches)
    extents = [(max(s.start_char, start_char), min(s.end_char, end_char)) for s in stretches]
    names = {character.id: character.name for character in record.cast or ()}
    parts, position, shown = [], start_char, set()
    for mark in nest(extents):
        parts.append(_escape(record.text[position : mark.position]))
        position, stretch = mark.position, stretches[mark.number]
        who = who_to_whom(stretch, names) if position == extents[mark.number][0] else ""
        parts.append(_opening(stretch, levels[mark.number], who) if mark.opens else "</span>")
        shown.add(stretch.type)
    text = "".join(parts) + _escape(record.text[position:end_char])
    legend = " ".join(
        f'<span style="{_style(type, 2)};margin-right:1em">{type.replace("_", " ")}</span>'
        for type in _LINES
        if type in shown
    )
    return Html(
        f'<div class="{_NO_MATH}"><div lang="de" style="{_TEXT}">{text}</div>'
        f'<div style="{_SMALL};margin:1.2em 0">{legend}</div></div>'
    )
