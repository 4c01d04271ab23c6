"""The results among a set of entrants, and the exact totals that criteria compare."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.standings.criteria import Measure
from engine.standings.exact import Wholes, scaled_array, type_for
from engine.standings.points import Points
from engine.text.i18n import gettext as _
from engine.text.remarks import InputError, Remark

Places = NDArray[np.intp]


@dataclass(frozen=True)
class Crosstable:
    """Match i is `a[i]` against `b[i]`, with +1, 0 or -1 for `a`. Scores are times `score_scale`."""

    size: int
    a: Places
    b: Places
    outcomes: NDArray[np.int8]
    scores: Wholes
    score_scale: int
    byes: Places
    points: Points

    @cached_property
    def record(self) -> Places:
        """Each entrant's wins, draws and losses, shaped (size, 3)."""
        as_a = np.bincount(3 * self.a + (1 - self.outcomes), minlength=3 * self.size)
        as_b = np.bincount(3 * self.b + (1 + self.outcomes), minlength=3 * self.size)
        return (as_a + as_b).reshape(self.size, 3)

    @cached_property
    def unmet(self) -> list[int]:
        """How many of the others each entrant has not met."""
        keys = np.sort(np.minimum(self.a, self.b) * self.size + np.maximum(self.a, self.b))
        rematches = keys[1:][keys[1:] == keys[:-1]]
        repeats = np.bincount(np.concatenate(np.divmod(rematches, self.size)), minlength=self.size)
        return list((self.size - 1 - self.record.sum(axis=1) + repeats).tolist())

    def scale(self, measure: Measure) -> int:
        """What this measure's totals must be divided by."""
        match measure:
            case Measure.POINTS:
                return self.points.scale
            case Measure.WINS:
                return 1
            case Measure.SCORE | Measure.DIFFERENCE:
                return self.score_scale
            case Measure.SONNEBORN_BERGER | Measure.BUCHHOLZ:
                return 2 * self.points.scale

    def totals(self, measure: Measure) -> list[int]:
        """Each entrant's figure, as a whole number on the measure's scale."""
        match measure:
            case Measure.POINTS:
                return self._points
            case Measure.WINS:
                return list(self.record[:, 0].tolist())
            case Measure.SCORE:
                return list(self._sum(self.scores[:, 0], self.scores[:, 1]).tolist())
            case Measure.DIFFERENCE:
                margins = self.scores[:, 0] - self.scores[:, 1]
                return list(self._sum(margins, -margins).tolist())
            case Measure.SONNEBORN_BERGER:
                return self._opponents(1 + self.outcomes, 1 - self.outcomes)
            case Measure.BUCHHOLZ:
                return self._opponents(2, 2)

    def among(self, parts: Sequence[Sequence[int]]) -> list["Crosstable"]:
        """The mini-league of each of these disjoint parts, its entrants numbered as the part lists them.

        One pass over the matches serves all the parts, however many there are.
        """
        part_of = np.full(self.size, -1, dtype=np.int32)
        place = np.zeros(self.size, dtype=np.intp)
        for number, part in enumerate(parts):
            part_of[part] = number
            place[part] = np.arange(len(part))

        homes = part_of[self.a]
        inside = np.flatnonzero((homes >= 0) & (homes == part_of[self.b]))
        inside = inside[np.argsort(homes[inside], kind="stable")]
        edges = np.searchsorted(homes[inside], np.arange(len(parts) + 1))
        a, b = place[self.a[inside]], place[self.b[inside]]
        outcomes, scores = self.outcomes[inside], self.scores.take(inside, axis=0)
        return [
            Crosstable(
                size=len(part),
                a=a[start:stop],
                b=b[start:stop],
                outcomes=outcomes[start:stop],
                scores=scores[start:stop],
                score_scale=self.score_scale,
                byes=np.zeros(len(part), dtype=np.intp),
                points=self.points,
            )
            for part, (start, stop) in zip(parts, pairwise(edges), strict=True)
        ]

    @cached_property
    def _points(self) -> list[int]:
        return [
            self.points.earned(wins + byes, draws, losses)
            for (wins, draws, losses), byes in zip(self.record.tolist(), self.byes.tolist(), strict=True)
        ]

    def _opponents(self, halves_a: Wholes | int, halves_b: Wholes | int) -> list[int]:
        """Opponents' points, where each side of a match takes so many halves of the other's."""
        most_rounds = int((self.record.sum(axis=1) + self.byes).max(initial=0))
        bound = 2 * most_rounds * max(map(abs, self._points), default=0)
        points = np.array(self._points, dtype=type_for(bound))
        # A bye stands for a win over the opponent that Swiss pairing seeks: one on equal points.
        for_byes = 2 * self.byes * points
        return list((self._sum(points[self.b] * halves_a, points[self.a] * halves_b) + for_byes).tolist())

    def _sum(self, for_a: Wholes, for_b: Wholes) -> Wholes:
        # Not `bincount`, which adds its weights as floats.
        totals = np.zeros(self.size, dtype=for_a.dtype)
        np.add.at(totals, self.a, for_a)
        np.add.at(totals, self.b, for_b)
        return totals


def read_crosstable(
    size: int,
    sides: ArrayLike,
    scores: ArrayLike,
    points: Points,
    outcomes: ArrayLike | None = None,
    byes: ArrayLike | None = None,
) -> Crosstable:
    """Raises `InputError` for arrays that do not describe matches among `size` entrants."""
    sides, scores = np.asarray(sides), np.asarray(scores)
    if not sides.size and not scores.size:
        sides = scores = np.empty((0, 2), dtype=np.intp)
    if sides.shape[1:] != (2,) or not _whole_between(sides, 0, size - 1):
        raise _refusal("sides", _("Each match needs two sides, both among the table's entrants."))
    a, b = sides[:, 0].astype(np.intp), sides[:, 1].astype(np.intp)
    if (alone := np.flatnonzero(a == b)).size:
        message = _("Match %(number)d has the same entrant on both sides.") % {"number": alone[0] + 1}
        raise _refusal("sides", message)

    unscored = _refusal("scores", _("Each match needs two scores, both finite numbers."))
    if scores.shape != sides.shape:
        raise unscored
    try:
        wholes, scale = scaled_array(scores)
    except (TypeError, ValueError):
        raise unscored from None

    if outcomes is None:
        outcomes = np.sign(wholes[:, 0] - wholes[:, 1]).astype(np.int8)
    outcomes = np.asarray(outcomes)
    if outcomes.shape != a.shape or not _whole_between(outcomes, -1, 1):
        raise _refusal("outcomes", _("Each match needs an outcome of 1, 0 or -1."))

    byes = np.zeros(size, dtype=np.intp) if byes is None else np.asarray(byes)
    if byes.shape != (size,) or not _whole_between(byes, 0, np.iinfo(np.int32).max):
        raise _refusal("byes", _("Each entrant needs a count of byes, 0 or more."))
    return Crosstable(size, a, b, outcomes.astype(np.int8), wholes, scale, byes.astype(np.intp), points)


def _whole_between(numbers: Wholes, low: int, high: int) -> bool:
    if not numbers.size:
        return True
    return numbers.dtype.kind in "iu" and low <= int(numbers.min()) and int(numbers.max()) <= high


def _refusal(argument: str, message: str) -> InputError:
    return InputError([Remark(f"invalid_{argument}", message, (argument,))])
