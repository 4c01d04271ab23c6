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
from flipflop.cli.files import read_text


def run(
    league_file: Annotated[Path, typer.Argument(help="YAML or JSON; - reads standard input.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the standings as JSON.")] = False,
    matches: Annotated[bool, typer.Option("--matches", help="With --json, add every match.")] = False,
    bundle: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Also write the bundle that `flipflop verify` checks.")
    ] = None,
) -> None:
    """Store a league file's league, play every stage and print the standings."""
    if matches and not as_json:
        raise typer.BadParameter("it needs --json too.", param_hint="--matches")
    text = read_text(league_file)
    if bundle:
        _require_writable(bundle, league_file)
    boot.start()
    from flipflop import background
    from flipflop.cli import reports, season
    from flipflop.league_files import store_league
    from leagues.proof.bundles import write_bundle

    stored = store_league(text)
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


def _require_writable(bundle: Path, league_file: Path) -> None:
    """Before any play, so that a slip in the path costs nothing."""
    with _writing(bundle):
        existed = bundle.exists()
        if existed and league_file.exists() and bundle.samefile(league_file):
            raise typer.BadParameter("that is the league file. Name another.", param_hint="--bundle")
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
