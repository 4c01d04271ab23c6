"""`flipflop check` and `flipflop duel`, which need no database."""

import atexit
import gc
import secrets
from pathlib import Path
from typing import Annotated

import typer

from engine.sheets import Form
from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop as N_
from engine.text.remarks import IllegalError
from flipflop.cli.files import read_texts
from flipflop.cli.games import views_of
from flipflop.cli.output import print_json, print_sections, write
from flipflop.cli.sheet_files import SHEET_HELP, Budget, GameName, RulesFile, game_for, rules_from, sheets_in
from leagues.errors import invalid


def check(
    sheet: Annotated[Path, typer.Argument(help=SHEET_HELP)],
    form: Annotated[
        Form | None,
        typer.Option("--as", case_sensitive=False, help=N_("Only write the sheet, in this form.")),
    ] = None,
    turns: Annotated[int, typer.Option(min=1, metavar="N", help=N_("How many turns to show."))] = 30,
    budget: Budget = None,
    rules_file: RulesFile = None,
    game_name: GameName = None,
) -> None:
    _leave_quickly()
    texts = read_texts([sheet])
    game = game_for(texts, game_name)
    rules, views = rules_from(rules_file, budget, game), views_of(game)
    try:
        [built] = sheets_in(texts, game, rules).values()
    except IllegalError as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from error
    if form:
        write(views.written(built, form, rules))
        return
    print_sections(
        *views.summary(built, rules, turns),
        [_("Hint: %(hint)s") % {"hint": hint.message} for hint in game.hints(built, rules)],
        [_("This sheet is legal.")],
    )


def duel(
    a: Annotated[Path, typer.Argument(help=SHEET_HELP)],
    b: Annotated[Path, typer.Argument(help=N_("Its opponent."))],
    as_json: Annotated[bool, typer.Option("--json", help=N_("Print the match as JSON."))] = False,
    brief: Annotated[bool, typer.Option("--brief", help=N_("Show the result without the log."))] = False,
    seed: Annotated[
        str | None,
        typer.Option(metavar="HEX", help=N_("For a game with dice: 64 digits. Random by default.")),
    ] = None,
    budget: Budget = None,
    rules_file: RulesFile = None,
    game_name: GameName = None,
) -> None:
    _leave_quickly()
    if brief and as_json:
        raise invalid("two_forms", _("Choose --brief or --json, not both."))
    texts = read_texts([a, b])
    game = game_for(texts, game_name)
    rules, views = rules_from(rules_file, budget, game), views_of(game)
    sheets = sheets_in(texts, game, rules)
    if seed is not None and not game.has_dice:
        raise invalid("no_dice", _("%(game)s has no dice, so it takes no seed.") % {"game": game.title})

    match = sheets[a], sheets[b], rules, secrets.token_hex(32) if seed is None else seed
    if as_json:
        sides = {"a": game.write_sheet(sheets[a]), "b": game.write_sheet(sheets[b])}
        print_json({"game": game.name} | sides | views.match_json(*match))
    else:
        print_sections(*views.match_text(*match, brief=brief))


def _leave_quickly() -> None:
    """Collecting garbage as Python exits would add a sixth to the time of so short a command."""
    atexit.register(gc.freeze)
