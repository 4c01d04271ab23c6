"""A group's results as a square in standings order: a window of cells, and a picture of the whole."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from io import BytesIO

import numpy as np
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from PIL import Image

from engine.values import Integers
from leagues.matches.selectors.results import Entrant, GroupResults

SHOWN_WHOLE = 32
WINDOW = 20
OVERVIEW_PIXELS = 280
"""The picture's width on the page. A click on it is reported in these."""

_ITSELF, _TO_COME = '<td class="itself"></td>', '<td class="to-come"></td>'
_KINDS = {
    1: ("win", "+"),
    -1: ("loss", "\N{MINUS SIGN}"),
    0: ("draw", "="),
    None: ("void", "\N{MULTIPLICATION SIGN}"),
}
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

    def window(self, top: int, left: int) -> list[tuple[Line, SafeString]]:
        """`span` rows and columns from those positions. The cells are HTML: there may be a thousand."""
        cells = [
            [_ITSELF if top + row == left + column else _TO_COME for column in range(self.span)]
            for row in range(self.span)
        ]
        sides = self.results.played.pairs.sides
        down, across = self._positions - (top - 1), self._positions - (left - 1)
        in_rows, in_columns = ((offsets >= 0) & (offsets < self.span) for offsets in (down, across))
        for seat in (0, 1):
            rows = np.flatnonzero(in_rows[sides[:, seat]])
            rows = rows[in_columns[sides[rows, 1 - seat]]]
            places = down[sides[rows, seat]].tolist(), across[sides[rows, 1 - seat]].tolist()
            for row, column, cell in zip(*places, self._cells(rows, seat), strict=True):
                cells[row][column] = cell
        return [
            (line, mark_safe("".join(row))) for line, row in zip(self.lines[top - 1 :], cells, strict=False)
        ]

    def _cells(self, rows: Integers, seat: int) -> Iterator[str]:
        """Those matches, as the entrant in that seat sees them."""
        results, judged, seats = self.results, self.results.judged, [seat, 1 - seat]
        matches, sentences = reverse("match", args=[0]).removesuffix("0/"), _sentences()
        names = {
            index: escape(results.entrants[index].name)
            for index in np.unique(results.played.pairs.sides[rows]).tolist()
        }
        columns = (
            rows,
            results.played.pairs.sides[rows][:, seats],
            results.played.scores[rows][:, seats],
            judged.outcomes[rows] * (-1 if seat else 1),
            judged.counts[rows],
            judged.reasons[rows],
            np.abs(self._heats(rows)),
        )
        for row, (own, other), (score, against), outcome, counts, is_ruled, heat in zip(
            *(each.tolist() for each in columns), strict=True
        ):
            kind, sign = _KINDS[outcome if counts else None]
            figure = f"{sign}{abs(score - against)}" if counts and outcome else sign
            label = sentences[kind] % {
                "name": names[own],
                "opponent": names[other],
                "scores": f"{score} : {against}",
            }
            if is_ruled and (reason := judged.reason(row)):
                label += f" {escape(reason.sentence)}"
                figure = f"{sign}*" if counts else figure
            yield (
                f'<td><a class="heat {kind} heat-{heat}" href="{matches}{results.ids[row]}/" '
                f'title="{label}" aria-label="{label}">{figure}</a></td>'
            )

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


def _sentences() -> dict[str, str]:
    sentences = {
        "win": _("%(name)s beat %(opponent)s, %(scores)s."),
        "loss": _("%(name)s lost to %(opponent)s, %(scores)s."),
        "draw": _("%(name)s drew with %(opponent)s, %(scores)s."),
        "void": _("%(name)s against %(opponent)s, %(scores)s, is not counted."),
    }
    return {kind: escape(sentence) for kind, sentence in sentences.items()}
