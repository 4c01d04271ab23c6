"""A hill: who holds it after a repeat, for how long they have, and who knocked whom off."""

from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from engine.stages.placing import Finish
from engine.stages.qualifying import qualify


class Knockout(NamedTuple):
    """A holder that fell at that `age`. It is `by` nobody if no challenger took its place."""

    entry: int
    age: int
    by: int | None


@dataclass(frozen=True)
class Hill:
    """Entries go by their ids."""

    ages: dict[int, int] = field(default_factory=dict)
    """Its holders, best first, each with the repeats in a row that it has survived."""
    reign: int = 0
    """The repeats in a row that its king has won."""
    knockouts: list[Knockout] = field(default_factory=list)
    repelled: list[int] = field(default_factory=list)
    """Those who came to this repeat and did not stay, best first."""

    @property
    def king(self) -> int | None:
        return next(iter(self.ages), None)


def holders(finish: Finish[int]) -> list[int]:
    """Return those whom a repeat's own `take` keeps, best first. In a tie the better seed stays."""
    entries = {row.entrant: entry for entry, row in finish.table.items()}
    kept = set(qualify(finish.plan, finish, entries).entrants)
    return [entries[each] for tied in finish.placings() for each in tied if each in kept]


def fallen_in(finish: Finish[int]) -> set[int]:
    return finish.table.keys() - holders(finish) if finish.plan.repeat else set()


def hill_after(before: Hill, finish: Finish[int]) -> Hill:
    """The best to arrive is said to knock off the worst to fall, the next best the next worst, and so on."""
    ages = {entry: before.ages.get(entry, 0) + 1 for entry in holders(finish)}
    losers = [entry for entry in finish.table if entry not in ages]
    arrived = [entry for entry in ages if entry not in before.ages]
    fallen = [entry for entry in reversed(losers) if entry in before.ages]
    knockouts = [
        Knockout(entry, before.ages[entry], by) for entry, by in zip_longest(fallen, arrived[: len(fallen)])
    ]
    knockouts += [
        Knockout(entry, age, None) for entry, age in before.ages.items() if entry not in finish.table
    ]
    reign = 0 if not ages else before.reign + 1 if next(iter(ages)) == before.king else 1
    return Hill(ages, reign, knockouts, [entry for entry in losers if entry not in before.ages])
