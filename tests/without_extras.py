"""For the base install: `pytest -p without_extras` skips each test that stops for an extra."""

import re

import pytest

_MODULES = (
    "torch|transformers|onnx|tokenizers|huggingface_hub|sklearn|imblearn|gensim|distributed|dask"
    "|openai"
)
_MISSING = re.compile(rf"No module named '(?:{_MODULES})\b|Install the extra|de_core_news_md")


def _skip_if_missing(report):
    if report.failed:
        cause = getattr(report.longrepr, "reprcrash", report.longrepr)
        if _MISSING.search(f"{cause} {report.capstderr}"):
            report.outcome, report.longrepr = "skipped", (report.fspath, 0, "needs an extra")
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _skip_if_missing((yield))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _skip_if_missing((yield))
