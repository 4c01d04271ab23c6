"""What a player or an entry has achieved. It is read from the tables and matches that stand, so a ruling
or a void shows at once, and only from leagues that the reader may see.
"""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import BigIntegerField, Count, ExpressionWrapper, F, IntegerField, Q, QuerySet, Sum
from django.db.models.fields.json import KT, KeyTextTransform
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from leagues.errors import NotFound
from leagues.matches.models.matches import IDS_PER_STAGE, Match
from leagues.matches.selectors.searching import seating
from leagues.players.actors import Actor
from leagues.players.models import Player
from leagues.seasons.models import Entry, Place, Standing, bulk_of
from leagues.seasons.selectors.leagues import visible_leagues

MOST_LISTED = 100
"""Of a player's characters, and of their titles. The newest are shown."""
_LATEST_MEETINGS = 5
RECORD_TOTALS = {
    key: Sum(Cast(KT(f"row__{key}"), IntegerField()), default=0) for key in ("wins", "draws", "losses")
}
"""For rows of standings."""


@dataclass(frozen=True)
class Record:
    wins: int
    draws: int
    losses: int


@dataclass(frozen=True)
class HeadToHead(Record):
    """From the side of the player whose page it is."""

    latest: list[Match]

    @property
    def latest_ids(self) -> list[int]:
        return [match.pk for match in self.latest]


@dataclass(frozen=True)
class Career:
    player: Player
    record: Record
    titles: list[Entry]
    characters: list[Entry]
    head_to_head: HeadToHead | None
    """None unless another player is looking."""


def get_shown_player(actor: Actor, username: str) -> Player:
    """A page that is hidden looks to everyone else like one that does not exist."""
    try:
        player = Player.objects.get_by_natural_key(username)
    except Player.DoesNotExist:
        player = None
    if player is None or not (player.has_a_page or player == actor.player):
        raise NotFound(
            "no_such_player", _("There is no page of a player called '%(name)s'.") % {"name": username}
        )
    return player


def career_of_player(actor: Actor, player: Player) -> Career:
    entries = (
        player.entries.filter(league__in=visible_leagues(actor)).select_related("league").order_by("-pk")
    )
    leaders = entries.filter(overall_standing__row__rank=1).exclude(league__champions=[])
    titles = [each for each in leaders if any(won["id"] == each.pk for won in each.league.champions)]
    standings = _standings(actor, player)
    shown = entries.filter(Q(pk__in=player.entries.active()) | Q(pk__in=standings.values("place__entry")))
    is_a_rival = actor.player not in (None, player)
    return Career(
        player,
        Record(**standings.aggregate(**RECORD_TOTALS)),
        titles[:MOST_LISTED],
        list(shown[:MOST_LISTED]),
        _head_to_head(actor, player) if is_a_rival else None,
    )


def _standings(actor: Actor, player: Player) -> QuerySet[Standing]:
    return Standing.objects.filter(place__entry__owner=player, stage__league__in=visible_leagues(actor))


def finishes_of(actor: Actor, player: Player) -> QuerySet[Standing]:
    """Their rows in the tables of finished stages, newest first."""
    finished = _standings(actor, player).exclude(stage__finished_at=None)
    return (
        finished.select_related("stage__league", "place")
        .defer("place__sheet", *bulk_of("stage__"))
        .order_by("-place_id")
    )


def _counted() -> QuerySet[Match]:
    """The matches that are in their stages' tables."""
    serial = ExpressionWrapper(F("pk") - F("stage") * IDS_PER_STAGE, BigIntegerField())
    stand = Match.objects.alias(serial=serial).filter(
        serial__gt=F("stage__before_replay"), serial__lte=F("stage__settled")
    )
    return stand.filter(Q(verdict=None) | Q(verdict__counts=True))


def _to_show(matches: QuerySet[Match]) -> QuerySet[Match]:
    return (
        matches.select_related("stage__league", "a", "b", "verdict")
        .defer(*bulk_of("stage__"))
        .prefetch_related("stage__generations")
    )


def _won_by(side: str, other: str) -> Q:
    return Q(verdict=None, **{f"score_{side}__gt": F(f"score_{other}")}) | Q(verdict__winner=F(side))


def _head_to_head(actor: Actor, player: Player) -> HeadToHead:
    places = Place.objects.filter(stage__league__in=visible_leagues(actor))
    meetings = _counted().filter(
        seating(places.filter(entry__owner=player), places.filter(entry__owner=actor.player))
    )
    wins, losses, played, latest = 0, 0, 0, list[Match]()
    for own, other in ("ab", "ba"):
        met = meetings.filter(**{f"{own}__entry__owner": player})
        counts = met.aggregate(
            played=Count("pk"),
            wins=Count("pk", filter=_won_by(own, other)),
            losses=Count("pk", filter=_won_by(other, own)),
        )
        wins, losses, played = wins + counts["wins"], losses + counts["losses"], played + counts["played"]
        latest += _to_show(met).order_by("-stage__locked_at", "-pk")[:_LATEST_MEETINGS]
    latest.sort(key=lambda match: (match.stage.locked_at, match.pk), reverse=True)
    return HeadToHead(wins, played - wins - losses, losses, latest[:_LATEST_MEETINGS])


def notable_matches(entry: Entry) -> list[tuple[str, Match]]:
    """Each with its title, from those that went to the higher score. A match is listed only once."""
    titles = _("Best opponent beaten"), _("Biggest win"), _("Narrowest loss")
    candidates: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    by_score = _counted().filter(seating(Place.objects.filter(entry=entry)), verdict=None)
    for own, other in ("ab", "ba"):
        deficit = F(f"score_{other}") - F(f"score_{own}")
        rank = Cast(KeyTextTransform("rank", f"{other}__standing__row"), IntegerField())
        played = by_score.filter(**{f"{own}__entry": entry}).annotate(deficit=deficit, rank=rank)
        won, lost = played.filter(deficit__lt=0), played.filter(deficit__gt=0)
        for title, matches, lowest in zip(
            titles, (won, won, lost), ("rank", "deficit", "deficit"), strict=True
        ):
            candidates[title] += matches.order_by(lowest, "pk").values_list(lowest, "pk")[:1]
    found: dict[int, str] = {}
    for title in filter(candidates.get, titles):
        found.setdefault(min(candidates[title])[1], title)
    shown = _to_show(Match.objects.all()).in_bulk(found)
    return [(title, shown[pk]) for pk, title in found.items()]
