"""Imports every module that registers a name with spaCy. None of them loads a heavy library."""

# ruff: noqa: F401
import spacy_stwr.characters.llm.engine
import spacy_stwr.engines.builders
import spacy_stwr.engines.crf.builders
import spacy_stwr.engines.segments.builders
import spacy_stwr.evaluation.characters
import spacy_stwr.evaluation.scores
import spacy_stwr.extensions
import spacy_stwr.german.tokenizer
import spacy_stwr.pipeline.assembly
import spacy_stwr.pipeline.characters
import spacy_stwr.pipeline.spancat.long_texts
import spacy_stwr.pipeline.spancat.output_layer
import spacy_stwr.pipeline.spancat.suggester
import spacy_stwr.training.brunner2020.chunk_reader
import spacy_stwr.training.sampling.readers
import spacy_stwr.training.schricker2019.parses
