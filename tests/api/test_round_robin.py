from collections import Counter
from itertools import combinations

import pytest

from engine.duel import play, read_sheet
from leagues.matches.models import Match
from tests.cast import Season, sheet

FIELD = [
    sheet("Ash", hp=40),
    sheet("Birch", "smash", hp=35),
    sheet("Cedar", "sonic", hp=30),
    sheet("Deodar", "trap", hp=25),
    sheet("Elm", "guard", hp=25),
]
SHEETS = {each["name"]: read_sheet(each) for each in FIELD}


@pytest.fixture(params=[3, 1000], ids=["four batches", "one batch"])
def season(request, organiser, settings):
    settings.BATCH_SIZE = request.param
    season = Season(organiser)
    season.entries = season.enter_guests(*FIELD)
    assert season.lock()["state"] == "playing"
    return season


def test_five_entrants_play_ten_matches_in_five_rounds(season):
    matches = season.rows("matches")
    assert sorted(sorted([m["a"], m["b"]]) for m in matches) == [
        list(pair) for pair in combinations(SHEETS, 2)
    ]
    assert Counter(match["round"] for match in matches) == dict.fromkeys(range(1, 6), 2)
    assert season.stage()["state"] == "finished"
    assert season.stage()["progress"] == {"played": 10, "total": 10, "failed": 0}


def test_stored_results_standings_and_use_counts_are_the_referees(season):
    points, firings = Counter(), Counter()
    for row in season.rows("matches"):
        match = play(SHEETS[row["a"]], SHEETS[row["b"]])
        assert (row["hp"], row["turns"]) == (list(match.hp), match.turns)
        lead = match.hp[0] - match.hp[1]
        assert row["winner"] == (None if lead == 0 else row["a"] if lead > 0 else row["b"])
        points.update({row["winner"]: 3} if row["winner"] else [row["a"], row["b"]])
        firings.update({row["a"]: sum(match.firings[0].values()), row["b"]: sum(match.firings[1].values())})

    standings = season.rows("standings")
    assert Counter({row["name"]: row["points"] for row in standings}) == points
    assert [row["points"] for row in standings] == sorted((row["points"] for row in standings), reverse=True)
    assert {row["wins"] + row["draws"] + row["losses"] for row in standings} == {4}
    for entry in season.entries:
        assert [skill["firings"] for skill in season.usage(entry).values()] == [firings[entry["name"]]]


def test_matches_can_be_listed_by_entry_and_round(season, stranger):
    path, matches = f"{season.path}stages/1/matches/", season.rows("matches")
    ashs = [match for match in matches if "Ash" in (match["a"], match["b"])]
    assert stranger.all(f"{path}?entry={season.entries[0]['id']}") == ashs
    assert stranger.all(f"{path}?round=2") == matches[2:4]


def test_a_log_is_replayed_and_checked_against_its_row(season, auditor):
    match = season.rows("matches")[0]
    log = auditor.get(f"matches/{match['id']}/log/")
    assert log["verified"]
    assert (log["events"][-1]["hp"], log["events"][-1]["turn"]) == (match["hp"], match["turns"])

    Match.objects.filter(pk=match["id"]).update(score_a=999)
    assert not auditor.get(f"matches/{match['id']}/log/")["verified"]


def test_locking_again_changes_nothing(season):
    before = season.rows("matches"), season.trail()
    assert season.lock()["state"] == "finished"
    assert (season.rows("matches"), season.trail()) == before


def test_a_refused_lock_tells_of_entries_that_await_approval(organiser, owner, rival):
    season = Season(organiser, approval=True)
    assert "approval" not in season.lock(1, 409)["detail"]
    season.enter(owner, FIELD[0])
    season.enter(rival, FIELD[1])
    assert "await approval, and would sit out: 2." in season.lock(1, 409)["detail"]


def test_a_stage_with_one_entry_stays_open_and_says_why(organiser):
    season = Season(organiser, stages=2)
    season.enter_guests(FIELD[0])
    assert season.lock(1, 409)["code"] == "too_few_entrants"
    assert season.lock(2, 409)["code"] == "stage_not_open"
    assert (season.stage()["state"], season.rows("lineup")) == ("open", [])


def test_points_are_the_organisers(organiser):
    season = Season(organiser, stages=[{"points": [1, 0.5, 0]}])
    season.enter_guests(sheet("Ash"), sheet("Twin"), sheet("Sapling", hp=5))
    season.lock()
    assert [(row["rank"], row["points"], row["tied"]) for row in season.rows("standings")] == [
        (1, 1.5, True),
        (1, 1.5, True),
        (3, 0, False),
    ]
