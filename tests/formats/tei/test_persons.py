import pytest
from files import read_one, tei

CAST = (
    '<prefixDef ident="nr" matchPattern="(\\d+)" replacementPattern="#p$1"/>'
    '<person xml:id="p1"><persName>Anna<idno>Q1</idno></persName></person>'
    '<castItem xml:id="p2"><role>Karl,</role><roleDesc>ihr Bruder</roleDesc></castItem>'
)


@pytest.mark.parametrize(
    ("who", "names"),
    [
        *((who, ["Anna", "Karl"]) for who in ("#p1 #p2", "#p1,#p2", "p1, p2", "#p1; p2")),
        ("nr:1 nr:2", ["Anna", "Karl"]),
        ("undefined:p1 undefined:p2", ["Anna", "Karl"]),
        ("Imke; Jan Berg", ["Imke", "Jan Berg"]),
        ("Berg, Ida", ["Berg, Ida"]),
        ("der alte Fischer", ["der alte Fischer"]),
        ("https://a.example/1 https://a.example/2", ["https://a.example/1", "https://a.example/2"]),
    ],
)
def test_a_list_in_who_names_each_speaker(who, names):
    content = tei(f'<p><said who="{who}">Ja</said></p>')
    record = read_one(content.replace("</teiHeader>", f"{CAST}</teiHeader>"), "a.xml")
    ((_, _, speakers, _),) = record.source["attributions"]
    cast = {character.id: character.name for character in record.cast}
    assert [cast[id] for id in speakers] == names
