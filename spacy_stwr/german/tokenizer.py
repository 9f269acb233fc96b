"""spaCy's German tokenizer, taught to split glued quotation marks and dashes."""

import re
from collections.abc import Callable

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex, registry

_TYPED_MARK = r">>|<<|,,|''|``"
_MARK = r'[»«›‹„“”‟‚"]'
_DASH = r"[–—―]|--+"
_INVISIBLE = "[\ufeff\u200b]"
_SYMBOL = r"(?:[^\w\s]|_)"
# spaCy would strip such a rule one symbol at a time, and search all the rest each time.
_RULE = rf"(?<!{_SYMBOL}){_SYMBOL}{{40,}}"
_STOP = r"[.,:;!?…]"
# No rule splits a word of letters alone, and not trying them doubles the speed.
_PLAIN_WORD = re.compile(r"[a-zA-ZäöüÄÖÜßſ]+\Z")
_INFIXES = [
    _TYPED_MARK,
    _MARK,
    _DASH,
    _INVISIBLE,
    rf"(?:\.\.+|{_STOP})(?={_STOP}{{0,3}}(?:{_MARK}|{_DASH}|{_TYPED_MARK}|\u200b|['‘’]))",
    rf"(?<=[»«›‹“”\"<]){_STOP}",
    rf"(?<={_STOP})['‘’]",
]


@registry.tokenizers("spacy_stwr.Tokenizer.v1")
def build_tokenizer() -> Callable[[Language], Tokenizer]:
    return make_tokenizer


def make_tokenizer(nlp: Language) -> Tokenizer:
    """A tokenizer that parts `sagte:»Nein` and keeps typed marks such as `>>` whole."""
    defaults = nlp.Defaults
    edges = [_RULE, _TYPED_MARK, _MARK, _DASH, _INVISIBLE]
    return Tokenizer(
        nlp.vocab,
        rules=defaults.tokenizer_exceptions,
        prefix_search=compile_prefix_regex(
            [f"(?:{edge})" for edge in edges] + list(defaults.prefixes or ())
        ).search,
        suffix_search=compile_suffix_regex(
            [f"(?:{edge})" for edge in edges] + list(defaults.suffixes or ())
        ).search,
        infix_finditer=compile_infix_regex(_INFIXES + list(defaults.infixes or ())).finditer,
        token_match=_PLAIN_WORD.match,
        url_match=defaults.url_match,
    )
