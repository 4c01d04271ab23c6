import pytest

from engine.formats.brackets import double_elimination, single_elimination
from engine.formats.layout import MOST_DRAWN_WHOLE, Layout

BRACKETS = [
    make(width, extra)
    for make in (single_elimination, double_elimination)
    for width in (2, 4, 64, 128, 1024)
    for extra in (False, True)
]


def sections(layout, top, way=()):
    columns = layout.section(top)
    yield [*way, top], columns
    for first in columns[0]:
        if layout.feeders(first):
            yield from sections(layout, first, (*way, top))


@pytest.mark.parametrize("bracket", BRACKETS)
def test_sections_fit_a_page_and_between_them_show_every_fixture(bracket):
    layout, shown = Layout.of(bracket), set()
    for top in layout.tops():
        for way, columns in sections(layout, top):
            assert sum(map(len, columns)) <= MOST_DRAWN_WHOLE
            # The lines are drawn on the understanding that a column's fixtures all have as many feeders.
            assert all(len({len(layout.feeders(each)) for each in column}) == 1 for column in columns)
            assert layout.way_to(columns[0][-1]) == way
            shown.update(*columns)
    assert shown == set(bracket.fixtures.values())


def test_the_grand_final_follows_the_winners_side_and_the_losers_side_stands_apart():
    layout = Layout.of(double_elimination(4, True))
    codes = [[[each.code for each in column] for column in layout.section(top)] for top in layout.tops()]
    assert codes == [[["W1.1", "W1.2"], ["W2.1"], ["GF1.1"], ["GF2.1"]], [["L1.1"], ["L2.1"]]]
