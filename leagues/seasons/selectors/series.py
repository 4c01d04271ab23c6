"""What one season of a series hands on to the next: its names, its players and its finishing order."""

from collections.abc import Collection, Iterable
from contextlib import suppress

from django.db.models import Q

from engine.games import get_game
from engine.stages.divisions import ladder
from engine.text.remarks import InputError
from engine.values import Json, Levels
from leagues.names import name_key
from leagues.players.models import Player
from leagues.seasons.models import Entry, FormerName, League, Place
from leagues.seasons.selectors.leagues import league_afresh, trail_of
from leagues.seasons.selectors.season import histories
from leagues.seasons.selectors.tables import finish_of
from leagues.seasons.settings import Visibility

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
    former = FormerName.objects.filter(league__in=seasons, name_key__in=keys).select_related("entry__owner")
    found: dict[str, list[Holder]] = {}
    held = [(str(entry.name_key), entry) for entry in entries.filter(name_key__in=keys)]
    for key, entry in [*held, *((each.name_key, each.entry) for each in former)]:
        found.setdefault(key, []).append(entry.holder)
    return found


def is_same_holder(one: Holder, other: Holder) -> bool:
    """A guest with no name could be any guest."""
    if isinstance(one, str) and isinstance(other, str):
        return not (one and other) or name_key(one) == name_key(other)
    return one == other


def players_to_ask_back(league: League) -> list[Player]:
    """Those who entered or were asked back, unless they were put out or their invitation was revoked."""
    entries = league.entries.exclude(owner=None)
    approved = entries.filter(status=Entry.Status.APPROVED).values("owner")
    asked = league.invitations.filter(is_return=True).values("player")
    put_out = (entries.filter(status=Entry.Status.REJECTED) | entries.disqualified()).values("owner")
    players = Player.objects.filter(Q(pk__in=approved) | Q(pk__in=asked), is_active=True)
    players = players.exclude(pk__in=put_out).exclude(bars__league=league).order_by("pk")
    revoked = trail_of(league).filter(action="invitation.revoked").values_list("details", flat=True)
    unwanted = {details["account"] for details in revoked}
    return [player for player in players if str(player.opaque_id) not in unwanted]


def last_season(league: League) -> League | None:
    """The one that it was copied from, passing over any that has no finished stage or was taken down."""
    earlier = league.follows
    while earlier and (earlier.taken_down_at or not earlier.overall_standings.exists()):
        earlier = earlier.follows
    return earlier


def sheets_to_return_with(league: League, player: Player) -> list[tuple[str, Json]]:
    """The name and sheet of each of the player's characters of the last season that has not entered.

    It is the last that played there and is legal here, since a later stage may have had other rules.
    """
    earlier, stage = last_season(league), league.next_to_lock
    if earlier is None or stage is None:
        return []
    game, rules, found = stage.game, stage.rules_in_force(), {}
    entered = league.entries.exclude(name_key=None).values("name_key")
    places = Place.objects.filter(entry__league=earlier, entry__owner=player).exclude(matchday=None)
    for place in places.exclude(entry__name_key__in=entered).order_by("-stage__number"):
        if (
            place.entry_id not in found
            and earlier.masks.sheet(game, place.entry_id, place.sheet) == place.sheet
        ):
            last = game.load_sheet(place.sheet)
            keeps_levels = league.levels != Levels.OFF and levels_brought(league, [place.name])
            sheet = game.write_sheet(last if keeps_levels else game.display.level_up.as_new(last))
            with suppress(InputError):
                game.read_sheet(sheet, rules)
                found[place.entry_id] = place.name, sheet
    return list(found.values())


def _season_to_carry_from(league: League) -> League | None:
    """Nothing passes from a private season to a public one, which would show it to everyone."""
    earlier = last_season(league)
    if earlier is None or (earlier.visibility, league.visibility) == (Visibility.PRIVATE, Visibility.PUBLIC):
        return None
    return league_afresh(earlier.pk)


def shows_private_sheets(league: League) -> bool:
    """Whether, as it is now set, its trail would show everyone the sheets of a private season."""
    brought = list(league.entries.exclude(brought=None).values_list("brought__entry", flat=True))
    hidden = Entry.objects.filter(pk__in=brought, league__visibility=Visibility.PRIVATE)
    return league.visibility == Visibility.PUBLIC and hidden.exists()


def levels_brought(league: League, names: Iterable[str]) -> dict[str, Json]:
    """By name's key, what a new entry brings from the last season. A character brings it only once."""
    game = get_game(league.game)
    if not league.carry_levels or game.has_wear or (earlier := _season_to_carry_from(league)) is None:
        return {}
    back = list(league.entries.exclude(brought=None).values_list("brought__entry", flat=True))
    entries = earlier.entries.filter(name_key__in=set(map(name_key, names)), disqualified_in=None)
    past = histories(earlier, entries := entries.exclude(pk__in=back))
    return {
        str(key): {
            "entry": entry,
            "sheet": game.write_sheet(last[0].sheet),
            "earned": [list(each) for each in game.earned(last[0].sheet, last)],
            "head": earlier.trail.head,
        }
        for entry, key in entries.values_list("pk", "name_key")
        if (last := past[entry])
    }


def order_carried_in(league: League) -> Json:
    """The entries whose characters played the last season, as it left them; empty if there are none.

    `seeds` follows its overall table, and `divisions` its last divisions with their promotions.
    """
    if (earlier := _season_to_carry_from(league)) is None:
        return {}
    names = dict(league.entries.active().values_list("pk", "name_key"))
    renamings = trail_of(league).filter(action="entry.renamed").values_list("details", flat=True)
    now = {name_key(each["old"]): each["entry"] for each in renamings if each["entry"] in names}
    now |= {str(key): entry for entry, key in names.items()}
    table = earlier.overall_standings.order_by("position").values_list("entry", "entry__name_key")
    returning = {entry: now[key] for entry, key in table if key in now}
    divided = [stage for stage in earlier.recent_stages if stage.finished_at and stage.plan.has_divisions]
    climbed = ladder(finish_of(divided[-1]), returning) if divided else []
    order = {"seeds": list(returning.values()), "divisions": [returning[entry] for entry in climbed]}
    return order | {"head": earlier.trail.head} if returning else {}
