"""Names are compared as they are seen, and a player's is never an e-mail address."""

import json

import pytest

from engine.text.remarks import InputError
from flipflop.league_files import store_league
from leagues.names import find_named, keys_with_twins, name_key
from leagues.seasons.models import League
from tests.cast import PASSWORD, Season, faults, mech_season, sheet, squads
from tests.leagues.web.organiser.conftest import Clerk

UNSEEN = ["\u200b", "\u00ad", "\u034f", "\u115f", "\u3164", "\uffa0", "\ufe0f", "\U000e0100"]
EMOJI = [
    "👨\u200d👩\u200d👧",
    "❤\ufe0f",
    "1\ufe0f\u20e3",
    "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
]
ADDRESS = "aoi@example.org"


@pytest.mark.parametrize("unseen", UNSEEN, ids=ascii)
def test_what_cannot_be_seen_makes_no_other_name(unseen):
    assert name_key(f"Re{unseen}ne{unseen}\u0301e {unseen}") == name_key("RENÉE")


@pytest.mark.parametrize("name", ["\u3164", "\u115f \u1160", "\ufe0f", "\u2800"], ids=ascii)
def test_a_name_that_shows_as_nothing_is_refused_everywhere(organiser, name):
    season, mechs = Season(organiser), mech_season(organiser, slug="mechs")
    refusals = {
        "/sheet/name": season.enter(organiser, sheet(name), 400),
        "/guest": organiser.post(f"{season.path}entries/", {"sheet": sheet("Ash"), "guest": name}, 400),
        "/name": organiser.patch(season.path, {"name": name}, 400),
        "/stages/0/name": organiser.post(
            "leagues/", {"slug": "a", "name": "A", "stages": [{"name": name}]}, 400
        ),
    }
    for location, problem in refusals.items():
        assert faults(problem) == [("invisible_name", location)]
    assert mechs.enter(organiser, squads(1)[0] | {"name": name}, 400)["errors"][0]["code"] == "invisible_name"
    organiser.post("me/characters/", {"sheet": sheet(name)}, 400)
    assert "shows as nothing" in Clerk(organiser).console("stages/1/").press("Save", name=name).error("name")


def test_a_league_file_is_told_of_both_faults(db):
    entries = [{"sheet": sheet(name)} for name in ("Laura", "Lau\u200bra", "\u3164")]
    with pytest.raises(InputError) as caught:
        store_league(json.dumps({"name": "Cup", "stages": [{}], "entries": entries}))
    told = [(problem.code, problem.location[1]) for problem in caught.value.problems]
    assert told == [("name_taken", 1), ("invisible_name", 2)]
    assert not League.objects.exists()


def test_emoji_are_names_and_are_stored_whole(organiser):
    season = Season(organiser, name=EMOJI[0], stages=[{"name": EMOJI[1]}]).play(*map(sheet, EMOJI))
    entries = organiser.all(f"{season.path}entries/")
    assert [(entry["name"], entry["player"]) for entry in entries] == [(each, each) for each in EMOJI]
    assert (season.created["name"], season.stage()["name"]) == tuple(EMOJI[:2])


@pytest.mark.parametrize(
    ("username", "code"),
    [("own\u3164er", "username_taken"), ("\u3164", "invalid_username"), (ADDRESS, "invalid_username")],
)
def test_a_username_can_be_seen_told_apart_and_shown(stranger, owner, username, code):
    reply = stranger.client.post("/api/v1/players/", {"username": username, "password": PASSWORD})
    assert faults(reply.json()) == [(code, "/username")]


def test_an_address_is_a_guests_name_by_no_way_in(organiser):
    season, text = Season(organiser), json.dumps(sheet("Ash"))
    problem = organiser.post(f"{season.path}entries/", {"sheet": text, "guest": ADDRESS}, 400)
    assert faults(problem) == [("address_as_name", "/guest")]
    clerk = Clerk(organiser).console("entries/guest/").press("Seal", guest=f"Aoi ({ADDRESS})", sheet=text)
    assert "e-mail address" in clerk.error("guest")
    with pytest.raises(InputError, match=r"entries #1 player: .* e-mail address"):
        store_league(
            json.dumps({"name": "A", "stages": [{}], "entries": [{"player": ADDRESS, "sheet": text}]})
        )


def test_stored_names_that_compare_equal_keep_keys_of_their_own():
    names = ["Lau\u200bra", "Laura", "Lau\u200cra", "A\u200bsh", "As\u200bh", "\u3164", "\u3164\u3164"]
    keys = keys_with_twins(names)
    assert len(set(keys)) == len(names)
    assert (keys[1], keys[3]) == ("laura", "ash")
    known = {name: index for index, name in enumerate(names)}
    assert find_named([name.upper() for name in names], known) == list(range(len(names)))
