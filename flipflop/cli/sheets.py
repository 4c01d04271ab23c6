"""`flipflop check` and `flipflop duel`, which need no database."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from engine.documents import read_document
from engine.duel import Form, Rules, Sheet, hints, play, read_rules, read_sheet, write_sheet, write_text
from engine.duel.narration import narrated_log
from engine.duel.sheet import MAX_SHEET_CHARS
from engine.i18n import gettext as _
from engine.remarks import IllegalError, InputError, Remark
from flipflop.cli import sheet_views as views
from flipflop.cli.files import read_text
from flipflop.cli.language import in_the_locales_language

SHEET_HELP = "A sheet in YAML, JSON or the original's notation; - is standard input."
Budget = Annotated[
    int | None, typer.Option(metavar="N", help="Points to spend, in place of the rules' (10).")
]
RulesFile = Annotated[
    Path | None, typer.Option("--rules", metavar="FILE", help="House rules, in YAML or JSON.")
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
) -> None:
    """Validate a sheet, and show its cost, timetable and hints."""
    rules = _read_rules(rules_file, budget)
    try:
        character = _read_sheet(sheet, rules)
    except IllegalError as error:
        print(error, file=sys.stderr)
        raise typer.Exit(1) from error
    if form:
        _write(write_text(character, form, rules))
        return
    _print_sections(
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
    rules = _read_rules(rules_file, budget)
    sheets: dict[Path, Sheet] = {}
    problems: list[Remark] = []
    for path in dict.fromkeys((a, b)):
        try:
            sheets[path] = _read_sheet(path, rules)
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
        _write(json.dumps(document, ensure_ascii=False) + "\n")
        return
    _print_sections(
        views.character(replace(first, name=names[0]), rules, match.turns),
        views.character(replace(second, name=names[1]), rules, match.turns),
        [views.legend()],
        views.log(match, names),
    )


def _read_rules(path: Path | None, budget: int | None) -> Rules:
    rules = Rules()
    if path:
        text = read_text(path)
        try:
            rules = read_rules(read_document(text, max_chars=MAX_SHEET_CHARS))
        except InputError as error:
            raise _in_file(path, error) from error
    return rules if budget is None else replace(rules, budget=budget)


def _read_sheet(path: Path, rules: Rules) -> Sheet:
    text = read_text(path)
    try:
        return read_sheet(text, rules)
    except InputError as error:
        raise _in_file(path, error) from error


def _in_file(path: Path, error: InputError) -> InputError:
    prefix = "" if str(path) == "-" else f"{path}: "
    return type(error)(replace(problem, message=prefix + problem.message) for problem in error.problems)


def _print_sections(*sections: list[str]) -> None:
    _write("\n\n".join("\n".join(section) for section in sections if section) + "\n")


def _write(text: str) -> None:
    """As UTF-8 in any locale, so that saved output reads back; and never as markup, since it holds names."""
    typer.echo(text.encode(), nl=False)
