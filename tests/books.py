"""Small EPUB, DOCX and PDF files in memory."""

from files import zipped

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
STYLES = f"""<w:styles {W}><w:style w:styleId="a1"><w:name w:val="heading 1"/></w:style>
<w:style w:styleId="Kap"><w:name w:val="Kapitel"/><w:basedOn w:val="a1"/></w:style>
<w:style w:styleId="v1"><w:name w:val="toc 1"/></w:style>
<w:style w:styleId="Titel"><w:name w:val="Title"/></w:style>
<w:style w:styleId="Weg"><w:rPr><w:vanish/></w:rPr></w:style></w:styles>"""


def relations(**targets):
    lines = (f'<Relationship Type="r/{kind}" Target="{to}"/>' for kind, to in targets.items())
    return f"<Relationships>{''.join(lines)}</Relationships>"


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(text, style="Standard"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{run(text)}</w:p>'


def docx(*paragraphs, note=""):
    title = '<c xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Wetter</dc:title></c>'
    return zipped(
        {
            "_rels/.rels": relations(officeDocument="/word/d.xml", **{"core-properties": "c.xml"}),
            "c.xml": title,
            "word/_rels/d.xml.rels": relations(styles="s.xml", footnotes="f.xml"),
            "word/s.xml": STYLES,
            "word/f.xml": f"<w:footnotes {W}><w:footnote>{note}</w:footnote></w:footnotes>",
            "word/d.xml": f"<w:document {W}><w:body>{''.join(paragraphs)}</w:body></w:document>",
        }
    )


def page(body):
    return (
        '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.1//EN" "xhtml11.dtd">'
        '<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">'
        f"<head><title>Kopf</title></head><body>{body}</body></html>"
    )


def epub_of(*bodies, not_linear=(), unlisted=()):
    """A book of the pages 0.xhtml, 1.xhtml and so on."""
    numbers = range(len(bodies))
    items = "".join(f'<item id="p{n}" href="{n}.xhtml"/>' for n in numbers)
    spine = "".join(
        f'<itemref idref="p{n}" linear="{"no" if n in not_linear else "yes"}"/>'
        for n in numbers
        if n not in unlisted
    )
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="p.opf"/></container>',
            "p.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{f"{n}.xhtml": page(body) for n, body in enumerate(bodies)},
        }
    )


PICTURE = b"q 400 0 0 600 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def printed(text, row, *, column=0, size=10):
    """Text at a place on a grid of 12 by 6 points, which a letter of size 10 fills."""
    letters = text.encode("cp1252").hex()
    return f"BT /F {size} Tf {50 + 6 * column} {560 - 12 * row} Td <{letters}> Tj ET".encode()


def typed(lines, *, column=0):
    """Lines as on a typewriter, where spaces indent and an empty line is a gap."""
    return [
        printed(line.strip(), row, column=column + len(line) - len(line.lstrip()))
        for row, line in enumerate(lines)
        if line
    ]


def pdf(*pages, trailer=b"", entries=b""):
    """A PDF of pages that are each a list of what `printed` gives, or of PICTURE.

    `entries` go into the dictionary of every page.
    """
    kids = b" ".join(b"%d 0 R" % (5 + 2 * n) for n in range(len(pages)))
    objects = [
        b"<</Type /Catalog /Pages 2 0 R>>",
        b"<</Type /Pages /Count %d /Kids [%s]>>" % (len(pages), kids),
        b"<</Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding>>",
        b"<</Title (Wetter)>>",
    ]
    for content in map(b"\n".join, pages):
        objects.append(
            b"<</Type /Page /Parent 2 0 R /MediaBox [0 0 620 620] /Contents %d 0 R "
            b"/Resources <</Font <</F 3 0 R>>>> %s>>" % (len(objects) + 2, entries)
        )
        objects.append(b"<</Length %d>>\nstream\n%s\nendstream" % (len(content), content))
    data, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    table += b"trailer\n<</Size %d /Root 1 0 R /Info 4 0 R %s>>" % (len(objects) + 1, trailer)
    return data + table + b"\nstartxref\n%d\n%%%%EOF" % len(data)
