"""Every letter of a document's running text comes out of each reader, in order.

A document is paragraphs of words. Each format wraps the words in markup that must lose nothing,
and puts between them what docs/formats.md and docs/tei.md say is left out.
"""

import csv
import io
import json
import textwrap

import pytest
from books import docx, epub_of, pdf, printed, run, typed
from files import read_all, seeded, tei, workbook, written
from hypothesis import given
from hypothesis import strategies as st

from spacy_stwr.formats import INPUT_FORMATS
from spacy_stwr.schema import Record

_WORDS = ["Imke", "rief", "daß", "Thür", "und", "»Nein!«", '"Komm', 'her!"', "Ge-", "See,", "kam."]
_documents = st.lists(
    st.lists(st.sampled_from(_WORDS), min_size=1, max_size=14), min_size=1, max_size=8
)
_CLASSES = "head script style title svg nav toc pagebreak pagenum noteref fnanchor reference hidden"
_HTML_WORDS = [
    *(f'<span class="{name}">{{}}</span>' for name in _CLASSES.split()),
    *(f"<{name}>{{}}</{name}>" for name in ("i", "q", "sup", "font", "unknown")),
    '<span epub:type="pagebreak" title="7">{}</span>',
    '<a epub:type="noteref" href="#n">{}</a>',
    '{}<span class="pagenum">[S. 7]</span>',
    '{}<a epub:type="noteref">a</a>',
    "{}<!-- fort --><br/>",
    "{}<script>fort</script>",
    '{}<img alt="Ein Bild"/>',
    '{}<span hidden="">fort</span>',
]
_HTML_BLOCKS = [
    *(f'<p class="{name}">{{}}</p>' for name in _CLASSES.split()),
    *(f"<{name}>{{}}</{name}>" for name in ("h2", "pre", "aside", "header", "footer", "form")),
    "<table><tr><td>{}</td></tr></table>",
    "<ul><li>{}</li></ul>",
    '<nav><a href="#a">fort</a></nav>{}<hr/>',
]
_TEI_WORDS = [
    *(f"<{name}>{{}}</{name}>" for name in ("hi", "q", "said", "w", "s", "add", "unknown")),
    "{}<pb n='7'/><fw>fort</fw>",
    "{}<lb/>",
    "<choice><sic>fort</sic><corr>{}</corr></choice>",
    "<subst><del>fort</del><add>{}</add></subst>",
    "<![CDATA[{}]]><!-- fort -->",
]
_TEI_BLOCKS = [
    *("<p>{}</p>", "<div><head>{}</head></div>", "<lg><l>{}</l></lg>", "<sp><p>{}</p></sp>"),
    *("<list><item>{}</item></list>", "<table><row><cell>{}</cell></row></table>"),
    "<floatingText><body><p>{}</p></body></floatingText>",
]
_DOCX_WORDS = [
    *(f"<w:{name}>{run('{}')}</w:{name}>" for name in ("ins", "moveTo", "hyperlink", "smartTag")),
    f"<w:sdt><w:sdtContent>{run('{}')}</w:sdtContent></w:sdt>",
    run("{}", '<w:vanish w:val="false"/>') + run("fort", "<w:vanish/>"),
    f"{run('{}')}<w:del>{run('fort')}</w:del>",
    run("{}") + "<w:r><w:instrText>fort</w:instrText><w:br/></w:r>",
]
_DOCX_BLOCKS = [
    "<w:p>{}</w:p>",
    '<w:p><w:pPr><w:pStyle w:val="a1"/></w:pPr>{}</w:p>',
    '<w:p><w:pPr><w:framePr w:dropCap="drop"/></w:pPr>{}</w:p>',
    "<w:tbl><w:tr><w:tc><w:p>{}</w:p></w:tc></w:tr></w:tbl>",
]


def _marked_up(document, choose, blocks, words):
    return [choose(blocks).format(" ".join(choose(words).format(w) for w in p)) for p in document]


def _text(document, choose):
    marker = "OF THE PROJECT GUTENBERG EBOOK A ***"
    book = choose(["{}", f"Title: A\n*** START {marker}\n{{}}\n*** END {marker}\nLicence"])
    return "\n\n".join(book.format(textwrap.fill(" ".join(p), 30)) for p in document)


def _csv(document, choose):
    rows = [["id", "text"], *(["1", " ".join(p)] for p in document)]
    if choose([False, True]):
        return "".join("\t".join(row) + "\n" for row in rows)
    csv.writer(stream := io.StringIO(), delimiter=choose(",;\t")).writerows(rows)
    return stream.getvalue()


def _pdf(document, choose):
    indent, gap, height = choose(["", "  "]), choose([[], [""]]), choose([9, 30])
    wrapped = (textwrap.wrap(" ".join(p), 30, initial_indent=indent) + gap for p in document)
    rows = [row for paragraph in wrapped for row in paragraph]
    pages = [typed(rows[start : start + height]) for start in range(0, len(rows), height)]
    head = [printed("Ein Kopf", -3)] * (len(list(filter(None, pages))) > 1)
    return pdf(*([*head, *page, printed(f"S. {n}", 35)] for n, page in enumerate(pages, 1) if page))


_BUILDERS = {
    "text": _text,
    "csv": _csv,
    "pdf": _pdf,
    "xlsx": lambda d, choose: workbook(
        [*choose([[], [["Titel"], []]]), ["id", "text"], *([1, " ".join(p)] for p in d)]
    ),
    "tsv": lambda d, choose: "tok\n" + choose(["\n", "\n\n", "\nEOF\n"]).join(map("\n".join, d)),
    "jsonl": lambda d, choose: choose(["\n", '\n{"text": null}\n']).join(
        json.dumps({"text": " ".join(p)}) for p in d
    ),
    "spacy": lambda d, choose: written([Record("a", " ".join(p)) for p in d], "spacy"),
    "tei": lambda d, choose: tei("".join(_marked_up(d, choose, _TEI_BLOCKS, _TEI_WORDS))),
    "html": lambda d, choose: "".join(_marked_up(d, choose, _HTML_BLOCKS, _HTML_WORDS)),
    "epub": lambda d, choose: epub_of(*_marked_up(d, choose, _HTML_BLOCKS, _HTML_WORDS)),
    "docx": lambda d, choose: docx(*_marked_up(d, choose, _DOCX_BLOCKS, _DOCX_WORDS)),
}


def _letters(texts):
    return "".join(filter(str.isalpha, "".join(texts)))


@pytest.mark.filterwarnings("ignore::spacy_stwr.errors.StwrWarning")
@pytest.mark.parametrize("format", INPUT_FORMATS)
@seeded
@given(_documents, st.randoms(use_true_random=True))
def test_every_letter_comes_out_in_order(format, document, random):
    content = _BUILDERS[format](document, random.choice)
    records = read_all(content, "a", format=format, encoding="utf-8")
    assert _letters(record.text for record in records) == _letters(map("".join, document))
