import pytest

from tests.cast import Season, faults, sheet


def test_a_new_league_is_public_with_its_first_stage_open(organiser, stranger):
    Season(organiser, stages=2)
    [league] = stranger.all("leagues/")
    assert [(stage["name"], stage["state"]) for stage in league["stages"]] == [
        ("Stage 1", "open"),
        ("Stage 2", "waiting"),
    ]
    assert stranger.get("leagues/cup/")["notices"] == []
    assert stranger.all("leagues/cup/staff/") == [{"username": "organiser", "role": "organiser"}]


def test_a_one_stage_league_is_told_that_levels_never_apply(organiser):
    assert [notice["code"] for notice in Season(organiser).created["notices"]] == ["levels_never_apply"]
    assert Season(organiser, "plain", levels="off").created["notices"] == []


def test_a_slug_is_used_once(organiser, rival):
    Season(organiser)
    problem = rival.post("leagues/", {"slug": "cup", "name": "Mine", "stages": [{}]}, 409)
    assert faults(problem) == [("slug_taken", "/slug")]


def test_every_fault_in_a_leagues_settings_is_reported_and_nothing_saved(organiser):
    stages = [{"criteria": ["luck"], "deadline": "soon"}, {"budget": -1}]
    body = {"slug": "cup", "name": "Cup", "time_zone": "Mars", "rules": {"budjet": 3}, "stages": stages}
    assert sorted(location for _code, location in faults(organiser.post("leagues/", body, 400))) == [
        "/rules/budjet",
        "/stages/0/criteria/0",
        "/stages/0/deadline",
        "/stages/1/budget",
        "/time_zone",
    ]
    assert organiser.all("leagues/") == []


def test_only_organisers_run_a_league(organiser, auditor, rival, stranger):
    season = Season(organiser)
    season.appoint("auditor", "auditor")
    for person, status in [(auditor, 403), (rival, 403), (stranger, 401)]:
        person.patch(season.path, {"name": "Mine"}, status)
        person.patch(f"{season.path}stages/1/", {"name": "Mine"}, status)
        person.post(f"{season.path}stages/1/lock/", None, status)
        person.post(f"{season.path}stages/1/retry/", None, status)
        person.post(f"{season.path}staff/", {"username": "rival", "role": "organiser"}, status)
        person.post(f"{season.path}entries/", {"sheet": sheet("Ash"), "guest": "A guest"}, status)
    season.appoint("rival", "organiser")
    assert rival.patch(season.path, {"name": "Ours"})["name"] == "Ours"


def test_a_league_keeps_its_last_organiser(organiser, rival):
    season = Season(organiser)
    assert organiser.delete(f"{season.path}staff/organiser/", 409)["code"] == "last_organiser"
    season.appoint("rival", "organiser")
    organiser.delete(f"{season.path}staff/organiser/")
    organiser.patch(season.path, {"name": "Mine"}, 403)


def test_a_private_league_is_hidden_from_outsiders_but_not_from_auditors(
    organiser, auditor, superuser, rival
):
    season = Season(organiser, visibility="private")
    season.appoint("auditor", "auditor")
    season.enter_guests(sheet("Ash"), sheet("Birch"))
    season.lock()
    log = f"matches/{season.rows('matches')[0]['id']}/log/"
    assert rival.all("leagues/") == []
    for path in (season.path, f"{season.path}audit/", log):
        rival.get(path, 404)
    assert auditor.get(log)["events"] == superuser.get(log)["events"] != []


@pytest.mark.parametrize("change", [{"levels": "off"}, {"use": "firing"}, {"between_stages": "rebuild"}])
def test_growth_is_fixed_by_the_first_lock(organiser, change):
    season = Season(organiser, stages=2)
    season.enter_guests(sheet("Ash"), sheet("Birch"))
    season.lock()
    assert organiser.patch(season.path, change, 409)["code"] == "stage_locked"


def test_a_locked_stage_keeps_its_rules_when_the_leagues_change(organiser):
    season = Season(organiser, stages=2, rules={"turn_limit": 7})
    season.enter_guests(sheet("Ash"), sheet("Birch"))
    season.lock()
    organiser.patch(season.path, {"rules": {"turn_limit": 9}})
    assert [season.stage(n)["rules"]["turn_limit"] for n in (1, 2)] == [7, 9]
    log = organiser.get(f"matches/{season.rows('matches')[0]['id']}/log/")
    assert (log["turns"], log["verified"], log["rules_version"]) == (7, True, 1)
    organiser.patch(f"{season.path}stages/1/", {"points": [9, 1, 0]}, 409)


@pytest.mark.parametrize("points", [[1, "nan", 0], [1e308, 1, 0], [3, 1], "3/1/0"])
def test_points_that_could_not_be_added_up_are_refused(organiser, points):
    organiser.post("leagues/", {"slug": "cup", "name": "Cup", "stages": [{"points": points}]}, 400)


def test_changing_one_house_rule_keeps_the_others(organiser):
    season = Season(organiser, rules={"budget": 20, "banned": ["stun"]})
    changed = organiser.patch(season.path, {"rules": {"Turn Limit": 50, "Banned": []}})
    assert changed["rules"] == {"budget": 20, "turn_limit": 50}
