"""Embedded clauses, würde, and the complements of reporting words (section 3.4.3)."""

from spacy_stwr.arrays import Bools
from spacy_stwr.features.view import Features, View, shift


def _of_reporting_word(view: View, complements: Bools) -> Bools:
    """The segments with a reporting word that has one of these tokens as its child."""
    governs = view.strength < 0
    governs[view.heads[complements]] = True
    return view.has(governs & (view.strength > 0))


def grammar_features(view: View) -> Features:
    would = view.has(view.spelled("würde", "würdest", "würden", "würdet") & view.is_finite)
    after_comma = shift(view.ends_with(view.form.equals(",")), 1)
    objects = view.dep.equals("oa", "oa2", "og", "op") & view.pos.equals("NOUN", "PROPN", "ADP")
    return {
        "embedded_clause": after_comma & view.has(view.pos.equals("VERB", "AUX")),
        "has_würde": would,
        "würde_with_infinitive": would & view.has(view.tag.contains("INF")),
        "noun_complement": _of_reporting_word(view, objects),
        "clause_complement": _of_reporting_word(view, view.dep.equals("oc")),
    }
