"""`flipflop run`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from flipflop import boot
from flipflop.cli.files import read_text


def run(
    league_file: Annotated[Path, typer.Argument(help="YAML or JSON; - reads standard input.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the standings as JSON.")] = False,
    matches: Annotated[bool, typer.Option("--matches", help="With --json, add every match.")] = False,
) -> None:
    """Store a league file's league, play every stage and print the standings."""
    if matches and not as_json:
        raise typer.BadParameter("it needs --json too.", param_hint="--matches")
    text = read_text(league_file)
    boot.start()
    from flipflop import background
    from flipflop.cli import reports, season
    from flipflop.league_files import store_league

    stored = store_league(text)
    background.start_worker()  # With Redis it joins any other workers, so the command never waits for one.
    with background.sweeping():
        league = season.play_out(stored.league, stored.rulings)
    season.tell_notices(league)
    if as_json:
        typer.echo(json.dumps(reports.report(league, with_matches=matches), ensure_ascii=False))
    else:
        reports.print_standings(league)
