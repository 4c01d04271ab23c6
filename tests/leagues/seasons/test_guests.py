"""Two guests of one name are one person only if an organiser says so, and a name can be corrected."""

import json
import random

import pytest

from engine.text.remarks import InputError
from flipflop.league_files import store_league
from leagues.exports.league_files import league_file
from leagues.seasons.models import Entry, League
from tests.cast import Person, Season, faults, ladder, sheet
from tests.leagues.rosters.test_importing import actions, claim, roster, send
from tests.leagues.web.organiser.conftest import Clerk
from tests.proving import verified

pytestmark = pytest.mark.usefixtures("db", "no_ratings")

PAIRS = [("佐藤", "佐藤"), ("Kenji", "KENJI")]


def add(season, player, character, status=201, query="", **keys):
    body = {"sheet": sheet(character) if isinstance(character, str) else character, "guest": player, **keys}
    return season.organiser.post(f"{season.path}entries/{query}", body, status)


def rename(season, entry, name, status=200, **keys):
    path = f"{season.path}entries/{entry['id']}/rename-guest/"
    return season.organiser.post(path, {"guest": name, **keys}, status)


def links(season):
    return season.organiser.post(f"{season.path}claim-links/", {"renew": True})["links"]


def people(season):
    """Each guest's characters, as their claim link would hand them over."""
    return [link["characters"] for link in links(season)]


def void(season, number=1):
    return sorted("".join(sorted([m["a"], m["b"]])) for m in season.rows("matches", number) if m["verdict"])


def groups(league):
    found = {}
    for entry in league.entries.order_by("pk"):
        found.setdefault(entry.owner_key, []).append(entry.name)
    return list(found.values())


def stored(*entries, **settings):
    listed = [{"sheet": sheet(name), **keys} for name, keys in zip("ABC", entries, strict=False)]
    return store_league(json.dumps({"name": "File", "stages": [{}], "entries": listed, **settings})).league


@pytest.mark.parametrize("limit", [1, 2])
@pytest.mark.parametrize(("first", "second"), PAIRS)
def test_a_second_guest_of_one_name_is_asked_about(organiser, first, second, limit):
    season = Season(organiser, entries_per_player=limit)
    add(season, first, "A")
    for query in ("", "?dry_run=1"):
        problem = add(season, second, "B", 409, query)
        assert faults(problem) == [("shared_name", "/same_player")]
        assert f"'{first}' has 'A' already" in problem["detail"]
    assert Entry.objects.count() == 1


@pytest.mark.parametrize(
    ("same", "claimed", "unscored"), [(True, [["A", "B"]], ["AB"]), (False, [["A"], ["B"]], [])]
)
def test_the_answer_decides_the_match_and_the_claim_links(organiser, same, claimed, unscored):
    season = Season(organiser)
    add(season, "佐藤", "A"), add(season, "佐藤", "B", same_player=same)
    assert (people(season), void(season.play())) == (claimed, unscored)
    assert len({entry["guest_id"] for entry in organiser.all(f"{season.path}entries/")}) == len(claimed)
    assert verified(season)


def test_a_name_that_two_guests_have_picks_out_neither(organiser):
    season = Season(organiser)
    add(season, "佐藤", "A"), add(season, "佐藤", "B", same_player=False)
    assert add(season, "佐藤", "C", 409, same_player=True)["code"] == "several_namesakes"


@pytest.mark.parametrize(("first", "second"), PAIRS)
def test_a_roster_names_the_rows_and_asks_only_once(organiser, first, second):
    season = Season(organiser)
    file = roster((first, sheet("A")), ("Ren", sheet("B")), (second, sheet("C")))
    problem = send(organiser, file, status=400)
    assert faults(problem) == [("shared_name", "/rows/4")]
    assert "rows 2, 4" in problem["detail"]
    assert not Entry.objects.exists()
    send(organiser, file, f"?different_players={second}")
    assert people(season) == [["A"], ["B"], ["C"]]
    assert actions(send(organiser, file)) == ["keep"] * 3


