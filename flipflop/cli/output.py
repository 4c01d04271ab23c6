"""Standard output. No name can make it fail, and none is read as markup."""

import codecs
import io
import json
import sys
from collections.abc import Iterable

import typer

from engine.values import Json


def escape_what_cannot_be_encoded() -> None:
    """Python does so for standard error, and so for the logs, by itself."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def write(text: str) -> None:
    """As UTF-8 in any locale, so that it reads back."""
    typer.echo(text.encode(errors="backslashreplace"), nl=False)


def print_sections(*sections: Iterable[str]) -> None:
    """Rows of text, with a blank one between sections."""
    write("\n\n".join(filter(None, map("\n".join, sections))) + "\n")


def print_json(document: Json) -> None:
    """In ASCII where the reader may expect another encoding than UTF-8, so that it is exact in both."""
    is_narrow = codecs.lookup(sys.stdout.encoding).name != "utf-8"
    write(json.dumps(document, ensure_ascii=is_narrow) + "\n")


def printable(text: str) -> str:
    """For what comes from a stranger, since a terminal would obey its control characters."""
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)


def say(line: str) -> None:
    typer.echo(printable(line))
