"""Making a ruling. It, all that it repairs and the corrections to announce are stored in one transaction.

A correction is a `stage.corrected` record in the trail, which webhooks and letters follow. Its `leaders`,
`through` and `out` are the entries whose leading rank changed, that have come to go on, and that have ceased
to. It has `champions`, old and new, only if they changed.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from engine.proof.fingerprints import fingerprint_of
from engine.results import Results
from engine.season import state
from engine.season.play import champions, overall_table
from engine.season.repairs import CannotReplay, Repair, apply_ruling
from engine.season.rulings import Scope, scope_of
from engine.text.i18n import listed
from engine.values import Integers, Json
from leagues.audit.services import record
from leagues.errors import Conflict, invalid
from leagues.matches.lineups import compiling
from leagues.matches.models import SUPERSEDED, Generation, Ruling, current_ids
from leagues.matches.models.matches import IDS_PER_STAGE
from leagues.matches.previews import OverallChange, StageChange, overall_change
from leagues.matches.ruling_requests import read_ruling
from leagues.matches.selectors.rulings import disqualifications_of, recorded_rulings_of
from leagues.matches.services.finish import record_fingerprint, store_ending
from leagues.matches.store import read_matches, with_wear, write_matches
from leagues.players.actors import OPERATOR, Actor
from leagues.seasons.models import Entry, League, Stage, Standing
from leagues.seasons.selectors.agenda import coming_stage
from leagues.seasons.selectors.leagues import get_league, get_stage, require_organiser, trail_of
from leagues.seasons.selectors.lineups import lineup_of
from leagues.seasons.selectors.season import load_season
from leagues.seasons.selectors.tables import qualifiers
from leagues.seasons.services.doubts import minding_histories
from leagues.seasons.services.eligibility import require_quota, require_room
from leagues.seasons.services.row_lock import league_lock
from leagues.seasons.services.storing import store_disqualifications, store_overall, store_repair

MOST_RULINGS = 1000

# Repairs rest on the stages, their rulings, and the status and owner of whoever could be brought through.
_UPSETS_A_REPAIR = (
    *("stage.locked", "stage.finished", "ruling.made"),
    *("entry.withdrawn", "entry.returned", "entry.approved", "entry.rejected", "entry.claimed"),
    "entry.renamed",
)


@dataclass(frozen=True)
class Outcome:
    """A preview's `ruling` is not saved. `basis` is the number of the last trail record that it rests on."""

    ruling: Ruling
    repairs: list[StageChange]
    overall: OverallChange
    stays_in: list[Stage]
    """Later stages that had locked with the entry that it disqualifies from the league, and keep it."""
    basis: int


def make_ruling(
    *,
    stage: Stage,
    actor: Actor,
    kind: str,
    reason: str,
    replay_later: bool = False,
    dry_run: bool = False,
    previewed: int | None = None,
    **asked: Any,
) -> Outcome:
    """`asked` holds the keys of its kind (see `ruling_requests.KEYS`). With `dry_run`, only preview it.

    `previewed` is the `basis` of a preview. If the league has moved since, this is only a preview too.
    """
    require_organiser(actor, stage.league)
    basis = _basis(stage.league)  # Before anything that the repairs rest on is read.
    stage = get_stage(get_league(actor, stage.league.slug), stage.number)
    if not reason.strip():
        raise invalid("required", _("A ruling needs a reason."), "reason")
    if stage.state != Stage.State.FINISHED:
        message = _("Rulings are made on a finished stage. Before it locks, reject an entry to keep it out.")
        raise Conflict("stage_not_finished", message)
    recorded_rulings = recorded_rulings_of(stage)
    if len(recorded_rulings) >= MOST_RULINGS:
        raise Conflict(
            "too_many_rulings", _("A stage takes at most %(limit)d rulings.") % {"limit": MOST_RULINGS}
        )
    ruling = Ruling(
        stage=stage, number=len(recorded_rulings) + 1, kind=kind, reason=reason, made_by=actor.player
    )
    ruling.details = read_ruling(stage, recorded_rulings, kind, asked)
    disqualified = disqualifications_of(stage.league, ruling)
    _require_room_to_return(stage.league, disqualified)
    season, repairs = _work_out(ruling)
    table = overall_table(season)
    overall = overall_change(stage.league, table, champions(season, table))
    outcome = Outcome(ruling, repairs, overall, _stays_in(ruling, season), basis)
    if dry_run or previewed not in (None, basis):
        return outcome
    if len(repairs) > 1 and not replay_later:
        message = _(
            "This changes who plays in '%(stage)s', which has locked. Agree to replay later stages, and it "
            "is played again with its frozen sheets and the last revealed sheet of anyone newly through."
        )
        raise Conflict("later_stage_locked", message % {"stage": repairs[1].stage.title}, "replay_later")

    fingerprints = [fingerprint_of(change.repair.ending) for change in repairs]
    with league_lock(stage.league_id) as league, minding_histories(league, actor):
        if _basis(league) != basis:
            raise Conflict("league_moved", _("The league changed while this was worked out. Send it again."))
        _require_room_to_return(league, disqualified)  # Somebody may have entered meanwhile.
        announced = results_from(league, stage.number)
        ruling.made_at = timezone.now()
        ruling.save()
        details = {"stage": stage.number, "number": ruling.number, "kind": kind, "reason": reason}
        record(league.trail_id, actor, "ruling.made", **details, details=ruling.details)
        store_disqualifications(league, {e: (by.stage.number, by.reason) for e, by in disqualified.items()})
        for change, fingerprint in zip(repairs, fingerprints, strict=True):
            _store(change.stage, change.repair, actor, fingerprint)
        league = get_league(OPERATOR, league.slug)
        if any(change.repair.replayed for change in repairs):
            require_quota(league)
        store_overall(league, table, overall.champions)
        record_corrections(league, actor, ruling, announced)
    return outcome


