"""What a win, a draw and a loss are worth."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from engine.standings.exact import scaled
from engine.text.i18n import gettext as _
from engine.text.remarks import InputError, Remark

DEFAULT_POINTS = (3, 1, 0)


class Points(NamedTuple):
    """Each award times `scale`, which makes all three whole."""

    win: int
    draw: int
    loss: int
    scale: int

    def earned(self, wins: int, draws: int, losses: int) -> int:
        return wins * self.win + draws * self.draw + losses * self.loss


def read_points(points: object) -> Points:
    """Raises `InputError` unless `points` is three finite numbers: for a win, a draw and a loss."""
    if isinstance(points, Sequence):
        with suppress(ValueError):
            (win, draw, loss), scale = scaled(points)
            return Points(win, draw, loss, scale)
    message = _("Give the points as three numbers, for a win, a draw and a loss, such as 3, 1, 0.")
    raise InputError([Remark("invalid_points", message, ("points",))])
