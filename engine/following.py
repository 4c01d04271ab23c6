"""Who plays a stage that has locked, once rulings have changed the table before it.

The answer rests on the lock and on that table as it now stands, so undoing every ruling restores it, in
whatever order they are undone. Entries are known by id. The service and the verifier both call this.
"""

from collections.abc import Callable, Collection, Container, Mapping, Sequence
from dataclasses import dataclass

from engine.lineup import INELIGIBLE, NOT_QUALIFIED, Qualifiers, who_qualifies
from engine.stages import Plan, StageRow


@dataclass(frozen=True)
class AtLock:
    seating: Mapping[int, int]
    """The lineup in seed order, with each one's origin."""
    came_through: Collection[int]
    """Those of the lineup who were then in the stage before."""
    absences: Mapping[int, str]


@dataclass(frozen=True)
class Following:
    playing: set[int]
    illegal: list[int]
    """Newly through, with a sheet that this stage's rules forbid."""
    order: Qualifiers


def follow(
    plan: Plan,
    lock: AtLock,
    table: Mapping[int, StageRow],
    tie_breaks: Sequence[Sequence[int]],
    *,
    placed: Container[int],
    seated: Container[int],
    active: Container[int],
    is_legal: Callable[[int], bool],
) -> Following:
    """`placed` have a frozen sheet here, and `seated` are in the lineup now.

    One who was in neither that lineup nor the lock's comes in only if it is `active` today.
    """
    absent = {entry for entry, reason in lock.absences.items() if reason != NOT_QUALIFIED}
    eligible = {
        entry
        for entry in table
        if lock.absences.get(entry) not in INELIGIBLE
        and any(entry in each for each in (lock.seating, seated, absent, active))
    }
    order = who_qualifies(plan, table, tie_breaks, eligible)
    latecomers = set(lock.seating) - set(lock.came_through)
    through = (set(order.entries) if plan.cuts else latecomers | eligible) - absent
    illegal = [entry for entry in sorted(through) if entry not in placed and not is_legal(entry)]
    playing = through - set(illegal)
    if playing == lock.seating.keys():  # The lock's entrants get the lock's seeds.
        order = Qualifiers(dict(lock.seating), [])
    return Following(playing, illegal, order)
