"""The parts of the busiest pages that are made without a template or a query."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from leagues.players.actors import STRANGER
from leagues.seasons.selectors.directory import Phase, directory, present_stage
from leagues.seasons.selectors.leagues import get_league
from leagues.web.public.calls import call_to_enter
from tests.cast import Season, sheet

WEEKLY = {"rounds_per_matchday": 1}


def test_nothing_typed_is_markup_in_a_table(organiser, client, unrated):
    season = Season(organiser, stages=[{}, {"take": 2, **WEEKLY}, {}])
    entries = [
        organiser.post(
            f"{season.path}entries/", {"sheet": sheet(f'"><zz>{n}', hp=20 - 5 * n), "guest": f"<zz>g{n}"}
        )
        for n in range(4)
    ]
    season.play()
    organiser.delete(f"{season.path}entries/{entries[0]['id']}/")  # So another goes on in its place.
    for path in ("", "overall/", "entries/", "stages/1/", "stages/1/crosstable/"):
        page = client.get(f"/leagues/cup/{path}").text
        assert "&lt;zz&gt;1" in page
        assert "<zz>" not in page
    assert "in place of &quot;&gt;&lt;zz&gt;0" in client.get("/leagues/cup/stages/1/").text


@pytest.mark.parametrize(
    ("stages", "settings"),
    [
        ([{"deadline": "P1D"}, {}], {}),
        ([{}, {"take": 2}], {"capacity": 4}),
        ([WEEKLY], {}),
        ([{"format": "swiss", "rounds": 2, **WEEKLY}], {}),
        ([{"repeat": True, "take": 2}], {}),
    ],
)
def test_a_page_calls_for_entries_when_the_directory_lists_it_as_open(organiser, unrated, stages, settings):
    season, answers = Season(organiser, stages=stages, **settings), set()

    def compare():
        for later in (0, 2):
            with time_machine.travel(timezone.now() + timedelta(days=later)):
                calls = call_to_enter(present_stage(get_league(STRANGER, "cup")))["takes_entries"]
                assert calls == (directory(STRANGER).get().phase == Phase.OPEN)
                answers.add(calls)

    compare()
    season.enter_guests(*(sheet(name) for name in "ABCD"))
    compare()
    season.play()
    compare()
    organiser.patch(season.path, {"entry_open": False})
    compare()
    assert answers == {True, False}
