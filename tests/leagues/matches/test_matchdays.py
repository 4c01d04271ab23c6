"""A stage that is played a few rounds at a time, through the API."""

import json

import pytest

from engine.proof.saved import check_receipts
from engine.season import dice
from leagues.seasons.models import Place
from tests.cast import Season, faults, ladder, mech_season, sheet, squads
from tests.leagues.proof.test_bundles import verified

FORMATS = ("round_robin", "swiss", "single_elimination", "double_elimination")


def weekly(organiser, names="ABCD", settings=None, **stage):
    season = Season(organiser, stages=[{"rounds_per_matchday": 1, **stage}], **settings or {})
    season.entries = dict(zip(names, season.enter_guests(*ladder(names)), strict=True))
    return season


def play_out(season):
    while season.stage()["state"] == "open":
        season.play()
        verified(season)
    assert season.stage()["state"] == "finished"
    return season


def withdraw(season, name):
    season.organiser.delete(f"{season.path}entries/{season.entries[name]['id']}/")


def pairs(season, matchday):
    return {
        "".join(sorted([each["a"], each["b"]])) for each in season.listed(f"fixtures/?matchday={matchday}")
    }


def agrees(season, number=1):
    path = f"{season.path}stages/{number}/reverifications/"
    report = season.organiser.get(f"{path}{season.organiser.post(path)['id']}/")
    return (report["state"], report["findings"]) == ("agrees", [])


def test_a_stage_with_no_key_is_one_matchday(organiser):
    season = Season(organiser).play(*ladder("ABC"))
    assert (season.stage()["matchday"], season.stage()["state"]) == ({"number": 1, "of": 1}, "finished")
    assert {each["matchday"] for each in season.rows("fixtures")} == {1}
    assert "matchdays" not in verified(season).bundle["stages"][0]


def test_each_matchday_opens_locks_and_shows_its_table(organiser):
    season = weekly(organiser)
    assert (season.stage()["matchday"], season.rows("fixtures")) == ({"number": 1, "of": 3}, [])
    season.lock(matchday=1)
    stage = season.stage()
    assert (stage["state"], stage["matchday"], stage["finished_at"]) == ("open", {"number": 2, "of": 3}, None)
    assert stage["progress"] == {"played": 2, "total": 6, "failed": 0}
    assert [(f["matchday"], f["a"], f["b"], f["winner"]) for f in season.rows("fixtures")] == [
        *((1, "A", "D", "A"), (1, "B", "C", "B")),
        *((2, "D", "C", None), (2, "A", "B", None), (3, "B", "D", None), (3, "C", "A", None)),
    ]
    assert {(row["form"], row["movement"]) for row in season.rows("standings")} == {("W", None), ("L", None)}
    assert verified(season).matches == 2
    assert agrees(season)

    play_out(season)
    assert [(row["name"], row["points"], row["form"]) for row in season.rows("standings")] == [
        *(("A", 9, "WWW"), ("B", 6, "WLW"), ("C", 3, "LWL"), ("D", 0, "LLL"))
    ]
    assert [champion["name"] for champion in organiser.get(season.path)["champions"]] == ["A"]
    assert [day["number"] for day in season.rows("matchdays")] == [1, 2, 3]
    assert [match["round"] for match in season.listed("matches/?matchday=2")] == [2, 2]


def test_movement_is_the_ranks_gained_since_the_matchday_before(organiser):
    season = weekly(organiser, "ABCDEF").play()
    moves = []
    for _matchday in range(4):
        before = {name: rank for rank, name in season.ranks()}
        rows = season.play().rows("standings")
        assert [row["movement"] for row in rows] == [before[row["name"]] - row["rank"] for row in rows]
        moves += [row["movement"] for row in rows]
    assert min(moves) < 0 < max(moves)


