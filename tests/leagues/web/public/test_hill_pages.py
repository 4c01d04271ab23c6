"""A hill on the site, in its news and in a league file."""

from pathlib import Path

import pytest
import yaml

from engine.text.remarks import InputError
from flipflop.cli.season import play_out
from flipflop.league_files import store_league
from leagues.lab.services import start_gauntlet
from leagues.notifications.audiences import AUDIENCES
from leagues.notifications.kinds import WORDS
from leagues.seasons.models import League, Stage
from leagues.seasons.selectors.hill import hill_now, repeats_of, told
from leagues.seasons.services import hill as upkeep
from leagues.web.public.hill import picture_of
from tests.hills import Hill, fighter
from tests.leagues.seasons.test_claims import browser
from tests.leagues.web.reading import soup

EXAMPLE = yaml.safe_load((Path(__file__).parents[4] / "examples/hill.yaml").read_text(encoding="utf-8"))


@pytest.fixture
def hill(organiser):
    return Hill(organiser).challenge("Elm", 18).challenge("Cedar", 30)


def texts(page, selector):
    return [" ".join(each.text.split()) for each in page.select(selector)]


def test_the_leagues_page_shows_the_hill_and_who_knocked_whom_off(hill, client):
    page = soup(client.get("/leagues/cup/"))
    assert texts(page, "#hill tbody tr") == ["1 Cedar 1", "2 Ash 3", "3 Elm 2"]
    assert texts(page, "#longest-reign") == ["Ash · 2 repeats in a row"]
    assert "Cedar knocked Birch off, at age 2." in texts(page, ".repeats p")
    assert page.select_one("#challenge")["href"] == "/workshop/?league=cup"
    assert "Open for entry" in texts(soup(client.get("/")), ".league-card .tag")


def test_a_challenges_result_offers_another_try(hill, client):
    assert (
        soup(client.get("/leagues/cup/stages/3/")).select_one("#challenge")["href"] == "/workshop/?league=cup"
    )


def test_the_picture_has_a_line_for_each_stay(hill):
    league = League.objects.get()
    lines = picture_of(told(league, list(repeats_of(league)))).lines
    assert [(line.entry.name, line.points, line.falls) for line in lines] == [
        ("Ash", [(0, 12), (50, 12), (100, 37)], False),
        ("Birch", [(0, 37), (50, 62), (100, 87)], True),
        ("Cedar", [(0, 62), (50, 87)], True),
        ("Elm", [(50, 37), (100, 62)], False),
        ("Cedar", [(100, 12)], False),
    ]


def test_every_page_of_a_past_repeat_still_opens(organiser, monkeypatch):
    monkeypatch.setattr(upkeep, "RECENT_REPEATS", 2)
    hill = Hill(organiser)
    for strength in range(1, 6):
        hill.challenge(f"Weed {strength}", strength)
    weed, match = hill.entries["Weed 1"]["id"], hill.rows("matches", 2)[0]["id"]
    paths = [f"stages/2/{part}" for part in ("", "matches/", "crosstable/", "statistics/", "forum/")]
    paths += ["hill/", "overall/", "overall/forum/", "audit/", "audit/matches/", "rules/?stage=2"]
    paths += [f"entries/{each}/" for each in (weed, hill.entries["Ash"]["id"])]
    paths += [
        "console/",
        "console/stages/2/rulings/",
        "console/stages/7/readiness/",
        "audit/reverifications/",
    ]
    paths = [
        *(f"/leagues/cup/{path}" for path in paths),
        f"/matches/{match}/",
        f"/my/leagues/cup/entries/{weed}/",
    ]
    pages = browser(organiser)
    assert dict.fromkeys(paths, 200) == {path: pages.get(path).status_code for path in paths}
    assert "Stage 2" in texts(soup(pages.get(f"/leagues/cup/entries/{weed}/")), "h2 a")
    assert "damaged" not in soup(pages.get("/leagues/cup/audit/?stage=2")).text


def test_the_workshop_and_the_gauntlet_meet_only_todays_holders(hill, rival):
    page = soup(browser(rival).get("/workshop/?league=cup"))
    assert texts(page, ".sparring-results span > b") == ["Cedar", "Ash", "Elm"]
    job = start_gauntlet(actor=rival.actor, sheet=fighter("Try", 3), stage=Stage.objects.get(number=3))
    assert (sorted(job.field["names"]), job.request["coming_stage"]) == (["Ash", "Cedar", "Elm"], 4)


def test_a_hill_that_plays_at_once_writes_only_to_those_concerned(organiser, owner, rival):
    hill = Hill(organiser, {"take": 1}, lock_on_challenge=True)
    hill.enter(owner, fighter("Elm", 30))
    hill.play().challenge("Fir", 2).enter(rival, fighter("Gum", 40))
    league, finished = hill.play() and League.objects.get(), AUDIENCES["stage.finished"]["stage.finished"]
    readers = [finished(league, {"stage": number}) for number in (2, 3, 4)]
    assert readers == [{owner.player.pk}, set(), {owner.player.pk, rival.player.pk}]
    assert AUDIENCES["stage.opened"]["stage.opened"](league, {"stage": 5}) == set()
    assert "Elm is off the hill." in WORDS["stage.finished"](league, {"stage": 4}, owner.player).lines[-1]


def test_a_file_plays_a_repeat_for_each_challenger(transactional_db):
    stored = store_league(yaml.safe_dump(EXAMPLE))
    now = hill_now(play_out(stored.league, stored.rulings, stored.challengers))
    assert (now.repeats, now.coming.state, [each.name for each in now.latest.repelled]) == (
        3,
        "open",
        ["Feather"],
    )


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"stages": [{}]}, "needs_hill"),
        ({"challengers": EXAMPLE["entries"][:1]}, "name_taken"),
        ({"challengers": [{"sheet": fighter("Giant", 50)}]}, "over_budget"),
    ],
)
def test_a_file_with_a_bad_challenger_stores_nothing(db, change, code):
    with pytest.raises(InputError) as refused:
        store_league(yaml.safe_dump(EXAMPLE | change))
    assert [(each.code, each.location[0]) for each in refused.value.problems] == [(code, "challengers")]
    assert not League.objects.exists()
