"""`flipflop run`."""

from pathlib import Path
from typing import Annotated

import typer

from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop as N_
from flipflop import boot
from flipflop.cli import language
from flipflop.cli.database import naming_database_faults
from flipflop.cli.files import STANDARD_INPUT, has_stages, is_bundle, naming, read_bytes, read_text
from flipflop.cli.output import print_json
from flipflop.cli.sheet_files import game_in
from flipflop.data import writing_to
from leagues.errors import invalid


@naming_database_faults()
def run(
    league_file: Annotated[Path, typer.Argument(help=N_("YAML or JSON; - is standard input."))],
    roster: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help=N_("Also enter the rows of a CSV, TSV or XLSX roster.")),
    ] = None,
    same_player: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=N_("The roster's rows with this name are one person's.")),
    ] = None,
    different_players: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=N_("The roster's rows with this name are different people's.")),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help=N_("Print the standings as JSON."))] = False,
    matches: Annotated[bool, typer.Option("--matches", help=N_("With --json, add every match."))] = False,
    bundle: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help=N_("Also write the bundle that `flipflop verify` checks.")),
    ] = None,
) -> None:
    if matches and not as_json:
        raise invalid("needs_json", _("--matches needs --json too."))
    if (same_player or different_players) and not roster:
        message = _("--same-player and --different-players need --roster. In a league file, use same_player.")
        raise invalid("needs_roster", message)
    if roster == league_file == STANDARD_INPUT:
        raise invalid("input_taken", _("The league file and the roster cannot both be standard input."))
    text = read_text(league_file)
    with naming(league_file):
        _refuse_other_files(text)
    if bundle:
        _require_writable(bundle, [league_file, roster])
    boot.start()
    language.tell_django()
    from django.db import connection

    from flipflop import background, sweep
    from flipflop.cli import reports, season
    from flipflop.league_files import store_league
    from leagues.proof.bundles import write_bundle
    from leagues.rosters.cells import MOST_BYTES, on_row
    from leagues.rosters.namesakes import read_answers

    answers = read_answers(same_player or (), different_players or ())
    stored = store_league(
        text, roster=read_bytes(roster, MOST_BYTES + 1) if roster else None, answers=answers
    )
    for outcome in stored.roster:
        if outcome.note:
            typer.echo(on_row(outcome.row.number, outcome.action, outcome.note).message, err=True)
    background.start_worker()  # With Redis it joins any other workers, so the command never waits for one.
    with sweep.sweeping(sweep.SEASONS):
        league = season.play_out(stored.league, stored.rulings, stored.challengers)
    season.tell_notices(league)
    message = _("Stored as '%(slug)s' in %(database)s. `flipflop serve` shows it.")
    typer.echo(message % {"slug": league.slug, "database": connection.settings_dict["NAME"]}, err=True)
    if bundle:
        with writing_to(bundle), bundle.open("wb") as file:
            write_bundle(league, file)
    if as_json:
        print_json(reports.report(league, with_matches=matches))
    else:
        reports.print_standings(league)


def _refuse_other_files(text: str) -> None:
    """Read as a league file, each would be told only of its many unknown keys."""
    from leagues.rosters.delimited import has_headings

    if is_bundle(text):
        raise invalid("not_a_league", _("This is a bundle, not a league file. `flipflop verify` checks it."))
    if has_stages(text):
        return
    if has_headings(text):
        raise invalid("not_a_league", _("This is a roster, not a league file. Give it with --roster."))
    if game_in(text):
        raise invalid("not_a_league", _("This is a sheet, not a league file. `flipflop check` shows it."))


def _require_writable(bundle: Path, inputs: list[Path | None]) -> None:
    """Before any play, so that a slip in the path costs nothing."""
    with writing_to(bundle):
        existed = bundle.exists()
        is_input = existed and any(path and path.exists() and bundle.samefile(path) for path in inputs)
        if is_input or bundle == STANDARD_INPUT:
            message = _("--bundle needs a file of its own, not %(path)s.")
            raise invalid("bundle_is_input", message % {"path": bundle})
        bundle.open("ab").close()
        if not existed:
            bundle.unlink()
