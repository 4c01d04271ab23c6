"""`flipflop run`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from engine.i18n import gettext as _
from engine.remarks import MalformedError, Remark
from flipflop import boot
from flipflop.cli.files import read_bytes, read_text


def run(
    league_file: Annotated[Path, typer.Argument(help="YAML or JSON; - reads standard input.")],
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also enter the rows of a CSV, TSV or XLSX roster.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the standings as JSON.")] = False,
    matches: Annotated[bool, typer.Option("--matches", help="With --json, add every match.")] = False,
    bundle: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Also write the bundle that `flipflop verify` checks.")
    ] = None,
) -> None:
    """Store a league file's league, play every stage and print the standings."""
    if matches and not as_json:
        raise typer.BadParameter("it needs --json too.", param_hint="--matches")
    if str(roster) == str(league_file) == "-":
        raise typer.BadParameter("standard input is the league file's already.", param_hint="--roster")
    text = read_text(league_file)
    if bundle:
        _require_writable(bundle, {"league file": league_file, "roster": roster})
    boot.start()
    from flipflop import background
    from flipflop.cli import reports, season
    from flipflop.league_files import store_league
    from leagues.proof.bundles import write_bundle
    from leagues.rosters.cells import MOST_BYTES, on_row

    stored = store_league(text, roster=read_bytes(roster, MOST_BYTES + 1) if roster else None)
    for outcome in stored.roster:
        if outcome.note:
            typer.echo(on_row(outcome.row.number, outcome.action, outcome.note).message, err=True)
    background.start_worker()  # With Redis it joins any other workers, so the command never waits for one.
    with background.sweeping():
        league = season.play_out(stored.league, stored.rulings)
    season.tell_notices(league)
    if bundle:
        with _writing(bundle), bundle.open("wb") as file:
            write_bundle(league, file)
    if as_json:
        typer.echo(json.dumps(reports.report(league, with_matches=matches), ensure_ascii=False))
    else:
        reports.print_standings(league)


def _require_writable(bundle: Path, inputs: dict[str, Path | None]) -> None:
    """Before any play, so that a slip in the path costs nothing."""
    with _writing(bundle):
        existed = bundle.exists()
        for what, path in inputs.items():
            if existed and path and path.exists() and bundle.samefile(path):
                raise typer.BadParameter(f"that is the {what}. Name another.", param_hint="--bundle")
        bundle.open("ab").close()
        if not existed:
            bundle.unlink()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = _("Cannot write %(path)s: %(reason)s.") % {"path": path, "reason": error.strerror}
        raise MalformedError([Remark("unwritable_file", message)]) from None
