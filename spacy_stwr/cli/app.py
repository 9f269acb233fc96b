"""Build the program from its commands, and turn errors into a message and an exit status."""

import io
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from spacy_stwr.cli.console import describe, print_error, print_warning, redirect_warnings
from spacy_stwr.cli.memory import is_out_of_memory
from spacy_stwr.cli.options import UsageError
from spacy_stwr.cli.training.quoting import unquote
from spacy_stwr.errors import StwrError
from spacy_stwr.interrupts import INTERRUPTED, cleaning_up, was_interrupted
from spacy_stwr.schema import VERSION

FAILED, USAGE_ERROR = 1, 2
_EVERYDAY = "Commands"
_TRAINING = "Commands for training and for reproducing the papers"


def _flush_or_drop_output() -> None:
    """Discard output that cannot be written, so Python does not report the error again at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _Commands(TyperGroup):
    def main(self, *arguments: Any, **options: Any) -> Any:
        # Windows gives redirected output its own code page, which lacks such letters as the long s.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        return super().main(*arguments, **options)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [unquote(argument) for argument in args])

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Typer groups commands only in its boxed help, which we do not use."""
        commands: Mapping[str, Any] = self.commands
        width = max(map(len, commands))
        for heading in (_EVERYDAY, _TRAINING):
            with formatter.section(heading):
                formatter.write_dl(
                    (name.ljust(width), command.get_short_help_str(200))
                    for name, command in commands.items()
                    if command.rich_help_panel == heading
                )

    def invoke(self, ctx: Any) -> None:
        try:
            with cleaning_up(), redirect_warnings(print_warning):
                super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            pass  # The next program in the pipe, such as `head`, has stopped reading.
        except (Exception, KeyboardInterrupt) as error:
            if was_interrupted(error):
                raise typer.Exit(INTERRUPTED) from None
            if isinstance(error, StwrError | OSError):
                print_error(describe(error))
            elif is_out_of_memory(error):
                print_error("not enough memory. Split the input, or close other programs.")
            else:
                raise
            raise typer.Exit(USAGE_ERROR if isinstance(error, UsageError) else FAILED) from None
        finally:
            _flush_or_drop_output()


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"spacy-stwr {VERSION}")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Show the version and exit.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    """Find speech, thought and writing representation in German text."""


def build_app(commands: Mapping[str, str]) -> Any:
    """Build the program from a table of command names and their "module:function"."""
    app = typer.Typer(
        cls=_Commands,
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_overview)
    for name, place in commands.items():
        module, _, function = place.partition(":")
        command = getattr(import_module(f"{__package__}.{module}"), function)
        app.command(
            name,
            context_settings=getattr(command, "context_settings", None),
            rich_help_panel=_TRAINING if module.startswith("training.") else _EVERYDAY,
        )(command)
    return typer.main.get_command(app)
