"""The dictionary form of a cue, without a parser: "ausrufen" for "rief … aus"."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from spacy_stwr.german.spelling import modern_spellings
from spacy_stwr.german.words import split_words
from spacy_stwr.schema import Extent

_PARTICLES = {
    *("ab", "an", "auf", "aus", "bei", "dar", "dazwischen", "drein", "ein", "empor", "entgegen"),
    *("fest", "fort", "her", "herab", "heraus", "herein", "herüber", "hervor", "hin", "hinab"),
    *("hinaus", "hinein", "hinüber", "hinzu", "kund", "los", "mit", "nach", "nieder", "um", "vor"),
    *("voraus", "wahr", "weiter", "zu", "zurück", "zusammen"),
}
_FILLERS = {
    *("sich", "mich", "dich", "mir", "dir", "uns", "euch", "es", "und", "oder"),
    *("der", "die", "das", "den", "dem", "des", "eine", "einen", "einem", "einer"),
    *("in", "ins", "im", "zur", "zum", "für", "von", "vom", "durch", "über"),
}
# Cues that are not verbs. They are mostly found in news.
_PREPOSITIONS = frozenset(("laut", "so", "wie", "zufolge", "gemäß", "nach"))
# Forms that the dictionary lacks, or maps to a word that does not introduce speech.
_IRREGULAR = {
    **dict.fromkeys(("gedacht", "dacht"), "denken"),
    **dict.fromkeys(("frug", "frugen", "frägt"), "fragen"),
    **dict.fromkeys(("geschworen", "schwor", "schwur"), "schwören"),
    **dict.fromkeys(("gewußt", "gewusst", "weißt"), "wissen"),
    **dict.fromkeys(("mein", "meine", "meinen"), "meinen"),
    **{"schalt": "schelten", "geboten": "gebieten", "fällt": "fallen", "fluchte": "fluchen"},
}
# The ends of strong verbs' participles, many of which the dictionary knows only as adjectives.
_PARTICIPLES = {
    **{"fohlen": "fehlen", "nommen": "nehmen", "schrieben": "schreiben", "fallen": "fallen"},
    **{"sprochen": "sprechen", "schlossen": "schließen", "kannt": "kennen", "nannt": "nennen"},
    **{"schieden": "scheiden", "wiesen": "weisen", "boten": "bieten", "stritten": "streiten"},
}
_PARTICIPLE = re.compile(f"(.*?)(?:ge)?({'|'.join(_PARTICIPLES)})")
_WIDER = re.compile(r"^(er|)wieder(?=t|n|e$|sp|st|l|se)")
_CLAUSE_END = re.compile(r"[^\w\s'’¬\u00ad\u0300-\u036f-]|\s(?:und|oder|-+)\s")
_LONGEST_CLAUSE = 120


def _look_up(word: str) -> str | None:
    import simplemma

    is_known = simplemma.is_known(word, "de", low_memory=True)
    return simplemma.lemmatize(word, "de", low_memory=True) if is_known else None


def _without_th(lemma: str) -> str:
    """The dictionary has some old spellings as lemmas of their own: "rathen" beside "raten"."""
    modern = re.sub("(?<=[tT])h", "", lemma)
    return modern if _look_up(modern) else lemma


def _verb_forms(word: str) -> Iterator[str]:
    """The word, then guesses at its second-person form, which cannot be an adjective or noun."""
    yield word
    # A verb that is made of an adjective, as "sichern" is, is not that adjective's lemma.
    if word.endswith(("e", "t")) or not (_look_up(f"{word}st") or "").startswith(word):
        yield from (f"{word}st", f"{word}est", re.sub("^ge", "", word) + "est")
    if found := _PARTICIPLE.fullmatch(word):
        yield found[1] + _PARTICIPLES[found[2]]


def _is_infinitive(lemma: str) -> bool:
    return lemma.islower() and lemma.endswith("n") and _look_up(f"{lemma}d") is not None


@lru_cache(maxsize=2**14)
def _verb(word: str) -> str | None:
    """The infinitive of a form in lower case, in today's spelling."""
    spellings = modern_spellings(_WIDER.sub(r"\1wider", word)) + modern_spellings(word)
    for form in (form for spelling in spellings for form in _verb_forms(spelling)):
        if _is_infinitive(lemma := _IRREGULAR.get(form) or _look_up(form) or ""):
            return _without_th(lemma).replace("auße", "ausse")  # As in its "voraußehen".
    # The dictionary lacks many joined forms, such as "fortfuhr".
    for particle in sorted(filter(word.startswith, _PARTICLES), key=len, reverse=True):
        if len(rest := word.removeprefix(particle)) > 2 and (verb := _verb(rest)):
            return particle + verb
    return None