def test_a_lock_names_its_matchday_so_asking_twice_locks_one(organiser):
    season = weekly(organiser)
    assert faults(season.lock(status=400)) == [("required", "/matchday")]
    assert season.lock(matchday=2, status=409)["code"] == "stage_not_open"
    for _again in range(2):
        assert season.lock(matchday=1)["matchday"]["of"] == 3
        assert season.stage()["matchday"]["number"] == 2
    assert len(season.rows("matches")) == 2


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(("names", "rounds"), [("ABCDE", 1), ("ABCDEFG", 2)])
def test_with_unchanged_sheets_matchdays_end_as_one_lock_does(organiser, format, names, rounds):
    season = play_out(weekly(organiser, names, format=format, rounds_per_matchday=rounds))
    at_once = Season(organiser, "whole", [{"format": format}]).play(*ladder(names))
    assert season.fixtures() == at_once.fixtures()
    assert (season.ranks(), season.points()) == (at_once.ranks(), at_once.points())
    assert [each["match"] for each in season.rows("fixtures")] == [m["id"] for m in season.rows("matches")]
    assert season.stage()["matchday"]["number"] == season.stage()["matchday"]["of"] > 1
    assert agrees(season)


@pytest.mark.parametrize("format", FORMATS)
def test_the_fixtures_of_the_open_matchday_are_those_that_it_plays(organiser, format):
    season = weekly(organiser, "ABCDEF", format=format).play()
    while (stage := season.stage())["state"] == "open":
        announced = pairs(season, number := stage["matchday"]["number"])
        played = season.play().listed(f"matches/?matchday={number}")
        assert announced == {"".join(sorted([match["a"], match["b"]])) for match in played}


def test_fixtures_of_several_groups_are_paged_and_filtered(organiser):
    season = weekly(organiser, "ABCDEFG", groups=2, rounds_per_matchday=2).play()
    whole = season.rows("fixtures")
    assert len(whole) == 3 + 6
    assert season.listed("fixtures/?limit=2") == whole
    assert season.listed("fixtures/?matchday=2") == [each for each in whole if each["round"] == 3]
    own = season.listed(f"fixtures/?entry={season.entries['C']['id']}")
    assert own == [each for each in whole if "C" in (each["a"], each["b"])]
    assert season.listed("fixtures/?matchday=3") == []


def test_a_skill_levels_up_between_matchdays_and_each_match_replays_its_own_sheet(organiser, owner, rival):
    season = Season(organiser, stages=[{"rounds_per_matchday": 1}])
    first = season.enter(owner, sheet("Ash", hp=30))
    season.play(*ladder("BCD"))
    assert faults(season.submit(owner, first, sheet("Ash", hp=30, level=3), 400))[0][0] == "level_not_earned"
    second = season.submit(owner, first, sheet("Ash", hp=30, level=2))
    assert (second["matchday"], season.lineup()["Ash"]["sheet"]["skills"][0]["level"]) == (2, 1)
    assert second["salt"] not in json.dumps([rival.get(f"{season.path}bundle/"), season.rows("fixtures")])
    play_out(season)

    assert season.usage(first)["attack"]["uses"] == 3
    own = [next(p for p in season.listed(f"lineup/?matchday={n}") if p["name"] == "Ash") for n in (1, 2, 3)]
    assert [(p["receipt"], p["carried_over"]) for p in own] == [
        *((first["receipt"], False), (second["receipt"], False), (second["receipt"], True))
    ]
    logs = [organiser.get(f"matches/{m['id']}/log/") for m in season.listed(f"matches/?entry={first['id']}")]
    assert [next(s for s in log["sheets"] if s["name"] == "Ash") for log in logs] == [p["sheet"] for p in own]
    assert all(log["verified"] for log in logs)
    told = check_receipts(verified(season), [first, second])
    assert "played unchanged in Stage 1, matchday 3" in told[1]
    assert agrees(season)


def test_a_stage_keeps_the_rules_of_its_first_matchday(organiser):
    season = weekly(organiser).play()
    assert "rules_frozen" in {
        n["code"] for n in organiser.patch(season.path, {"rules": {"budget": 3}})["notices"]
    }
    assert (len(play_out(season).rows("matches")), season.rows("absences")) == (6, [])


