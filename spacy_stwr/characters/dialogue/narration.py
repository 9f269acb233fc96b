"""Features of the candidates in the narration around each turn."""

from collections.abc import Iterator

import numpy

from spacy_stwr.arrays import Ints
from spacy_stwr.characters.dialogue.timelines import Timelines
from spacy_stwr.characters.dialogue.turn_features import Dialogue
from spacy_stwr.characters.linking.people import FIRST
from spacy_stwr.characters.network import Features
from spacy_stwr.characters.timeline import FAR, closeness, rank, scaled


def describe_recency(
    timelines: Timelines, dialogue: Dialogue, rows: Ints, person: Ints
) -> Features:
    """How near and how often each is mentioned. A frame before the turn counts as narration."""
    start, finish = dialogue.start[rows, None], dialogue.finish[rows, None]
    # For a pronoun before its turn, distances are measured from the pronoun.
    is_pronoun = (dialogue.is_framed & (dialogue.pronoun != 0))[rows, None]
    link = numpy.minimum(start, dialogue.speaker[rows, None] + FAR * ~is_pronoun)
    is_someone = person >= FIRST
    features: Features = {}
    fits = is_someone & (timelines.fit_pronoun(dialogue.pronoun[rows, None], person, start) >= 0)
    for name, distance in [
        ("mention_before", timelines.mentions.since(person, start)),
        ("subject_before", timelines.subjects.since(person, start)),
        ("lead_before", timelines.leads.since(person, start)),
        ("object_before", timelines.objects.since(person, start)),
        ("anywhere_before", timelines.anywhere.since(person, link)),
        ("mention_after", timelines.mentions.until(person, finish)),
        ("subject_after", timelines.subjects.until(person, finish)),
    ]:
        features |= {
            name: closeness(distance, 4000),
            f"{name}_rank": 0.5 ** rank(numpy.where(is_someone, distance, FAR)),
            f"{name}_fitting": rank(numpy.where(fits, distance, FAR)) == 0,
        }
    subjects, mentions = timelines.subjects, timelines.mentions
    for reach in (100, 500, 2500):
        features |= {
            f"subject_in_{reach}": scaled(subjects.count(person, start - reach, start)),
            f"mention_in_{reach}": scaled(mentions.count(person, start - reach, start)),
            f"mention_within_{reach}": scaled(mentions.count(person, finish, finish + reach)),
        }
    return features


def _list_surroundings(dialogue: Dialogue, rows: Ints) -> Iterator[tuple[str, Ints, Ints]]:
    """Ranges of narration beside each turn."""
    text, begin, finish = dialogue.text, dialogue.begin[rows, None], dialogue.finish[rows, None]
    last, following = (dialogue.neighbour(step)[rows, None] for step in (-1, 1))
    ended = numpy.where(last < 0, 0, dialogue.finish[last])
    resumed = numpy.where(following < 0, len(text), dialogue.begin[following])
    sentences, paragraphs = text.sentence, text.paragraph
    sentence_start = sentences.searchsorted(sentences[(begin - 1).clip(0)])
    sentence_end = sentences.searchsorted(sentences[finish.clip(max=len(text) - 1)], side="right")
    paragraph_end = paragraphs.searchsorted(paragraphs[finish - 1], side="right")
    yield "pause", ended, begin
    yield "paragraph", paragraphs.searchsorted(paragraphs[begin]), begin
    yield "last_sentence", numpy.maximum(sentence_start, ended), begin
    yield "next_sentence", finish, numpy.minimum(sentence_end, resumed)
    yield "rest_of_paragraph", finish, numpy.minimum(paragraph_end, resumed)


def describe_actors(timelines: Timelines, dialogue: Dialogue, rows: Ints, person: Ints) -> Features:
    """Who acts, and who is acted on, in the sentences beside each turn."""
    gender = timelines.people.genders[person]
    features: Features = {}
    for name, start, end in _list_surroundings(dialogue, rows):
        subject = timelines.subjects.until(person, start)
        acts, is_first = subject < end - start, subject == subject.min(axis=1, keepdims=True)
        first, objects = (
            timelines.find_gender(pronouns, start, end) * gender
            for pronouns in (timelines.subject_pronouns, timelines.object_pronouns)
        )
        last = timelines.find_gender(timelines.subject_pronouns, start, end, first=False) * gender
        features |= {
            f"subject_in_{name}": acts,
            f"first_in_{name}": acts & is_first,
            f"object_in_{name}": timelines.objects.has(person, start, end),
            f"pronoun_in_{name}": first * ~acts.any(axis=1, keepdims=True),
            f"last_pronoun_in_{name}": last,
            f"object_pronoun_in_{name}": objects,
        }
    turned_to = timelines.turned_to.since(person, dialogue.begin[rows, None])
    start, end, finish = (at[rows, None] for at in (dialogue.start, dialogue.end, dialogue.finish))
    sentence = dialogue.text.sentence
    first, last = (
        sentence.searchsorted(sentence[at] + step) for at, step in [(start, 0), (end - 1, 1)]
    )
    return features | {
        "turned_to_before": closeness(turned_to, 200),
        "owner_after": timelines.owners.has(person, finish, finish + 12),
        "subject_earlier": timelines.any_subjects.has(person, first, start),
        "subject_inside": timelines.any_subjects.has(person, start, end),
        "mention_inside": timelines.anywhere.has(person, start, end),
        "mention_later": timelines.anywhere.has(person, end, last),
        "is_source": timelines.sources.has(person, first, last),
    }
