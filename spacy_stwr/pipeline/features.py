"""The `stwr_features` component."""

from spacy.language import Language
from spacy.tokens import Doc

from spacy_stwr.errors import PipelineError
from spacy_stwr.features.extraction import extract_features, get_segments, store_features
from spacy_stwr.features.view import View
from spacy_stwr.pipeline.lists import find_lists
from spacy_stwr.pipeline.segmenter import require_layers

FACTORY = "stwr_features"


@Language.factory(
    FACTORY,
    assigns=["span._.stwr_features"],
    requires=["doc.spans", "token.tag", "token.morph", "token.lemma", "token.dep", "doc.ents"],
)
def make_features(nlp: Language, name: str) -> "FeatureExtractor":
    return FeatureExtractor(nlp, name)


class FeatureExtractor:
    """Writes `span._.stwr_features` on each segment."""

    def __init__(self, nlp: Language, name: str) -> None:
        self._nlp, self.name = nlp, name

    def __call__(self, doc: Doc) -> Doc:
        if segments := get_segments(doc, user=f"'{self.name}'"):
            require_layers(doc, self.name, "TAG", "POS", "MORPH", "LEMMA", "DEP", "ENT_IOB")
            if not doc.vocab.vectors.n_keys:
                raise PipelineError(
                    f"'{self.name}' needs word vectors, which this pipeline lacks. "
                    "Add it to spacy.load('de_core_news_md'), or use spacy_stwr.load('features')."
                )
            view = View(doc, list(segments), find_lists(self._nlp))
            store_features(segments, extract_features(view))
        return doc
