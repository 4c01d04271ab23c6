"""From one stage to the next."""

import pytest

from tests.cast import Season, sheet


def start(organiser, owner, stages=3, **settings):
    """Ash's attack fires in both of its matches."""
    season = Season(organiser, stages=stages, **settings)
    entry = season.enter(owner, sheet("Ash"))
    season.enter_guests(sheet("Birch", "smash", hp=40), sheet("Cedar", "sonic", hp=5))
    return season, entry


def level_played(season, number, name="Ash"):
    return season.lineup(number)[name]["sheet"]["skills"][0]["level"]


def test_lv2_and_lv3_unlock_stage_by_stage(organiser, owner):
    season, entry = start(organiser, owner)
    season.submit(owner, entry, sheet("Ash", level=2), 400)
    season.lock(1)
    assert season.stage(2)["state"] == "open"
    assert season.usage(entry)["attack"]["unlocked_level"] == 2

    problem = season.submit(owner, entry, sheet("Ash", level=3), 400)
    assert problem["errors"][0]["location"] == "/sheet/skills/0/level"
    assert "2 uses" in problem["detail"]
    assert season.submit(owner, entry, sheet("Ash", level=2))["changes"]
    season.lock(2)
    season.submit(owner, entry, sheet("Ash", level=3))
    season.lock(3)
    assert [level_played(season, number) for number in (1, 2, 3)] == [1, 2, 3]
    assert level_played(season, 3, "Birch") == 1


@pytest.mark.parametrize("use", ["stage", "match", "firing"])
def test_each_meaning_of_a_use(organiser, owner, use):
    season, entry = start(organiser, owner, use=use)
    season.lock()
    usage = season.usage(entry)["attack"]
    assert usage["firings"] > 2
    expected = {"stage": (1, 2), "match": (2, 3), "firing": (usage["firings"], 3)}
    assert (usage["uses"], usage["unlocked_level"]) == expected[use]


def test_automatic_levels_rise_with_no_new_sheet(organiser, owner):
    season, entry = start(organiser, owner, levels="automatic")
    for number in (1, 2, 3):
        season.lock(number)
    assert [level_played(season, number) for number in (1, 2, 3)] == [1, 2, 3]
    assert season.lineup(3)["Ash"]["receipt"] == entry["receipt"]


def test_with_levels_off_every_skill_stays_at_lv1(organiser, owner):
    season, entry = start(organiser, owner, levels="off")
    season.lock()
    assert season.usage(entry)["attack"]["unlocked_level"] == 1
    season.submit(owner, entry, sheet("Ash", level=2), 400)


def test_a_player_who_sends_nothing_plays_their_last_sheet(organiser, owner):
    season, entry = start(organiser, owner)
    season.lock(1)
    second = season.submit(owner, entry, sheet("Ash", level=2))
    season.lock(2)
    season.lock(3)
    place = season.lineup(3)["Ash"]
    assert (place["sheet"], place["receipt"], place["carried_over"]) == (
        second["sheet"],
        second["receipt"],
        True,
    )


def test_a_latecomer_joins_at_lv1_and_is_seeded_last(organiser, owner, rival):
    season, _entry = start(organiser, owner)
    season.lock(1)
    season.enter(rival, sheet("Late", level=2), 400)
    season.enter(rival, sheet("Late"))
    season.lock(2)
    assert list(season.lineup(2)) == [*(row["name"] for row in season.rows("standings", 1)), "Late"]
    assert len(season.rows("matches", 2)) == 6


def test_a_build_is_fixed_unless_the_league_allows_rebuilding(organiser, owner):
    season, entry = start(organiser, owner)
    season.lock()
    season.submit(owner, entry, sheet("Ash", "smash"), 400)
    season.submit(owner, entry, sheet("Ash", hp=25), 400)


def test_a_higher_budget_is_spent_on_top_and_lasts(organiser, owner):
    season, entry = start(organiser, owner, stages=[{}, {"budget": 11}, {}])
    season.lock()
    season.submit(owner, entry, sheet("Ash", hp=30), 400)
    season.submit(owner, entry, sheet("Ash", hp=25))
    assert season.stage(3)["rules"]["budget"] == 11


def test_rebuilding_reports_lost_uses_and_loses_them_only_once_played(organiser, owner):
    season, entry = start(organiser, owner, between_stages="rebuild")
    season.lock(1)
    changes = season.submit(owner, entry, sheet("Ash", "smash"))["changes"]
    assert "uses_lost" in [change["code"] for change in changes]
    season.submit(owner, entry, sheet("Ash", level=2, hp=40))
    season.submit(owner, entry, sheet("Ash", "smash"))
    season.lock(2)
    season.submit(owner, entry, sheet("Ash", level=2), 400)


def test_a_sheet_that_new_rules_forbid_sits_out_unaltered(organiser, owner, stranger):
    season, entry = start(organiser, owner)
    organiser.patch(season.path, {"rules": {"banned": ["attack"]}})
    warned, [mine] = owner.get(f"{season.path}entries/{entry['id']}/sheet/"), owner.all("me/entries/")
    season.lock(confirm=True)
    [public], [own] = (person.all(f"{season.path}stages/1/absences/") for person in (stranger, owner))
    assert (public["name"], public["reason"], public["problems"]) == ("Ash", "illegal_sheet", [])
    assert own["problems"] == warned["problems"] == mine["problems"] != []
    assert owner.get(f"{season.path}entries/{entry['id']}/sheet/")["sheet"] == entry["sheet"]


def test_an_unearned_level_is_told_together_with_the_sheets_other_faults(organiser, owner):
    problem = Season(organiser).enter(owner, sheet("Ash", level=2, hp=500), 400)
    assert [fault["code"] for fault in problem["errors"]] == ["over_budget", "level_not_earned"]
