"""The news mark a speaker's whole phrase. Ours is the name in it, or else the source's noun."""

from spacy.tokens import Doc, Span

from spacy_stwr.schema import Extent

# In "nach Angaben der Polizei", the source is the police.
_STATEMENTS = (
    *("angabe", "angaben", "aussage", "aussagen", "ansicht", "auffassung", "auskunft", "meinung"),
    *("informationen", "darstellung", "einschätzung", "worte", "worten", "bericht", "berichten"),
    *("meldung", "meldungen", "mitteilung", "erkenntnissen", "schätzung", "schätzungen"),
)
_NOMINAL = ("NOUN", "PROPN", "PRON", "X")


def _find_name(phrase: Span) -> Span | None:
    """The last person who is named, unless only as another's owner: "ein Sprecher Merkels"."""
    doc = phrase.doc
    for entity in reversed([e for e in doc.ents if e.label_ == "PER"]):
        words = [
            token
            for token in doc[max(entity.start, phrase.start) : min(entity.end, phrase.end)]
            if token.pos_ != "NOUN" or token.i == entity.end - 1
        ]
        while words and not words[0].text[0].isupper():
            words.pop(0)
        if not words:
            continue
        before = [t for t in doc[phrase.start : words[0].i] if t.pos_ == "NOUN"]
        is_owner = entity.root.dep_ == "ag" or doc[words[0].i - 1].lower_ == "von"
        if not is_owner or all(t.lower_.endswith(_STATEMENTS) for t in before):
            return doc[words[0].i : words[-1].i + 1]
    return None


def _find_noun(phrase: Span) -> Span:
    nouns = [token for token in phrase if token.pos_ in _NOMINAL and token.text[0].isalnum()]
    sources = [token for token in nouns if token.lower_ not in _STATEMENTS]
    if not nouns:
        return phrase[-1:]
    head = (sources or nouns)[0]
    # "der Sender CNN" and "die New York Times" have names too.
    for entity in phrase.ents:
        follows = entity.start == head.i + 1 and entity.root.dep_ != "ag"
        if entity.start <= head.i < entity.end or follows:
            return entity
    return phrase.doc[head.i : head.i + 1]


def narrow_speaker(doc: Doc, extent: Extent) -> list[Extent]:
    """`doc` has entities, parts of speech and a parse. All extents count characters."""
    phrase = doc.char_span(*extent, alignment_mode="expand")
    if not phrase:
        return []
    found = _find_name(phrase) or _find_noun(phrase)
    return [(found.start_char, found.end_char)]
