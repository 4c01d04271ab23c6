"""Laying a bracket out in columns, and cutting a large one into sections that fit a page."""

from dataclasses import dataclass

from engine.formats.brackets import Bracket, Fixture, Part

MOST_DRAWN_WHOLE = 65  # The winners' part of 64 lines, with a grand final and its reset.
TALLEST_CUT = 8

Columns = list[list[Fixture]]


@dataclass(frozen=True, slots=True)
class Layout:
    """Each part is a tree that the winners climb. The grand final goes on from the winners' part."""

    bracket: Bracket
    sources: dict[int, Fixture]
    """By cell, the fixture whose winner or loser fills it."""

    @classmethod
    def of(cls, bracket: Bracket) -> "Layout":
        fixtures = bracket.fixtures.values()
        return cls(bracket, {cell: each for each in fixtures for cell in (each.winner, each.loser)})

    def tops(self) -> list[Fixture]:
        """The last fixture of each tree, the one that can decide the champion first."""
        last = {_tree(fixture): fixture for fixture in self.bracket.fixtures.values()}
        return list(last.values())

    def feeders(self, fixture: Fixture) -> list[Fixture]:
        """Those of its own tree whose winners come to it."""
        sources = [(cell, self.sources[cell]) for cell in fixture.feeds if cell in self.sources]
        return [each for cell, each in sources if cell == each.winner and _tree(each) is _tree(fixture)]

    def section(self, top: Fixture) -> Columns:
        """What leads to `top`, earliest round first. Each column is as tall as the next, or twice as tall.

        If that is too much, only its last rounds; each fixture of the first column then tops another section.
        """
        columns = [[top]]
        while before := [feeder for fixture in columns[0] for feeder in self.feeders(fixture)]:
            columns.insert(0, before)
            if sum(map(len, columns)) > MOST_DRAWN_WHOLE:
                return [column for column in columns if len(column) <= TALLEST_CUT]
        return columns

    def way_to(self, fixture: Fixture) -> list[Fixture]:
        """The tops of the sections from its tree's top down to the first that shows `fixture`."""
        onward = {cell: each for each in self.bracket.fixtures.values() for cell in each.feeds}
        climb = [fixture]
        while (later := onward.get(climb[-1].winner)) and _tree(later) is _tree(fixture):
            climb.append(later)
        way = [climb[-1]]
        while (lowest := climb.index(way[-1]) - len(self.section(way[-1])) + 1) > 0:
            way.append(climb[lowest])
        return way


def _tree(fixture: Fixture) -> Part:
    return Part.WINNERS if fixture.part is Part.GRAND_FINAL else fixture.part
