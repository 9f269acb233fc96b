"""Tell names, titles, nouns for people and institutions from all other words.

Every German noun has a capital, so the whole text must help: a name goes without an article,
follows a title or a first name, speaks in frames, and seldom follows "in" or "nach".
"""

from collections.abc import Collection

import numpy

from spacy_stwr.arrays import Bools, Ints, softmax
from spacy_stwr.characters import grammar
from spacy_stwr.characters.mentions.tags import Tag, Tags, make_consistent
from spacy_stwr.characters.mentions.usage import Usage
from spacy_stwr.characters.network import Features, Network
from spacy_stwr.characters.text import shifted
from spacy_stwr.characters.timeline import in_blocks, scaled
from spacy_stwr.characters.vocabulary import PERSONS, TITLES, Category, Entry, Vocabulary
from spacy_stwr.german.quotes import CLOSING, OPENING

_NO_NOUN = Entry(Category.WORD)
_CATEGORIES = {category: number for number, category in enumerate(Category)}
_ENDINGS = {
    "small": ("chen", "lein", "li", "le", "erl", "ken"),
    "place": ("berg", "burg", "dorf", "heim", "bach", "tal", "thal", "hof", "hausen", "stadt"),
    "agent": ("ist", "ant", "ent", "eur", "ling", "loge", "or", "ige", "ende"),
    **{ending: (ending,) for ending in ("a", "e", "o", "s", "en", "er", "in")},
    "i": ("i", "y"),
}
_WORDS_BEFORE = {
    "preposition": grammar.PREPOSITIONS - grammar.CONTRACTIONS,
    "contraction": grammar.CONTRACTIONS,
    "endearment": grammar.ENDEARMENTS,
    "indefinite": grammar.INDEFINITES,
    "source": grammar.BEFORE_SOURCE,
    "opening": {OPENING},
    **{word: {word} for word in ("der", "die", "das", "des", "und", ",")},
}
# The features of a word's uses in the whole text that are also given to its neighbours.
_SEEN: tuple[str, ...] = (
    "uses",
    "determined",
    "speaks",
    "located",
    "is_first_name",
    "is_rare_name",
    "is_unknown",
)
_SEEN += ("is_thing", "is_surname", "is_person_noun", "is_title", "ends_in_s", "gender")
_SEEN += ("is_word", "inside", "after_noun")


