"""What is announced of a stage's result, and the corrections to it when a ruling changes that.

A correction is a `stage.corrected` record in the trail, which webhooks and letters follow. Its `leaders`,
`through` and `out` are the entries whose leading rank changed, that have come to go on, and that have ceased
to. It has `champions`, old and new, only if they changed.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from engine.text.i18n import listed
from engine.values import Json
from leagues.audit.services import record
from leagues.matches.models import Ruling
from leagues.players.actors import Actor
from leagues.seasons.models import League, Stage, Standing
from leagues.seasons.selectors.leagues import get_stage, trail_of
from leagues.seasons.selectors.lineups import lineup_of
from leagues.seasons.selectors.tables import qualifiers

MOST_NAMES = 10
_PODIUM = 3


@dataclass(frozen=True)
class Result:
    """What matters most of a stage's table. Entries go by id, and `leaders` has their ranks."""

    leaders: dict[int, int]
    going_on: set[int]
    champions: list[int]


def leaders_of(stage: Stage) -> QuerySet[Standing]:
    """The first few of ranks 1 to 3."""
    best = stage.standings.filter(row__rank__lte=_PODIUM, place__disqualified=False)
    return best.select_related("place__entry").order_by("row__rank", "position")[:MOST_NAMES]


def result_of(stage: Stage) -> Result:
    """The result of a stage that has a table, as it stands."""
    league = stage.league
    leaders = {standing.place.entry_id: standing.row["rank"] for standing in leaders_of(stage)}
    following = stage.after
    if not stage.finished_at:
        return Result(leaders, set(), [])
    if following is None:
        return Result(leaders, set(), [champion["id"] for champion in league.champions])
    return Result(leaders, _coming_to(following), [])


def _coming_to(stage: Stage) -> set[int]:
    if stage.is_locked:
        return set(lineup_of(stage).values_list("entry", flat=True))
    if stage.state == Stage.State.CANCELLED:
        return set()
    return set(qualifiers(stage, stage.league.entries.active_ids()).entries)


def results_from(league: League, first: int) -> dict[int, Result]:
    """The results of the stages from `first` on, by number."""
    return {s.number: result_of(s) for s in league.recent_stages if s.last_played and s.number >= first}


def record_corrections(league: League, actor: Actor, ruling: Ruling, before: Mapping[int, Result]) -> None:
    """One for each stage whose result differs from `before` the ruling. Call it holding the league's lock."""
    for number, new in results_from(league, ruling.stage.number).items():
        if new == (old := before[number]):
            continue
        champions = {"old": old.champions, "new": new.champions}
        record(
            league.trail_id,
            actor,
            "stage.corrected",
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

    A later ruling may have changed the result again, so this holds only what is still true.
    """

    ruling: Json
    champions: list[str]
    former_champions: list[str]
    through: list[str]
    out: list[str]

    def sentences(self, as_text: Callable[[str], str]) -> Iterator[str]:
        """`as_text` makes what users typed safe for the medium."""
        yield _("Reason given: %(reason)s") % {"reason": as_text(self.ruling["reason"])}
        for message, names in [
            (_("Champion: %(names)s"), self.champions),
            (_("No longer champion: %(names)s"), self.former_champions),
            (_("Now going on: %(names)s"), self.through),
            (_("No longer going on: %(names)s"), self.out),
        ]:
            if names:
                yield message % {"names": listed(map(as_text, names))}


def correction_of(league: League, which: Json) -> Correction:
    """`which` has the record's `stage`, `ruled_in` and `ruling`."""
    keys = {f"details__{key}": which[key] for key in ("stage", "ruled_in", "ruling")}
    details = trail_of(league).get(action="stage.corrected", **keys).details
    now = result_of(get_stage(league, details["stage"]))
    old_champions = details.get("champions", {}).get("old", ())

    def names(entries: Iterable[int]) -> list[str]:
        named = league.entries.filter(pk__in=sorted(entries)[:MOST_NAMES])
        return list(named.order_by("pk").values_list("name", flat=True))

    ruling = get_stage(league, details["ruled_in"]).rulings.values("number", "kind", "reason")
    return Correction(
        {"stage": details["ruled_in"], **ruling.get(number=details["ruling"])},
        names(now.champions),
        names(set(old_champions).difference(now.champions)),
        names(now.going_on.intersection(details["through"])),
        names(set(details["out"]) - now.going_on),
    )
