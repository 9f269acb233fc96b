"""Find the titles of a collection's stories in plain text.

A title is listed in the table of contents, or set off from the text. The chapters of a novel may
have titles too, so titles begin stories only if each part has its own characters.
"""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import accumulate, pairwise, starmap
from statistics import median_low

from spacy_stwr.formats.books.headings import CHAPTER, Heading
from spacy_stwr.formats.paragraphs import find_paragraphs
from spacy_stwr.german.layout.headings import KINDS, named_kind
from spacy_stwr.german.layout.lines import Line, looks_like_title, split_lines
from spacy_stwr.schema import Extent

STORY = "story"
# A story may have chapters, and a volume stories.
_RANK = list(KINDS).index(CHAPTER) - 1
# In characters: the longest title, the shortest story, and the longest front matter.
_TITLE, _STORY, _FRONT = 70, 200, 2000
_CONTENTS = re.compile(r"\W*Inhalt(?:s\w+)?\b.{0,30}", re.I)
_PAGE = re.compile(r"[\s.]+(?:Seite\s+)?\d+$")
_NUMBER = re.compile(r"^(?:\d{1,3}|[IVXL]+)\.\s+(?=\w)")
_MATTER = re.compile(r"(?:Einleitung|Vor(?:wort|rede)|Nachwort|Anmerkungen|Anhang)\b.*", re.I)
# A number or a date, a title page's line, a letter's heading or signature, or a part of a sentence.
_NO_TITLE = re.compile(
    r"^(?:[^A-ZÄÖÜ]|[IVXL]+\b|(?:Roman|An|Mit|Ende)\b)|[\d«»„“”\"]|[,;:–—-]$"
    r"|\b(?:Deine?|Ihre?|Ihnen|Euer|Eure|(?i:[md]?ich|[md]ir))\b|[Gg]rü(?:ß|ss)"
)
_NOUN = re.compile(r"\b([a-zäöüß]+)\s+(?!Sie\b|Ih[rn]|Eu[ce]|Gott\b|Herr|Frau)([A-ZÄÖÜ]\w+)")
_DETERMINER = re.compile(r"d(?:ie|as|e[rmns])|(?:[dkms]?ein|ihr|dies)(?:e[rmns]?)?|[ia]m|zu[mr]")
_PAST = re.compile(r"\b(?:war|hatte|wurde|ging|kam|stand|sa(?:ß|ss)|lag|sprach|lebte|wollte)")


def _key(title: str) -> str:
    return " ".join(re.findall(r"\w+", title.casefold()))


def _find_lone_lines(lines: Sequence[Line], paragraphs: list[tuple[Extent, bool]]) -> list[Line]:
    """The short lines that are paragraphs of their own, or come directly before prose."""
    lone = {
        extent
        for (extent, is_close), ((start, end), goes_on) in pairwise(paragraphs)
        if end - start > _TITLE or not (is_close or goes_on)
    }
    # After a line that is full, a title seems to be the end of that paragraph.
    ends = {end for (_, end), _ in paragraphs}
    lone |= {
        line[:2]
        for last, line, following in zip(lines, lines[1:], lines[2:], strict=False)
        if last.ends_sentence
        and not (line.begins_paragraph or following.begins_paragraph)
        and line.end_char in ends
        and looks_like_title(line.text)
        and len(following.text) > 2 * len(line.text)
    }
    return [line for line in lines if line[:2] in lone and len(line.text) <= _TITLE]


def _find_listed(lines: Sequence[Line], lone: Sequence[Line]) -> list[Line]:
    """The lines that repeat the table of contents, which may add a page or a subtitle."""
    start = next((n for n, line in enumerate(lines) if _CONTENTS.fullmatch(line.text)), len(lines))
    titles: list[Line] = []
    misses = 0
    for entry in lines[start + 1 :]:
        if misses > 2 or (titles and entry.start_char >= titles[0].start_char):
            break
        title, after = _PAGE.sub("", entry.text), (titles[-1] if titles else entry).start_char
        later = {_key(line.text): line for line in reversed(lone) if line.start_char > after}
        readings = map(_key, (title, title.partition(". ")[0], title.partition(" von ")[0]))
        found = [key for key in readings if key and key in later]
        found = found or get_close_matches(_key(title), later, 1, cutoff=0.75)
        titles += [later[key] for key in found[:1]]
        misses = 0 if found else misses + 1
    return titles


