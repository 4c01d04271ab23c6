"""What is announced when a stage finishes, and the correction that is due when a ruling changes it.

A correction is a `stage.corrected` record in the trail, which webhooks and letters follow. Its `leaders`,
`through` and `out` are the entries whose leading rank changed, that have come to go on, and that have ceased
to. It has `champions`, old and new, only if they changed.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import QuerySet

from engine.game import Json
from leagues.audit.services import record
from leagues.matches.models import Ruling
from leagues.players.actors import Actor
from leagues.seasons.models import League, Stage, Standing
from leagues.seasons.selectors.history import lineup_of
from leagues.seasons.selectors.leagues import trail_of
from leagues.seasons.selectors.tables import qualifiers

CORRECTED = "stage.corrected"
MOST_NAMES = 10
_PODIUM = 3


@dataclass(frozen=True)
class Result:
    """What matters most of a finished stage. Entries go by id, and `leaders` has their ranks."""

    leaders: dict[int, int]
    going_on: set[int]
    champions: list[int]


def leaders_of(stage: Stage) -> QuerySet[Standing]:
    """The first few of ranks 1 to 3."""
    best = stage.standings.filter(row__rank__lte=_PODIUM, place__disqualified=False)
    return best.select_related("place__entry").order_by("row__rank", "position")[:MOST_NAMES]


def results_from(league: League, first: int) -> dict[int, Result]:
    """By number, for the finished stages from `first` on."""
    stages, active = list(league.stages.all()), league.entries.active_ids()
    return {
        stage.number: Result(
            {standing.place.entry_id: standing.row["rank"] for standing in leaders_of(stage)},
            _coming_to(following, active) if following else set(),
            [] if following else [champion["id"] for champion in league.champions],
        )
        for stage, following in zip(stages, [*stages[1:], None], strict=True)
        if stage.finished_at and stage.number >= first
    }


def _coming_to(stage: Stage, active: set[int]) -> set[int]:
    if stage.is_locked:
        return set(lineup_of(stage).values_list("entry", flat=True))
    return set() if stage.state == Stage.State.CANCELLED else set(qualifiers(stage, active).entries)


def record_corrections(league: League, actor: Actor, ruling: Ruling, before: Mapping[int, Result]) -> None:
    """One for each stage whose result differs from `before` the ruling. Call it holding the league's lock."""
    for number, new in results_from(league, ruling.stage.number).items():
        old = before[number]
        if new == old:
            continue
        champions = {"old": old.champions, "new": new.champions}
        record(
            league.trail_id,
            actor,
            CORRECTED,
            stage=number,
            ruled_in=ruling.stage.number,
            ruling=ruling.number,
            leaders=sorted({entry for entry, _rank in old.leaders.items() ^ new.leaders.items()}),
            through=sorted(new.going_on - old.going_on),
            out=sorted(old.going_on - new.going_on),
            **({"champions": champions} if old.champions != new.champions else {}),
        )


@dataclass(frozen=True)
class Correction:
    """A `stage.corrected` record as it is announced, with the first few names of each kind.

    A later ruling may already have given the title back, so the champions are today's.
    """

    ruling: Ruling
    champions: list[str]
    former_champions: list[str]
    through: list[str]
    out: list[str]


def correction_of(league: League, which: Json) -> Correction:
    """`which` has the record's `stage`, `ruled_in` and `ruling`."""
    keys = {f"details__{key}": which[key] for key in ("stage", "ruled_in", "ruling")}
    details = trail_of(league).get(action=CORRECTED, **keys).details
    rulings = Ruling.objects.filter(stage__league=league).select_related("stage")
    champions = [champion["id"] for champion in league.champions] if "champions" in details else []

    def names(entries: list[int]) -> list[str]:
        named = league.entries.filter(pk__in=entries[:MOST_NAMES])
        return list(named.order_by("pk").values_list("name", flat=True))

    return Correction(
        rulings.get(stage__number=details["ruled_in"], number=details["ruling"]),
        names(champions),
        names([entry for entry in details.get("champions", {}).get("old", ()) if entry not in champions]),
        names(details["through"]),
        names(details["out"]),
    )
