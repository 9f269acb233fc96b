"""Derive the reporting words, the person nouns and the historical vectors from labelled texts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy
from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from spacy_stwr.arrays import Floats, lie_within
from spacy_stwr.engines.segments.table import find_work
from spacy_stwr.errors import InputError
from spacy_stwr.features.similarity import look_up_modern
from spacy_stwr.german.lexicon import CUED_TYPES, Entry, dictionary_word, find_particle, make_key
from spacy_stwr.german.spelling import normalize
from spacy_stwr.german.words import split_words
from spacy_stwr.schema import CUES, REPORTED, SPEAKERS, Record, Stretch

# The least share of a word's uses that are cues, for penalty 0 to 5.
_PENALTY_FROM = (0.6, 0.45, 0.3, 0.2, 0.1, 0.04)
# Uses added to every word's count, so that a rare word cannot look typical.
_PRIOR_USES = 2
_LEAST_WORKS = 2
_REPORTED_ONLY_FROM, _MEDIUM_FROM, _PERSON_FROM = 0.9, 0.7, 0.8
_LINE = 1000


@dataclass
class _Uses:
    """How a word was used. `stretches` has, for each use in a role, the stretches it served."""

    count: int = 0
    spellings: Counter[str] = field(default_factory=Counter)
    forms: set[str] = field(default_factory=set)
    works: set[str] = field(default_factory=set)
    stretches: list[list[Stretch]] = field(default_factory=list)

    @property
    def word(self) -> str:
        return self.spellings.most_common(1)[0][0]

    def rate(self, cases: int) -> float:
        return cases / (self.count + _PRIOR_USES)


def _form(token: Token) -> str:
    if token.pos_ == "NOUN":
        return normalize(token.text).capitalize()
    parts = filter(None, [token, find_particle(token)])
    return " ".join(normalize(part.text).lower() for part in parts)


def _count_uses(texts: Iterable[tuple[Record, Doc]], role: str) -> list[_Uses]:
    uses: defaultdict[str, _Uses] = defaultdict(_Uses)
    for record, doc in texts:
        if role not in record.annotated:
            continue
        served = defaultdict(list)
        for stretch in filter(record.is_checked, record.stretches or ()):
            for extent in stretch.links(role):
                for token in doc.char_span(*extent, alignment_mode="expand") or ():
                    served[token.i].append(stretch)
        starts = numpy.array([token.idx for token in doc], dtype=numpy.int64)
        for token in compress(doc, lie_within(starts, starts + 1, record.checked)):
            if (word := dictionary_word(token)) and word.isalpha():
                own = uses[make_key(word)]
                own.count += 1
                own.spellings[word] += 1
                own.forms.add(_form(token))
                if token.i in served:
                    own.stretches.append(served[token.i])
                    own.works.add(find_work(record.id, record.meta))
    if not any(own.stretches for own in uses.values()):
        raise InputError(f"The texts have no labelled {role} to derive a word list from.")
    return list(uses.values())


def _make_entry(uses: _Uses) -> Entry:
    types = Counter(name for use in uses.stretches for name in {stretch.type for stretch in use})
    media = Counter(medium for use in uses.stretches for medium in use[0].media)
    cues = len(uses.stretches)
    return Entry(
        uses.word,
        penalty=sum(uses.rate(cues) < least for least in _PENALTY_FROM),
        reported_only=types[REPORTED] >= _REPORTED_ONLY_FROM * cues,
        medium=next((m for m in media if media[m] >= _MEDIUM_FROM * media.total()), None),
        rates=tuple(round(uses.rate(types[name]) * 20) / 20 for name in CUED_TYPES),
        forms=tuple(sorted(uses.forms)),
    )


def derive_lexicon(texts: Iterable[tuple[Record, Doc]]) -> list[Entry]:
    """The verbs and nouns that are cues in two works or more, from gold and its parse."""
    found = (uses for uses in _count_uses(texts, CUES) if len(uses.works) >= _LEAST_WORKS)
    entries = (entry for entry in map(_make_entry, found) if entry.penalty < len(_PENALTY_FROM))
    return sorted(entries, key=lambda entry: (entry.penalty, entry.word))


def derive_person_nouns(texts: Iterable[tuple[Record, Doc]], vocab: Vocab) -> list[str]:
    """Nouns that are often speakers, and the words of `vocab` whose vectors are like theirs.

    A logistic regression learns to tell those nouns from the ones that are never speakers.
    """
    from sklearn.linear_model import LogisticRegression

    nouns = [uses for uses in _count_uses(texts, SPEAKERS) if uses.word[0].isupper()]
    persons = [uses for uses in nouns if uses.rate(len(uses.stretches)) >= 0.05]
    things = [uses.word for uses in nouns if not uses.stretches]
    examples = [uses.word for uses in persons] + things
    model = LogisticRegression(class_weight="balanced", C=3, max_iter=300)
    model.fit(look_up_modern(vocab, examples), numpy.arange(len(examples)) < len(persons))
    known = (vocab.strings[key] for key in vocab.vectors.key2row if key in vocab.strings)
    words = [word for word in known if re.fullmatch("[A-ZÄÖÜ][a-zäöüß]{2,}", word)]
    found = {uses.word for uses in persons if len(uses.works) > _LEAST_WORKS}
    for start in range(0, len(words), 20_000):
        batch = words[start : start + 20_000]
        likely = model.predict_proba(look_up_modern(vocab, batch))[:, 1] >= _PERSON_FROM
        found.update(word for word, chosen in zip(batch, likely, strict=True) if chosen)
    return sorted(found)


def _split_lines(texts: Iterable[str]) -> Iterator[list[str]]:
    """gensim cuts off long sequences."""
    for text in texts:
        keys = list(map(make_key, split_words(text).forms))
        yield from (keys[start : start + _LINE] for start in range(0, len(keys), _LINE))


def train_vectors(
    texts: Iterable[str], *, width: int, epochs: int, least_uses: int, seed: int
) -> tuple[Sequence[str], Floats]:
    """word2vec (CBOW) over words in a spelling-neutral form: the keys, and their vectors."""
    from gensim.models import Word2Vec

    model = Word2Vec(vector_size=width, window=4, min_count=least_uses, seed=seed, workers=1)
    model.build_vocab(lines := list(_split_lines(texts)))
    if not model.wv.index_to_key:
        raise InputError(f"No word occurs {least_uses} times in the texts, so none gets a vector.")
    model.train(lines, total_examples=len(lines), epochs=epochs)
    # In a small corpus all vectors share one direction, which would swamp the cosines.
    return model.wv.index_to_key, model.wv.vectors - model.wv.vectors.mean(axis=0)
