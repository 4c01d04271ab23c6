"""The call to enter a league: what is the same for every reader, and what it then offers to one."""

import json
from typing import Any, TypedDict

from leagues.players.actors import Actor
from leagues.seasons.models import Entry, Stage
from leagues.seasons.selectors.directory import takes_newcomers
from leagues.seasons.selectors.leagues import league_afresh
from leagues.seasons.selectors.series import sheets_to_return_with


class Call(TypedDict):
    """Plain values, since it is cached with its page."""

    league_id: int
    slug: str
    game: str
    opening: str
    is_full: bool
    entries_per_player: int
    takes_entries: bool
    follows_a_season: bool
    is_open: bool
    is_a_challenge: bool
    is_under_way: bool


def call_to_enter(stage: Stage, taken: int | None = None) -> Call:
    """`taken` is the number of entries that take room, if the caller has counted them."""
    league, coming = stage.league, stage.league.next_to_lock
    if taken is None and league.capacity:
        taken = league.entries.taking_room().count()
    is_full = bool(league.capacity and league.capacity <= (taken or 0))
    return Call(
        league_id=league.pk,
        slug=league.slug,
        game=league.game,
        opening=coming.opening if coming else "",
        is_full=is_full,
        entries_per_player=league.entries_per_player,
        takes_entries=not is_full and takes_newcomers(league),
        follows_a_season=league.follows_id is not None,
        is_open=stage.state == Stage.State.OPEN,
        is_a_challenge=stage.hill_before is not None,
        is_under_way=stage.is_locked and not stage.plan.takes_latecomers,
    )


def offer_to(actor: Actor, call: Call) -> dict[str, Any]:
    if actor.player is None:
        return {"may_enter": call["takes_entries"]}
    entries = Entry.objects.filter(league=call["league_id"], owner=actor.player).order_by("pk")
    own = list(entries.values("pk", "name"))
    in_play = (
        list(entries.taking_room().values("pk"))
        if own and (call["takes_entries"] or call["is_a_challenge"])
        else []
    )
    may_enter = call["takes_entries"] and len(in_play) < call["entries_per_player"]
    is_asked_back = may_enter and call["follows_a_season"]
    sheets = sheets_to_return_with(league_afresh(call["league_id"]), actor.player) if is_asked_back else []
    returning = [(name, json.dumps(sheet, ensure_ascii=False)) for name, sheet in sheets]
    return {"own": own, "own_in_play": in_play, "may_enter": may_enter, "returning": returning}
