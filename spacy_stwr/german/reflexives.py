"""Recognize the frames in which someone says something to themselves: "sagte er sich"."""

import re
from collections.abc import Sequence

# The number of words that are read, from the verb on.
REACH = 8
# A pronoun or a name may come between the verb and "sich". In "sagte er sich umwendend", the
# pronoun belongs to the participle.
_VERB = r"(sagte?|fragte?|frug|sagten|fragten)"
_NO_PARTICIPLE = r"(?!( \w+){0,3} \w+(end|elnd|ernd)\b)"
_REFLEXIVE = re.compile(
    rf"({_VERB}( er| sie| es| man| (der |die |das )?[A-ZÄÖÜ]\w+)? sich\b{_NO_PARTICIPLE}"
    r"|sag(e|te)? ich mir\b|(frag(e|te)?|frug) ich mich\b|ich (sag(e|te) mir|frag(e|te) mich)\b)"
)


def is_said_to_oneself(forms: Sequence[str], cue: int) -> bool:
    """Whether the word at `cue` is a reflexive "sagen" or "fragen". The corpus calls it thought."""
    clause = " ".join(forms[cue : cue + REACH])
    follows_i = cue > 0 and forms[cue - 1].lower() == "ich"
    return bool(_REFLEXIVE.match(clause) or (follows_i and _REFLEXIVE.match(f"ich {clause}")))
