"""What one season of a series hands on to the next: its names, its players and its finishing order."""

from collections.abc import Collection

from django.db.models import F, Q, QuerySet

from engine.stages.divisions import ladder
from engine.values import Json
from leagues.names import name_key
from leagues.players.models import Player
from leagues.seasons.models import Entry, League, Place
from leagues.seasons.selectors.leagues import trail_of
from leagues.seasons.selectors.tables import finish_of

Holder = Player | str
"""Whose a character is: an account, or a guest by name. A guest may have none."""


def in_the_series(league: League) -> Q:
    first = league.series or league.pk
    return Q(pk=first) | Q(series=first)


def holders_elsewhere(league: League, keys: Collection[str]) -> dict[str, list[Holder]]:
    """By each of those names' keys, who has or had it in another season of the series."""
    seasons = list(
        League.objects.filter(in_the_series(league)).exclude(pk=league.pk).values_list("pk", flat=True)
    )
    if not seasons:
        return {}
    entries = Entry.objects.filter(league__in=seasons).select_related("owner")
    renamed = Place.objects.filter(stage__league__in=seasons).exclude(name=F("entry__name"))
    former = [
        (key, pk) for name, pk in renamed.values_list("name", "entry") if (key := name_key(name)) in keys
    ]
    had = entries.in_bulk([pk for _key, pk in former])
    found: dict[str, list[Holder]] = {}
    held = [(str(entry.name_key), entry) for entry in entries.filter(name_key__in=keys)]
    for key, entry in [*held, *((key, had[pk]) for key, pk in former)]:
        found.setdefault(key, []).append(entry.owner or entry.guest)
    return found


def is_same_holder(one: Holder, other: Holder) -> bool:
    """A guest with no name could be any guest."""
    if isinstance(one, str) and isinstance(other, str):
        return not (one and other) or name_key(one) == name_key(other)
    return one == other


def players_to_ask_back(league: League) -> list[Player]:
    """Those with an entry that was not put out, unless their invitation was revoked."""
    welcome = league.entries.filter(status=Entry.Status.APPROVED, disqualified_in=None)
    players = Player.objects.filter(pk__in=welcome.values("owner"), is_active=True).exclude(
        bars__league=league
    )
    revoked = set(
        trail_of(league).filter(action="invitation.revoked").values_list("details__account", flat=True)
    )
    return [player for player in players.order_by("pk") if str(player.opaque_id) not in revoked]


def last_season(league: League) -> League | None:
    """The one that it was copied from, passing over any that has no finished stage."""
    earlier = league.follows
    while earlier and not earlier.overall_standings.exists():
        earlier = earlier.follows
    return earlier


def places_to_return_from(league: League, player: Player) -> list[Place]:
    """The last place of each of the player's characters of the season before, if its name is not entered."""
    if league.follows_id is None:
        return []
    entered = league.entries.exclude(name_key=None).values("name_key")
    places: QuerySet[Place] = Place.objects.filter(entry__league=league.follows_id, entry__owner=player)
    in_order = places.exclude(matchday=None).exclude(entry__name_key__in=entered).order_by("stage__number")
    return list({place.entry_id: place for place in in_order.select_related("stage__league")}.values())


def order_carried_in(league: League) -> Json:
    """The entries whose characters played the last season, as it left them; empty if there are none.

    `seeds` follows its overall table, and `divisions` its last divisions with their promotions.
    """
    if (earlier := last_season(league)) is None:
        return {}
    now = dict(league.entries.active().values_list("name_key", "pk"))
    table = earlier.overall_standings.order_by("position").values_list("entry", "entry__name_key")
    returning = {entry: now[key] for entry, key in table if key in now}
    divided = [stage for stage in earlier.stages.all() if stage.finished_at and stage.plan.has_divisions]
    climbed = ladder(finish_of(divided[-1]), returning) if divided else []
    order = {"seeds": list(returning.values()), "divisions": [returning[entry] for entry in climbed]}
    return order | {"head": earlier.trail.head} if returning else {}