class Tagger:
    """`places` are the units that may have a tag. `_forms` has features for each distinct form."""

    def __init__(self, usage: Usage, vocabulary: Vocabulary) -> None:
        self.usage, self._text, text = usage, usage.text, usage.text
        # In "sagte der mittlere" and "die 54-Jährige", an adjective stands for a noun.
        is_adjective = usage.is_speaker & (usage.determiner == 1) & ~text.is_capitalised
        is_adjective |= text.where(lambda form: form[0].isdigit() and "-J" in form)
        is_open = (text.is_capitalised | is_adjective) & ~text.among(grammar.NO_NOUNS)
        is_open &= ~text.among(grammar.METONYMS) | usage.is_speaker
        (numbers,) = usage.count(is_open).nonzero()
        self.entries = [_NO_NOUN] * len(text.types)
        forms = [text.types[number] for number in numbers.tolist()]
        inside = usage.count(text.is_capitalised & ~text.is_initial)
        for number, form in zip(numbers.tolist(), forms, strict=True):
            self.entries[number] = entry = vocabulary.look_up(form)
            if entry.category == Category.WORD and entry.gender:
                is_name = inside[number] > 0
                self.entries[number] = (
                    entry._replace(category=Category.RARE_NAME)
                    if is_name
                    else entry._replace(gender=0)
                )
        # The last row is shared by all other forms.
        row_of = numpy.full(len(text.types) + 1, len(numbers))
        row_of[numbers] = numpy.arange(len(numbers))
        self._rows = numpy.where(is_open, row_of[text.ids], len(numbers))
        self._is_open, forms = is_open, [*forms, " "]
        self._forms = self._describe_words(forms, [*(self.entries[n] for n in numbers), _NO_NOUN])
        self._forms |= self._describe_uses(forms)
        stems = row_of[
            [text.numbers.get(form[:-1], -1) if form[-1] == "s" else -1 for form in forms]
        ]
        self._forms |= {
            f"stem_{n}": self._forms[n][stems] for n in ("uses", "determined", "speaks")
        }
        categories = [form[-1] == "s" and vocabulary.look_up(form[:-1]).category for form in forms]
        for category in (Category.FIRST_NAME, Category.RARE_NAME, Category.SURNAME, Category.THING):
            self._forms[f"stem_is_{category}"] = numpy.array(
                [own == category for own in categories]
            )
        # A word that has its capital only at the start of sentences needs no closer look.
        is_noun = (self._count(~text.is_initial | usage.is_linked) > 0) | ~self._forms["is_word"]
        (self.places,) = (is_open & is_noun[self._rows]).nonzero()

    def _count(self, flags: Bools) -> Ints:
        return numpy.bincount(
            self._rows[flags & self._is_open], minlength=len(self._forms["length"])
        )

    def _describe_words(self, forms: list[str], entries: list[Entry]) -> Features:
        categories = numpy.array([_CATEGORIES[entry.category] for entry in entries])
        features = {
            f"is_{category}": categories == number for category, number in _CATEGORIES.items()
        }
        for name, chosen in [("is_person_noun", PERSONS), ("is_title", TITLES)]:
            features[name] = numpy.array([category in chosen for category in Category])[categories]
        is_compound = numpy.array([entry.lemma != entry.stem for entry in entries])
        return features | {
            "is_compound": is_compound,
            "has_short_stem": is_compound & numpy.array([len(e.stem) < 6 for e in entries]),
            "is_compound_thing": is_compound & features["is_thing"],
            "is_compound_person": is_compound & features["is_person_noun"],
            "gender": numpy.array([entry.gender for entry in entries]),
            "length": numpy.array([len(form) for form in forms]) / 12,
            "is_letter": numpy.array([len(form) == 1 for form in forms]),
            "is_upper": numpy.array([form[1:].isupper() for form in forms]),
            "is_lower": numpy.array([form[0].islower() for form in forms]),
            "has_hyphen": numpy.array(["-" in form for form in forms]),
            **{
                f"ends_in_{name}": numpy.array([form.endswith(endings) for form in forms])
                for name, endings in _ENDINGS.items()
            },
        }

    def _describe_uses(self, forms: list[str]) -> Features:
        usage, text, is_bare = self.usage, self._text, self.usage.determiner == 0
        first, title, noun, unknown = (
            self._forms[name][self._rows]
            for name in ("is_first_name", "is_title", "is_person_noun", "is_unknown")
        )
        first = first | self._forms["is_rare_name"][self._rows]
        before = numpy.arange(len(text)) - usage.particles - 1
        flags = {
            "inside": ~text.is_initial,
            "determined": ~is_bare,
            "indefinite": shifted(text.among(grammar.INDEFINITES | grammar.CONTRACTIONS), 1),
            "located": usage.is_located,
            "speaks": usage.is_speaker & is_bare,
            "speaks_with_article": usage.is_speaker & ~is_bare,
            "linked": usage.is_linked,
            "in_speech": usage.speech >= 0,
            "set_off": shifted(text.ends_clause, 1) & shifted(text.ends_clause, -1),
            "after_first_name": first[before],
            "after_title": title[before],
            "after_noun": noun[before],
            "after_unknown": unknown[before],
            "after_particle": usage.particles > 0,
            "before_unknown": shifted(unknown | self._forms["is_surname"][self._rows], -1),
            "before_capital": shifted(text.is_capitalised, -1),
        }
        uses, all_forms = self._count(self._is_open), numpy.append(numpy.bincount(text.ids), 0)
        lower = all_forms[[text.numbers.get(form.lower(), -1) for form in forms]]
        features = {"uses": scaled(uses), "in_lower_case": lower / (lower + uses + 1)}
        for name, own in flags.items():
            count = self._count(own)
            features |= {name: numpy.sqrt(count / (uses + 0.5)), f"{name}_count": scaled(count)}
        return features

    def describe(self, at: Ints) -> Features:
        usage, text, rows = self.usage, self._text, self._rows
        features = {name: values[rows[at]] for name, values in self._forms.items()}
        left, right = (at - 1).clip(0), (at + 1).clip(max=len(text) - 1)
        particles = (usage.particles[(at + 2).clip(max=len(text) - 1)] == 1) & (at + 2 < len(text))
        sides = {"left": at - usage.particles[at] - 1, "right": right + particles}
        for side, others in sides.items():
            is_there = (text.sentence[others] == text.sentence[at]) & (others != at) & (others >= 0)
            own = numpy.where(is_there, rows[others], -1)
            features |= {f"{side}_{name}": self._forms[name][own] for name in _SEEN}
            features[f"{side}_speaks_here"] = usage.is_linked[others]
            # Two words of one name usually occur together more than once.
            pairs = rows * len(text) + shifted(rows, 1 if side == "left" else -1)
            pairs = numpy.sort(pairs[self._is_open]), pairs[at]
            count = pairs[0].searchsorted(pairs[1], side="right") - pairs[0].searchsorted(pairs[1])
            features[f"{side}_pairs"] = scaled(count - 1) * self._is_open[others]
            # Two names that are each used alone seldom form one name: "dann gab Anna Karl die
            # Hand".
            speaks = numpy.minimum(*(self._forms["speaks_count"][r] for r in (own, rows[at])))
            uses = numpy.minimum(features["uses"], features[f"{side}_uses"])
            features[f"{side}_both_speak"] = 2 * speaks
            features[f"{side}_seldom_paired"] = 2 * (uses - features[f"{side}_pairs"]).clip(0)
        return features | {
            **{f"after_{name}": text.among(words)[left] for name, words in _WORDS_BEFORE.items()},
            "left_is_determined": usage.determiner[sides["left"]] > 0,
            "genders_agree": features["gender"] * features["left_gender"],
            "right_genders_agree": features["gender"] * features["right_gender"],
            "has_particle": usage.particles[at] > 0,
            "has_two_particles": usage.particles[at] > 1,
            "before_particle": particles,
            "has_article": usage.determiner[at] > 0,
            "has_adjective": usage.determiner[at] > 1,
            "is_located": usage.is_located[at],
            "is_initial": text.is_initial[at],
            "is_speaker": usage.is_speaker[at],
            "is_linked": usage.is_linked[at],
            "is_in_speech": usage.speech[at] >= 0,
            "has_period": text.lengths[at] > 12 * features["length"] + 0.5,
            "ends_clause": text.ends_clause[right],
            "before_closing": text.among({CLOSING})[right],
            "text_length": numpy.full(len(at), scaled(numpy.array(len(text) / 1000))),
        }

    def tag(self, network: Network, names: Collection[str] = ()) -> Tags:
        """`names` are forms that are known to be names, as those in a user's cast are."""
        text, at = self._text, self.places
        is_known = text.where(names.__contains__) & self._is_open
        tags, probs = numpy.zeros(len(text), dtype=int), numpy.ones(len(text), numpy.float32)
        for block in in_blocks(numpy.union1d(at, is_known.nonzero()[0]), 8000):
            scores = network.classify(self.describe(block))
            # With its article, "die Kraft" may still be a common noun.
            is_sure = (self.usage.determiner[block] == 0) | self.usage.is_speaker[block]
            scores[is_known[block] & is_sure, : Tag.NAME] = -1e9
            scores[is_known[block], Tag.GENITIVE :] = -1e9
            # First choose among the kinds of word, and then within that kind.
            own, kinds = softmax(scores), numpy.array([0, 1, 1, 2, 3, 3, 3, 3])
            of_kind = own @ (kinds[:, None] == kinds).astype(numpy.float32)
            tags[block] = (own * (kinds == kinds[of_kind.argmax(axis=1), None])).argmax(axis=1)
            probs[block] = of_kind.max(axis=1)
        make_consistent(tags, self.usage, self.entries, is_known)
        return Tags(tags, probs, self.entries)
