"""What a ruling would make of its stage and those after it, worked out in memory.

A preview shows this and applying a ruling stores it, so the two cannot differ.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from engine.game import Json
from engine.lineup import through_after_ruling, who_qualifies
from engine.remarks import InputError
from engine.results import Results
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
from leagues.seasons.selectors.history import lineup_of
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
    joined: list[Place] = field(default_factory=list)
    left: list[Place] = field(default_factory=list)
    absences: list[Absence] = field(default_factory=list)

    @property
    def moves(self) -> list[Move]:
        def placing(row: StageRow | None) -> object:
            return row and (row.group, row.rank, row.points, row.disqualified)

        new = self.ending.table
        names = {place.entry_id: place.name for place in [*self.ending.lineup.places, *self.left]}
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
    ending = work_out(stage, lineup, played, rulings)
    stands = ending.conclusion.stands[: len(kept)]
    old = stage.verdicts.filter(reason=SUPERSEDED).values_list("match", flat=True)
    fallen = sum(not stands[match - current_ids(stage).start] for match in old) if not replayed else 0
    superseded = stood if replayed else int((~stands).sum()) - fallen
    seal = seal_of(stage, ending, played, docket)
    return Repair(stage, table_of(stage), ending, fresh, replayed, superseded, seal)


def _follow(stage: Stage, before: Repair) -> Repair | None:
    """Replay `stage` if the repair `before` it changes who plays. A change of seeds alone leaves it be."""
    playing = {place.entry_id: place for place in _places(stage)}
    eligible = before.ending.table.keys() - set(stage.absences.ineligible().values_list("entry", flat=True))
    qualified = who_qualifies(stage.plan, before.ending.table, before.ending.rulings.tie_breaks, eligible)
    through = through_after_ruling(
        stage.plan,
        qualified,
        carried_over={entry: place.carried_over for entry, place in playing.items()},
        absent=set(stage.absences.values_list("entry", flat=True)),
        joined={place.entry_id for place in before.joined},
        left={place.entry_id for place in before.left},
    )
    if through == playing.keys():
        return None
    if stage.state != Stage.State.FINISHED:
        message = _(
            "This would change who plays in '%(stage)s', which is being played. Try again when it is over."
        )
        raise Conflict("later_stage_playing", message % {"stage": stage.name})

    joined, absences = _newly_through(stage, before, through - playing.keys())
    places = seat(
        stage, [*(place for entry, place in playing.items() if entry in through), *joined], qualified
    )
    if len(places) < stage.plan.smallest_field:
        message = _("This would leave '%(stage)s' with too few entrants.") % {"stage": stage.name}
        raise Conflict("too_few_entrants", message)
    repair = _repair(stage, places, docket_of(stage), stage.game.version, replayed=True)
    repair.joined, repair.absences = joined, absences
    repair.left = [place for entry, place in playing.items() if entry not in through]
    return repair


def _newly_through(stage: Stage, before: Repair, entries: set[int]) -> tuple[list[Place], list[Absence]]:
    """Each plays the sheet frozen for it here before, if any, or else its last revealed one."""
    frozen = {place.entry_id: place for place in stage.places.filter(entry__in=entries)}
    game, rules = stage.game, stage.rules_in_force()
    places, absences = [], []
    for last in before.ending.lineup.places:
        if last.entry_id not in entries:
            continue
        place = frozen.get(last.entry_id) or Place(
            stage=stage,
            entry=last.entry,
            name=last.entry.name,
            submission=last.submission,
            carried_over=True,
            sheet=last.sheet,
        )
        try:
            game.read_sheet(place.sheet, rules)
        except InputError as error:
            absences.append(illegal(stage, last.entry, error))
        else:
            places.append(place)
    return places, absences
