"""Features for the probability that a turn's character is right, including linking errors."""

import numpy

from spacy_stwr.arrays import logit
from spacy_stwr.characters.dialogue.inference import Decisions
from spacy_stwr.characters.dialogue.turn_features import Dialogue
from spacy_stwr.characters.linking.people import People
from spacy_stwr.characters.network import Features
from spacy_stwr.characters.timeline import scaled

_OF_TURN = ("is_direct", "is_inside", "is_reported", "by_name", "by_description", "by_pronoun")


def describe_confidence(people: People, dialogue: Dialogue, decisions: Decisions) -> Features:
    mentions, own, speaker = people.mentions, people.of_mention, decisions.speakers
    # The speaker's mention in the frame, or else their nearest one.
    timeline = mentions.timeline(own, mentions.starts >= 0)
    at = numpy.where(own[dialogue.mention] == speaker, dialogue.speaker + 1, dialogue.start)
    since, until = timeline.since(speaker, at), timeline.until(speaker, at)
    nearest = numpy.where(since <= until, at - since, at + until)
    mention = mentions.at[nearest.clip(-1, len(mentions.text))]
    tagged = people.count(mentions.probs[mentions.ends - 1]) / (people.uses + 1e-6)
    is_found = ~people.is_given[speaker]
    return {
        "dialogue": logit(decisions.probs) / 3,
        "rival": decisions.rival_probs,
        "wrongly_joined": 1 - people.certainty[mention],
        "may_be_another": people.rival_probs[speaker],
        "may_be_no_person": (1 - tagged[speaker]) * is_found,
        "is_nameless": people.is_nameless[speaker] & is_found,
        "is_given": ~is_found,
        "speaks": scaled(people.speaks[speaker]),
        **{name: dialogue.features[name] for name in _OF_TURN},
    }
