"""Playing a stored league from the command line, and showing how it went. Needs Django set up."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files

import typer
from django.utils.translation import gettext as _
from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Column, Table
from rich.text import Text

from api.serializers.matches import MatchOut, StandingOut
from engine.game import Json, Levels
from flipflop.league_files import store_league
from leagues.matches.models import Batch
from leagues.matches.selectors import matches_of, progress_of, standings_of
from leagues.matches.services.locking import lock_stage
from leagues.players.actors import OPERATOR
from leagues.seasons.models import League, Stage
from leagues.seasons.selectors.leagues import notices

_POLL_SECONDS = 0.03


def demo_league() -> League:
    """The demo season, stored on first use."""
    if league := League.objects.filter(slug="demo", created_by=None).first():
        return league
    return store_league(files("flipflop").joinpath("demo.yaml").read_text(encoding="utf-8"))


def tell_notices(league: League) -> None:
    messages = [notice.message for notice in notices(league)]
    if league.growth.levels == Levels.CHOSEN and league.stages.count() > 1:
        messages.append(
            _("Nobody can choose a level while a file plays, so all stay at Lv1. Try 'levels: automatic'.")
        )
    for message in messages:
        typer.echo(message, err=True)


def play_out(league: League) -> None:
    """Lock each stage in turn and wait for the workers. Picks up where an earlier run stopped."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    with Progress(*columns, TimeElapsedColumn(), console=Console(stderr=True)) as bars:
        for stage in league.stages.exclude(state=Stage.State.FINISHED):
            # Here and not in the worker's thread, where the wait could not be shown.
            stage.game.warm_up(stage.pairing.total(league.entries.count()), lambda: _compiling(bars))
            stage = lock_stage(stage=stage, actor=OPERATOR)
            bar = bars.add_task(stage.name, total=stage.total)
            while stage.state != Stage.State.FINISHED:
                time.sleep(_POLL_SECONDS)
                stage.refresh_from_db()
                progress = progress_of(stage)
                bars.update(bar, completed=progress.played, total=progress.total)
                if progress.failed:
                    error = stage.batches.filter(state=Batch.State.FAILED).values_list("error", flat=True)[0]
                    message = _("'%(stage)s' could not be played: %(error)s")
                    typer.echo(message % {"stage": stage.name, "error": error}, err=True)
                    raise typer.Exit(1)


@contextmanager
def _compiling(bars: Progress) -> Iterator[None]:
    bars.console.print(_("Compiling the match kernel. This happens once, and takes up to a minute."))
    bar = bars.add_task(_("Compiling"), total=None)
    yield
    bars.remove_task(bar)


def print_standings(league: League) -> None:
    console = Console()
    for stage in league.stages.all():
        numbers = [Column(title, justify="right") for title in (_("Points"), _("Won"), _("Drawn"), _("Lost"))]
        title = Text(f"{league.name}: {stage.name}", "bold")
        table = Table(
            Column("#", justify="right"), _("Character"), *numbers, title=title, box=box.SIMPLE_HEAD
        )
        for row in StandingOut(standings_of(stage), many=True).data:
            figures = [str(row[key]) for key in ("points", "wins", "draws", "losses")]
            table.add_row(f"{'=' if row['tied'] else ''}{row['rank']}", Text(row["name"]), *figures)
        console.print(table)


def report(league: League, *, with_matches: bool) -> Json:
    stages = []
    for stage in league.stages.all():
        standings = StandingOut(standings_of(stage), many=True).data
        stages.append({"name": stage.name, "played": progress_of(stage).played, "standings": standings})
        if with_matches:
            stages[-1]["matches"] = MatchOut(matches_of(stage).iterator(), many=True).data
    return {"slug": league.slug, "name": league.name, "stages": stages}
