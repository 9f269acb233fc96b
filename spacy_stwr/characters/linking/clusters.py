"""Group the mentions into clusters that each refer to one person. Linking starts from these.

All uses of one name form a cluster. "Der Alte" may be a different man in each scene, so a noun has
one cluster for each scene.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy

from spacy_stwr.arrays import Ints
from spacy_stwr.characters import grammar
from spacy_stwr.characters.linking.gender import describe_genders
from spacy_stwr.characters.linking.given import Claim, find_claimants
from spacy_stwr.characters.linking.names import Name, list_names
from spacy_stwr.characters.linking.people import ALTERNATIVES, FIRST, STATED, People
from spacy_stwr.characters.mentions.table import Mentions
from spacy_stwr.characters.network import Network
from spacy_stwr.characters.vocabulary import VAGUE, Entry, make_key

# In units: after a longer gap, a noun's next use begins another scene.
_GAP = 600
_SYNONYMS = {
    make_key(word): make_key(words.split()[0])
    for words in [
        "Mutter Mama Mamachen Mutti Mütterchen Mutterchen",
        "Vater Papa Vati Väterchen",
        "Großmutter Großmama Oma",
        "Großvater Großpapa Opa",
        "Onkel Oheim Ohm",
        "Tante Tantchen",
    ]
    for word in words.split()
}


def _split_scenes(mentions: Mentions, numbers: list[int]) -> Iterator[list[int]]:
    """Split at long gaps and at indefinite articles, which introduce someone new."""
    scene: list[int] = []
    for number in numbers:
        mention = mentions.all[number]
        is_far = scene and mention.start - mentions.all[scene[-1]].start > _GAP
        if scene and (is_far or mention.determiner in grammar.INDEFINITES):
            yield scene
            scene = []
        scene.append(number)
    yield from filter(None, [scene])


def _list_nouns(mentions: Mentions, claims: Sequence[Claim]) -> dict[tuple, list[int]]:
    """The mentions of each noun, grouped by gender and number. The key ends in the gender."""
    claimed = {lemma for claim in claims for lemma in claim.heads}
    usual: Counter[str] = Counter()
    for mention in mentions.all:
        usual[mention.head.lemma if mention.head else ""] += mention.gender
    nouns = defaultdict(list)
    for number, mention in enumerate(mentions.all):
        if head := mention.head:
            lemma = head.lemma if head.lemma in claimed else _SYNONYMS.get(head.lemma, head.lemma)
            whose = mention.titles[:-1] if mention.is_institution else mention.owner
            gender = mention.gender or int(numpy.sign(usual[head.lemma])) * (not mention.is_plural)
            nouns[lemma, whose, mention.is_plural, gender].append(number)
    return nouns


class _Builder:
    def __init__(self, mentions: Mentions, claims: Sequence[Claim]) -> None:
        self.mentions, self.claims = mentions, claims
        self.heads: list[Entry | None] = [None] * (FIRST + len(claims))
        self.odds = [0.0] * len(self.heads)
        self.of_mention, self.noun_of = numpy.full((2, len(mentions) + 1), -1)
        self._shared: list[tuple[list[int], Ints]] = []

    def add(self, numbers: list[int], odds: float, head: Entry | None = None) -> int:
        self.of_mention[numbers] = len(self.heads)
        self.heads.append(head)
        self.odds.append(odds)
        return len(self.heads) - 1

    def add_name(self, name: Name, numbers: list[int], odds: float) -> None:
        claimants, is_sure = find_claimants(name, numpy.tanh(odds / 2), self.claims)
        if not is_sure:
            self.add(numbers, odds)
        elif len(claimants) == 1:
            self.of_mention[numbers] = FIRST + claimants[0]
            self.odds[FIRST + claimants[0]] += odds
        else:
            self._shared.append((numbers, FIRST + numpy.array(claimants)))

    def assign_shared_names(self) -> None:
        """Assign each use of a shared name to the character who is otherwise named nearest."""
        own = self.mentions.timeline(self.of_mention, self.mentions.is_narrated)
        for numbers, claimants in self._shared:
            at = self.mentions.starts[numbers, None]
            distances = numpy.minimum(own.since(claimants, at), 2 * own.until(claimants, at))
            self.of_mention[numbers] = claimants[distances.argmin(axis=1)]

    def add_noun(self, numbers: list[int], gender: int) -> None:
        mentions, odds = self.mentions, STATED * gender
        head = (first := mentions.all[numbers[0]]).head
        vocatives = [number for number in numbers if mentions.is_vocative[number]]
        self.noun_of[numbers] = self.add(vocatives, odds, head)
        others = [number for number in numbers if not mentions.is_vocative[number]]
        claimants = [n for n, claim in enumerate(self.claims) if claim.has_noun(first, gender)]
        # A cast entry called "Mann" must not claim every man in the book.
        is_vague = first.titles[-1].category in VAGUE
        if len(claimants) == 1 and (self.claims[claimants[0]].names or not is_vague):
            self.of_mention[others] = FIRST + claimants[0]
            self.odds[FIRST + claimants[0]] += gender
        elif first.is_institution or first.owner:
            self.add(others, odds, head)
        else:
            for is_narrated in (True, False):
                own = [number for number in others if mentions.is_narrated[number] == is_narrated]
                for scene in _split_scenes(mentions, own):
                    self.add(scene, odds, head)


def find_clusters(mentions: Mentions, claims: Sequence[Claim], gender: Network) -> People:
    """A given character has the names and nouns that it alone lists."""
    builder, names = _Builder(mentions, claims), list_names(mentions)
    if names:
        odds = gender.classify(describe_genders(mentions, names)) @ [-1, 1]
        for (name, numbers), own in zip(names.items(), odds.tolist(), strict=True):
            builder.add_name(name, numbers, own if any(name) else 0.0)
    for key, numbers in _list_nouns(mentions, claims).items():
        builder.add_noun(numbers, key[-1])
    builder.assign_shared_names()
    for number, mention in enumerate(mentions.all):
        if mention.writer >= 0:
            builder.of_mention[number] = builder.of_mention[mentions.at[mention.writer]]
    size = len(builder.heads) + 1
    return People(
        mentions,
        claims,
        names,
        heads=[*builder.heads, None],
        gender_odds=numpy.array([*builder.odds, 0], dtype=numpy.float32),
        rivals=numpy.full(size, -1),
        rival_probs=numpy.zeros(size, dtype=numpy.float32),
        of_mention=builder.of_mention,
        noun_of=builder.noun_of,
        certainty=numpy.ones(len(mentions) + 1, dtype=numpy.float32),
        alternatives=numpy.full((len(mentions) + 1, ALTERNATIVES), -1),
        alternative_probs=numpy.zeros((len(mentions) + 1, ALTERNATIVES), dtype=numpy.float32),
    )
