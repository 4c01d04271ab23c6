"""A stage's table. Each row survives JSON: `StageRow(**json.loads(json.dumps(asdict(row)))) == row`.

Fingerprints cover every field of a row, so none can be added or changed.
"""

from dataclasses import dataclass
from fractions import Fraction

from engine.standings import Row

# What `decided_by` can be, besides a criterion.
PROGRESS = "progress"
RULING = "ruling"
DISQUALIFIED = "disqualified"

_PLACES = {"third_place": 3, "fourth_place": 4}


@dataclass(frozen=True, slots=True)
class StageRow(Row[int]):
    """`rank`, `position` and each step's `first` count within the group, from 1; only a rank is ever shared.

    `reached` is how far the entrant got in a knockout, as a code for `round_title`. The record and `played`
    leave out matches that do not count.
    """

    group: int
    position: int
    disqualified: bool
    reached: str | None

    @property
    def is_out(self) -> bool:
        """Whether it has no match to come, whatever rounds are left."""
        return self.disqualified or self.reached is not None

    @property
    def exact_points(self) -> Fraction:
        """The decimal that `points` prints as, so that sums make and break no tie by rounding."""
        return Fraction(str(self.points))

    @property
    def round_reached(self) -> str | None:
        """`reached`, unless it names a place that is not the row's rank.

        Disqualifications can leave a beaten semi-finalist second, alone in the match for third place.
        """
        place = _PLACES.get(self.reached or "", self.rank)
        return self.reached if place == self.rank else "semi_final"
