"""Who plays a stage that has locked, once rulings have changed the table before it.

The answer rests on the lock and on that table as it now stands, so undoing every ruling restores it, in
whatever order they are undone. Entries are known by id. The service and the verifier both call this.
"""

from collections.abc import Callable, Collection, Container, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from engine.game import AnyGame, Appearance, Growth, Json
from engine.lineup import (
    DISQUALIFIED,
    INELIGIBLE,
    NOT_QUALIFIED,
    Qualifiers,
    Seat,
    seating,
    sheet_to_play,
    who_qualifies,
)
from engine.playing import Ending
from engine.remarks import InputError
from engine.seeds import breakdown_seed
from engine.sheets import with_visible_name
from engine.stages import Plan


@dataclass(frozen=True)
class AtLock:
    seating: Mapping[int, int]
    """The lineup in seed order, with each one's origin."""
    came_through: Collection[int]
    """Those of the lineup who were then in the stage before."""
    absences: Mapping[int, str]


@dataclass(frozen=True)
class LaterStage:
    """The stage that a ruling may reach."""

    game: AnyGame
    rules: Any
    growth: Growth
    plan: Plan
    listed: Sequence[int]
    """The entries that the organiser seeds first."""
    lock: AtLock
    placed: Container[int]
    """Those with a frozen sheet here."""
    seated: Mapping[int, int]
    """The lineup as it is now, in the form of `AtLock.seating`."""


@dataclass(frozen=True)
class Redrawn:
    seats: dict[int, Seat]
    """In seed order."""
    brought: dict[int, Json]
    """The sheets of those newly through."""
    illegal: dict[int, Callable[[], Json]]
    """Newly through, with a sheet that this stage's rules forbid. Each call raises the reason."""


def redraw(
    stage: LaterStage,
    before: Ending[Any],
    *,
    active: Container[int],
    disqualified: Container[int],
    numbers: Mapping[int, int],
    owner_of: Callable[[int], Hashable],
) -> Redrawn | None:
    """None if the lineup stays as it is.

    One who was in neither that lineup nor the lock's comes in only if it is `active` today. One whom the
    lock kept out as disqualified from the league stays out only while it is still `disqualified`.
    """
    lock, table = stage.lock, before.table
    absent = {
        entry: reason
        for entry, reason in lock.absences.items()
        if reason != NOT_QUALIFIED and (reason != DISQUALIFIED or entry in disqualified)
    }
    eligible = {
        entry
        for entry in table
        if absent.get(entry) not in INELIGIBLE
        and any(entry in each for each in (lock.seating, stage.seated, absent, active))
    }
    order = who_qualifies(stage.plan, before.finish, eligible)
    latecomers = set(lock.seating) - set(lock.came_through)
    through = (set(order.entries) if stage.plan.cuts else latecomers | eligible) - absent.keys()

    brought, illegal = {}, {}
    for entry in sorted(entry for entry in through if entry not in stage.placed):
        bring = partial(_sheet_brought_through, stage, before, table[entry].entrant, numbers[entry])
        try:
            brought[entry] = bring()
        except InputError:
            illegal[entry] = bring
    playing = through - illegal.keys()
    if playing == lock.seating.keys():  # The lock's entrants get the lock's seeds.
        order = Qualifiers(dict(lock.seating), [])
    seats = seating(stage.plan, {entry: owner_of(entry) for entry in playing}, order, stage.listed)
    if [(entry, seat.origin) for entry, seat in seats.items()] == list(stage.seated.items()):
        return None
    return Redrawn(seats, brought, dict(illegal))


def kept_out(locks: Iterable[AtLock], entries: Collection[int]) -> bool:
    """Whether any of the locks left out one of `entries` as disqualified from the league.

    A ruling that lets such an entry back, or puts it out again, reaches past a stage that it does not change.
    """
    return any(lock.absences.get(entry) == DISQUALIFIED for lock in locks for entry in entries)


def _sheet_brought_through(stage: LaterStage, before: Ending[Any], entrant: int, number: int) -> Json:
    """The sheet that it last played, with any wear that it would have had at the lock."""
    game, lineup = stage.game, before.lineup
    if not game.has_wear:
        written: Json = lineup.places[entrant].sheet
        game.read_sheet(with_visible_name(written), stage.rules)
        return written
    seed = breakdown_seed(lineup.dice)
    last = Appearance(lineup.sheets[entrant], lineup.rules, before.tallies[entrant], seed, number)
    return game.write_sheet(sheet_to_play(game, None, [last], stage.rules, stage.growth))
