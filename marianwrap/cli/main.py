"""The entry point: maps errors to exit statuses."""

import os
import signal
import sys
from types import FrameType

import typer

from marianwrap.errors import InputError, MarianwrapError

app = typer.Typer(
    help="Marian NMT that reuses your translation memory and obeys your glossary.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def _root() -> None:
    pass


def _terminate(number: int, _frame: FrameType | None) -> None:
    # Unwinding lets Marian save its checkpoint, and removes half-written outputs.
    sys.exit(128 + number)


def main() -> None:
    signal.signal(signal.SIGTERM, _terminate)
    try:
        app(prog_name="marianwrap")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)
    except (MarianwrapError, OSError) as error:
        mistakes = (InputError, FileNotFoundError, IsADirectoryError, NotADirectoryError)
        named = isinstance(error, OSError) and error.filename
        cause = f"{error.filename}: {error.strerror}" if named else error  # type: ignore[union-attr]
        typer.echo(f"marianwrap: {cause}", err=True)
        sys.exit(2 if isinstance(error, (*mistakes, PermissionError)) else 1)
