"""What the narration around each turn says of its candidates."""

from collections.abc import Iterator

import numpy

from spacy_stwr.arrays import Ints
from spacy_stwr.characters.casting.people import FIRST
from spacy_stwr.characters.dialogue.exchange import Exchange
from spacy_stwr.characters.dialogue.presence import Presence
from spacy_stwr.characters.network import Columns
from spacy_stwr.characters.timeline import FAR, closeness, rank, scaled


def describe_recency(presence: Presence, exchange: Exchange, rows: Ints, person: Ints) -> Columns:
    """How near and how often each is mentioned. A frame before the turn counts as narration."""
    start, finish = exchange.start[rows, None], exchange.finish[rows, None]
    is_someone = person >= FIRST
    columns: Columns = {}
    fits = is_someone & (presence.fit_pronoun(exchange.pronoun[rows, None], person) >= 0)
    for name, distance in [
        ("mention_before", presence.mentions.since(person, start)),
        ("subject_before", presence.subjects.since(person, start)),
        ("lead_before", presence.leads.since(person, start)),
        ("object_before", presence.objects.since(person, start)),
        ("agent_before", presence.focus.agents.since(person, start)),
        ("actor_before", presence.focus.actors.since(person, start)),
        ("actor_after", presence.focus.actors.until(person, finish)),
        ("mention_after", presence.mentions.until(person, finish)),
        ("subject_after", presence.subjects.until(person, finish)),
    ]:
        columns |= {
            name: closeness(distance, 4000),
            f"{name}_rank": 0.5 ** rank(numpy.where(is_someone, distance, FAR)),
            f"{name}_fitting": rank(numpy.where(fits, distance, FAR)) == 0,
        }
    subjects, mentions, focus = presence.subjects, presence.mentions, presence.focus
    weight = focus.weigh(start[:, 0], person)
    columns |= {
        "in_focus": weight,
        "pronoun_in_focus": weight * fits * (exchange.pronoun[rows, None] != 0),
        "in_focus_later": focus.weigh(finish[:, 0] + 60, person),
    }
    for reach in (100, 500, 2500):
        columns |= {
            f"subject_in_{reach}": scaled(subjects.count(person, start - reach, start)),
            f"mention_in_{reach}": scaled(mentions.count(person, start - reach, start)),
            f"pronoun_in_{reach}": scaled(
                focus.pronouns.count(person, start - reach, finish + reach)
            ),
            f"agent_in_{reach}": scaled(focus.agents.count(person, start - reach, finish + reach)),
            f"mention_within_{reach}": scaled(mentions.count(person, finish, finish + reach)),
        }
    return columns


def _list_surroundings(exchange: Exchange, rows: Ints) -> Iterator[tuple[str, Ints, Ints]]:
    """Ranges of narration beside each turn."""
    text, begin, finish = exchange.text, exchange.begin[rows, None], exchange.finish[rows, None]
    last, following = (exchange.neighbour(step)[rows, None] for step in (-1, 1))
    ended = numpy.where(last < 0, 0, exchange.finish[last])
    resumed = numpy.where(following < 0, len(text), exchange.begin[following])
    sentences, paragraphs = text.sentence, text.paragraph
    sentence_start = sentences.searchsorted(sentences[(begin - 1).clip(0)])
    sentence_end = sentences.searchsorted(sentences[finish.clip(max=len(text) - 1)], side="right")
    paragraph_end = paragraphs.searchsorted(paragraphs[finish - 1], side="right")
    yield "pause", ended, begin
    yield "paragraph", paragraphs.searchsorted(paragraphs[begin]), begin
    yield "last_sentence", numpy.maximum(sentence_start, ended), begin
    yield "next_sentence", finish, numpy.minimum(sentence_end, resumed)
    yield "rest_of_paragraph", finish, numpy.minimum(paragraph_end, resumed)


def describe_actors(presence: Presence, exchange: Exchange, rows: Ints, person: Ints) -> Columns:
    """Who acts, and who is acted on, in the sentences beside each turn."""
    gender = presence.genders[person]
    columns: Columns = {}
    for name, start, end in _list_surroundings(exchange, rows):
        subject = presence.subjects.until(person, start)
        acts, is_first = subject < end - start, subject == subject.min(axis=1, keepdims=True)
        first, objects = (
            presence.find_gender(pronouns, start, end) * gender
            for pronouns in (presence.subject_pronouns, presence.object_pronouns)
        )
        last = presence.find_gender(presence.subject_pronouns, start, end, first=False) * gender
        columns |= {
            f"subject_in_{name}": acts,
            f"first_in_{name}": acts & is_first,
            f"actor_in_{name}": presence.focus.actors.count(person, start, end) > 0,
            f"object_in_{name}": presence.objects.count(person, start, end) > 0,
            f"pronoun_in_{name}": first * ~acts.any(axis=1, keepdims=True),
            f"last_pronoun_in_{name}": last,
            f"object_pronoun_in_{name}": objects,
        }
    turned_to = presence.turned_to.since(person, exchange.begin[rows, None])
    return columns | {"turned_to_before": closeness(turned_to, 200)}
