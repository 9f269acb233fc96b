from markup import from_markup

from spacy_stwr.evaluation.comparison import Comparison
from spacy_stwr.evaluation.token_runs import find_differences, find_partial_matches

GOLD = Comparison(from_markup("[direct a b] c [direct d] e f g [direct h] [direct i]"))


def test_partial_matches_are_told_from_whole_errors():
    found = from_markup("[direct a] b c d e [direct f] g [direct h i]").stretches
    assert find_partial_matches(GOLD, found, "direct") == ([False], [True, False])


def test_differences_say_who_marked_and_who_is_right():
    first = from_markup("[direct a b] c d [direct e] f g h i").stretches
    second = from_markup("[direct a] b c [direct d] e f g h i").stretches
    found = [
        (d.marked_by, d.right, d.passage) for d in find_differences(GOLD, first, second, "direct")
    ]
    assert found == [
        (0, 0, "a ⟨b⟩ c d e f g h i"),
        (1, 1, "a b c ⟨d⟩ e f g h i"),
        (0, 1, "a b c d ⟨e⟩ f g h i"),
    ]
