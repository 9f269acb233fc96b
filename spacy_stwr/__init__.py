"""Speech, thought and writing representation in German text, for spaCy."""

from spacy_stwr import extensions as _extensions  # noqa: F401
from spacy_stwr.engines import builders as _builders  # noqa: F401
from spacy_stwr.engines.segments import builders as _segment_builders  # noqa: F401
from spacy_stwr.evaluation import scores as _scores  # noqa: F401
from spacy_stwr.german import tokenizer as _tokenizer  # noqa: F401
from spacy_stwr.pipeline import classifier as _classifier  # noqa: F401
from spacy_stwr.pipeline import suggester as _suggester  # noqa: F401
from spacy_stwr.pipeline.explanations import explain  # noqa: F401
from spacy_stwr.training import parses as _parses  # noqa: F401
from spacy_stwr.training import readers as _readers  # noqa: F401
from spacy_stwr.loading import load  # noqa: F401
from spacy_stwr.documents import read, to_rows, write  # noqa: F401
