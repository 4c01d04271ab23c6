"""Adding, removing and renaming stages, and deleting or archiving a league."""

import pytest

from engine.proof.saved import check_receipt
from leagues.audit.models import Record, Trail
from tests.cast import Season, faults, ladder, mech_season, sheet, squads
from tests.leagues.proof.test_bundles import verified
from tests.leagues.seasons.test_claims import browser
from tests.leagues.web.reading import soup


def add(season, status=201, **settings):
    return season.organiser.post(f"{season.path}stages/", settings, status)


def remove(season, number, status=204):
    return season.organiser.delete(f"{season.path}stages/{number}/", status)


def champions(season):
    return [each["name"] for each in season.organiser.get(season.path)["champions"]]


def test_a_finished_league_can_be_extended(organiser):
    season = Season(organiser).play(*ladder("ABC"))
    stage = add(season)
    assert (stage["number"], stage["name"], stage["state"], champions(season)) == (2, "Stage 2", "open", [])
    assert add(season, format="single_elimination", take=2)["state"] == "waiting"
    verified(season)
    assert champions(season.play().play()) == ["A"]
    verified(season)


def test_a_stage_that_could_not_be_played_is_not_added(organiser):
    season = Season(organiser, stages=[{}, {"take": 4}])
    assert faults(add(season, 400, take=8))[0][0] == "take_more_than_before"
    assert faults(add(season, 400, deadline="2001-01-01 10:00")) == [("deadline_in_the_past", "/deadline")]
    assert len(organiser.get(season.path)["stages"]) == 2


def test_dropping_spare_stages_leaves_a_champion(organiser):
    season = Season(organiser, stages=3).play(*ladder("AB"))
    assert remove(season, 1, 409)["code"] == "stage_locked"
    remove(season, 2)
    assert ((season.stage(2)["name"], season.stage(2)["state"]), champions(season)) == (
        ("Stage 2", "open"),
        [],
    )
    remove(season, 2)
    assert champions(season) == ["A"]
    verified(season)
    trail = soup(browser(organiser).get("/leagues/cup/audit/")).text
    assert "removed Stage 2" in trail
    assert "damaged" not in trail


def test_the_spare_stages_of_a_cancelled_league_can_be_dropped_too(organiser):
    season = Season(organiser, stages=2).play(*ladder("AB"))
    organiser.post(f"{season.path}cancel/", {"reason": "Enough."})
    remove(season, 2)
    assert champions(season) == ["A"]
    verified(season)


def test_later_cuts_are_checked_again_and_the_only_stage_stays(organiser):
    season = Season(organiser, stages=[{}, {"take": 2}])
    assert faults(remove(season, 1, 400))[0][0] == "take_on_first_stage"
    remove(season, 2)
    assert remove(season, 1, 409)["code"] == "only_stage"


def test_sheets_pass_to_the_next_stage_and_are_checked_against_its_rules(organiser, owner, rival):
    season = Season(organiser, stages=[{}, {"name": "Small", "budget": 6}])
    fits, _large = season.enter(owner, sheet("Ash")), season.enter(rival, sheet("Birch", hp=40))
    remove(season, 1)
    assert rival.get(season.path)["notices"][0]["code"] == "sheet_illegal"
    assert season.play(sheet("Cedar")).lineup()["Ash"]["receipt"] == fits["receipt"]
    assert "played unchanged in Stage 1 (Small)" in check_receipt(verified(season), fits)


def test_sheets_for_a_removed_last_stage_stay_sealed_and_play_if_another_is_added(organiser, owner):
    season = Season(organiser, stages=2)
    entry = season.enter(owner, sheet("Ash"))
    sent = season.play(sheet("Birch")).submit(owner, entry, sheet("Ash", level=2))
    remove(season, 2)
    assert owner.get(f"{season.path}entries/{entry['id']}/sheet/")["receipt"] == sent["receipt"]
    assert "removed before it locked" in check_receipt(verified(season), sent)
    assert sent["salt"] not in str(verified(season).bundle)
    add(season, name="Encore")
    assert season.play().lineup(2)["Ash"]["receipt"] == sent["receipt"]
    verified(season)


def test_the_stage_that_moves_up_commits_to_dice_of_its_own(organiser):
    season = mech_season(organiser, 2)
    season.enter_guests(*squads(2))
    old = season.stage()["dice"]["commitment"]
    remove(season, 1)
    assert season.stage()["dice"]["commitment"] not in (None, old)
    verified(season.play())


def test_a_locked_stage_can_be_renamed_and_no_more(organiser):
    season = Season(organiser).play(*ladder("AB"))
    assert organiser.patch(f"{season.path}stages/1/", {"name": "Spring"})["name"] == "Spring"
    assert (
        organiser.patch(f"{season.path}stages/1/", {"name": "X", "groups": 1}, 409)["code"] == "stage_locked"
    )
    assert verified(season).bundle["stages"][0]["name"] == "Spring"


def test_a_stage_lays_its_own_rules_over_the_leagues_for_itself_alone(organiser):
    rules = {"budget": 12, "turn_limit": 30, "banned": ["stun"]}
    season = Season(organiser, stages=[{}, {"rules": {"Turn Limit": 2, "budget": 10}}, {}], rules=rules)
    assert season.stage(2)["house_rules"] == {"turn_limit": 2, "budget": 10}
    season.play(*ladder("AB")).play().play()
    in_force = [season.stage(number)["rules"] for number in (1, 2, 3)]
    assert [[each[key] for key in rules] for each in in_force] == [
        *([12, 30, ["stun"]], [10, 2, ["stun"]], [12, 30, ["stun"]])
    ]
    assert season.rows("matches", 2)[0]["turns"] == 2
    verified(season)
    assert organiser.post(f"{season.path}copy/", {"slug": "next"})["stages"][1]["house_rules"]["budget"] == 10


