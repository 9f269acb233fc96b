import pytest
from markup import from_markup, to_markup

from spacy_stwr.training.sampling.present_tense import in_present_tense


@pytest.mark.parametrize(
    ("past", "present"),
    [
        ("Er verstand es und lächelte.", "Er versteht es und lächelt."),
        ("Sie wartete, sie warteten, sie gingen.", "Sie wartet, sie warten, sie gehen."),
        ("Er suchte Trost.", "Er sucht Trost."),
        ("Er liebte die sehr geliebte Frau.", "Er liebt die sehr geliebte Frau."),
        ("Er mußte heute warten.", "Er muß heute warten."),
        ("Er hatte den Stand verloren.", "Er hat den Stand verloren."),
        ("Sie verloren, als er erschienen war.", "Sie verlieren, als er erschienen ist."),
        ("[direct »Ich war fort«], sagte er.", "[direct »Ich war fort«], sagt er."),
        (
            "Er stand. [free_indirect War sie fort? Sie würde kommen.] Er würde, hätte er Zeit.",
            "Er steht. [free_indirect Ist sie fort? Sie wird kommen.] Er würde, hätte er Zeit.",
        ),
        ("Da stand ich, und er ging.", "Da stand ich, und er ging."),
    ],
)
def test_the_narration_is_retold(past, present):
    assert to_markup(in_present_tense(from_markup(past))) == present
