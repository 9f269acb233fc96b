"""Join the tagged words into mentions, and say how each is used in its sentence."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from spacy_stwr.arrays import Bools, Ints
from spacy_stwr.characters import grammar
from spacy_stwr.characters.mentions.tags import Tag, Tags
from spacy_stwr.characters.mentions.usage import Usage
from spacy_stwr.characters.text import shifted
from spacy_stwr.characters.turns import Turn
from spacy_stwr.characters.vocabulary import HE, SHE, Category, Entry, make_key
from spacy_stwr.german.quotes import CLOSING, OPENING

_OBLIQUE = ("m", "en", "des", "eines", "seines", "ihres", "meines")
_AGES = {"alte": "alt", "alten": "alt", "junge": "jung", "jungen": "jung"}
# "Der Dörr" may be a man, or a woman in the dative.
_GENDERS_BEFORE_NAMES = {"die": SHE, "zur": SHE, "den": HE}
_CASES = [("s", ""), ("ns", ""), ("ens", ""), ("ens", "a"), ("n", ""), ("en", ""), ("en", "a")]
# The minimum share of "ich" in a first-person narration.
_NARRATOR = 0.003
# In units: how far before a nested stretch the antecedent of its pronoun may be.
_ANTECEDENT = 50
I_FORMS = {"ich", "mir", "mich"}


@dataclass(slots=True)
class Mention:
    """Titles and then names, from `start` to `end`. Without names, the last title is the head.

    The narrator's "ich" has neither. In a letter, its `writer` is the unit at which the writer is
    named. `gender` is what its titles and its article say. `owner` is the name in "Pauls Mutter".
    """

    start: int
    end: int
    titles: tuple[Entry, ...] = ()
    names: tuple[str, ...] = ()
    gender: int = 0
    determiner: str = ""
    age: str = ""
    owner: str = ""
    is_plural: bool = False
    is_genitive: bool = False
    is_subject: bool = False
    is_vocative: bool = False
    is_institution: bool = False
    in_speech: bool = False
    writer: int = -1

    @property
    def head(self) -> Entry | None:
        return self.titles[-1] if self.titles and not self.names else None


def _find_nominatives(usage: Usage, tags: Tags) -> dict[int, str]:
    """The key of each form that is a name. "Effis" and "Marien" have those of Effi and Marie."""
    types, named = usage.text.types, usage.count(tags.tags >= Tag.NAME)
    is_inflected = 2 * usage.count(tags.tags >= Tag.GENITIVE) > named
    keys = {number: make_key(types[number]) for number in named.nonzero()[0].tolist()}
    plain = {key for number, key in keys.items() if not is_inflected[number]}
    for number in is_inflected.nonzero()[0].tolist():
        key = keys[number]
        stems = (key.removesuffix(end) + rest for end, rest in _CASES if key.endswith(end))
        keys[number] = next(filter(plain.__contains__, stems), key.removesuffix("s"))
    return keys


def _continues(last: Mention, at: int, tags: Tags, usage: Usage) -> bool:
    tag, before = int(tags.tags[at]), int(tags.tags[last.end - 1])
    if last.end not in (at, at - usage.particles[at]) or last.is_genitive:
        return False
    if tag >= Tag.NAME and before == Tag.TITLE:
        # In "als der Bauer Anna lobte", the genders do not agree. "Frau Otto" is Otto's wife.
        title, name = last.titles[-1], tags.entries[usage.text.ids[at]]
        is_alone = name.category == Category.FIRST_NAME and not any(
            tags.tags[at + 1 : at + 2] >= Tag.NAME
        )
        if last.end < at and title.category in (Category.KIN, Category.GENERIC):
            return False  # "die Mutter von Lotte"
        return not (
            is_alone and title.gender * name.gender < 0 and title.category != Category.ADDRESS
        )
    if tag >= Tag.NAME:
        return before >= Tag.NAME and tag in (Tag.LATER_NAME, Tag.LATER_GENITIVE)
    return last.end == at and before == (Tag.INSTITUTION if tag == Tag.INSTITUTION else Tag.TITLE)


def _join_words(usage: Usage, tags: Tags) -> Iterator[Mention]:
    text, keys = usage.text, _find_nominatives(usage, tags)
    last: Mention | None = None
    with_particle = set()
    for at in tags.tags.nonzero()[0].tolist():
        tag, number, first = int(tags.tags[at]), int(text.ids[at]), at - int(usage.particles[at])
        if last and _continues(last, at, tags, usage):
            with_particle.add((at - last.end, number))
        else:
            yield from filter(None, [last])
            # "Van der Kamp" keeps its particles without a first name too.
            has_particle = (at - first, number) in with_particle and (
                at - first > 1 or usage.is_linked[at]
            )
            owner = last.names[-1] if last and last.is_genitive and last.end == at else ""
            last = Mention(first if has_particle else at, at, owner=owner)
        last.end, last.is_institution = at + 1, tag == Tag.INSTITUTION
        if tag >= Tag.NAME:
            last.names += (keys[number],)
            last.is_genitive = (
                keys[number] != make_key(text.forms[at]) and text.forms[at][-1] == "s"
            )
        else:
            last.titles += (tags.entries[number],)
    yield from filter(None, [last])


def _find_gender(mention: Mention, form: str) -> None:
    """Set the gender and the number. `form` is the last word's."""
    article, head = mention.determiner, mention.head
    is_feminine = article.endswith("e")
    if head and (head.category == Category.PEOPLE or (is_feminine and head.gender == HE)):
        mention.is_plural = True
    elif head and form.endswith("en") and not head.lemma.endswith("en"):
        mention.is_plural = is_feminine or head.gender == SHE
    if head and mention.is_plural:
        return
    mention.gender = next((title.gender for title in mention.titles if title.gender), 0)
    if mention.gender or not article or (head and head.category == Category.GENERIC):
        return
    if not head:
        mention.gender = _GENDERS_BEFORE_NAMES.get(article, 0)
    elif (
        is_feminine
        or article == "zur"
        or (head.category == Category.ADJECTIVE and article.endswith("er") and form.endswith("en"))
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
        mention.determiner = text.forms[first].lower()
        mention.age = _AGES.get(text.forms[start - 1], "")
    if not (mention.is_institution or text.forms[mention.end - 1].lower().endswith("stimme")):
        _find_gender(mention, text.forms[mention.end - 1])
        is_open = mention.determiner == "der" and not (mention.gender or mention.is_plural)
        mention.gender = HE if is_open and usage.is_speaker[mention.end - 1] else mention.gender
    article = mention.determiner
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
            mention.is_subject = is_free or any(usage.is_speaker[mention.start : mention.end])
            taken.add(own)


def _correct_datives(mentions: list[Mention]) -> None:
    """Where a text often says "die Dörr", its "der Dörr" is the same woman."""
    untitled = [m for m in mentions if m.names and not m.titles]
    articles = Counter((mention.names, mention.determiner) for mention in untitled)
    for mention in untitled:
        feminine, masculine = (articles[mention.names, article] for article in ("die", "den"))
        if mention.determiner == "der" and feminine > 1 + 3 * masculine and not mention.gender:
            mention.gender, mention.is_subject = SHE, False


def find_narrator(usage: Usage, speech: Ints) -> Ints:
    """The positions of the narrator's "ich". A rare one that never speaks is from a letter."""
    is_own = usage.text.among(I_FORMS) & (speech < 0)
    is_often = is_own.sum() >= _NARRATOR * (speech < 0).sum()
    return is_own.nonzero()[0] if is_often or (is_own & usage.is_speaker).sum() >= 8 else speech[:0]


def find_phrases(usage: Usage, tags: Tags, turns: Sequence[Turn]) -> list[Mention]:
    """All mentions in text order.

    Inside a speech, a noun counts only where it addresses someone, or may give a speaker.
    """
    text, mentions = usage.text, []
    is_governed = shifted(text.among(grammar.PREPOSITIONS), 1) | text.among(grammar.CONTRACTIONS)
    opens, closes = shifted(text.among({OPENING}), 1), shifted(text.among({CLOSING}), -1)
    may_speak = usage.is_linked.copy()
    for turn in (turn for turn in turns if turn.outer >= 0):
        may_speak[max(turn.start - _ANTECEDENT, 0) : turn.start] = True
    for mention in _join_words(usage, tags):
        own = slice(mention.start, mention.end)
        mention.in_speech = bool(usage.speech[mention.start] >= 0)
        is_quoted = opens[mention.start] and closes[mention.end - 1] and not mention.in_speech
        if is_quoted and not any(usage.is_linked[own]):
            continue  # A church, a ship or a book: »Santa Maria«.
        _describe(mention, usage, is_governed)
        if mention.names or mention.is_vocative or not mention.in_speech or any(may_speak[own]):
            mentions.append(mention)
    for at in find_narrator(usage, usage.speech).tolist():
        mentions.append(Mention(at, at + 1, is_subject=text.forms[at].lower() == grammar.I))
    mentions.sort(key=lambda mention: mention.start)
    _correct_datives(mentions)
    _keep_first_subjects(mentions, usage)
    return mentions
