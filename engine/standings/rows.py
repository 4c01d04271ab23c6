"""A finished table's rows. Each survives JSON: `Row(**json.loads(json.dumps(asdict(row)))) == row`."""

from dataclasses import dataclass
from typing import Generic, TypedDict, TypeVar

from engine.standings.exact import Number

EntrantT = TypeVar("EntrantT")


class Step(TypedDict):
    """One criterion applied to the `level` entrants who were level going in.

    They fill the table's positions from `first`, which counts from 1, so they are
    `rows[first - 1 : first - 1 + level]`. `unmet` is how many pairs of them never met, for a head-to-head
    criterion, and 0 for any other.
    """

    criterion: str
    value: Number
    level: int
    first: int
    unmet: int


@dataclass(frozen=True, slots=True)
class Row(Generic[EntrantT]):
    """One entrant's line. A bye earns points, but is neither played nor won.

    `values` has every listed criterion. A head-to-head value is that of the first tie that called for it,
    or None; `steps` has the later ones too. `decided_by` is the criterion that left the entrant alone in
    its place: None in an unbroken tie, or if it was alone from the start.
    """

    entrant: EntrantT
    rank: int
    played: int
    wins: int
    draws: int
    losses: int
    byes: int
    points: Number
    values: dict[str, Number | None]
    decided_by: str | None
    tied: bool
    steps: list[Step]
