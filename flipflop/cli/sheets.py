"""`flipflop check` and `flipflop duel`, which need no database."""

import json
import secrets
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from engine.duel import Form
from engine.game import AnyGame
from engine.games import DEFAULT_GAME, GAMES, game_of, get_game
from engine.i18n import gettext as _
from engine.remarks import IllegalError, InputError, MalformedError, Remark
from flipflop.cli.files import read_text
from flipflop.cli.language import in_the_locales_language
from flipflop.cli.sheet_io import SHEET_HELP, Budget, RulesFile, print_sections, rules_from, sheet_in, write
from flipflop.cli.sheet_views import VIEWS

GameName = Annotated[
    str | None,
    typer.Option(
        "--game", metavar="NAME", help=f"{' or '.join(GAMES)}; by default, as the sheet's keys say."
    ),
]


@in_the_locales_language()
def check(
    sheet: Annotated[Path, typer.Argument(help=SHEET_HELP)],
    form: Annotated[
        Form | None, typer.Option("--as", case_sensitive=False, help="Only write the sheet, in this form.")
    ] = None,
    turns: Annotated[int, typer.Option(min=1, metavar="N", help="How many turns to show.")] = 30,
    budget: Budget = None,
    rules_file: RulesFile = None,
    game_name: GameName = None,
) -> None:
    """Validate a sheet, and show its cost, its timetable or mechs, and hints."""
    text = read_text(sheet)
    game = _game(game_name, [text])
    rules, views = rules_from(rules_file, budget, game), VIEWS[game.name]
    try:
        built = sheet_in(text, sheet, rules, game)
    except IllegalError as error:
        print(error, file=sys.stderr)
        raise typer.Exit(1) from error
    if form:
        write(views.written(built, form, rules))
        return
    print_sections(
        *views.summary(built, rules, turns),
        [_("Hint: %(hint)s") % {"hint": hint.message} for hint in game.hints(built, rules)],
        [_("This sheet is legal.")],
    )


@in_the_locales_language()
def duel(
    a: Annotated[Path, typer.Argument(help=SHEET_HELP)],
    b: Annotated[Path, typer.Argument(help="Its opponent.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the match as JSON.")] = False,
    budget: Budget = None,
    rules_file: RulesFile = None,
    game_name: GameName = None,
    seed: Annotated[
        str | None, typer.Option(metavar="HEX", help="For a game with dice: 64 digits. Random by default.")
    ] = None,
) -> None:
    """Play two sheets, and show them, the log and the result."""
    texts, sheets = {}, {}
    problems: list[Remark] = []
    for path in dict.fromkeys((a, b)):
        try:
            texts[path] = read_text(path)
        except InputError as error:
            problems += error.problems
    game = _game(game_name, texts.values())
    rules, views = rules_from(rules_file, budget, game), VIEWS[game.name]
    for path, text in texts.items():
        try:
            sheets[path] = sheet_in(text, path, rules, game)
        except InputError as error:
            problems += error.problems
    if seed is not None and not game.has_dice:
        problems.append(
            Remark("no_dice", _("%(game)s has no dice, so it takes no seed.") % {"game": game.title})
        )
    if problems:
        raise InputError(problems)

    match = sheets[a], sheets[b], rules, secrets.token_hex(32) if seed is None else seed
    if as_json:
        played = {"a": game.write_sheet(sheets[a]), "b": game.write_sheet(sheets[b])}
        write(json.dumps(played | views.match_json(*match), ensure_ascii=False) + "\n")
    else:
        print_sections(*views.match_text(*match))


def _game(name: str | None, texts: Iterable[str]) -> AnyGame:
    if name is not None:
        return get_game(name)
    games = {game.name: game for game in map(game_of, texts) if game}
    if len(games) > 1:
        raise MalformedError([Remark("different_games", _("These sheets are for different games."))])
    return next(iter(games.values()), get_game(DEFAULT_GAME))
