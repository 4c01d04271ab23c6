"""A large round robin's matches are found through its schedule, and all others through the indexes."""

from itertools import combinations

import numpy as np
import pytest
from django.db import connection
from django.db.models import Q

from engine.formats.round_robin import berger, berger_rows
from leagues.matches.models import Match, Schedule
from leagues.matches.selectors.searching import seating
from leagues.seasons.models import Place
from tests.cast import Season, sheet


@pytest.mark.parametrize("size", [*range(2, 14), 999, 1000])
def test_a_pair_is_found_in_the_berger_table_from_either_seat(size):
    a, b = berger(size).sides.T
    assert (berger_rows(size, a, b) == np.arange(len(a))).all()
    assert (berger_rows(size, b, a) == np.arange(len(a))).all()


def played(organiser, settings, **stage):
    settings.BATCH_SIZE = 2
    return Season(organiser, stages=[stage]).play(*(sheet(f"C{n}", hp=5 + 5 * n) for n in range(7)))


def found(*sides):
    places = (Place.objects.filter(pk__in=side) for side in sides)
    return set(Match.objects.filter(seating(*places)))


def check_every_seat():
    places = list(Place.objects.values_list("pk", flat=True))
    for place in places:
        assert found([place]) == set(Match.objects.filter(Q(a=place) | Q(b=place)))
    for pair in combinations(places, 2):
        assert found(pair[:1], pair[1:]) == set(Match.objects.filter(a__in=pair, b__in=pair))
    assert (found([]), found(places, []), found(places)) == (set(), set(), set(Match.objects.all()))


@pytest.mark.parametrize(
    ("stage", "has_a_schedule"),
    [
        ({}, True),
        ({"groups": 2}, True),
        ({"groups": 3, "grouping": "divisions"}, True),
        ({"rounds_per_matchday": 3}, False),
        ({"format": "swiss"}, False),
        ({"format": "double_elimination"}, False),
    ],
)
def test_matches_are_found_by_their_seats_in_every_format(organiser, settings, stage, has_a_schedule):
    played(organiser, settings, **stage)
    assert set(Match.objects.values_list("in_schedule", flat=True)) == {has_a_schedule}
    check_every_seat()


@pytest.mark.parametrize("limit", [1, 2])
def test_small_pages_of_an_entrys_matches_leave_none_out(organiser, settings, limit):
    season = played(organiser, settings)
    entry = season.lineup()["C3"]["entry"]

    def check(query=""):
        whole = season.listed(f"matches/?entry={entry}{query}")
        assert whole
        assert season.listed(f"matches/?entry={entry}{query}&limit={limit}") == whole

    for query in ("", "&round=6", "&outcome=win"):
        check(query)
    season.void()
    season.lock(confirm=True)
    check()
    check("&superseded=true")


def test_voided_matches_are_still_found_when_the_stage_is_seated_afresh(organiser, settings):
    season = played(organiser, settings)
    organiser.post(f"{season.path}stages/1/void/", {"reason": "A mistake."})
    season.enter_guests(sheet("Late"))
    organiser.patch(f"{season.path}stages/1/", {"groups": 2, "seeds": ["C6", "Late", "C2"]})
    season.lock(confirm=True)
    assert list(Schedule.objects.order_by("pk").values_list("size", flat=True)) == [21, 12]
    check_every_seat()


def test_no_search_by_seat_scans_the_table(organiser, settings):
    played(organiser, settings)
    if connection.vendor == "postgresql":
        connection.cursor().execute("SET LOCAL enable_seqscan = off")  # So few rows would be worth a scan.
    first, *others = Place.objects.values_list("pk", flat=True)
    for sides in ([[first]], [[first], others]):
        plan = Match.objects.filter(seating(*(Place.objects.filter(pk__in=s) for s in sides))).explain()
        assert "match_by_seat_" in plan
        assert "SCAN matches_match" not in plan
        assert "Seq Scan" not in plan
