"""Reviewing a table of short texts."""

from dataclasses import replace

import pytest
from browser import needs_chromium
from reviewing import dialogue

pytestmark = needs_chromium


@pytest.fixture
def table(page):
    metas = [{"title": "Der Zug"}, {"Überschrift": "<b>Regen</b>"}, {}]
    page.start(*(replace(dialogue(f"a{n}"), sections=[], meta=m) for n, m in enumerate(metas)))
    return page


def go(page, script, number):
    """Run a script that leads to another text."""
    page._load("Runtime.evaluate", expression=script)
    assert page.run("documentNumber") == number


def test_a_text_without_chapters_is_checked_and_leads_to_the_next(table):
    table.click("#check-chapter")
    assert table.report() == "Checked the whole text."
    assert table.saved().checked == [(0, len(dialogue().text))]
    go(table, "one('#report button').click()", 2)
    assert table.texts("#documents option") == [
        "1. ✓ · Der Zug",
        "2. 0% · <b>Regen</b>",
        "3. 0% · a2: Eins »Bleib doch!« rief Botho. »Nein.« »Warum nicht?« 😀…",
    ]
    assert table.texts(".book, #texts-done") == ["<b>Regen</b>", "1 of 3 texts checked"]


def test_the_settings_stay_from_text_to_text(table):
    table.in_order()
    for selector in ("[name=type][value=indirect]", "label:has([name=colouring][value=type])"):
        table.click(selector)
    settings = "[order(), isByCharacter(), stretches.filter((s) => s.shown).length]"
    go(table, "one('#next-text').click()", 2)
    assert table.run(settings) == ["text", False, 5]
    key = "document.body.dispatchEvent(new KeyboardEvent('keydown', { key: '<', bubbles: true }))"
    go(table, key, 1)
    assert table.run(settings) == ["text", False, 5]
    table.press("<")
    assert table.report() == "This is the first text."
