"""Levels carry into a series' next season only if its organiser chooses."""

from copy import copy

import pytest

from flipflop.league_files import store_league
from leagues.seasons.models import Entry
from tests.cast import Season, faults, sheet
from tests.leagues.seasons.test_claims import browser
from tests.leagues.web.reading import soup
from tests.proving import found, verified


@pytest.fixture
def spring(organiser, owner):
    season = Season(organiser)
    season.enter(owner, sheet("Ash"))
    return season.play(sheet("Birch", hp=10))


def next_season(last, slug="summer", **settings):
    last.organiser.post(f"{last.path}copy/", {"slug": slug, **settings})
    season = copy(last)
    season.slug, season.path = slug, f"leagues/{slug}/"
    return season


def unearned(season, person, level, name="Ash"):
    return faults(season.enter(person, sheet(name, level=level), 400))[0][0] == "level_not_earned"


def test_by_default_they_do_not_even_if_the_last_season_carried_them(spring, owner):
    assert unearned(next_season(spring), owner, 2)
    assert unearned(next_season(next_season(spring, "autumn", carry_levels=True), "winter"), owner, 2)


def test_a_returning_character_keeps_its_uses_and_may_change_its_build(spring, owner, rival):
    summer = next_season(spring, carry_levels=True)
    assert unearned(summer, owner, 3)
    assert unearned(summer, rival, 2, "Cedar")
    entry = summer.enter(owner, sheet("Ash", level=2, hp=5))
    summer.submit(owner, entry, sheet("Ash", level=2, hp=30))
    assert summer.play(sheet("Birch", level=2)).lineup()["Ash"]["sheet"]["skills"][0]["level"] == 2
    assert summer.usage(entry)["attack"]["uses"] == 2
    assert "carried in from the last season" in verified(summer).taken_on_trust()[0]
    next_season(summer, "autumn", carry_levels=True).enter(owner, sheet("Ash", level=3))


def test_automatic_levels_apply_from_the_first_lock(spring):
    summer = next_season(spring, carry_levels=True, levels="automatic").play(sheet("Birch"), sheet("New"))
    assert [place["sheet"]["skills"][0]["level"] for place in summer.lineup().values()] == [2, 1]
    assert verified(summer)


def test_a_character_brings_them_only_once(spring, owner):
    summer = next_season(spring, carry_levels=True, entries_per_player=2)
    summer.submit(owner, summer.enter(owner, sheet("Ash")), sheet("Alder", level=2))
    assert unearned(summer, owner, 2)


def test_nothing_passes_from_a_private_season_to_a_public_one(spring, owner):
    spring.organiser.patch(spring.path, {"visibility": "private"})
    assert unearned(next_season(spring, carry_levels=True, visibility="public"), owner, 2)


def test_nor_does_it_once_the_copy_is_made_public(spring, owner):
    organiser = spring.organiser
    organiser.patch(spring.path, {"visibility": "private"})
    summer = next_season(spring, carry_levels=True)
    summer.enter(owner, sheet("Ash"))
    assert organiser.patch(summer.path, {"visibility": "public"}, 409)["code"] == "carries_private_sheets"
    for season in (spring, summer):
        organiser.patch(season.path, {"visibility": "public"})


def test_its_exported_file_can_be_run(spring):
    summer = next_season(spring, carry_levels=True).play(sheet("Birch", level=2), sheet("New"))
    file = summer.organiser.client.get(f"/api/v1/{summer.path}exports/league.yaml").getvalue()
    assert store_league(file.decode()).league.entries.count() == 2


def test_the_choice_is_fixed_once_anyone_has_entered(spring, owner):
    summer = next_season(spring)
    summer.organiser.patch(summer.path, {"carry_levels": True})
    summer.enter(owner, sheet("Ash"))
    assert summer.organiser.patch(summer.path, {"carry_levels": False}, 409)["code"] == "has_entries"


def test_uses_that_the_trail_did_not_record_are_found(spring):
    summer = next_season(spring, carry_levels=True).play(sheet("Birch"), sheet("New"))
    Entry.objects.filter(name="New").update(brought=Entry.objects.filter(name="Birch").last().brought)
    assert "entry_differs" in found(summer)


def test_the_console_offers_it_and_one_press_returns_with_the_levels(spring, organiser, owner):
    summer = next_season(spring, carry_levels=True)
    summer.enter(owner, sheet("Ash", level=2))
    summer.play(sheet("Birch"))
    body = {"name": "Autumn", "slug": "autumn", "carry_levels": "on"}
    assert browser(organiser).post("/leagues/summer/console/copy/", body).status_code == 302
    offered = soup(browser(owner).get("/leagues/autumn/")).select_one("[name=sheet]")["value"]
    assert '"level": 2' in offered
