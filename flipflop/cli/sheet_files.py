"""What the commands that take sheets share: their options, and the way from files to a game's sheets."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from engine.game import AnyGame
from engine.games import DEFAULT_GAME, GAMES, game_of, get_game
from engine.sheets import MAX_SHEET_CHARS
from engine.text.documents import read_document
from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop as N_
from engine.text.i18n import listed
from engine.text.remarks import IllegalError, InputError, MalformedError, Remark
from flipflop.cli.files import has_stages, naming, read_text

SHEET_HELP = N_("A sheet in YAML, JSON or the original's notation; - is standard input.")
Budget = Annotated[int | None, typer.Option(metavar="N", help=N_("The budget, in place of the rules'."))]
RulesFile = Annotated[
    Path | None, typer.Option("--rules", metavar="FILE", help=N_("House rules, in YAML or JSON."))
]
GameName = Annotated[
    str | None,
    typer.Option("--game", metavar="|".join(GAMES), help=N_("By default, as the sheet's keys say.")),
]


def game_for(texts: Mapping[Path, str], name: str | None = None) -> AnyGame:
    """The game named, or else the one that all these sheets are for."""
    if name is not None:
        return get_game(name)
    games = {path: game for path, text in texts.items() if (game := game_in(text))}
    if len({game.name for game in games.values()}) > 1:
        message = _("These sheets are for different games: %(sheets)s.")
        message %= {"sheets": listed(f"{path} ({game.title})" for path, game in games.items())}
        raise MalformedError([Remark("different_games", message)])
    return next(iter(games.values()), None) or get_game(DEFAULT_GAME)


def game_in(text: str) -> AnyGame | None:
    """By a sheet's keys. A notation has none, so that is known by the game that can read it."""
    if game := game_of(text):
        return game
    for game in map(get_game, GAMES):
        with suppress(InputError):
            game.read_to_admit(text, game.read_rules({}))
            return game
    return None


def rules_from(path: Path | None, budget: int | None, game: AnyGame) -> Any:
    rules = game.read_rules({})
    if path:
        text = read_text(path)
        with naming(path):
            rules = game.read_rules(read_document(text, max_chars=MAX_SHEET_CHARS))
    return rules if budget is None else game.read_rules(game.write_rules(rules) | {"budget": budget})


def sheets_in(texts: Mapping[Path, str], game: AnyGame, rules: Any) -> dict[Path, Any]:
    """Every file's problems are told together: as an `IllegalError`, if each could at least be read."""
    sheets, errors = {}, []
    for path, text in texts.items():
        try:
            with naming(path):
                sheets[path] = _sheet_in(text, game, rules)
        except InputError as error:
            errors.append(error)
    if errors:
        kind = IllegalError if all(isinstance(error, IllegalError) for error in errors) else MalformedError
        raise kind(problem for error in errors for problem in error.problems)
    return sheets


def _sheet_in(text: str, game: AnyGame, rules: Any) -> Any:
    try:
        return game.read_sheet(text, rules)
    except InputError:
        if not has_stages(text):
            raise
    message = _(
        "This is a league, not a sheet. `flipflop run` plays a league file, and `flipflop verify` a bundle."
    )
    raise MalformedError([Remark("not_a_sheet", message)])
