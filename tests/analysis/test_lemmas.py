import re

import pytest

from spacy_stwr.analysis.lemmas import find_lemmas


@pytest.mark.parametrize(
    ("marked", "lemmas"),
    [
        ("Das [sagte] er.", "sagen"),
        ("Er hat es [gesagt].", "sagen"),
        ("»[Sag't] mir!«", "sagen"),
        ("»Ja«, [ſag-\nte] er.", "sagen"),
        ("»Ja«, [erwiederte] er.", "erwidern"),
        ("Sie hatte es [mitgetheilt].", "mitteilen"),
        ("Sie hatte [gedacht], es sei aus.", "denken"),
        ("Er war [überzeugt].", "überzeugen"),
        ("Es war ihm [befohlen].", "befehlen"),
        ("Als er [fortfuhr].", "fortfahren"),
        ("»Ja!« [rief] er [aus].", "ausrufen"),
        ("»Ja!« [rief] er froh aus.", "ausrufen"),
        ("»Ja«, setzte sie leise [hinzu].", "hinzusetzen"),
        ("»Ja!« [rief] er und stieg aus.", "rufen"),
        ("»Ja«, [sagte] er vor sich hin.", "sagen"),
        ("»Ja«, [sagte] er zu ihr.", "sagen"),
        ("Er [nahm] das [Wort].", "Wort nehmen"),
        ("Er [bat] und [flehte] sie [an].", "bitten, anflehen"),
        ("Mit diesen [Worten] und [Fragen] ging er.", "Wort, Frage"),
        ("[Laut] Polizei brennt es.", "laut"),
        ("[Nach Angaben] der Polizei brennt es.", "nach Angabe"),
        ("»Jo«, [saachte] er.", "saachte"),
    ],
)
def test_a_cue_gets_its_dictionary_form(marked, lemmas):
    found = enumerate(re.finditer(r"\[.*?\]", marked, re.DOTALL))
    cues = [(match.start() - 2 * n, match.end() - 2 * n - 2) for n, match in found]
    text = re.sub(r"[][]", "", marked)
    assert ", ".join(lemma for _, lemma in find_lemmas(text, cues)) == lemmas
