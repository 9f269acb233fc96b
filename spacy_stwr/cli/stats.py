from spacy_stwr.cli.counting.stats import stats  # noqa: F401