@lru_cache(maxsize=2**14)
def _lemma(word: str, begins_sentence: bool) -> tuple[str, bool]:
    """A word's lemma, and whether it is a verb. At a sentence's start, a capital means nothing."""
    lower = word.lower()
    if lower in _PREPOSITIONS:
        return lower, False
    if (word[0].islower() or begins_sentence) and (verb := _verb(lower)):
        return verb, True
    lemma = _without_th(next(filter(None, map(_look_up, modern_spellings(word))), word))
    if word[0].islower():
        return (lemma if word.startswith(lemma) else word), False
    return lemma[0].upper() + lemma[1:], False


def _begins_sentence(text: str, position: int) -> bool:
    before = text[max(position - 20, 0) : position].rstrip()
    return not (before[-1:].isalnum() or before.endswith(","))


def _closing_particle(text: str, verb: str, end_char: int) -> str:
    """The particle that ends the verb's clause, if the two make a word of the dictionary."""
    clause = _CLAUSE_END.split(text[end_char : end_char + _LONGEST_CLAUSE], maxsplit=1)[0]
    *_, before, last = ["", "", *split_words(clause).forms]
    is_particle = last in _PARTICLES and (before, last) not in (("sich", "hin"), ("sich", "her"))
    return last if is_particle and len(clause) < _LONGEST_CLAUSE and _look_up(last + verb) else ""


def _opening_verb(text: str, particle: str, start_char: int) -> str | None:
    """The first verb of the particle's clause with which it makes a word of the dictionary."""
    clause = _CLAUSE_END.split(text[max(start_char - _LONGEST_CLAUSE, 0) : start_char])[-1]
    verbs = (_verb(form) for form in split_words(clause).forms if form.islower())
    return next((verb for verb in verbs if verb and _look_up(particle + verb)), None)


def _cue_words(text: str, cues: Sequence[Extent]) -> Iterator[tuple[str, int, int]]:
    """Each content word of the cues, with its offsets."""
    for start, end in sorted(cues):
        words = split_words(text[start:end])
        for form, first, last in zip(words.forms, words.starts, words.ends, strict=True):
            if form[0].isalpha() and len(form) > 1 and form.lower() not in _FILLERS:
                yield form, start + int(first), start + int(last)


def find_lemmas(text: str, cues: Sequence[Extent]) -> list[tuple[int, str]]:
    """The place and lemma of each cue among a stretch's cue words.

    A verb and its particle are joined, also where only one of them is marked. A noun joins a
    single verb: "Wort nehmen".
    """
    verbs: dict[int, str] = {}
    particles: dict[int, str] = {}
    others: dict[int, str] = {}
    for form, start, end in _cue_words(text, cues):
        lemma, is_verb = _lemma(form, _begins_sentence(text, start))
        if form in _PARTICLES and verbs:
            particles[max(verbs)] = form
        elif form in _PARTICLES - {"zu"} and (verb := _opening_verb(text, form, start)):
            verbs[start], particles[start] = verb, form
        elif is_verb:
            verbs[start], particles[start] = lemma, _closing_particle(text, lemma, end)
        elif form != "zu":
            others[start] = lemma
    verbs = {start: particles[start] + verb for start, verb in verbs.items()}
    if len(verbs) == 1 or (not verbs and _PREPOSITIONS.intersection(others.values())):
        return [(min(verbs or others), " ".join([*others.values(), *verbs.values()]))]
    return sorted([*verbs.items(), *others.items()])