def test_one_who_leaves_keeps_what_it_won_and_forfeits_the_rest(organiser):
    season = weekly(organiser).play()
    withdraw(season, "A")
    assert play_out(season).points() == [("B", 9), ("C", 6), ("A", 3), ("D", 0)]
    assert [(a["name"], a["reason"], a["matchday"]) for a in season.rows("absences")] == [
        ("A", "withdrawn", 3)
    ]
    forfeits = season.listed("matches/?ruling=absent")
    assert [(match["winner"], match["verdict"]["counts"]) for match in forfeits] == [("B", True), ("C", True)]
    assert [season.usage(season.entries[name])["attack"]["uses"] for name in "ABD"] == [1, 2, 3]
    steps = organiser.get(f"{season.path}stages/1/standings/{season.entries['B']['id']}/")["explanation"]
    assert sum(share["value"] for share in steps[0]["shares"]) == 9
    assert agrees(season)


def test_one_who_comes_back_plays_on_and_two_who_are_away_score_nothing(organiser):
    season = weekly(organiser).play()
    withdraw(season, "A")
    withdraw(season, "B")
    season.play().submit(organiser, season.entries["A"], ladder("ABCD")[0])
    assert dict(play_out(season).points()) == {"A": 6, "B": 3, "C": 3, "D": 3}


def test_no_round_waits_when_everyone_has_left(organiser):
    for format in FORMATS:
        season = weekly(organiser, settings={"slug": format.replace("_", "-")}, format=format).play()
        for name in "ABCD":
            withdraw(season, name)
        assert sum(points for _name, points in play_out(season).points()) == 6


def test_in_a_bracket_a_leaver_gives_a_walkover_and_the_beaten_send_no_sheet(organiser):
    season = weekly(organiser, format="single_elimination").play()
    assert [(row["name"], row["reached"]) for row in season.rows("standings")][1:3] == [
        *(("B", None), ("C", "semi_final"))
    ]
    assert season.submit(organiser, season.entries["D"], ladder("ABCD")[3], 409)["code"] == "not_qualified"
    withdraw(season, "A")
    assert play_out(season).ranks()[0] == (1, "B")
    assert [(b["kind"], b["name"], b["absent"], b["matchday"]) for b in season.rows("byes")] == [
        ("walkover", "B", ["A"], 2)
    ]


@pytest.mark.parametrize("format", ["round_robin", "single_elimination"])
def test_nobody_joins_once_the_fixtures_are_drawn(organiser, owner, format):
    season = weekly(organiser, format=format).play()
    assert season.enter(owner, sheet("Late"), 409)["code"] == "stage_under_way"


def test_one_who_joins_a_swiss_has_nothing_for_the_rounds_missed(organiser, owner):
    season = weekly(organiser, "ABCDEFG", format="swiss", rounds=5).play().play()
    announced, entry = pairs(season, 3), season.enter(owner, strong := sheet("Z", hp=40))
    assert pairs(season, 3) > announced
    assert dict(season.play().points())["Z"] == 3
    owner.delete(f"{season.path}entries/{entry['id']}/")
    assert not any("Z" in pair for pair in pairs(season, 4))
    season.play().submit(owner, entry, strong)
    row = next(row for row in play_out(season).rows("standings") if row["name"] == "Z")
    assert (row["points"], row["wins"] + row["byes"], row["losses"]) == (6, 2, 0)
    assert season.stage()["matchday"] == {"number": 5, "of": 5}
    assert agrees(season)


def test_a_swiss_keeps_its_other_pairs_when_one_leaves(organiser):
    season = weekly(organiser, "ABCDEFGH", format="swiss").play()
    announced = pairs(season, 2)
    withdraw(season, "A")
    assert pairs(season, 2) == {pair for pair in announced if "A" not in pair}


def test_a_ruling_between_matchdays_changes_the_table_and_the_next_swiss_round(organiser):
    season = weekly(organiser, format="swiss").play()
    assert pairs(season, 2) == {"AB", "CD"}
    season.rule("overrule", between=["A", "C"], winner="C")
    assert pairs(season, 2) == {"BC", "AD"}
    assert set(play_out(season).fixtures().values()) == {("AC", "C"), ("BD", "B"), ("BC", "B"), ("AD", "A")}


def test_the_disqualified_sit_out_until_the_ruling_is_undone(organiser):
    season = weekly(organiser).play()
    season.rule("disqualify", entry="A", penalty="forfeit", scope="stage")
    assert [(each["name"], each["reason"]) for each in season.play().rows("absences")] == [
        ("A", "disqualified")
    ]
    season.rule("undo", undoes=1)
    assert dict(play_out(season).points()) == {"A": 6, "B": 9, "C": 3, "D": 0}
    assert season.usage(season.entries["A"])["attack"]["uses"] == 2
    assert agrees(season)


