"""Following a ruling: its stage is worked out again, and later ones are replayed if their lineups change.

A later lineup rests on its lock and on the table before it as that now stands. So undoing every ruling
restores it, in whatever order they are undone. A later stage of several matchdays keeps its lineup: its
players chose their sheets for the opponents that they had.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from engine.results import Results
from engine.season.lineup import lineup_record, seating, sheet_to_play, who_qualifies
from engine.season.play import Ending, Lineup, Play, count_uses, play_on, take_ending, work_out
from engine.season.rulings import disqualified_from_league, rules_version
from engine.season.state import DISQUALIFIED, INELIGIBLE, NOT_QUALIFIED, Place, Season, Stage
from engine.sheets import with_visible_name
from engine.stages import StageRow, join_results, no_results
from engine.text.remarks import InputError
from engine.values import Announce, Appearance, Json

MatchesOf = Callable[[Stage], Results]
"""Returns a stage's matches since its last replay, with the voided ones blank."""


class CannotReplay(Exception):
    """A ruling changes who plays in a later `stage`, which is being played or would have too few."""

    def __init__(self, stage: Stage) -> None:
        super().__init__(f"stage {stage.number} cannot be played again")
        self.stage = stage


@dataclass(frozen=True)
class Repair:
    """What a ruling or a void did to one stage. A `replayed` one keeps none of its matches."""

    stage: Stage
    old_table: dict[int, StageRow]
    ending: Ending
    fresh: Results
    replayed: bool
    superseded: int
    """How many matches that stood no longer do."""
    recounted: set[int]
    """The matchdays whose tallies were counted again."""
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
    season: Season,
    stage: Stage,
    kind: str,
    details: Json,
    matches_of: MatchesOf,
    announce: Announce,
    play: Play = Lineup.play,
) -> list[Repair]:
    """Add the ruling to a stage that has a table and is not being played. The season must have every place.

    Return the stage's repair, and those of the stages replayed after it.
    """
    uses = _uses(season)
    stage.rulings.append((kind, details))
    moved = _follow_disqualifications(season)
    version = rules_version(stage.rulings, stage.version_at_lock)
    kept = matches_of(stage) if version == stage.versions[-1] else None
    repairs = [repair(season, stage, version, kept, announce, play)]
    locked = [each for each in season.later(stage) if each.is_locked]
    for done, later in enumerate(locked, start=1):
        if (illegal := _draw_again(season, later)) is not None:
            repairs.append(
                replace(repair(season, later, later.versions[-1], None, announce, play), illegal=illegal)
            )
        elif not _kept_out(locked[done:], moved):
            break
    season.add_up_again((entry for entry, now in _uses(season).items() if now != uses[entry]), since=stage)
    return repairs


def _uses(season: Season) -> dict[int, list[object]]:
    """By entry, all that its totals rest on."""
    return {
        entry: [
            (entry in stage.disqualified, [place.tallies for place in stage.places.get(entry, ())])
            for stage in season.stages
        ]
        for entry in season.entries
    }


def _follow_disqualifications(season: Season) -> set[int]:
    """Bring the entries in line with the rulings, and return those that left the league or came back."""
    was, now = season.disqualified, disqualified_from_league({s.number: s.rulings for s in season.stages})
    for entry in was | now.keys():
        season.entries[entry].disqualified = entry in now
    return was ^ now.keys()


def _kept_out(stages: Sequence[Stage], entries: Collection[int]) -> bool:
    """Whether a lock left one of the entries out as disqualified from the league.

    A ruling that lets such an entry back, or puts it out again, reaches past a stage that it does not change.
    """
    return any(
        stage.matchdays[1].absences.get(entry) == DISQUALIFIED for stage in stages for entry in entries
    )


def repair(
    season: Season,
    stage: Stage,
    version: int,
    kept: Results | None,
    announce: Announce,
    play: Play = Lineup.play,
) -> Repair:
    """Begin the stage's next generation. With no matches `kept`, it is replayed."""
    old_table, stood, fallen = stage.table, stage.standing, stage.superseded
    stage.versions.append(version)
    played = no_results() if kept is None else kept
    stage.before_replay = stage.stored - len(played)
    fresh, lineup = play_on(season, stage, played, announce, play), Lineup(season, stage)
    lineup.warm_up(announce)
    ending = work_out(lineup, join_results([played, fresh]), stage.rulings)
    take_ending(stage, ending)
    changed = [row for row in stage.superseded ^ fallen if row < len(played)]
    moved = [row for row in changed if played.pairs.group[row]]  # A voided one is blank, and in no round.
    rounds = {*played.pairs.round[moved].tolist(), *np.unique(fresh.pairs.round).tolist()}
    touched = {day for day in map(stage.plan.matchday_of, rounds) if day < lineup.matchday}
    for earlier in (Lineup(season, stage, matchday) for matchday in touched):
        count_uses(stage, earlier, earlier.tally(ending.played, ending.conclusion.stands))
    superseded = stood if kept is None else sum(row in stage.superseded for row in changed)
    return Repair(stage, old_table, ending, fresh, kept is None, superseded, {*touched, lineup.matchday})


def _draw_again(season: Season, stage: Stage) -> dict[int, Callable[[], object]] | None:
    """Seat the stage by the table before it, and return its repair's `illegal`; or None if nothing changes.

    One who was in neither today's lineup nor the lock's comes in only if it is active today. One whom the
    lock kept out as disqualified from the league stays out only while it still is.
    """
    if stage.plan.matchdays(len(stage.origins_at_lock)) > 1:
        return None
    day, earlier, at_lock = stage.today, season.stage(stage.number - 1), stage.origins_at_lock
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
    if earlier.plan.repeat:
        through = origins.keys() | {entry for entry in at_lock if not stage.places[entry][0].carried_over}
    else:
        through = set(origins) if stage.plan.cuts else stage.latecomers | eligible
    through -= absent.keys()

    brought, illegal = {}, dict[int, Callable[[], object]]()
    for entry in sorted(through - stage.places.keys()):
        last = earlier.places[entry][-1]
        bring = partial(_sheet_brought_through, season, stage, season.appearances()(entry, earlier, last))
        try:
            brought[entry] = [Place(last.name, last.receipt, last.sent_for, bring(), carried_over=True)]
        except InputError:
            illegal[entry] = bring
    playing = through - illegal.keys()
    # The lock's entrants get the lock's seeds.
    seats = seating(season, stage, playing, at_lock if playing == at_lock.keys() else origins)
    if [(e, seat.origin) for e, seat in seats.items()] == [(e, s.origin) for e, s in stage.seats.items()]:
        return None
    if stage.state != "finished" or len(seats) < stage.plan.smallest_field:
        raise CannotReplay(stage)
    stage.places |= brought
    stage.seats, day.absent_since = seats, list(illegal)
    return illegal


def _sheet_brought_through(season: Season, stage: Stage, last: Appearance[Any, Any]) -> Json:
    """Return the sheet that it last played, with any wear that it would have had at the lock."""
    game, rules = season.game_of(stage), season.rules_of(stage)
    if game.has_wear:
        return game.write_sheet(sheet_to_play(game, None, [last], rules, season.growth))
    game.read_sheet(with_visible_name(written := game.write_sheet(last.sheet)), rules)
    return written