def _find_set_off(lines: Sequence[Line], lone: Sequence[Line], starts: set[int]) -> list[Line]:
    """The titles in the clearest style that the text has: capitals, a wider gap, or no stop."""
    usual = median_low(line.gap.count("\n") for line in lines if line.start_char in starts)
    is_lone = set(lone)
    # For each line, how much running text there has been, and whether a sentence is under way.
    prose = dict(
        zip(lines, accumulate(len(ln.text) * (ln not in is_lone) for ln in lines), strict=True)
    )
    in_sentence = {
        line for last, line in pairwise(lines[1:]) if not (last.ends_sentence or last in is_lone)
    }
    possible = [
        line
        for line in lone
        if not (line in in_sentence or _NO_TITLE.search(_NUMBER.sub("", line.text)))
    ]
    for found in (
        [line for line in possible if line.text.replace("ß", "").isupper()],
        [line for line in possible if line is lines[0] or line.gap.count("\n") > usual],
        [line for line in possible if line.text[-1].isalpha()],
    ):
        runs: list[list[Line]] = []
        for line in found:
            if not runs or prose[line] - prose[runs[-1][-1]] > _STORY:
                runs.append([])
            runs[-1].append(line)
        runs = [run for run in runs if prose[lines[-1]] - prose[run[-1]] > _STORY]
        if len(runs) > 1 and runs[0][-1].start_char < _FRONT:
            # The book's title comes before the first title, and a subtitle may follow the others.
            titles = [runs[0][-1], *(run[0] for run in runs[1:])]
            return titles if len({_key(line.text) for line in titles}) == len(titles) else []
    return []


def _have_own_characters(parts: Sequence[str]) -> bool:
    """Whether the commonest names of most parts are rare in the part before."""
    uses = [_NOUN.findall(part) for part in parts]
    counts = [Counter(word for _, word in pairs) for pairs in uses]
    total = sum(counts, Counter())
    led = Counter(word for pairs in uses for last, word in pairs if _DETERMINER.fullmatch(last))
    going_on = 0
    for before, own in pairwise(counts):
        names = [w for w, n in own.most_common() if n > 1 and led[w] < 0.15 * total[w]][:3]
        going_on += sum(own[name] * (1 if before[name] > 1 else -1) for name in names) > 0
    return 3 * going_on < len(parts) - 1


def _is_narrative(title: str, part: str) -> bool:
    """Whether a part is a narrative that uses a word of its title. This rules out OCR noise."""
    words = [word[:5] for word in _key(title).split() if len(word) > 2]
    is_past = len(_PAST.findall(part)) > len(part) / 500
    return is_past and any(word in part.casefold() for word in words)


def find_stories(text: str, headings: Sequence[Heading]) -> list[Heading]:
    """The stories' titles, and those of a preface or the like. `headings` are the known ones."""
    lines, known = split_lines(text), {heading.start_char for heading in headings}
    # A line right after "Erstes Kapitel" or "II." is that chapter's title.
    known |= {
        line.start_char
        for last, line in pairwise(lines)
        if last.start_char in known and named_kind(last.text) in (CHAPTER, "")
    }
    paragraphs = list(find_paragraphs(text))
    lone = [line for line in _find_lone_lines(lines, paragraphs) if line.start_char not in known]
    if not lone:
        return []
    listed = _find_listed(lines, lone)
    starts = {start for (start, _), is_close in paragraphs if not is_close}
    titles = listed if len(listed) > 1 else _find_set_off(lines, lone, starts)
    # Where even the introduction has a number, the parts are those of one work.
    if any(_NUMBER.match(t.text) and _MATTER.fullmatch(_NUMBER.sub("", t.text)) for t in titles):
        return []
    found = [
        Heading(*line[:2], _RANK, line.text, "section" if _MATTER.fullmatch(line.text) else STORY)
        for line in titles
    ]
    ends = [*(heading.start_char for heading in found[1:]), len(text)]
    parts = [
        (heading.title, text[heading.end_char : end])
        for heading, end in zip(found, ends, strict=False)
        if heading.kind == STORY
    ]
    is_narrative = titles is listed or 2 * sum(starmap(_is_narrative, parts)) > len(parts)
    return found if is_narrative and _have_own_characters([part for _, part in parts]) else []
