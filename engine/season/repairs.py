"""Following a ruling: its stage is worked out again, and later ones are replayed if their lineups change.

A later lineup rests on its lock and on the table before it as that now stands. So undoing every ruling
restores it, in whatever order they are undone.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

from engine.results import Results
from engine.season.dice import breakdown_seed
from engine.season.lineup import lineup_record, seating, sheet_to_play, who_qualifies
from engine.season.play import Ending, Lineup, finish, work_out
from engine.season.rulings import disqualified_from_league, rules_version
from engine.season.state import DISQUALIFIED, INELIGIBLE, NOT_QUALIFIED, Season, Stage
from engine.sheets import with_visible_name
from engine.stages import StageRow, join_results, no_results
from engine.text.remarks import InputError
from engine.values import Announce, Appearance, Json

MatchesOf = Callable[[Stage], Results]
"""Returns a finished stage's matches since its last replay. They are asked for only where they are needed."""


class CannotReplay(Exception):
    """A ruling changes who plays in a later `stage`, which is being played or would have too few."""

    def __init__(self, stage: Stage) -> None:
        super().__init__(f"stage {stage.number} cannot be played again")
        self.stage = stage


@dataclass(frozen=True)
class Repair:
    """What a ruling did to one stage. A `replayed` one keeps none of its matches."""

    stage: Stage
    old_table: dict[int, StageRow]
    ending: Ending
    fresh: Results
    replayed: bool
    superseded: int
    """How many matches that stood no longer do."""
    illegal: dict[int, Callable[[], object]] | None = None
    """If the lineup was drawn again: those newly through who cannot play. Each call raises the reason."""

    @property
    def action(self) -> str:
        return "stage.replayed" if self.replayed else "stage.repaired"

    def record(self) -> Json:
        """Return the details of its record in the trail."""
        return {
            "stage": self.stage.number,
            "generation": len(self.stage.versions),
            "rules_version": self.stage.versions[-1],
            "played": len(self.fresh),
            "superseded": self.superseded,
            **({"lineup": lineup_record(self.stage)} if self.replayed else {}),
        }


def apply_ruling(
    season: Season, stage: Stage, kind: str, details: Json, matches_of: MatchesOf, announce: Announce
) -> list[Repair]:
    """Add the ruling to a finished stage, and return its repair and those of the stages replayed after it."""
    stage.rulings.append((kind, details))
    moved = _follow_disqualifications(season)
    version = rules_version(stage.rulings, stage.versions[0])
    kept = matches_of(stage) if version == stage.versions[-1] else None
    repairs = [_repair(season, stage, version, kept, announce)]
    ending, locked = repairs[0].ending, [each for each in season.stages if each.is_locked]
    for later in locked[stage.number :]:
        if (illegal := _draw_again(season, later, ending)) is not None:
            repairs.append(
                replace(_repair(season, later, later.versions[-1], None, announce), illegal=illegal)
            )
            ending = repairs[-1].ending
        elif _kept_out(locked[later.number :], moved):
            ending = work_out(Lineup.of(season, later), matches_of(later), later.rulings)
        else:
            break
    return repairs


def _follow_disqualifications(season: Season) -> set[int]:
    """Bring the entries in line with the rulings, and return those that left the league or came back."""
    was, now = season.disqualified, disqualified_from_league([stage.rulings for stage in season.stages])
    for entry in was | now.keys():
        season.entries[entry].disqualified = entry in now
    return was ^ now.keys()


def _kept_out(stages: Sequence[Stage], entries: Collection[int]) -> bool:
    """Whether a lock left one of the entries out as disqualified from the league.

    A ruling that lets such an entry back, or puts it out again, reaches past a stage that it does not change.
    """
    return any(stage.matchday.absences.get(entry) == DISQUALIFIED for stage in stages for entry in entries)


def _repair(season: Season, stage: Stage, version: int, kept: Results | None, announce: Announce) -> Repair:
    """Begin the stage's next generation. With no matches `kept`, it is replayed."""
    old_table, stood, fallen = stage.table, stage.standing, stage.superseded
    stage.versions.append(version)
    played = no_results() if kept is None else kept
    stage.before_replay = stage.stored - len(played)
    lineup = Lineup.of(season, stage)
    lineup.warm_up(announce)
    fresh = lineup.play_out(played, stage.rulings)
    ending = work_out(lineup, join_results([played, fresh]), stage.rulings)
    finish(stage, ending)
    superseded = stood if kept is None else sum(row < len(played) for row in stage.superseded - fallen)
    return Repair(stage, old_table, ending, fresh, kept is None, superseded)


def _draw_again(season: Season, stage: Stage, before: Ending) -> dict[int, Callable[[], object]] | None:
    """Seat the stage by the table `before` it, and return its repair's `illegal`; or None if nothing changes.

    One who was in neither today's lineup nor the lock's comes in only if it is active today. One whom the
    lock kept out as disqualified from the league stays out only while it still is.
    """
    day, earlier, at_lock = stage.matchday, season.stages[stage.number - 2], stage.origins_at_lock
    active, disqualified = season.active, season.disqualified
    absent = {
        entry: reason
        for entry, reason in day.absences.items()
        if reason != NOT_QUALIFIED and (reason != DISQUALIFIED or entry in disqualified)
    }
    eligible = {
        entry
        for entry in earlier.table
        if absent.get(entry) not in INELIGIBLE
        and any(entry in each for each in (at_lock, stage.seats, absent, active))
    }
    origins = who_qualifies(stage.plan, earlier.finish, eligible).entries
    through = (set(origins) if stage.plan.cuts else stage.latecomers | eligible) - absent.keys()

    brought, illegal = {}, dict[int, Callable[[], object]]()
    for entry in sorted(through - day.places.keys()):
        bring = partial(_sheet_brought_through, season, stage, before, entry, earlier.table[entry].entrant)
        try:
            brought[entry] = replace(earlier.matchday.places[entry], sheet=bring())
        except InputError:
            illegal[entry] = bring
    playing = through - illegal.keys()
    # The lock's entrants get the lock's seeds.
    seats = seating(season, stage, playing, at_lock if playing == at_lock.keys() else origins)
    if [(e, seat.origin) for e, seat in seats.items()] == [(e, s.origin) for e, s in stage.seats.items()]:
        return None
    if stage.state != "finished" or len(seats) < stage.plan.smallest_field:
        raise CannotReplay(stage)
    day.places |= brought
    stage.seats, day.absent_since = seats, list(illegal)
    return illegal


def _sheet_brought_through(season: Season, stage: Stage, before: Ending, entry: int, entrant: int) -> Json:
    """Return the sheet that it last played, with any wear that it would have had at the lock."""
    game, rules, lineup = season.game_of(stage), season.rules_of(stage), before.lineup
    if not game.has_wear:
        game.read_sheet(with_visible_name(lineup.written_sheets[entrant]), rules)
        return lineup.written_sheets[entrant]
    seed, number = breakdown_seed(lineup.dice), season.entries[entry].number
    last = Appearance(lineup.sheets[entrant], lineup.rules, before.tallies[entrant], seed, number)
    return game.write_sheet(sheet_to_play(game, None, [last], rules, season.growth))
