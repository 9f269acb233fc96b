import pytest
from files import read_one


def meta_of(*, author="", sources="", profile="", published="2021-04-09"):
    header = (
        f"<fileDesc><titleStmt>{author}</titleStmt><publicationStmt><date when='{published}'/>"
        f"</publicationStmt><sourceDesc>{sources}</sourceDesc></fileDesc>"
        f"<profileDesc>{profile}</profileDesc>"
    )
    content = f"<TEI><teiHeader>{header}</teiHeader><text><body><p>Ja</p></body></text></TEI>"
    return read_one(content, "a.xml").meta


def test_an_eltec_header():
    assert meta_of(
        author="<author>Berg, Ida\n (1814-1871)</author>",
        sources="<bibl type='printSource'><date>1860</date></bibl>"
        "<bibl type='firstEdition'><date>Nov. 1846 – März 1847</date><date>1848</date></bibl>",
        profile="<textDesc><e:authorGender xmlns:e='eltec' key='F'/></textDesc>",
    ) == {
        "author": "Berg, Ida (1814-1871)",
        "year": "1847",
        "author_gender": "female",
        "author_birth": "1814",
        "author_death": "1871",
    }


def test_a_header_of_the_dta():
    assert meta_of(
        author="<author><persName><forename>Jan</forename><surname>Berg</surname></persName></author>",
        sources="<biblFull><publicationStmt><date type='publication'>1961</date>"
        "<date type='firstPublication'/><date type='firstPublication'>1900</date>"
        "</publicationStmt></biblFull>",
        profile="<particDesc><person role='author' sex='m'><birth when='1862-05-15'/>"
        "</person></particDesc>",
    ) == {"author": "Jan Berg", "year": "1900", "author_gender": "male", "author_birth": "1862"}


@pytest.mark.parametrize(
    ("parts", "year"),
    [
        ({"sources": "<bibl>Anno 1812. Berlin, 1888</bibl><bibl>Leipzig, 1910</bibl>"}, "1888"),
        ({"sources": "<bibl type='firstEdition'><date>1913/1914</date></bibl>"}, "1914"),
        ({"sources": "<bibl type='digitalSource'><date>2012</date></bibl>"}, None),
        ({"sources": "<bibl><idno>urn:nbn:de:1905-200905193391</idno></bibl>"}, None),
        ({"profile": "<creation><date when='1850'/></creation>"}, "1850"),
        ({"profile": "<creation><date notBefore='1819' notAfter='1898'/></creation>"}, None),
        ({"sources": "<bibl type='digitalSource'><date>1864</date></bibl>"}, "1864"),
        ({"published": "1895"}, "1895"),
        ({"sources": "<bibl><date from='1894'>im Herbst</date></bibl>"}, "1894"),
        ({"profile": "<creation><date notBefore='1803' notAfter='1806'/></creation>"}, "1806"),
        ({"author": "<author>B. (1816-1895)</author>", "sources": "<bibl>1977</bibl>"}, None),
        ({}, None),
    ],
)
def test_the_year_is_the_works_and_not_that_of_a_reprint_or_the_file(parts, year):
    assert meta_of(**parts).get("year") == year


@pytest.mark.parametrize(
    ("author", "life"),
    [
        ("<author>B. (1814–?)</author>", {"author_birth": "1814"}),
        ("<author>B. (?-1871)</author>", {"author_death": "1871"}),
        ("<author>B. (Hahn-Hahn)</author>", {}),
        ("<author>A. (1801-1860)</author><author>B. (1814-1871)</author>", {}),
    ],
)
def test_only_what_is_known_of_one_author_is_given(author, life):
    assert {k: v for k, v in meta_of(author=author).items() if k != "author"} == life


@pytest.mark.parametrize(
    ("author", "name"),
    [
        ("<forename>Ida</forename><nameLink>von</nameLink><surname>Berg</surname>", "Ida von Berg"),
        ("<surname>Berg</surname>, <forename>Ida</forename><note>unsicher</note>", "Berg, Ida"),
        (
            "<persName>Ida Berg<idno>1</idno></persName><persName type='pen'>Jan</persName>",
            "Ida Berg",
        ),
    ],
)
def test_the_author_is_a_name_and_nothing_else(author, name):
    assert meta_of(author=f"<author>{author}</author>")["author"] == name