def test_a_roster_takes_an_answer_for_one_name_and_another_for_the_rest(organiser):
    season = Season(organiser)
    add(season, "Aoi", "A")
    file = roster(*zip(["aoi", "Ren", "Ren", "Sora", "Sora"], map(sheet, "BCDEF"), strict=True))
    assert [at for _code, at in faults(send(organiser, file, status=400))] == [
        "/rows/2",
        "/rows/4",
        "/rows/6",
    ]
    both = send(organiser, file, "?same_player=Ren&different_players=REN", 400)
    assert faults(both) == [("contradictory_answers", "/different_players")]
    send(organiser, file, "?same_player=*&different_players=Ren%0ANobody")
    assert people(season) == [["A", "B"], ["C"], ["D"], ["E", "F"]]


def test_a_row_from_another_address_does_not_silently_replace_a_sheet(organiser):
    Season(organiser)
    rows = [("佐藤", "a@example.org", sheet("A")), ("佐藤", "b@example.org", sheet("A", hp=25))]
    file = roster(*rows, headings=("player", "email", "sheet"))
    problem = send(organiser, file, status=400)
    assert faults(problem) == [("shared_name", "/rows/3")]
    assert "example.org" not in json.dumps(problem)
    assert faults(send(organiser, file, "?different_players=*", 400)) == [("name_taken", "/rows/3")]
    assert actions(send(organiser, file, "?same_player=*")) == ["skip", "add"]


@pytest.mark.parametrize(("second", "limit"), [("Aoi", 1), ("AOI", 2)])
def test_a_league_file_is_refused_unless_a_repeated_name_is_plainly_meant(second, limit):
    with pytest.raises(InputError, match="entries #2 same_player: A guest called 'Aoi' has 'A'"):
        stored({"player": "Aoi"}, {"player": second}, entries_per_player=limit)
    assert not League.objects.exists()


def test_a_league_file_says_who_is_who():
    aoi = {"player": "Aoi"}
    assert groups(stored(aoi, aoi, entries_per_player=2)) == [["A", "B"]]
    assert groups(stored(aoi, aoi | {"same_player": "yes"})) == [["A", "B"]]
    assert groups(stored(aoi, aoi | {"same_player": False}, entries_per_player=2)) == [["A"], ["B"]]
    assert groups(stored({}, {})) == [["A"], ["B"]]


def test_an_exported_file_has_the_same_people(organiser, owner):
    season = Season(organiser)
    add(season, "owner", "A"), season.enter(owner, sheet("B")), add(season, "OWNER", "C", same_player=True)
    season.play()
    again = store_league("".join(league_file(League.objects.get(), entries=True))).league
    assert groups(again) == [["A", "C"], ["B"]]


def test_a_name_is_corrected_after_the_season_and_keeps_its_link(organiser, owner):
    season = Season(organiser)
    first = add(season, "Kenzi", "A")
    add(season, "Kenzi", "B", same_player=True)
    [link] = links(season)
    season.play()
    assert rename(season, first, "Kenji")["player"] == "Kenji"
    assert [row["player"] for row in season.rows("standings")] == ["Kenji", "Kenji"]
    assert "Ken" not in json.dumps(season.trail())
    assert (void(season), bool(verified(season))) == (["AB"], True)
    owner.post("me/claims/", {"code": link["code"]}, 200)
    assert list(Entry.objects.values_list("guest", "former_names")) == [("", [])] * 2
    assert rename(season, first, "Mine", 404)["code"] == "no_such_guest"


def test_a_correction_is_checked_like_any_name_and_joins_nobody_unasked(organiser):
    season = Season(organiser)
    add(season, "Aoi", "A")
    entry = add(season, "Ren", "B")
    assert faults(rename(season, entry, "ren@example.org", 400)) == [("address_as_name", "/guest")]
    assert rename(season, entry, "AOI", 409)["code"] == "shared_name"
    rename(season, entry, "AOI", same_player=False)
    rename(season, entry, "Aoi")
    assert people(season) == [["A"], ["B"]]


def test_a_roster_with_the_old_name_still_finds_its_entry(organiser):
    season, file = Season(organiser), roster(("Kenzi", sheet("A")))
    [row] = send(organiser, file)["rows"]
    rename(season, {"id": row["entry"]}, "Kenji")
    assert actions(send(organiser, file)) == ["keep"]
    assert faults(send(organiser, roster(("Kenzi", sheet("B"))), status=400)) == [("shared_name", "/rows/2")]


