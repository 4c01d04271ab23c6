import pytest

from tests.cast import Season, sheet


def guests(season, count, first=0):
    return season.enter_guests(*(sheet(f"C{number}") for number in range(first, first + count)))


@pytest.mark.parametrize(
    ("limit", "code"),
    [
        ("engine.stages.plan.LARGEST_GROUP", "stage_full"),
        ("leagues.seasons.services.eligibility.MOST_ENTRIES", "league_full"),
    ],
)
def test_the_entry_past_a_limit_is_refused_and_a_withdrawal_makes_room(
    organiser, owner, monkeypatch, limit, code
):
    monkeypatch.setattr(limit, 3)
    season = Season(organiser)
    first, *_ = guests(season, 3)
    problem = season.enter(owner, sheet("Ash"), 409)
    assert (problem["code"], "at most 3" in problem["detail"]) == (code, True)
    organiser.delete(f"{season.path}entries/{first['id']}/")
    season.enter(owner, sheet("Ash"))
    season.submit(organiser, first, sheet("C0"), 409)


def test_a_quota_counts_played_and_coming_matches_of_all_an_organisers_leagues(
    organiser, owner, rival, settings
):
    settings.MATCH_QUOTA = 12
    past, present = Season(organiser, "past"), Season(organiser, stages=2)
    guests(past, 4)
    past.lock()
    guests(present, 3)
    problem = present.enter(owner, sheet("Ash"), 409)
    assert problem["code"] == "match_quota"
    assert "18 matches, past their quota of 12" in problem["detail"]
    guests(Season(rival, "other"), 5)

    organiser.player.match_quota = 18
    organiser.player.save()
    present.enter(owner, sheet("Ash"))


def test_a_lock_is_never_refused_for_a_limit(organiser, settings):
    season = Season(organiser)
    guests(season, 4)
    settings.MATCH_QUOTA = 1
    season.lock()
    assert season.stage()["progress"]["played"] == 6


def test_groups_make_room_and_cannot_then_be_taken_away(organiser, monkeypatch):
    monkeypatch.setattr("engine.stages.plan.LARGEST_GROUP", 3)
    season = Season(organiser, stages=[{"groups": 2}, {"take": 2}])
    guests(season, 6)
    assert organiser.patch(f"{season.path}stages/1/", {"groups": 1}, 409)["code"] == "stage_full"
    assert organiser.patch(f"{season.path}stages/2/", {"take": None}, 409)["code"] == "stage_full"
    assert season.stage()["groups"] == 2
