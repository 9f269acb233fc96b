"""The places where a text names or describes someone, and how each is used in its sentence."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy

from spacy_stwr.arrays import Bools, Ints
from spacy_stwr.characters import grammar
from spacy_stwr.characters.mentions.names import Nouns
from spacy_stwr.characters.mentions.usage import Usage
from spacy_stwr.characters.text import shifted
from spacy_stwr.characters.vocabulary import HE, SHE, Entry, Sort
from spacy_stwr.german.quotes import CLOSING, OPENING

_OBLIQUE = ("m", "en", "des", "eines", "seines", "ihres", "meines")
_AGES = {"alte": "alt", "alten": "alt", "junge": "jung", "jungen": "jung"}
# "Der Dörr" may be a man, or a woman in the dative.
_GENDERS_BEFORE_NAMES = {"die": SHE, "zur": SHE, "den": HE}
# From this many uses on, a name is common. It takes more if a first name leads the pair.
_COMMON, _COMMON_AFTER_FIRST_NAME = 12, 40
# With this many uses, a name has also stood without the other word of a pair.
_KNOWN = 3
# The least share of "ich" in a narration that is in the first person.
_NARRATOR = 0.003
I_FORMS = {"ich", "mir", "mich"}


@dataclass(slots=True)
class Mention:
    """Titles and then names, from `start` to `end`. Without names, the last title is the head.

    The narrator's "ich" has neither. In a letter, its `writer` is the unit at which the writer is
    named. `gender` is what its titles and its article say.
    """

    start: int
    end: int
    titles: tuple[Entry, ...] = ()
    names: tuple[str, ...] = ()
    gender: int = 0
    determiner: str = ""
    age: str = ""
    is_plural: bool = False
    is_genitive: bool = False
    is_subject: bool = False
    is_vocative: bool = False
    in_speech: bool = False
    writer: int = -1

    @property
    def head(self) -> Entry | None:
        return self.titles[-1] if self.titles and not self.names else None


def _count_pairs(ids: Ints, is_second: Bools) -> Iterator[tuple[int, tuple[int, int], int]]:
    """Each flagged place, its form with the one before, and how many such places have both."""
    (places,) = is_second.nonzero()
    pairs = list(zip(ids[places - 1].tolist(), ids[places].tolist(), strict=True))
    counts = Counter(pairs)
    return ((at, pair, counts[pair]) for at, pair in zip(places.tolist(), pairs, strict=True))


def _find_strangers(usage: Usage, nouns: Nouns) -> set[int]:
    """The second of two common names that meet only once, as in "dann gab Anna Karl die Hand".

    After a surname, one that is elsewhere a place need not be common: "als Roth Meran empfahl".
    """
    text, located = usage.text, usage.count(usage.is_located)
    uses, strangers = numpy.bincount(text.ids), set()
    for at, pair, count in _count_pairs(text.ids, nouns.is_name & shifted(nouns.is_name, 1)):
        is_led = nouns.entries[pair[0]].sort == Sort.FIRST_NAME
        least = _COMMON_AFTER_FIRST_NAME if is_led else _COMMON
        is_place = not is_led and uses[pair[0]] >= _KNOWN and located[pair[1]] > 0
        if count == 1 and (is_place or uses[list(pair)].min() >= least):
            strangers.add(at)
    return strangers


def _find_objects(usage: Usage, nouns: Nouns) -> set[int]:
    """A common first name after a noun of the other gender: "als der Bauer Anna lobte"."""
    text, uses = usage.text, numpy.bincount(usage.text.ids)
    is_alone, objects = nouns.is_name & ~shifted(nouns.is_name, -1), set()
    for at, pair, count in _count_pairs(text.ids, is_alone & shifted(nouns.is_person, 1)):
        noun, name = (nouns.entries[number] for number in pair)
        # "Frau Otto" is Otto's wife.
        clashes = noun.gender * name.gender < 0 and noun.sort != Sort.ADDRESS
        if clashes and name.sort == Sort.FIRST_NAME and count * _COMMON <= uses[pair[1]]:
            objects.add(at)
    return objects


def _find_phrases(usage: Usage, nouns: Nouns) -> Iterator[Mention]:
    """Runs of titles and names, with a particle or an initial among them."""
    text = usage.text
    last: Mention | None = None
    strangers = _find_strangers(usage, nouns) | _find_objects(usage, nouns)
    places = (nouns.is_name | nouns.is_person).nonzero()[0]
    for at, number, is_name in zip(
        places.tolist(), text.ids[places].tolist(), nouns.is_name[places].tolist(), strict=True
    ):
        if last and (at in strangers or not _goes_on(last, at, is_name, usage)):
            yield last
            last = None
        last = last or Mention(at, at + 1)
        last.end, last.is_genitive = at + 1, bool(nouns.is_genitive[at])
        if is_name:
            last.names += (nouns.keys[number],)
        else:
            last.titles += (nouns.entries[number],)
    if last:
        yield last


def _goes_on(last: Mention, at: int, is_name: bool, usage: Usage) -> bool:
    text = usage.text
    if at - last.end > 2 or last.is_genitive or text.sentence[at] != text.sentence[last.start]:
        return False
    between = text.forms[last.end : at]
    if not is_name:
        is_title = bool(last.titles) and last.titles[-1].sort in (Sort.ADDRESS, Sort.RANK)
        return not between and not last.names and is_title
    if usage.speakers[last.end - 1] and len(last.names) > 1:
        return False
    if all(len(form) == 1 and form.isupper() for form in between):
        return len(last.names) < 3
    may_be_noble = last.names or last.titles[-1].sort in (Sort.ADDRESS, Sort.RANK)
    is_particle = between[0] in grammar.PARTICLES - {"zu", "zur", "du"}
    return bool(may_be_noble) and is_particle and between[1:] in ([], ["der"], ["den"])


def _find_gender(mention: Mention, form: str) -> None:
    """Set the gender and the number. `form` is the last word's."""
    article, head = mention.determiner, mention.head
    is_feminine = article.endswith("e")
    if head and (head.sort == Sort.PEOPLE or (is_feminine and head.gender == HE)):
        mention.is_plural = True
    elif head and form.endswith("en") and not head.lemma.endswith("en"):
        mention.is_plural = is_feminine or head.gender == SHE
    if head and mention.is_plural:
        return
    mention.gender = next((title.gender for title in mention.titles if title.gender), 0)
    if mention.gender or not article or (head and head.sort == Sort.GENERIC):
        return
    if not head:
        mention.gender = _GENDERS_BEFORE_NAMES.get(article, 0)
    elif (
        is_feminine
        or article == "zur"
        or (head.sort == Sort.ADJECTIVE and article.endswith("er") and form.endswith("en"))
    ):
        mention.gender = SHE
    elif article != "das":
        mention.gender = HE