def test_a_ruling_on_an_earlier_matchday_of_a_bracket_plays_what_follows_from_it(organiser):
    season = weekly(organiser, "ABCDEFGH", format="single_elimination").play().play()
    outcome = season.rule("overrule", between=["A", "H"], winner="H")
    assert (outcome["repairs"][0]["played"], outcome["repairs"][0]["superseded"]) == (1, 1)
    assert (pairs(season, 2), pairs(season, 3)) == ({"DH", "BC"}, {"BD"})
    assert play_out(season).ranks()[0] == (1, "B")
    assert agrees(season)


def test_a_ruling_on_an_earlier_stage_leaves_the_lineup_of_one_that_is_under_way(organiser):
    season = (
        Season(organiser, stages=[{}, {"take": 3, "rounds_per_matchday": 1}]).play(*ladder("ABCD")).play()
    )
    outcome = season.rule("disqualify", entry="A", penalty="forfeit")
    assert (len(outcome["repairs"]), outcome["stays_in"]) == (1, [2])
    assert dict(season.play().play().points(2)) == {"A": 0, "B": 6, "C": 3}
    verified(season)


def test_cancelling_in_mid_stage_keeps_what_was_played(organiser):
    season = weekly(organiser).play()
    organiser.post(f"{season.path}cancel/", {"reason": "Snow."})
    assert (season.stage()["state"], len(season.rows("standings"))) == ("cancelled", 4)
    assert season.lock(matchday=2, status=409)["code"] == "league_cancelled"
    assert verified(season).matches == 2


def test_each_matchday_has_dice_of_its_own_and_breakdowns_follow_it(organiser, monkeypatch):
    monkeypatch.setattr("engine.mech.breakdowns.REPAIR_SUCCESS", 7)  # So that something always breaks.
    monkeypatch.setattr("engine.mech.breakdowns.ENTRIES_PER_FAULT", 1)
    season = mech_season(organiser, [{"rounds_per_matchday": 1}]).play(*squads(4))
    assert season.stage()["dice"]["secret"] is None
    assert not any(place["sheet"].get("broken") for place in season.rows("lineup"))
    days = play_out(season).rows("matchdays")
    assert any(place["sheet"].get("broken") for place in season.listed("lineup/?matchday=2"))
    assert len({day["dice"]["secret"] for day in days}) == 3
    for match in season.rows("matches"):
        assert match["seed"] == dice.pairing_seed(
            days[match["matchday"] - 1]["dice"], 1, match["round"], match["slot"]
        )
        assert organiser.get(f"matches/{match['id']}/log/")["verified"]
    assert agrees(season)


def test_exports_know_matchdays_in_mid_stage(organiser):
    season = weekly(organiser, deadline="Sunday 8pm").play().play()
    rows = {
        t: organiser.get(f"{season.path}stages/1/exports/{t}.json")["rows"]
        for t in ("matches", "uses", "standings")
    }
    assert [row["matchday"] for row in rows["matches"]] == [1, 1, 2, 2]
    assert [row["matchday"] for row in rows["uses"]] == [1] * 4 + [2] * 4
    assert [row["form"] for row in rows["standings"]] == ["WW", "WL", "LW", "LL"]
    file = organiser.client.get(f"/api/v1/{season.path}exports/league.yaml").getvalue().decode()
    assert "rounds_per_matchday: 1" in file
    assert "deadline: Sunday 20:00" in file


def test_a_reverification_notices_changed_totals(organiser):
    season = weekly(organiser).play().play()
    Place.objects.filter(name="A").update(earlier=[["attack", 9, 9, 9]])
    assert not agrees(season)


def test_one_who_is_away_wins_nothing_from_a_disqualified_opponent_who_is_too(organiser):
    season = weekly(organiser, "ABCD").play()
    season.rule("disqualify", entry="B", penalty="forfeit")
    withdraw(season, "A")
    [match] = [each for each in play_out(season).rows("matches") if {each["a"], each["b"]} == {"A", "B"}]
    assert (match["winner"], match["verdict"]["counts"], dict(season.points())["A"]) == (None, False, 3)
