"""What a ruling would make of its stage and those after it, worked out in memory.

A preview shows this and applying a ruling stores it, so the two cannot differ.
"""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from engine.remarks import InputError
from engine.results import Results
from engine.stages import StageRow, join_results, no_results, play_out
from engine.stages.docket import Docket, rules_version, rulings_for
from engine.stages.following import AtLock, who_plays_now
from leagues.errors import Conflict
from leagues.matches.draw import illegal, seat
from leagues.matches.lineups import Lineup, warm_up
from leagues.matches.models import SUPERSEDED, current_ids
from leagues.matches.selectors.rulings import docket_of
from leagues.matches.services.concluding import Ending, work_out
from leagues.matches.store import read_matches
from leagues.seasons.models import Absence, Place, Stage
from leagues.seasons.selectors.history import lineup_of
from leagues.seasons.selectors.tables import Qualifiers, Table, qualifiers_from, table_of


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
    ending = work_out(stage, lineup, join_results([kept, fresh]), rulings)
    stands = ending.conclusion.stands[: len(kept)]
    old = stage.verdicts.filter(reason=SUPERSEDED).values_list("match", flat=True)
    fallen = sum(not stands[match - current_ids(stage).start] for match in old) if not replayed else 0
    superseded = stood if replayed else int((~stands).sum()) - fallen
    return Repair(stage, table_of(stage), ending, fresh, replayed, superseded)


def _follow(stage: Stage, before: Repair) -> Repair | None:
    """Replay `stage` if the repair `before` it changes who plays."""
    known = {place.entry_id: place for place in stage.places.select_related("entry", "submission")}
    current = sorted((place.seed, entry, place.origin) for entry, place in known.items() if place.seed)
    lock, table = _at_lock(stage, known.values()), before.ending.table
    gone = set(stage.absences.ineligible().values_list("entry", flat=True))
    outsiders = table.keys() - known.keys() - set(lock.absent)
    gone |= outsiders & {place.entry_id for place in before.ending.lineup.places if not place.entry.is_active}
    tie_breaks = [list(order) for order in before.ending.rulings.tie_breaks]
    qualified = qualifiers_from(table, tie_breaks, stage, table.keys() - gone)
    through = who_plays_now(stage.plan, lock, table.keys() - gone, qualified.entries)

    joined, absences = _newly_through(stage, before, through - known.keys())
    places = [*(known[entry] for entry in through & known.keys()), *joined]
    if {place.entry_id for place in places} == lock.seating.keys():
        qualified = Qualifiers(dict(lock.seating), [])  # The lock's entrants get the lock's seeds.
    places = seat(stage, places, qualified)
    if [(place.seed, place.entry_id, place.origin) for place in places] == current:
        return None
    if stage.state != Stage.State.FINISHED:
        message = _(
            "This would change who plays in '%(stage)s', which is being played. Try again when it is over."
        )
        raise Conflict("later_stage_playing", message % {"stage": stage.name})
    if len(places) < stage.plan.smallest_field:
        message = _("This would leave '%(stage)s' with too few entrants. Disqualify from that stage instead.")
        raise Conflict("too_few_entrants", message % {"stage": stage.name})
    repair = _repair(stage, places, docket_of(stage), stage.game.version, replayed=True)
    repair.absences = absences
    return repair


def _at_lock(stage: Stage, places: Iterable[Place]) -> AtLock:
    locked = sorted(
        ((place.at_lock, place.entry_id) for place in places if place.at_lock), key=lambda p: p[0]["seed"]
    )
    absent = stage.absences.filter(at_lock=True).exclude(reason=Absence.Reason.NOT_QUALIFIED)
    return AtLock(
        seating={entry: then["origin"] for then, entry in locked},
        came_through={entry for then, entry in locked if then["came_through"]},
        absent=set(absent.values_list("entry", flat=True)),
    )


def _newly_through(stage: Stage, before: Repair, entries: set[int]) -> tuple[list[Place], list[Absence]]:
    """Each plays its last revealed sheet, or sits out if that is illegal here."""
    game, rules = stage.game, stage.rules_in_force()
    places, absences = [], []
    for last in before.ending.lineup.places:
        if last.entry_id not in entries:
            continue
        try:
            game.read_sheet(last.sheet, rules)
        except InputError as error:
            absences.append(illegal(stage, last.entry, error))
            absences[-1].at_lock = False
        else:
            place = Place(
                stage=stage, entry=last.entry, name=last.name, submission=last.submission, sheet=last.sheet
            )
            place.carried_over = True
            places.append(place)
    return places, absences
