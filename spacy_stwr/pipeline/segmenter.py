"""The `stwr_segmenter` component."""

from spacy.language import Language
from spacy.symbols import AUX, VERB
from spacy.tokens import Doc, Span

from spacy_stwr.errors import PipelineError
from spacy_stwr.extensions.values import clear_values
from spacy_stwr.german.segments import find_segments
from spacy_stwr.german.tokens import read_tokens
from spacy_stwr.schema import SEGMENTS_KEY

FACTORY = "stwr_segmenter"
LABEL = "segment"

# What the error calls each layer of annotation, and the component that writes it.
_LAYERS = {
    "POS": ("parts of speech", "morphologizer"),
    "SENT_START": ("sentences", "parser"),
    "TAG": ("tags", "tagger"),
    "MORPH": ("morphology", "morphologizer"),
    "LEMMA": ("lemmas", "lemmatizer"),
    "DEP": ("a parse", "parser"),
    "ENT_IOB": ("entities", "ner"),
}


def require_layers(doc: Doc, user: str, *layers: str) -> None:
    """Raise a PipelineError that names what to add if the Doc lacks one of these annotations."""
    for layer in layers:
        if not doc.has_annotation(layer):
            what, component = _LAYERS[layer]
            raise PipelineError(
                f"'{user}' needs {what}, which this Doc lacks. Add it to "
                f"spacy.load('de_core_news_md'), after the component '{component}', or use "
                "spacy_stwr.load('features')."
            )


@Language.factory(FACTORY, assigns=["doc.spans"], requires=["token.pos", "token.is_sent_start"])
def make_segmenter(nlp: Language, name: str) -> "Segmenter":
    return Segmenter(name)


class Segmenter:
    """Writes clause-like segments to doc.spans["stwr_segments"]."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, doc: Doc) -> Doc:
        if tokens := read_tokens(doc):
            require_layers(doc, self.name, "POS", "SENT_START")
        parts, begins = doc.to_array(["POS", "SENT_START"]).reshape(-1, 2).T
        sentences = tokens.starts.searchsorted((begins == 1).nonzero()[0])
        extents = find_segments(
            tokens.forms,
            [part in (VERB, AUX) for part in parts[tokens.starts].tolist()],
            sentence_starts=sentences[sentences < len(tokens)].tolist(),
            paragraph_starts=tokens.begin_paragraph.nonzero()[0].tolist(),
        )
        clear_values(doc, [LABEL])
        doc.spans[SEGMENTS_KEY] = [
            Span(doc, tokens.starts[start], tokens.ends[end - 1], label=LABEL)
            for start, end in extents
        ]
        return doc
