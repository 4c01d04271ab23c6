"""A group's results as a square in standings order: a window of cells, and a picture of the whole."""

from dataclasses import dataclass
from io import BytesIO

import numpy as np
from django.utils.translation import gettext as _
from PIL import Image

from engine.values import Integers
from leagues.matches.selectors.results import Entrant, GroupResults
from leagues.web.public.diagrams.match_cards import MatchCard, card_at

SHOWN_WHOLE = 32
WINDOW = 20
OVERVIEW_PIXELS = 280
"""The picture's width on the page. A click on it is reported in these."""

_HEATS = 3
# From the heaviest loss, through a draw, to the clearest win; then no result. Wins are the darker.
_PALETTE = ["#f08c2e", "#f7b06b", "#fcd5ab", "#f4f2ec", "#5ba3d0", "#2377b0", "#0a4a7a", "#80848f"]


@dataclass(frozen=True, slots=True)
class Line:
    """An entrant's row and column. `position` counts from 1."""

    entrant: Entrant
    position: int
    rank: int
    points: float


@dataclass(frozen=True, slots=True)
class Cell:
    """A match as the row's entrant sees it."""

    url: str
    kind: str
    heat: int
    figure: str
    label: str


class Crosstable:
    def __init__(self, results: GroupResults, lines: list[Line]) -> None:
        self.results, self.lines, self.size = results, lines, len(lines)
        self.span = self.size if self.size <= SHOWN_WHOLE else WINDOW
        self._positions = np.zeros(len(results.entrants), np.int16)
        self._positions[[line.entrant.index for line in lines]] = np.arange(self.size)
        scores = results.played.scores
        sample = scores[:: 1 + len(scores) // 5000]
        margins = np.abs(sample[:, 0] - sample[:, 1])
        # Thirds of this group's own margins, since games and house rules score on any scale.
        self._steps = np.quantile(margins[margins > 0], [1 / 3, 2 / 3]) if margins.any() else np.zeros(2)

    def start_around(self, position: int) -> int:
        """The first position of the window that has `position` nearest its middle."""
        return max(1, min(position - self.span // 2, self.size - self.span + 1))

    def position_of(self, entrant: Entrant) -> int:
        return int(self._positions[entrant.index]) + 1

    def window(self, top: int, left: int) -> list[tuple[Line, list[Cell | None]]]:
        """`span` rows and columns from those positions. An entrant has no cell against itself."""
        cells: list[list[Cell | None]] = [[None] * self.span for _line in range(self.span)]
        sides = self.results.played.pairs.sides
        down, across = self._positions - (top - 1), self._positions - (left - 1)
        in_rows, in_columns = ((offsets >= 0) & (offsets < self.span) for offsets in (down, across))
        for seat in (0, 1):
            rows = np.flatnonzero(in_rows[sides[:, seat]])
            rows = rows[in_columns[sides[rows, 1 - seat]]]
            for row, heat in zip(rows.tolist(), self._heats(rows).tolist(), strict=True):
                cell = _cell(card_at(self.results, row), seat, abs(heat))
                cells[down[sides[row, seat]]][across[sides[row, 1 - seat]]] = cell
        return list(zip(self.lines[top - 1 :], cells, strict=False))

    def picture(self) -> bytes:
        """A PNG. Where a pixel covers several matches, it has their mean colour."""
        heats, counts = self._heats(slice(None)), self.results.judged.counts
        a, b = self._positions[self.results.played.pairs.sides].T
        nothing = len(_PALETTE) - 1
        square = np.full((self.size, self.size), nothing, np.uint8)
        square[a, b] = np.where(counts, _HEATS + heats, nothing)
        square[b, a] = np.where(counts, _HEATS - heats, nothing)
        image = Image.fromarray(square)
        image.putpalette(bytes.fromhex("".join(colour[1:] for colour in _PALETTE)))
        image = image.convert("RGB").resize((2 * OVERVIEW_PIXELS,) * 2, Image.Resampling.BOX)
        png = BytesIO()
        image.quantize(64, Image.Quantize.FASTOCTREE).save(png, "PNG")
        return png.getvalue()

    def _heats(self, rows: Integers | slice) -> Integers:
        """From -3 to 3, for the first seat. A ruled result owes nothing to the scores, so it is faint."""
        scores, judged = self.results.played.scores[rows], self.results.judged
        margins = np.abs(scores[:, 0] - scores[:, 1]) * (judged.reasons[rows] == 0)
        heats = 1 + (margins > self._steps[0]).astype(np.int8) + (margins > self._steps[1])
        return np.asarray(heats * judged.outcomes[rows])


def _cell(card: MatchCard, seat: int, heat: int) -> Cell:
    own, other = card.sides[seat], card.sides[1 - seat]
    margin = abs((own.score or 0) - (other.score or 0))
    if not card.counts:
        kind, figure, words = (
            "void",
            "\N{MULTIPLICATION SIGN}",
            _("%(name)s against %(opponent)s, %(scores)s, is not counted."),
        )
    elif own.won:
        kind, figure, words = "win", f"+{margin}", _("%(name)s beat %(opponent)s, %(scores)s.")
    elif other.won:
        kind, figure, words = (
            "loss",
            f"\N{MINUS SIGN}{margin}",
            _("%(name)s lost to %(opponent)s, %(scores)s."),
        )
    else:
        kind, figure, words = "draw", "=", _("%(name)s drew with %(opponent)s, %(scores)s.")
    assert own.entrant is not None
    assert other.entrant is not None
    scores = f"{own.score} : {other.score}"
    label = words % {"name": own.entrant.name, "opponent": other.entrant.name, "scores": scores}
    if card.reason:
        label += f" {card.reason.sentence}"
        figure = f"{figure[0]}*" if card.counts else figure
    return Cell(card.url, kind, heat, figure, label)
