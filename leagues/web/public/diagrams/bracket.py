"""A knockout's fixtures, filled in as far as it has been played."""

from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _

from engine.formats.brackets import Fixture, Part
from engine.formats.layout import Layout
from engine.formats.names import fixture_name
from engine.formats.seeding import NOBODY
from engine.stages import MatchName, Plan
from engine.stages.knockout import Knockout, resets
from engine.stages.traces import UNDECIDED
from leagues.matches.selectors.results import Entrant, GroupResults
from leagues.web.public.diagrams.match_cards import MatchCard, Side, card_at


@dataclass(frozen=True, slots=True)
class Box:
    name: MatchName
    card: MatchCard
    status: str
    """Why it has no match, if it has none."""
    feeders: int


@dataclass(frozen=True, slots=True)
class Tree:
    """One section of one part. If it is `cut`, earlier rounds lead to its first column."""

    title: str
    columns: list[list[Box]]
    cut: bool


class Drawing:
    def __init__(self, plan: Plan, results: GroupResults) -> None:
        self.results, self.bracket = results, plan.bracket(results.field.size)
        self.layout = Layout.of(self.bracket)
        course = Knockout(plan, results.field, results.rulings).trace(results.played)
        self._cells, rows = course.cells, np.flatnonzero(course.stands)
        pairs = results.played.pairs[rows]
        positions = zip(pairs.round.tolist(), pairs.slot.tolist(), strict=True)
        self._rows = dict(zip(positions, rows.tolist(), strict=True))
        crowned = (index for index, reached in course.reached.items() if reached.code == "champion")
        self.champion = next(
            (results.entrants[i] for i in crowned if not results.entrants[i].disqualified), None
        )

    def fixture(self, code: str) -> Fixture | None:
        return next((each for each in self.bracket.fixtures.values() if each.code == code), None)

    def tree(self, top: Fixture) -> Tree:
        columns = self.layout.section(top)
        title = _("Losers' side") if top.part is Part.LOSERS else _("Winners' side")
        return Tree(
            title if self.bracket.double else "",
            [[self.box(fixture) for fixture in column] for column in columns],
            bool(self.layout.feeders(columns[0][0])),
        )

    def run_of(self, entrant: Entrant) -> list[Box]:
        """Each fixture that the entrant has reached, in order."""
        reached = [each for each in self.bracket.fixtures.values() if entrant.index in self._seats(each)]
        return [self.box(each) for each in sorted(reached, key=lambda each: each.round) if self._needed(each)]

    def box(self, fixture: Fixture) -> Box:
        name, feeders = fixture_name(self.bracket, fixture), len(self.layout.feeders(fixture))
        seats, winner = self._seats(fixture), self._cells[fixture.winner]
        if (row := self._rows.get((fixture.round, fixture.slot))) is not None:
            card = card_at(self.results, row)
            # In the order of the lines that lead here, which is not always that of the seats.
            if self.results.played.pairs.sides[row, 0] != seats[0]:
                card.sides.reverse()
            return Box(name, card, "", feeders)
        if not self._needed(fixture):
            return Box(name, MatchCard([]), _("Not needed"), feeders)
        if NOBODY in seats:
            status = _("Bye") if winner != NOBODY else _("No match")
        elif winner != UNDECIDED:
            status = _("Walkover")
        else:
            status = _("If needed") if fixture.is_reset and UNDECIDED in seats else _("To be played")
        sides = [self._side(cell, winner) for cell in fixture.feeds if self._cells[cell] != NOBODY]
        return Box(name, MatchCard(sides), status, feeders)

    def _seats(self, fixture: Fixture) -> list[int]:
        return [self._cells[cell] for cell in fixture.feeds]

    def _needed(self, fixture: Fixture) -> bool:
        """All are, but a reset after a grand final that has settled the stage."""
        if not fixture.is_reset or UNDECIDED in self._seats(fixture):
            return True
        return resets(self.bracket, fixture, self._cells, self.results.rulings.disqualified)

    def _side(self, cell: int, winner: int) -> Side:
        if (index := self._cells[cell]) != UNDECIDED:
            return Side(self.results.entrants[index], won=index == winner)
        source = self.layout.sources[cell]
        words = _("Winner of %(match)s") if cell == source.winner else _("Loser of %(match)s")
        return Side(None, note=words % {"match": source.code})
