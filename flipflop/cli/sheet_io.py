"""What the commands that take sheets share: their options, reading their files, and printing."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from engine.documents import read_document
from engine.game import AnyGame
from engine.games import DEFAULT_GAME, get_game
from engine.remarks import InputError
from engine.sheets import MAX_SHEET_CHARS
from flipflop.cli.files import read_text

_DEFAULT = get_game(DEFAULT_GAME)
SHEET_HELP = "A sheet in YAML, JSON or the original's notation; - is standard input."
Budget = Annotated[int | None, typer.Option(metavar="N", help="Points to spend, in place of the rules'.")]
RulesFile = Annotated[
    Path | None, typer.Option("--rules", metavar="FILE", help="House rules, in YAML or JSON.")
]


def rules_from(path: Path | None, budget: int | None, game: AnyGame = _DEFAULT) -> Any:
    rules = game.read_rules({})
    if path:
        text = read_text(path)
        try:
            rules = game.read_rules(read_document(text, max_chars=MAX_SHEET_CHARS))
        except InputError as error:
            raise in_file(path, error) from error
    return rules if budget is None else game.read_rules(game.write_rules(rules) | {"budget": budget})


def sheet_from(path: Path, rules: Any) -> Any:
    return sheet_in(read_text(path), path, rules, _DEFAULT)


def sheet_in(text: str, path: Path, rules: Any, game: AnyGame) -> Any:
    try:
        return game.read_sheet(text, rules)
    except InputError as error:
        raise in_file(path, error) from error


def in_file(path: Path, error: InputError) -> InputError:
    return prefixed("" if str(path) == "-" else f"{path}: ", error)


def prefixed(prefix: str, error: InputError) -> InputError:
    return type(error)(replace(problem, message=prefix + problem.message) for problem in error.problems)


def print_sections(*sections: list[str]) -> None:
    write("\n\n".join("\n".join(section) for section in sections if section) + "\n")


def write(text: str) -> None:
    """As UTF-8 in any locale, so that saved output reads back; and never as markup, since it holds names."""
    typer.echo(text.encode(), nl=False)
