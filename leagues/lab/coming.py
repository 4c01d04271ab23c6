"""Who is expected at a stage's next lock, and with which sheet.

A rival is known only by what is public: a revealed sheet, and the uses or wear that followed from it.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from engine.lab.forecast import Forecast
from leagues.matches.selectors.readiness import outlook_of
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, Place, Stage
from leagues.seasons.selectors.entries import current_submission, may_play, readable_submissions
from leagues.seasons.selectors.lineups import cut_earlier
from leagues.seasons.selectors.season import as_shown, load_season
from leagues.seasons.selectors.tables import qualifiers


def forecast_of(stage: Stage) -> Forecast[Any, Any]:
    return Forecast(stage.game, stage.rules_in_force(), stage.league.growth)


def is_to_come(stage: Stage) -> bool:
    return stage.has_a_lock_to_come and not stage.league.cancelled_at


def sheets_in(stage: Stage, places: Sequence[Place]) -> list[Any]:
    """Each revealed sheet as it would play in `stage`. Past its last lock or elsewhere, as it was."""
    revealed = [stage.game.load_sheet(place.shown_sheet) for place in places]
    if not (places and is_to_come(stage)):
        return revealed
    league, forecast = stage.league, forecast_of(stage)
    entries = league.entries.filter(pk__in={place.entry_id for place in places})
    past = defaultdict(list, as_shown(league, load_season(league, entries)).histories())
    return [
        forecast.rival(sheet, past[place.entry_id]) if past[place.entry_id] else sheet
        for place, sheet in zip(places, revealed, strict=True)
    ]


def expected_in(stage: Stage, places: Iterable[Place]) -> list[Place]:
    """Those of an earlier lineup whose entries have neither left nor missed the cut for a `stage` to come."""
    if not is_to_come(stage):
        return list(places)
    expected = stage.league.entries.active_ids()
    if stage.is_locked:
        expected &= may_play(stage) if stage.last_played else expected
    elif (stage.plan.cuts or stage.hill_before) and stage.before and stage.before.finished_at:
        expected = set(qualifiers(stage, expected).entries)
    else:
        expected -= cut_earlier(stage) - set(stage.sealed.values_list("entry", flat=True))
    return [place for place in places if place.entry_id in expected]


def rivals_in(stage: Stage, places: Iterable[Place], actor: Actor, entry: Entry | None) -> list[Place]:
    """The expected, less the entries of the player whom a search advises: one's own matches score nothing."""
    expected = expected_in(stage, places)
    if entry is None and not is_to_come(stage):
        return expected
    player = entry.owner_key if entry else actor.signed_in().pk
    own = {each.pk for each in stage.league.entries.all() if player and each.owner_key == player}
    own |= {entry.pk} if entry else set()
    return [place for place in expected if place.entry_id not in own]


def present_sheet(actor: Actor, entry: Entry) -> Any:
    """The sheet that the entry would play next; if that is sealed from the actor, the one it played last."""
    ahead = outlook_of(actor, entry)
    if ahead.sheet is not None:
        return ahead.sheet
    if ahead.last_played is None:
        current_submission(actor, entry)  # Refuses, and says whose the sheet is.
    return ahead.last_played


def is_sealed_from(actor: Actor, entry: Entry, stage: Stage | None) -> bool:
    """Whether the entry's latest sheet for `stage` is one that the actor may not read."""
    latest = stage.sealed.filter(entry=entry).order_by("pk").only("pk").last() if stage else None
    return latest is not None and not readable_submissions(actor, entry).contains(latest)
