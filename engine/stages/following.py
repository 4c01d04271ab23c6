"""Who plays a stage that has locked, once rulings have changed the table before it.

The answer rests only on the lock and on that table as it now stands, so undoing rulings restores it, in
whatever order they are undone. Entries are known by id.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from engine.stages.plan import Plan


@dataclass(frozen=True)
class AtLock:
    seating: Mapping[int, int]
    """The lineup in seed order, with each one's origin."""
    came_through: Collection[int]
    """Those of the lineup who were then in the stage before."""
    absent: Collection[int]


def who_plays_now(
    plan: Plan, lock: AtLock, eligible: Collection[int], qualified: Collection[int]
) -> set[int]:
    """`eligible` are those in the stage before who can go on, and `qualified` those whom a `take` admits."""
    latecomers = set(lock.seating) - set(lock.came_through)
    return (set(qualified) if plan.cuts else latecomers | set(eligible)) - set(lock.absent)
