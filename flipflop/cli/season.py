"""Playing a stored league from the command line. Needs Django set up."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import typer
from django.utils.translation import gettext as _
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from engine.games import get_game
from engine.text.remarks import IllegalError, InputError
from engine.values import Json, Levels
from flipflop.league_files import in_file
from leagues.matches.models import Batch
from leagues.matches.selectors.progress import progress_of
from leagues.matches.services.finish import rate_stage
from leagues.matches.services.lock import lock_stage
from leagues.matches.services.ruling import make_ruling
from leagues.players.actors import OPERATOR
from leagues.seasons.models import League, Stage
from leagues.seasons.selectors.leagues import get_league, open_stage_of
from leagues.seasons.selectors.notices import has_several_locks, notices
from leagues.seasons.selectors.tables import coming_fields
from leagues.seasons.services.leagues import cancel_league
from leagues.seasons.services.submitting import Guest, enter_guests

_POLL_SECONDS = 0.03


def play_out(
    league: League, rulings: Sequence[Sequence[Json]] = (), challengers: Sequence[Guest] = ()
) -> League:
    """Lock each matchday in turn, and make each stage's rulings. Picks up where a run stopped.

    A hill is played once and then for each challenger, and is left open.
    """
    with _bars() as bars:
        unplayed = league.stages.exclude(state__in=[Stage.State.FINISHED, Stage.State.CANCELLED])
        for stage in [each for each in unplayed if not each.hill_before]:
            with _cancelled_on_a_fault(league):
                with in_file("stages", stage.number - 1):
                    stage = _play(stage, bars)
                for index, ruling in enumerate(rulings[stage.number - 1] if rulings else ()):
                    with in_file("stages", stage.number - 1, "rulings", index):
                        make_ruling(stage=stage, actor=OPERATOR, **ruling)
        for index, guest in enumerate(challengers):
            with _cancelled_on_a_fault(league), in_file("challengers", index):
                _challenge(get_league(OPERATOR, league.slug), guest, bars)
    for stage in league.stages.all():
        rate_stage(stage.pk)  # Its job may not have run yet, and this process is about to end.
    return get_league(OPERATOR, league.slug)


def play_until(league: League, matchday: int) -> League:
    """Play the first stage until that matchday is open. Picks up where a run stopped."""
    with _bars() as bars:
        stage = _play(league.recent_stages[0], bars, matchday)
    rate_stage(stage.pk)
    return get_league(OPERATOR, league.slug)


def _challenge(league: League, guest: Guest, bars: Progress) -> None:
    try:
        enter_guests(league=league, actor=OPERATOR, guests=[guest])
    except InputError as error:  # Their places begin with the guest's in that list.
        raise IllegalError(replace(each, location=each.location[1:]) for each in error.problems) from None
    _play(open_stage_of(league), bars)


def _bars() -> Progress:
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    return Progress(*columns, TimeElapsedColumn(), console=Console(stderr=True))


def tell_notices(league: League) -> None:
    messages = [notice.message for notice in notices(league)]
    if (
        has_several_locks(league)
        and league.growth.levels == Levels.CHOSEN
        and not get_game(league.game).has_wear
    ):
        messages.append(
            _("Nobody can choose a level while a file plays, so all stay at Lv1. Try 'levels: automatic'.")
        )
    if any(stage.places.filter(shared_owner__gt=0).exists() for stage in league.recent_stages):
        messages.append(_("Some entries have the same player, and matches between them score nothing."))
    for message in messages:
        typer.echo(message, err=True)


def _play(stage: Stage, bars: Progress, until: int | None = None) -> Stage:
    # Here and not in the worker's thread, where the wait could not be shown.
    size = dict(coming_fields(stage.league, stage.league.entries.count())).get(stage, stage.entrants)
    stage.game.warm_up(stage.plan.total(size), lambda: _compiling(bars))
    stage.refresh_from_db()
    bar = bars.add_task(stage.name, total=stage.total or None)
    while not (
        stage.finished_at or stage.state == Stage.State.CANCELLED or (until and stage.matchday >= until)
    ):
        if stage.state != Stage.State.PLAYING:  # Nobody can mend a file's sheets, so it is confirmed.
            lock_stage(stage=stage, actor=OPERATOR, matchday=stage.matchday, confirm=True)
        time.sleep(_POLL_SECONDS)
        stage.refresh_from_db()
        progress = progress_of(stage)
        bars.update(bar, completed=progress.played, total=progress.total)
        if progress.failed or stage.error:
            error = (
                stage.error
                or stage.batches.filter(state=Batch.State.FAILED).values_list("error", flat=True)[0]
            )
            typer.echo(
                _("'%(stage)s' could not be played: %(error)s") % {"stage": stage.name, "error": error},
                err=True,
            )
            raise typer.Exit(1)
    return stage


@contextmanager
def _cancelled_on_a_fault(league: League) -> Iterator[None]:
    """Some faults, such as breaking a tie that never came, show only in play. Leave no stage open."""
    try:
        yield
    except InputError as error:
        if get_league(OPERATOR, league.slug).next_to_lock:
            cancel_league(league=league, actor=OPERATOR, reason=str(error))
        raise


@contextmanager
def _compiling(bars: Progress) -> Iterator[None]:
    bars.console.print(_("Compiling the match kernel. This happens once, and takes up to a minute."))
    bar = bars.add_task(_("Compiling"), total=None)
    yield
    bars.remove_task(bar)
