"""Tell the user, before the work starts, where --llm sends the texts."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from spacy_stwr.characters.llm.cache import LOGGER, describe_sending
from spacy_stwr.characters.llm.server import find_url
from spacy_stwr.cli.console import print_note
from spacy_stwr.cli.options import UsageError
from spacy_stwr.loading import find_saved_llm


def print_notice(engine: str, llm: str | None, measure: Callable[[], list[int]] | None) -> None:
    """`measure` returns the lengths of the texts. It is None if no characters are needed."""
    if measure and not llm and (saved := find_saved_llm(engine)):
        raise UsageError(
            f"{engine}: this pipeline would send the text to a language model. To allow that, "
            f"add --llm {saved}."
        )
    if llm and not measure:
        print_note(f"This command does not need to know who speaks, so nothing is sent to {llm}.")
    elif llm and measure and (url := find_url()) and (lengths := measure()):
        print_note(describe_sending(llm, url, characters=sum(lengths), documents=len(lengths)))


@contextmanager
def suppress_notice(has_llm: bool) -> Iterator[None]:
    """Within the block, the engine does not repeat the notice for each text."""
    before, LOGGER.disabled = LOGGER.disabled, has_llm
    try:
        yield
    finally:
        LOGGER.disabled = before
