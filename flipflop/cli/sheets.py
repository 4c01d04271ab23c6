"""`flipflop check` and `flipflop duel`, which need no database."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from engine.duel import Form, Sheet, hints, play, write_sheet, write_text
from engine.duel.narration import narrated_log
from engine.i18n import gettext as _
from engine.remarks import IllegalError, InputError, Remark
from flipflop.cli import sheet_views as views
from flipflop.cli.language import in_the_locales_language
from flipflop.cli.sheet_io import SHEET_HELP, Budget, RulesFile, print_sections, rules_from, sheet_from, write


@in_the_locales_language()
def check(
    sheet: Annotated[Path, typer.Argument(help=SHEET_HELP)],
    form: Annotated[
        Form | None, typer.Option("--as", case_sensitive=False, help="Only write the sheet, in this form.")
    ] = None,
    turns: Annotated[int, typer.Option(min=1, metavar="N", help="How many turns to show.")] = 30,
    budget: Budget = None,
    rules_file: RulesFile = None,
) -> None:
    """Validate a sheet, and show its cost, timetable and hints."""
    rules = rules_from(rules_file, budget)
    try:
        character = sheet_from(sheet, rules)
    except IllegalError as error:
        print(error, file=sys.stderr)
        raise typer.Exit(1) from error
    if form:
        write(write_text(character, form, rules))
        return
    print_sections(
        views.character(character, rules, min(turns, rules.turn_limit)),
        [views.legend()],
        [_("Hint: %(hint)s") % {"hint": hint.message} for hint in hints(character, rules)],
        [_("This sheet is legal.")],
    )


@in_the_locales_language()
def duel(
    a: Annotated[Path, typer.Argument(help=SHEET_HELP)],
    b: Annotated[Path, typer.Argument(help="Its opponent.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the match as JSON.")] = False,
    budget: Budget = None,
    rules_file: RulesFile = None,
) -> None:
    """Play two sheets, and show their timetables, the log and the result."""
    rules = rules_from(rules_file, budget)
    sheets: dict[Path, Sheet] = {}
    problems: list[Remark] = []
    for path in dict.fromkeys((a, b)):
        try:
            sheets[path] = sheet_from(path, rules)
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(problems)

    first, second = sheets[a], sheets[b]
    match = play(first, second, rules)
    names = first.name, second.name
    if first.name == second.name:
        names = f"{first.name} (A)", f"{second.name} (B)"
    if as_json:
        document = {
            "a": write_sheet(first),
            "b": write_sheet(second),
            "winner": None if match.winner is None else match.winner.name.lower(),
            "hp": match.hp,
            "turns": match.turns,
            "hp_by_turn": match.hp_by_turn,
            "firings": match.firings,
            "events": narrated_log(match.events, names),
        }
        write(json.dumps(document, ensure_ascii=False) + "\n")
        return
    print_sections(
        views.character(replace(first, name=names[0]), rules, match.turns),
        views.character(replace(second, name=names[1]), rules, match.turns),
        [views.legend()],
        views.log(match, names),
    )
