"""Tags, entities and special tokens (section 3.4.1)."""

import numpy

from spacy_stwr.features.view import Features, View, shift
from spacy_stwr.german.spelling import DASH
from spacy_stwr.german.words import SENTENCE_ENDS

FINE_TAGS = (
    *("ADJA", "ADJD", "ADV", "APPO", "APPR", "APPRART", "APZR", "ART", "CARD", "FM", "ITJ"),
    *("KOKOM", "KON", "KOUI", "KOUS", "NE", "NN", "NNE", "PDAT", "PDS", "PIAT", "PIS", "PPER"),
    *("PPOSAT", "PPOSS", "PRELAT", "PRELS", "PRF", "PROAV", "PTKA", "PTKANT", "PTKNEG", "PTKVZ"),
    *("PTKZU", "PWAT", "PWAV", "PWS", "TRUNC", "VAFIN", "VAIMP", "VAINF", "VAPP", "VMFIN"),
    *("VMINF", "VMPP", "VVFIN", "VVIMP", "VVINF", "VVIZU", "VVPP", "XY", "$(", "$,", "$."),
)
COARSE_TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON"),
    *("PROPN", "PUNCT", "SCONJ", "VERB", "X"),
)
ENTITIES = {"PER": "person", "LOC": "location", "ORG": "organisation", "MISC": "other"}
_BEGINS_ENTITY = 3


def tag_features(view: View) -> Features:
    """The share of each TIGER tag and of each universal one."""
    fine = {f"tag_{tag}": view.share(view.tag.equals(tag)) for tag in FINE_TAGS}
    return fine | {f"pos_{tag}": view.share(view.pos.equals(tag)) for tag in COARSE_TAGS}


def entity_features(view: View) -> Features:
    kinds = {f"entity_{name}": view.has(view.entity.equals(key)) for key, name in ENTITIES.items()}
    return kinds | {"entity_count": view.count(view.read("ENT_IOB") == _BEGINS_ENTITY)}


def punctuation_features(view: View) -> Features:
    """Marks that hint at a character's voice."""
    words, holding = view.tokens.words, view.tokens.holding
    closes, comma = holding(words.closes), view.form.equals(",")
    colon = view.has(view.form.equals(":"))
    quoted = view.has(holding(words.depth > 0))
    numbers = numpy.arange(len(quoted))
    return {
        "has_colon": colon,
        "previous_has_colon": shift(colon, 1),
        "has_question_mark": view.has(view.form.equals("?")),
        "ends_with_comma": view.ends_with(comma),
        "emphatic_share": view.share(view.form.equals("?", "!", DASH)),
        "opening_marks": view.count(holding(words.opens)),
        "closing_marks": view.count(closes),
        "in_quotes": quoted,
        "previous_segments_in_quotes": shift(
            numbers - numpy.maximum.accumulate(numpy.where(quoted, -1, numbers)), 1
        ),
        "sentence_end_before_closing_mark": view.has(
            closes & shift(view.form.among(SENTENCE_ENDS), 1)
        ),
        "comma_after_closing_mark": view.has(closes & shift(comma, -1)),
    }
