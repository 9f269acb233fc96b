"""The package's exceptions. Each message says what was found and what to do next."""

from importlib.util import find_spec


class StwrError(Exception):
    """Base of every error that the package raises on purpose."""


class InputError(StwrError):
    """A file cannot be read. The message names the file and the cause."""


class OutputError(StwrError):
    """A result cannot be written. The message names the file and the cause."""


class PipelineError(StwrError):
    """A pipeline, engine or setting is missing, unknown or damaged."""


class StwrWarning(UserWarning):
    """The work continued, but the user should know of a problem. The message names the file."""


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Raise a PipelineError that names the extra if one of the modules is not installed."""
    for module in modules:
        if find_spec(module) is None:
            raise PipelineError(
                f"{purpose} needs '{module}', which is not installed. "
                f"Install the extra '{extra}': pip install 'spacy-stwr[{extra}]'"
            )
