"""What moderation does to a league and its entries. `leagues.moderation` decides, and keeps the log."""

from typing import Any

from django.utils import timezone

from leagues.audit.services import record, record_all
from leagues.players.actors import Actor
from leagues.players.models import Player
from leagues.seasons.models import League, Stage
from leagues.seasons.services.hill import miss_deadline
from leagues.seasons.services.row_lock import league_lock


def mark_league(league: League, **columns: Any) -> None:
    """Call it holding the league's lock."""
    vars(league).update(columns)
    league.save(update_fields=columns)


def take_down(league: League, actor: Actor, reason: str) -> None:
    """Call it holding the league's lock. The trail is public once it is restored, so it gets no reason."""
    mark_league(league, taken_down_at=timezone.now(), taken_down_for=reason)
    record(league.trail_id, actor, "league.taken_down")


def restore(league: League, actor: Actor) -> None:
    """Call it holding the league's lock. Nobody could meet a deadline that passed meanwhile."""
    mark_league(league, taken_down_at=None, taken_down_for="")
    record(league.trail_id, actor, "league.restored")
    for stage in league.recent_stages:
        is_due = stage.deadline and stage.deadline <= timezone.now()
        if stage.state == Stage.State.OPEN and is_due and not stage.hold:
            miss_deadline(stage, Stage.Hold.DEADLINE_MISSED)


def suspend_entries(player: Player, actor: Actor, *, suspended: bool) -> None:
    """In every league, since one that has finished can go on again. Call it holding the account's lock."""
    entries = player.entries.exclude(suspended=suspended).order_by("pk")
    for league_id in sorted(set(entries.values_list("league", flat=True))):
        with league_lock(league_id) as league:
            ids = list(entries.filter(league=league).values_list("pk", flat=True))
            entries.filter(pk__in=ids).update(suspended=suspended)
            if suspended:
                record_all(league.trail_id, actor, [("entry.suspended", {"entry": pk}) for pk in ids])
            else:
                record_all(league.trail_id, actor, [("entry.reinstated", {"entry": pk}) for pk in ids])