@pytest.mark.parametrize("parted", [0, 1])
def test_parting_and_joining_count_from_the_next_lock_even_in_a_replay(organiser, owner, parted):
    season = Season(organiser, stages=3)
    players = ["佐藤", "佐藤", "佐藤", "Ren"]
    entries = [add(season, p, s, same_player=True) for p, s in zip(players, ladder("ABCD"), strict=True)]
    sent = links(season)
    season.play()
    rename(season, entries[parted], "佐藤", only_this_entry=True, same_player=False)
    assert owner.post("me/claims/", {"code": sent[0]["code"]}, 404)["code"] == "no_such_claim"
    season.play()
    rename(season, entries[parted], "Ren", same_player=True)
    claim(season, owner, entries[2]["id"])
    season.play()
    gone, stays = "AB"[parted], "BA"[parted]
    expected = [["AB", "AC", "BC"], [f"{stays}C"], sorted([f"{stays}C", f"{gone}D"])]
    assert [void(season, number) for number in (1, 2, 3)] == expected
    season.rule("disqualify", entry="D", penalty="forfeit", scope="stage", replay_later=True)
    season.rule("undo", undoes=1, replay_later=True)
    assert [void(season, number) for number in (1, 2, 3)] == expected
    assert verified(season)


@pytest.mark.parametrize("seed", range(3))
def test_any_corrections_and_claims_verify(organiser, seed):
    dice, names = random.Random(seed), ["Aoi", "Ren", "Sora", ""]
    season = Season(organiser, stages=[{}, {}, {"take": 4}])
    entries = [add(season, dice.choice(names[:3]), each, same_player=True) for each in ladder("ABCDEF")]
    for number in range(4):
        for entry in dice.sample(entries, 3):
            keys = {"only_this_entry": dice.random() < 0.6, "same_player": dice.random() < 0.7}
            path = f"/api/v1/{season.path}entries/{entry['id']}/rename-guest/"
            reply = organiser.client.post(path, {"guest": dice.choice(names), **keys})
            assert reply.status_code in (200, 404, 409)
        if number == 1:
            claim(season, Person("claimant"), entries[0]["id"])
        if number < 3:
            season.play()
    before = void(season, 2)
    season.rule("disqualify", entry="B", penalty="forfeit", scope="stage", replay_later=True)
    assert (void(season, 2), bool(verified(season))) == (before, True)


def test_add_a_guest_asks_and_an_answer_holds_for_one_name(organiser):
    season = Season(organiser)
    add(season, "Kenji", "A"), add(season, "Ren", "B")
    clerk = (
        Clerk(organiser).console("entries/guest/").press("Seal", guest="KENJI", sheet=json.dumps(sheet("C")))
    )
    assert "A guest called 'Kenji' has 'A' already. Is 'KENJI' the same person?" in clerk.text
    clerk.press("Seal", guest="Ren", **{"same_player:kenji": "same"})
    assert "Is 'Ren' the same person?" in clerk.text
    clerk.press("Check it first", **{"same_player:ren": "same"}).press("Seal")
    assert people(season) == [["A"], ["B", "C"]]


def test_the_console_corrects_a_name_when_the_season_is_over(organiser):
    season = Season(organiser)
    add(season, "佐藤", "A"), add(season, "佐藤", "B", same_player=True)
    season.play()
    clerk = Clerk(organiser).console("entries/").follow("Correct the guest's name")
    clerk.press("Save", guest="佐藤 花", only_this_entry="on")
    assert [(link["player"], link["characters"]) for link in links(season)] == [
        ("佐藤 花", ["A"]),
        ("佐藤", ["B"]),
    ]
    trail = clerk.open("/leagues/cup/audit/").text
    assert "corrected the name of the guest who has A" in trail
    assert "corrected which entries have the same guest as B" in trail


def test_a_second_entry_of_a_guest_whose_name_was_emptied_verifies(organiser):
    season = Season(organiser, entries_per_player=2)
    rename(season, add(season, "Aoi", "Ash"), "")
    add(season, "Aoi", "Birch", same_player=True)
    assert verified(season.play(sheet("Cedar"))).season.finished