def _basis(league: League) -> int:
    upsets = trail_of(league).filter(action__in=_UPSETS_A_REPAIR)
    return upsets.order_by("number").values_list("number", flat=True).last() or 0


def _work_out(ruling: Ruling) -> tuple[state.Season, list[StageChange]]:
    """Return the season as the ruling would leave it, and its repairs. Nothing is stored."""
    league = ruling.stage.league
    rows = {row.number: row for row in league.stages.all()}
    season = load_season(league, league.entries.all(), tables=[r for r in rows.values() if r.finished_at])
    for row in (row for row in rows.values() if row.is_locked):
        _add_the_past(row, season.stage(row.number))

    def matches_of(stage: state.Stage) -> Results:
        row = rows[stage.number]
        return with_wear(row, read_matches(row, _place_ids(row)))

    stage = season.stage(ruling.stage.number)
    try:
        repairs = apply_ruling(season, stage, ruling.kind, ruling.details, matches_of, compiling)
    except CannotReplay as refusal:
        if (later := rows[refusal.stage.number]).finished_at:
            message = _(
                "This would leave '%(stage)s' with too few entrants. Disqualify from that stage instead."
            )
            raise Conflict("too_few_entrants", message % {"stage": later.title}) from None
        message = _(
            "This would change who plays in '%(stage)s', which is being played. Try again when it is over."
        )
        raise Conflict("later_stage_playing", message % {"stage": later.title}) from None
    return season, [StageChange(rows[repair.stage.number], repair) for repair in repairs]


def _add_the_past(row: Stage, stage: state.Stage) -> None:
    """Give a locked stage what only a ruling needs: how it locked, and what earlier rulings did to it."""
    stage.rulings = recorded_rulings_of(row)
    stage.versions = list(row.generations.values_list("rules_version", flat=True))
    fallen = row.verdicts.filter(reason=SUPERSEDED).values_list("match", flat=True)
    stage.superseded = {match - current_ids(row).start for match in fallen}
    stage.matchday.absences = dict(row.absences.filter(at_lock=True).values_list("entry", "reason"))
    locked = [(entry, then) for entry, then in row.places.values_list("entry", "at_lock") if then]
    stage.origins_at_lock = {
        e: then["origin"] for e, then in sorted(locked, key=lambda each: each[1]["seed"])
    }
    stage.latecomers = {entry for entry, then in locked if not then["came_through"]}


def _place_ids(row: Stage) -> Integers:
    return np.array(lineup_of(row).values_list("pk", flat=True))


def _stays_in(ruling: Ruling, season: state.Season) -> list[Stage]:
    if ruling.kind != Ruling.Kind.DISQUALIFY or scope_of(ruling.details) is Scope.STAGE:
        return []
    later = ruling.stage.league.stages.all()[ruling.stage.number :]
    return [row for row in later if ruling.details["entry"] in season.stage(row.number).seats]


def _require_room_to_return(league: League, disqualified: Container[int]) -> None:
    """A disqualified entry takes no room, so another may have taken its place in the league."""
    if coming_stage(league) is None:
        return
    for entry in (
        league.entries.disqualified().filter(withdrawn_at=None).exclude(status=Entry.Status.REJECTED)
    ):
        if entry.pk in disqualified:
            continue
        try:
            require_room(league, entry.owner, by_organiser=True)
        except Conflict as conflict:
            if conflict.problems[0].code != "already_entered":
                raise
            message = _(
                "The owner of '%(name)s' has entered again, and may have no more entries. "
                "Reject the newer entry, or allow more entries per player."
            )
            raise Conflict("already_entered", message % {"name": entry.name}) from None


def _store(row: Stage, repair: Repair, actor: Actor, fingerprint: Json) -> None:
    stage = repair.stage
    if stage.stored >= IDS_PER_STAGE:
        raise Conflict("too_many_matches", _("This stage has been replayed too often to hold more matches."))
    first_id = current_ids(row).stop
    store_repair(row, repair)
    Generation.begin(row)
    write_matches(row, first_id, repair.fresh, _place_ids(row))
    store_ending(row, stage, repair.ending)
    if repair.replayed:
        record(row.league.trail_id, actor, "stage.replayed", **repair.record())
    else:
        record(row.league.trail_id, actor, "stage.repaired", **repair.record())
    record_fingerprint(row.league, stage, actor, fingerprint)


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


def result_of(stage: Stage) -> Result:
    """The result of a finished stage, as it stands."""
    league = stage.league
    leaders = {standing.place.entry_id: standing.row["rank"] for standing in leaders_of(stage)}
    following = next((each for each in league.stages.all() if each.number > stage.number), None)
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
    """The results of the finished stages from `first` on, by number."""
    return {s.number: result_of(s) for s in league.stages.all() if s.finished_at and s.number >= first}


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
