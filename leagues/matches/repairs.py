"""What a ruling would make of its stage and those after it, worked out in memory.

A preview shows this and applying a ruling stores it, so the two cannot differ.
"""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from engine.following import AtLock, follow
from engine.game import Appearance, Json
from engine.lineup import sheet_brought_through
from engine.remarks import InputError
from engine.results import Results
from engine.seeds import breakdown_seed
from engine.stages import StageRow, join_results, no_results, play_out
from engine.stages.docket import Docket, rules_version, rulings_for
from leagues.errors import Conflict
from leagues.matches.draw import illegal, seat
from leagues.matches.lineups import Lineup, warm_up
from leagues.matches.models import SUPERSEDED, current_ids
from leagues.matches.seals import seal_of
from leagues.matches.selectors.rulings import docket_of
from leagues.matches.services.concluding import Ending, work_out
from leagues.matches.store import read_matches
from leagues.seasons.models import Absence, Place, Stage
from leagues.seasons.selectors.history import lineup_of, numbers_of
from leagues.seasons.selectors.tables import Table, table_of


@dataclass(frozen=True)
class Move:
    entry: int
    name: str
    before: StageRow | None
    after: StageRow | None


@dataclass
class Repair:
    """`stage` is a copy, and nothing here is saved. A `replayed` stage keeps none of its matches."""

    stage: Stage
    old_table: Table
    ending: Ending
    fresh: Results
    replayed: bool
    superseded: int
    """How many matches that stood no longer do."""
    seal: Json
    absences: list[Absence] = field(default_factory=list)

    @property
    def moves(self) -> list[Move]:
        def placing(row: StageRow | None) -> object:
            return row and (row.group, row.rank, row.points, row.disqualified)

        new = self.ending.table
        names = {
            place.entry_id: place.name for place in [*self.stage.places.all(), *self.ending.lineup.places]
        }
        moves = [
            Move(e, names[e], self.old_table.get(e), new.get(e))
            for e in dict.fromkeys([*new, *self.old_table])
        ]
        return [move for move in moves if placing(move.before) != placing(move.after)]


def plan_repairs(stage: Stage, docket: Docket) -> list[Repair]:
    """For the stage under `docket`, and then for each locked stage whose lineup that changes."""
    version = rules_version(docket, stage.generations.all()[0].rules_version)
    repairs = [_repair(stage, _places(stage), docket, version, replayed=version != stage.rules_version)]
    for later in stage.league.stages.all()[stage.number :]:
        repair = _follow(later, repairs[-1]) if later.is_locked else None
        if repair is None:
            break
        repairs.append(repair)
    return repairs


def _places(stage: Stage) -> list[Place]:
    return list(lineup_of(stage).select_related("entry", "submission").defer("submission__text"))


def _repair(stage: Stage, places: Sequence[Place], docket: Docket, version: int, *, replayed: bool) -> Repair:
    stage, stood = copy(stage), stage.total
    stage.rules_version, stage.entrants = version, len(places)
    warm_up(stage)
    lineup = Lineup.of(stage, places)
    rulings = rulings_for(docket, [place.entry_id for place in places])
    kept = no_results() if replayed else read_matches(stage, lineup.place_ids)
    fresh = play_out(stage.plan, lineup.field, kept, rulings, lineup.play)
    played = join_results([kept, fresh])
    old = stage.verdicts.filter(reason=SUPERSEDED).values_list("match", flat=True)
    # Counting wear again would play every pairing while the organiser waits.
    counted = bool(stage.dice) and not (replayed or len(fresh) or old)
    ending = work_out(stage, lineup, played, rulings, counted=counted)
    stands = ending.conclusion.stands[: len(kept)]
    fallen = sum(not stands[match - current_ids(stage).start] for match in old) if not replayed else 0
    superseded = stood if replayed else int((~stands).sum()) - fallen
    seal = seal_of(stage, ending, played, docket)
    return Repair(stage, table_of(stage), ending, fresh, replayed, superseded, seal)


def _follow(stage: Stage, before: Repair) -> Repair | None:
    """Replay `stage` if the repair `before` it changes who plays."""
    placed = {place.entry_id: place for place in stage.places.select_related("entry", "submission")}
    seated = sorted((place.seed, entry, place.origin) for entry, place in placed.items() if place.seed)
    last = {place.entry_id: place for place in before.ending.lineup.places}
    game, rules, absences = stage.game, stage.rules_in_force(), []
    appearances, growth = _appearances(before), stage.league.growth
    brought: dict[int, Json] = {}

    def is_legal(entry: int) -> bool:
        read = partial(sheet_brought_through, game, last[entry].sheet, appearances[entry], rules, growth)
        try:
            brought[entry] = read()
        except InputError:
            absences.append(illegal(stage, last[entry].entry, read, at_lock=False))
            return False
        return True

    following = follow(
        stage.plan,
        _at_lock(stage, placed.values()),
        before.ending.table,
        before.ending.rulings.tie_breaks,
        placed=placed,
        seated={entry for _seed, entry, _origin in seated},
        active={entry for entry, place in last.items() if place.entry.is_active},
        is_legal=is_legal,
    )
    places = [placed.get(e) or _brought_through(stage, last[e], brought[e]) for e in following.playing]
    places = seat(stage, places, following.order)
    if [(place.seed, place.entry_id, place.origin) for place in places] == seated:
        return None
    if stage.state != Stage.State.FINISHED:
        message = _(
            "This would change who plays in '%(stage)s', which is being played. Try again when it is over."
        )
        raise Conflict("later_stage_playing", message % {"stage": stage.title})
    if len(places) < stage.plan.smallest_field:
        message = _("This would leave '%(stage)s' with too few entrants. Disqualify from that stage instead.")
        raise Conflict("too_few_entrants", message % {"stage": stage.title})
    repair = _repair(stage, places, docket_of(stage), stage.game.version, replayed=True)
    repair.absences = absences
    return repair


def _appearances(repair: Repair) -> dict[int, Appearance[Any, Any]]:
    """By entry, in the stage as repaired."""
    lineup, numbers = repair.ending.lineup, numbers_of(repair.stage.league)
    seed = breakdown_seed(lineup.dice)
    return {
        place.entry_id: Appearance(sheet, lineup.rules, tuple(tallies), seed, numbers[place.entry_id])
        for place, sheet, tallies in zip(lineup.places, lineup.sheets, repair.ending.tallies, strict=True)
    }


def _at_lock(stage: Stage, places: Iterable[Place]) -> AtLock:
    locked = sorted(
        ((place.at_lock, place.entry_id) for place in places if place.at_lock), key=lambda p: p[0]["seed"]
    )
    return AtLock(
        seating={entry: then["origin"] for then, entry in locked},
        came_through={entry for then, entry in locked if then["came_through"]},
        absences=dict(stage.absences.filter(at_lock=True).values_list("entry", "reason")),
    )


def _brought_through(stage: Stage, last: Place, sheet: Json) -> Place:
    return Place(
        stage=stage,
        entry=last.entry,
        name=last.name,
        submission=last.submission,
        sheet=sheet,
        carried_over=True,
    )