def test_a_stages_own_rules_are_checked(organiser):
    season = Season(organiser, rules={"skills": {"trap": {"2": {"charge": 5}}}})
    [(_code, where)] = faults(organiser.patch(f"{season.path}stages/1/", {"rules": {"bugdet": 3}}, 400))
    assert where.startswith("/rules")
    synonym = {"rules": {"skills": {"trap": {"lv2": {"charge": 1}}}}}
    assert faults(organiser.patch(f"{season.path}stages/1/", synonym, 400)) == [("unknown_key", "/rules")]


def test_changing_a_later_stages_plan_keeps_the_overall_table_true(organiser):
    season = Season(organiser, stages=2).play(*ladder("ABC"))
    organiser.patch(f"{season.path}stages/2/", {"take": 2})
    verified(season)


def test_deleting_a_league_frees_its_slug_and_leaves_each_entrant_their_sheet(organiser, owner):
    season = Season(organiser, stages=2)
    season.enter(owner, "# Mine\n{name: Ash, hp: 20, skills: [attack], lines: [[attack]]}")
    season.enter_guests(sheet("Birch"))
    organiser.post(f"{season.path}webhooks/", {"url": "https://hooks.invalid/in"})
    organiser.post(f"{season.path}invitations/", {"username": "owner"})
    owner.delete(season.path, 403)
    organiser.delete(season.path, 204)
    organiser.get(season.path, 404)
    assert (Trail.objects.count(), Record.objects.count()) == (0, 0)
    [left] = owner.get("me/export/")["deleted_leagues"]
    assert (left["league"], left["name"], left["text"][:6]) == ("Cup", "Ash", "# Mine")
    assert "An organiser deleted Cup" in soup(browser(owner).get("/my/leagues/")).text
    assert Season(organiser).created["slug"] == "cup"


def test_a_league_that_has_ever_locked_is_archived_instead(organiser, stranger):
    season = Season(organiser).play(*ladder("AB"))
    season.void()
    assert "Archive it" in organiser.delete(season.path, 409)["detail"]
    organiser.patch(season.path, {"archived": True})
    assert stranger.all("leagues/") == []
    assert "Cup" not in soup(stranger.client.get("/")).text
    assert [each["slug"] for each in stranger.all("leagues/?archived=true")] == ["cup"]
    assert stranger.get(season.path)["archived"] is verified(season).bundle["league"]["archived"] is True
    assert organiser.post(f"{season.path}copy/", {"slug": "next"})["archived"] is False


@pytest.mark.parametrize("change", [{"visibility": "private"}, {"archived": True}])
def test_a_cancelled_league_can_be_hidden_or_archived(organiser, stranger, change):
    season = Season(organiser)
    organiser.post(f"{season.path}cancel/", {"reason": "Spam."})
    assert organiser.patch(season.path, change | {"name": "X"}, 409)["code"] == "league_cancelled"
    organiser.patch(season.path, change)
    assert stranger.all("leagues/") == []
    verified(season)


def test_rules_that_clash_are_refused_whichever_comes_second(organiser):
    near, far = ({"weapons": {"rifle": each}} for each in ({"max_range": 0}, {"min_range": 1}))
    clash = [("rules_clash", "/rules")]
    league = {"slug": "both", "name": "Both", "game": "mech", "rules": far, "stages": [{}, {"rules": near}]}
    assert faults(organiser.post("leagues/", league, 400)) == clash
    season = Season(organiser, game="mech", rules=far, stages=2)
    assert faults(organiser.patch(f"{season.path}stages/2/", {"rules": near}, 400)) == clash
    assert faults(add(season, 400, rules=near)) == clash
    assert [stage["house_rules"] for stage in organiser.get(season.path)["stages"]] == [{}, {}]
    other = Season(organiser, "other", game="mech", stages=[{}, {"rules": near}])
    assert faults(organiser.patch(other.path, {"rules": far}, 400)) == clash


@pytest.mark.parametrize("between_stages", ["levels", "refit"])
def test_after_a_themed_stage_a_build_can_be_what_it_was_before(organiser, owner, between_stages):
    usual = {"name": "Ash", "hp": 20, "skills": ["attack", "smash", "stun", "trap"], "lines": [["attack"]]}
    themed = sheet("Ash", hp=35)
    theme = {"rules": {"banned": ["smash", "stun", "trap"]}}
    season = Season(organiser, stages=[{}, theme, {}, {}], between_stages=between_stages)
    entry = season.enter(owner, usual)
    season.play(*ladder("AB")).submit(owner, entry, themed)
    season.play().submit(owner, entry, usual | {"hp": 35}, 400)
    season.submit(owner, entry, themed)
    season.submit(owner, entry, usual)
    assert len(season.play().lineup(3)["Ash"]["sheet"]["skills"]) == 4
    season.submit(owner, entry, themed, 400)
    verified(season)


@pytest.mark.parametrize("is_added_later", [False, True])
def test_sheets_that_pass_to_stricter_rules_leave_their_owners_time(organiser, owner, is_added_later):
    strict = {"rules": {"banned": ["stun"]}}
    season = Season(organiser, stages=[{}, {}] if is_added_later else [{}, {}, strict])
    entry = season.enter(owner, sheet("Ash", hp=5))
    season.play(*ladder("AB")).submit(owner, entry, sheet("Ash", hp=5))
    organiser.delete(f"{season.path}stages/2/")
    if is_added_later:
        add(season, **strict)
    assert [code for code, _where in faults(season.lock(2, 409))] == ["too_soon_after_a_change"]
