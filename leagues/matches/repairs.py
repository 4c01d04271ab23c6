"""What a ruling would make of its stage and those after it, worked out in memory.

A preview shows this and applying a ruling stores it, so the two cannot differ.
"""

from collections.abc import Collection, Container, Iterable, Sequence
from copy import copy
from dataclasses import dataclass

from django.utils.translation import gettext as _

from engine.game import Json
from engine.lineup import DISQUALIFIED
from engine.playing import Ending, work_out
from engine.proof.fingerprints import fingerprint_of
from engine.redrawing import AtLock, LaterStage, kept_out, redraw
from engine.results import Results
from engine.stages import StageRow, join_results, no_results
from engine.stages.recorded_rulings import RecordedRulings, rules_version
from leagues.errors import Conflict
from leagues.matches.lining_up import illegal, seat
from leagues.matches.loading import ids_of, line_up, warm_up
from leagues.matches.models import SUPERSEDED, current_ids
from leagues.matches.selectors.rulings import recorded_rulings_of
from leagues.matches.store import read_matches, with_wear
from leagues.seasons.models import Absence, Place, Stage
from leagues.seasons.selectors.history import lineup_of, numbers_of
from leagues.seasons.selectors.tables import Table, table_of


@dataclass(frozen=True)
class Move:
    entry: int
    name: str
    withdrawn: bool
    before: StageRow | None
    after: StageRow | None


@dataclass
class Repair:
    """`stage` is a copy, and nothing here is saved. A `replayed` stage keeps none of its matches."""

    stage: Stage
    old_table: Table
    ending: Ending[Place]
    fresh: Results
    replayed: bool
    superseded: int
    """How many matches that stood no longer do."""
    fingerprint: Json
    absences: list[Absence] | None = None
    """Those newly through whose sheets are illegal; None unless the lineup was drawn again."""

    @property
    def moves(self) -> list[Move]:
        def placing(row: StageRow | None) -> object:
            return row and (row.group, row.rank, row.points, row.disqualified)

        new = self.ending.table
        names = {
            place.entry_id: place.name for place in [*self.stage.places.all(), *self.ending.lineup.places]
        }
        withdrawn = self.stage.league.entries.withdrawn_ids()
        moves = [
            Move(e, names[e], e in withdrawn, self.old_table.get(e), new.get(e))
            for e in dict.fromkeys([*new, *self.old_table])
        ]
        return [move for move in moves if placing(move.before) != placing(move.after)]


def plan_repairs(
    stage: Stage, recorded_rulings: RecordedRulings, disqualified: Collection[int]
) -> list[Repair]:
    """For the stage under `recorded_rulings`, and then for each locked stage whose lineup that changes.

    `disqualified` are the entries that would then be out of the league.
    """
    version = rules_version(recorded_rulings, stage.generations.all()[0].rules_version)
    repairs = [
        _repair(stage, _places(stage), recorded_rulings, version, replayed=version != stage.rules_version)
    ]
    locked = [each for each in stage.league.stages.all() if each.is_locked]
    moved = set(disqualified) ^ set(stage.league.entries.disqualified().values_list("pk", flat=True))
    ending = repairs[0].ending
    for later in locked[stage.number :]:
        if repair := _follow(later, ending, disqualified):
            repairs.append(repair)
            ending = repair.ending
        elif moved and kept_out((_at_lock(s, s.places.all()) for s in locked[later.number :]), moved):
            ending = _repair(
                later, _places(later), recorded_rulings_of(later), later.game.version, replayed=False
            ).ending
        else:
            break
    return repairs


def _places(stage: Stage) -> list[Place]:
    return list(lineup_of(stage).select_related("entry", "submission").defer("submission__text"))


def _repair(
    stage: Stage, places: Sequence[Place], recorded_rulings: RecordedRulings, version: int, *, replayed: bool
) -> Repair:
    stage, stood = copy(stage), stage.total
    stage.rules_version, stage.entrants = version, len(places)
    warm_up(stage)
    lineup = line_up(stage, places)
    kept = no_results() if replayed else with_wear(stage, read_matches(stage, ids_of(lineup)))
    fresh = lineup.play_out(kept, recorded_rulings)
    ending = work_out(lineup, join_results([kept, fresh]), recorded_rulings)
    old = stage.verdicts.filter(reason=SUPERSEDED).values_list("match", flat=True)
    stands = ending.conclusion.stands[: len(kept)]
    fallen = sum(not stands[match - current_ids(stage).start] for match in old) if not replayed else 0
    superseded = stood if replayed else int((~stands).sum()) - fallen
    return Repair(stage, table_of(stage), ending, fresh, replayed, superseded, fingerprint_of(ending))


def _follow(stage: Stage, before: Ending[Place], disqualified: Container[int]) -> Repair | None:
    """Replay `stage` if the ending of the one `before` changes who plays."""
    placed = {place.entry_id: place for place in stage.places.select_related("entry", "submission")}
    last = {place.entry_id: place for place in before.lineup.places}
    entries = {entry: place.entry for entry, place in (placed | last).items()}
    later = LaterStage(
        game=stage.game,
        rules=stage.rules_in_force(),
        growth=stage.league.growth,
        plan=stage.plan,
        listed=stage.seeds,
        lock=_at_lock(stage, placed.values()),
        placed=placed,
        seated=dict(lineup_of(stage).values_list("entry", "origin")),
    )
    redrawn = redraw(
        later,
        before,
        # The ruling is not stored yet, so the entries do not know whom it disqualifies or lets back.
        active={e for e in last if entries[e].ineligible in (None, DISQUALIFIED) and e not in disqualified},
        disqualified=disqualified,
        numbers=numbers_of(stage.league),
        owner_of=lambda entry: entries[entry].owner_key_in(stage),
    )
    if redrawn is None:
        return None
    placed |= {entry: _brought_through(stage, last[entry], sheet) for entry, sheet in redrawn.brought.items()}
    places = seat(placed, redrawn.seats)
    if stage.state != Stage.State.FINISHED:
        message = _(
            "This would change who plays in '%(stage)s', which is being played. Try again when it is over."
        )
        raise Conflict("later_stage_playing", message % {"stage": stage.title})
    if len(places) < stage.plan.smallest_field:
        message = _("This would leave '%(stage)s' with too few entrants. Disqualify from that stage instead.")
        raise Conflict("too_few_entrants", message % {"stage": stage.title})
    repair = _repair(stage, places, recorded_rulings_of(stage), stage.game.version, replayed=True)
    repair.absences = [
        illegal(stage, entries[e], check, at_lock=False) for e, check in redrawn.illegal.items()
    ]
    return repair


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
