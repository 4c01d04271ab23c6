"""`flipflop lab balance`."""

import json
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.markup import escape
from rich.progress import Progress

from engine.duel import read_rules
from engine.duel.lab.tools import DuelLab
from engine.duel.presets import PRESETS
from engine.game import Json
from engine.i18n import gettext as _
from engine.lab import BALANCE_MATCHES
from flipflop.cli.lab.balance_views import print_reports
from flipflop.cli.language import in_the_locales_language
from flipflop.cli.sheet_io import rules_from, write


@in_the_locales_language()
def balance(
    presets: Annotated[
        list[str] | None,
        typer.Option("--preset", metavar="NAME", help=f"One of {', '.join(PRESETS)}. Repeat it to compare."),
    ] = None,
    rules_files: Annotated[
        list[Path] | None,
        typer.Option("--rules", metavar="FILE", help="House rules, in YAML or JSON. Repeat it to compare."),
    ] = None,
    seeds: Annotated[
        list[int] | None,
        typer.Option(
            "--seed", min=0, metavar="N", help="The search's seed (0). Repeat it for a run of each."
        ),
    ] = None,
    matches: Annotated[
        int, typer.Option(metavar="N", help="The most matches of each run.")
    ] = BALANCE_MATCHES,
    max_level: Annotated[int, typer.Option(min=1, max=3, metavar="N", help="The highest skill level.")] = 1,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print each run's report as a line of JSON.")
    ] = False,
) -> None:
    """Search for the mix of builds that nothing beats, and show each skill's share of it."""
    names = presets or ([] if rules_files else ["original"])
    rule_sets = [(name, read_rules({"preset": name})) for name in names]
    rule_sets += [(str(path), rules_from(path, None)) for path in rules_files or ()]
    runs = [(title, rules, seed) for title, rules in rule_sets for seed in seeds or [0]]

    reports: list[tuple[str, Json]] = []
    console = Console(stderr=True)
    for title, rules, seed in runs:
        with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task(escape(title), total=matches)
            report = DuelLab().balance(
                rules,
                seed=seed,
                matches=matches,
                max_level=max_level,
                progress=lambda played: bar.update(task, completed=played),  # noqa: B023
            )
        reports.append((title, report))
        if as_json:
            write(json.dumps(report, ensure_ascii=False) + "\n")
    if not as_json:
        print_reports(reports)
    typer.echo(
        _("This is a search, not a proof: a better build may exist, and another seed finds another mix."),
        err=as_json,
    )
