"""`flipflop lab balance`."""

from pathlib import Path
from typing import Annotated

import typer

from engine.duel.house_rules import PRESETS
from engine.games import DEFAULT_GAME, get_game
from engine.lab_tools import BALANCE_MATCHES
from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop as N_
from engine.values import Json
from flipflop.cli.lab.searching import MaxLevel, lab_of, progress_bar
from flipflop.cli.output import print_json
from flipflop.cli.sheet_files import rules_from


def balance(
    presets: Annotated[
        list[str] | None,
        typer.Option("--preset", metavar="|".join(PRESETS), help=N_("A preset. Repeat it to compare.")),
    ] = None,
    rules_files: Annotated[
        list[Path] | None,
        typer.Option("--rules", metavar="FILE", help=N_("House rules. Repeat it to compare.")),
    ] = None,
    seeds: Annotated[
        list[int] | None,
        typer.Option("--seed", min=0, metavar="N", help=N_("The seed (0). Repeat it for a run of each.")),
    ] = None,
    matches: Annotated[
        int, typer.Option(metavar="N", help=N_("The most matches of each run."))
    ] = BALANCE_MATCHES,
    max_level: MaxLevel = 1,
    as_json: Annotated[bool, typer.Option("--json", help=N_("Print each run as a line of JSON."))] = False,
) -> None:
    from flipflop.cli.lab.balance_views import print_reports

    game = get_game(DEFAULT_GAME)
    names = presets or ([] if rules_files else ["original"])
    rule_sets = [(name, game.read_rules({"preset": name})) for name in names]
    rule_sets += [(str(path), rules_from(path, None, game)) for path in rules_files or ()]

    reports: list[tuple[str, Json]] = []
    for title, rules in rule_sets:
        for seed in seeds or [0]:
            with progress_bar(title, matches) as progress:
                report = lab_of(game).balance(
                    rules, seed=seed, matches=matches, max_level=max_level, progress=progress
                )
            reports.append((title, report))
            if as_json:
                print_json(report)
    if not as_json:
        print_reports(reports)
    typer.echo(
        _("This is a search, not a proof: a better build may exist, and another seed finds another mix."),
        err=as_json,
    )
