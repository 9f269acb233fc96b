"""The `stwr_medium` component."""

from spacy.language import Language
from spacy.tokens import Doc

from spacy_stwr.errors import PipelineError
from spacy_stwr.extensions.values import stored_values
from spacy_stwr.german.medium import choose_medium
from spacy_stwr.pipeline.lists import find_lists
from spacy_stwr.schema import MEDIUM, SPANS_KEY, TYPES

FACTORY = "stwr_medium"


@Language.factory(
    FACTORY,
    assigns=["span._.stwr_medium"],
    requires=["doc.spans"],
    default_config={"overwrite": False},
)
def make_medium(nlp: Language, name: str, overwrite: bool) -> "MediumRule":
    return MediumRule(nlp, name, overwrite=overwrite)


class MediumRule:
    """Gives a medium to the stretches that have none, or with `overwrite` to all open ones."""

    def __init__(self, nlp: Language, name: str, *, overwrite: bool) -> None:
        self._nlp, self.name, self.overwrite = nlp, name, overwrite

    def __call__(self, doc: Doc) -> Doc:
        if SPANS_KEY not in doc.spans:
            raise PipelineError(
                f"'{self.name}' needs stretches, but doc.spans[{SPANS_KEY!r}] is missing. "
                f"Add nlp.add_pipe('stwr_classifier', before={self.name!r})."
            )
        lexicon = find_lists(self._nlp).lexicon
        for span in doc.spans[SPANS_KEY]:
            if span.label_ not in TYPES:
                raise PipelineError(
                    f"'{self.name}' found a span labelled {span.label_!r}. Use one of {TYPES}."
                )
            is_open = self.overwrite and MEDIUM not in stored_values(span).get("manual", ())
            if is_open or span._.stwr_medium is None:
                span._.stwr_medium = choose_medium(span, lexicon)
        return doc
