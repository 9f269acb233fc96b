"""Retell a story in the present tense, so that a model learns free indirect speech there too.

Hardly any of the labelled novels is told in the present. The verbs are found by their forms, so a
few stay as they are, as they do in such a novel's flashbacks.
"""

import re
from itertools import chain, takewhile

from spacy_stwr.german.words import Words, split_words
from spacy_stwr.schema import DIRECT, FREE_INDIRECT, Record
from spacy_stwr.training.sampling.editing import edit
from spacy_stwr.training.sampling.strong_verbs import list_strong_forms

_WEAK = re.compile(r"\w*[aeiouäöü]\w*te")
_NO_VERB = re.compile(
    r"heute|bitte|warte|fürchte|beiseite|zumute|hätte"
    r"|(al|kal|gu|ro|zar|har|brei|wei|zwei|drit|letz|ers|bes|meis|nächs)te"
    r"|\w*(könn|müß|müss|dürf|möch|wüß|wüss|däch|bräch|ig|lich)s?te(?<!igte)|tre?te|\w*halte"
)
_DETERMINER = re.compile(
    r"(d(er|ie|as|e[mns])|[mdsk]?ein(e[mnrs]?)?|(ihr|dies|jen|jed|all|unser)e[mnrs]?"
    r"|[aiz]u?[mr]|ins|vom|beim|mit|von|durch|ohne|für)"
)
# "Verloren" and "erschienen" are participles too, in a clause with an auxiliary.
_PARTICIPLE = re.compile(r"(be|emp|ent|er|ge|ver|zer|über|unter)[^aeiou]+(o|ie?)[^aeiou]*en")
_AUXILIARY = re.compile(r"(ha(t|tte|be)|hätte|w[aä]re?|w[eu]rde|würde|wird|ist|sind|sei|worde)e?n?")
# In free indirect speech, "würde" is the future of a story in the past.
_FUTURE = {"würde": "wird", "würden": "werden"}
# With more "ich" than this for each "er" and "sie", a story is told in the first person.
_FIRST_PERSON = 0.2


def _is_attribute(words: Words, at: int) -> bool:
    """Whether a word is between a determiner and a noun, as in "die sehr gewählte Sprache"."""
    forms = words.forms
    if not any(form[0].isupper() for form in forms[at + 1 : at + 3] if words.is_word[at + 1]):
        return False
    for form in reversed(forms[max(at - 3, 0) : at]):
        if _DETERMINER.fullmatch(form.lower()):
            return True
        if not form.islower() or form in ("er", "sie", "es", "man"):
            break
    return False


def _is_participle(words: Words, at: int) -> bool:
    if not _PARTICIPLE.fullmatch(words.forms[at].lower()):
        return False
    before = takewhile(lambda place: words.is_word[place], range(at - 1, -1, -1))
    after = takewhile(lambda place: words.is_word[place], range(at + 1, len(words)))
    return any(_AUXILIARY.fullmatch(words.forms[place]) for place in chain(before, after))


def _find_verbs(words: Words, places: list[int]) -> dict[int, str]:
    """The present for each of these words that is a verb in the past tense."""
    candidates = {}
    for at in places:
        form = words.forms[at]
        is_first = not at or (not words.is_word[at - 1] and words.forms[at - 1] != ",")
        if (form.islower() or (is_first and form.istitle())) and not _is_participle(words, at):
            candidates[at] = form.lower()
    forms = dict(list_strong_forms())
    # A weak plural looks like an infinitive such as "warten", so the singular must vouch for it.
    for at, form in candidates.items():
        is_weak = form == words.forms[at] and _WEAK.fullmatch(form) and form not in forms
        if is_weak and not _NO_VERB.fullmatch(form) and not _is_attribute(words, at):
            stem = form.removesuffix("te")
            forms[form] = stem + "t"
            forms[form + "n"] = stem + ("n" if stem.endswith(("e", "el", "er")) else "en")
    return {
        at: forms[form]
        for at, form in candidates.items()
        if form in forms and not (form.endswith(("te", "en")) and _is_attribute(words, at))
    }


def in_present_tense(record: Record) -> Record:
    """Change the verbs outside direct speech. Every word stays one word.

    A first-person story stays as it is: in the present, it would be an interior monologue.
    """
    words = split_words(record.text)
    is_told, is_voiced = words.depth == 0, words.depth < 0
    for stretch in record.stretches or ():
        place = slice(*words.find(stretch.start_char, stretch.end_char))
        is_told[place] &= stretch.type != DIRECT or bool(stretch.other_types)
        is_voiced[place] |= stretch.type == FREE_INDIRECT
    first, third = ((words.among(forms) & is_told).sum() for forms in ({"ich"}, {"er", "sie"}))
    if first > _FIRST_PERSON * third:
        return record
    verbs = _find_verbs(words, is_told.nonzero()[0].tolist())
    for at in (words.among(set(_FUTURE)) & is_told & is_voiced).nonzero()[0].tolist():
        verbs[at] = _FUTURE[words.forms[at]]
    edits = [
        (*words.characters(at, at + 1), form.title() if words.forms[at].istitle() else form)
        for at, form in sorted(verbs.items())
    ]
    return edit(record, edits)
