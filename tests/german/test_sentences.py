import pytest

from spacy_stwr.german.sentences import find_sentence_starts
from spacy_stwr.german.words import split_words


@pytest.mark.parametrize(
    "marked",
    [
        "|Er kam. |Sie ging.",
        "|»Bleib!« rief er. |»Warum?« |Sie lachte.",
        "|Am 3. Mai kam Dr. Wenzel mit E. Briest. |Es war 1870. |Man schwieg.",
        "|Am 3. Mai kam Dr. Müller zu Frau v. Briest.",
        "",
        "|»Nein!« – sagte sie ... |Dann nichts.",
        "|Erstes Kapitel\n\n|Es regnete",
    ],
)
def test_sentence_starts(marked):
    text = marked.replace("|", "")
    words = split_words(text)
    for start in reversed(words.starts[find_sentence_starts(words)]):
        text = f"{text[:start]}|{text[start:]}"
    assert text == marked