def _describe(mention: Mention, usage: Usage, is_governed: Bools) -> None:
    text, start = usage.text, mention.start
    first = start - int(usage.determiner[start])
    # Before a name, it is more likely a relative pronoun, or belongs to the noun after a genitive.
    is_relative = (
        first == start - 1
        and text.forms[first - 1 - (text.forms[first - 1] in grammar.PREPOSITIONS)] == ","
    )
    if first < start and (mention.titles or not (is_relative or mention.is_genitive)):
        mention.determiner, mention.age = (
            text.forms[first].lower(),
            _AGES.get(text.forms[start - 1], ""),
        )
    _find_gender(mention, text.forms[mention.end - 1])
    article = mention.determiner
    if (
        article == "der"
        and not mention.gender
        and not mention.is_plural
        and usage.speakers[mention.end - 1]
    ):
        mention.gender = HE
    is_oblique = article.endswith(_OBLIQUE) or (article.endswith("er") and mention.gender == SHE)
    mention.is_subject = not (mention.is_genitive or is_oblique or is_governed[first])
    if mention.in_speech and not mention.is_genitive:
        while start and text.forms[start - 1].lower() in grammar.ENDEARMENTS:
            start -= 1
        is_last = mention.end == len(text) or text.ends_clause[mention.end]
        mention.is_vocative = bool(is_last and (not start or text.ends_clause[start - 1]))


def _keep_first_subjects(mentions: list[Mention], usage: Usage) -> None:
    """A clause has one subject: its pronoun, or else its first mention that may be one."""
    text = usage.text
    clause = text.clause + text.among({"und"}).cumsum()
    taken = set(clause[text.among(grammar.SUBJECTS)].tolist())
    she = text.among({grammar.SHE}).nonzero()[0][::-1]
    first_she = dict(zip(clause[she].tolist(), she.tolist(), strict=True))
    for mention in mentions:
        if mention.is_subject and (mention.titles or mention.names):
            own = int(clause[mention.start])
            is_free = own not in taken and first_she.get(own, len(text)) > mention.start
            mention.is_subject = is_free or bool(usage.speakers[mention.start : mention.end].any())
            taken.add(own)


def _mend_datives(mentions: list[Mention]) -> None:
    """Where a text often says "die Dörr", its "der Dörr" is the same woman."""
    untitled = [m for m in mentions if m.names and not m.titles]
    articles = Counter((mention.names, mention.determiner) for mention in untitled)
    for mention in untitled:
        feminine, masculine = (articles[mention.names, article] for article in ("die", "den"))
        if mention.determiner == "der" and feminine > 1 + 3 * masculine and not mention.gender:
            mention.gender, mention.is_subject = SHE, False


def find_narrator(usage: Usage, speeches: Ints) -> Ints:
    """Where the narrator says "ich". A rare one that never speaks is from an unmarked letter."""
    is_own = usage.text.among(I_FORMS) & (speeches < 0)
    is_often = is_own.sum() >= _NARRATOR * (speeches < 0).sum()
    return is_own.nonzero()[0] if is_often or (is_own & usage.speakers).sum() >= 8 else speeches[:0]


def find_mentions(usage: Usage, nouns: Nouns, speeches: Ints, linked: Bools) -> list[Mention]:
    """All mentions in text order. `linked` flags the units that are some stretch's speaker.

    Of the descriptions inside speech, only those are kept that address someone or speak.
    """
    text, mentions = usage.text, []
    is_governed = numpy.concatenate([[False], text.among(grammar.PREPOSITIONS)[:-1]])
    is_governed |= text.among(grammar.CONTRACTIONS)
    opens, closes = shifted(text.among({OPENING}), 1), shifted(text.among({CLOSING}), -1)
    for mention in _find_phrases(usage, nouns):
        mention.in_speech = bool(speeches[mention.start] >= 0)
        is_quoted = opens[mention.start] and closes[mention.end - 1] and not mention.in_speech
        if is_quoted and not linked[mention.start : mention.end].any():
            continue  # A church, a ship or a book: »Santa Maria«.
        _describe(mention, usage, is_governed)
        is_idle = mention.in_speech or (
            mention.head and mention.head.sort == Sort.ADJECTIVE and not mention.determiner
        )
        if (
            mention.names
            or mention.is_vocative
            or not is_idle
            or linked[mention.start : mention.end].any()
        ):
            mentions.append(mention)
    for at in find_narrator(usage, speeches).tolist():
        mentions.append(Mention(at, at + 1, is_subject=text.forms[at].lower() == grammar.I))
    mentions.sort(key=lambda mention: mention.start)
    _mend_datives(mentions)
    _keep_first_subjects(mentions, usage)
    return mentions
