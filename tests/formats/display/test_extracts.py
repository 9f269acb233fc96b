from files import written
from markup import from_markup

RECORD = from_markup(
    "[direct »Sag\r\n[direct ›ja‹]!«]\r\nrief er. Sie dachte, [indirect er sage [direct »nein«]]."
    "\r\n\r\n[direct »Nie.«]\r\n\r\nEr ging."
)


def test_direct_has_each_stretch_of_level_one_on_a_line():
    assert written([RECORD], "direct").decode() == "»Sag ›ja‹!«\n»Nie.«\n"


def test_narration_is_the_rest_with_its_frames():
    narration = "rief er. Sie dachte, er sage »nein«.\n\nEr ging.\n"
    assert written([RECORD, RECORD], "narration").decode() == f"{narration}\n{narration}"
