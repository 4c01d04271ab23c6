"""A player's page, by the API and on the site."""

import pytest
from django.test import Client

from tests.cast import PASSWORD, Season, ladder, sheet
from tests.leagues.seasons.test_claims import browser
from tests.leagues.web.reading import soup

OWNER = "players/owner/"


def duel(organiser, owner, rival, slug="cup", hp=40, **settings):
    """The owner's Ash, the rival's Birch and two guests. With 40 HP, Ash beats them all."""
    season = Season(organiser, slug, **settings)
    for person, entry in ((owner, sheet("Ash", hp=hp)), (rival, sheet("Birch", hp=30))):
        organiser.post(f"{season.path}invitations/", {"username": person.player.username})
        season.entry = season.enter(person, entry)
    return season.play(*ladder("CD"))


def record(career, key="record"):
    return [career[key][each] for each in ("wins", "draws", "losses")]


def test_it_gathers_titles_characters_finishes_and_the_record(organiser, owner, rival, stranger):
    duel(organiser, owner, rival)
    duel(organiser, owner, rival, "plate", hp=25)
    Season(organiser, "next").enter(owner, sheet("Sapling"))
    career = stranger.get(OWNER)
    assert (record(career), career["head_to_head"]) == ([5, 0, 1], None)
    assert [(each["league"], each["name"]) for each in career["titles"]] == [("cup", "Ash")]
    assert [each["league"] for each in career["characters"]] == ["next", "plate", "cup"]
    assert [(each["league"], each["rank"], each["of"]) for each in career["finishes"]] == [
        ("plate", 2, 4),
        ("cup", 1, 4),
    ]
    assert stranger.all(f"{OWNER}finishes/?limit=1") == career["finishes"]
    assert (record(rival.get(OWNER), "head_to_head"), owner.get(OWNER)["head_to_head"]) == ([1, 0, 1], None)


def test_a_private_league_counts_only_for_those_who_may_see_it(organiser, owner, rival, stranger):
    season = duel(organiser, owner, rival, "inner", visibility="private")
    nothing = {"titles": [], "characters": [], "finishes": []}
    assert stranger.get(OWNER).items() >= nothing.items()
    assert (record(stranger.get(OWNER)), record(rival.get(OWNER))) == ([0, 0, 0], [3, 0, 0])
    assert "nner" not in soup(Client().get("/players/owner/")).main.text
    organiser.post(f"{season.path}bars/", {"username": "rival", "reason": "Rude."})
    assert record(rival.get(OWNER), "head_to_head") == [0, 0, 0]


def test_rulings_and_voids_show_at_once(organiser, owner, rival):
    season = duel(organiser, owner, rival)
    season.rule("overrule", between=["Ash", "Birch"], winner="Birch")
    career = rival.get(OWNER)
    assert (record(career), record(career, "head_to_head"), career["titles"]) == ([2, 0, 1], [0, 0, 1], [])
    season.rule("disqualify", entry="Birch", penalty="strike")
    assert record(rival.get(OWNER), "head_to_head") == [0, 0, 0]
    season.void()
    career = rival.get(OWNER)
    assert (record(career), career["head_to_head"]["latest"], career["finishes"]) == ([0, 0, 0], [], [])
    season.play()
    assert record(rival.get(OWNER), "head_to_head") == [1, 0, 0]


def test_a_stage_under_way_counts_in_the_record_and_a_voided_matchday_does_not(organiser, owner, rival):
    season = duel(organiser, owner, rival, stages=[{"rounds_per_matchday": 1}]).play()
    career = rival.get(OWNER)
    assert (record(career), record(career, "head_to_head"), career["finishes"]) == ([2, 0, 0], [1, 0, 0], [])
    season.void()
    career = rival.get(OWNER)
    assert (record(career), record(career, "head_to_head")) == ([1, 0, 0], [0, 0, 0])


@pytest.mark.parametrize("how", ["hidden", "deleted"])
def test_a_page_that_is_gone_looks_like_one_that_never_was(organiser, owner, rival, how):
    duel(organiser, owner, rival)
    assert soup(Client().get("/leagues/cup/stages/1/")).select("a[href='/players/owner/']")
    if how == "hidden":
        assert owner.put("me/page/", {"hidden": True}) == {"hidden": True}
        assert record(owner.get(OWNER)) == [3, 0, 0]
    else:
        owner.post("me/delete/", {"password": PASSWORD})
    assert rival.get(OWNER, 404)["code"] == rival.get("players/nobody/", 404)["code"]
    rival.get(f"{OWNER}finishes/", 404)
    assert Client().get("/players/owner/").status_code == 404
    assert not soup(Client().get("/leagues/cup/stages/1/")).select("a[href='/players/owner/']")


def test_the_page_draws_the_finishes_and_says_who_leads(organiser, owner, rival):
    duel(organiser, owner, rival)
    duel(organiser, owner, rival, "plate", hp=10)
    duel(organiser, owner, rival, "shield", hp=25)
    page = soup(browser(rival).get("/players/OWNER/"))
    assert page.select_one("polyline")["points"].split() == ["0,0", "50,33", "100,33"]
    assert page.select_one("#head-to-head .tally").text == "You have won 2, and owner 1. Draws: 0."


@pytest.mark.parametrize("step", [1, -1], ids=["best first", "best last"])
def test_a_characters_page_has_its_notable_matches(organiser, step):
    season = Season(organiser).play(*ladder(["Ash", "Birch", "C", "D"])[::step])
    page = soup(Client().get(f"/leagues/cup/entries/{season.lineup()['Birch']['entry']}/"))
    rows = [
        (row.h3.contents[0].strip(), {seat.bdi.text for seat in row.select(".seat")})
        for row in page.select("#notable li")
    ]
    assert rows == [
        ("Best opponent beaten", {"Birch", "C"}),
        ("Biggest win", {"Birch", "D"}),
        ("Narrowest loss", {"Birch", "Ash"}),
    ]
