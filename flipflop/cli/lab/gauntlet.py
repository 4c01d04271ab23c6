"""`flipflop lab gauntlet`."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from engine.game import Json
from engine.games import DEFAULT_GAME, get_game
from engine.i18n import gettext as _
from engine.lab.gauntlet import gauntlet as run_gauntlet
from engine.remarks import IllegalError, InputError, Remark
from flipflop.cli.files import read_text
from flipflop.cli.lab.fields import Gathered, league_in
from flipflop.cli.language import in_the_locales_language
from flipflop.cli.sheet_io import SHEET_HELP, Budget, RulesFile, in_file, rules_from, write


@in_the_locales_language()
def gauntlet(
    sheet: Annotated[Path, typer.Argument(help=SHEET_HELP)],
    field: Annotated[
        list[Path] | None,
        typer.Argument(help="Sheets, or one league file or bundle. Default: the built-in field."),
    ] = None,
    stage: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Default: a bundle's last locked stage, or a league file's first."
        ),
    ] = None,
    group: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="One group of a bundle's stage.")
    ] = None,
    replay: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Show the log against the opponent of this number.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    budget: Budget = None,
    rules_file: RulesFile = None,
) -> None:
    """Play a sheet against a field, and show the rank that it would have had, and its losses."""
    against = _gather(field or [], stage, group, rules_file, budget)
    game, text = against.game, read_text(sheet)
    with _naming(sheet):
        mine = game.read_sheet(text, against.rules)
    if replay:
        if replay > len(against.sheets):
            _refuse("no_such_match", _("The field has no opponent %(number)d.") % {"number": replay})
        events = game.replay(mine, against.sheets[replay - 1], against.rules).events
        lines = [f"{event['turn']:>3}  {event['text']}" for event in events]
        write((json.dumps(events, ensure_ascii=False) if as_json else "\n".join(lines)) + "\n")
        return
    result = run_gauntlet(game, mine, against.sheets, against.rules, **against.options)
    if as_json:
        for match in result["matches"]:
            match["sheet"] = game.write_sheet(against.sheets[match["opponent"]])
        asked = {"sheet": game.write_sheet(mine), "rules": game.write_rules(against.rules)}
        write(json.dumps(result | asked, ensure_ascii=False) + "\n")
    else:
        write("\n".join(_told(game.sheet_name(mine), result)) + "\n")


def _gather(
    paths: Sequence[Path], stage: int | None, group: int | None, rules_file: Path | None, budget: int | None
) -> Gathered:
    texts = {path: read_text(path) for path in dict.fromkeys(paths)}
    for path, text in texts.items():
        with _naming(path):
            if league := league_in(text, stage, group):
                if len(texts) > 1 or rules_file or budget is not None:
                    _refuse("not_alone", _("A league brings its own field and rules. Give it alone."))
                return league
    if stage or group:
        _refuse("needs_league", _("--stage and --group need a league file or a bundle."))
    game, rules, sheets = get_game(DEFAULT_GAME), rules_from(rules_file, budget), []
    for path, text in texts.items():
        with _naming(path):
            sheets.append(game.read_sheet(text, rules))
    assert game.lab
    return Gathered(game, rules, sheets or game.lab.field(rules))


def _told(name: str, result: Json) -> Iterator[str]:
    yield _("%(name)s would rank %(rank)d of %(of)d.") % (result | {"name": name})
    yield _("Won %(wins)d, drawn %(draws)d, lost %(losses)d. Points: %(points)s.") % result
    if losses := [match for match in result["matches"] if match["outcome"] == "loss"]:
        yield ""
        yield _("Losses (add --replay N for the log):")
    for match in losses:
        mine, theirs = match["scores"]
        line = _("%(name)s (rank %(rank)d): %(mine)d to %(theirs)d, on turn %(length)d")
        yield f"{match['opponent'] + 1:>5}  " + line % (match | {"mine": mine, "theirs": theirs})


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise in_file(path, error) from error


def _refuse(code: str, message: str) -> None:
    raise IllegalError([Remark(code, message)])
