"""Standard output: UTF-8 in any locale, so that it reads back; and never markup, since it holds names."""

import json
from collections.abc import Iterable

import typer

from engine.game import Json


def write(text: str) -> None:
    typer.echo(text.encode(), nl=False)


def print_sections(*sections: Iterable[str]) -> None:
    """Rows of text, with a blank one between sections."""
    write("\n\n".join(filter(None, map("\n".join, sections))) + "\n")


def print_json(document: Json) -> None:
    write(json.dumps(document, ensure_ascii=False) + "\n")
