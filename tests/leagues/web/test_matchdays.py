"""The pages of a league that is played by matchdays, and the console's ways of mending one."""

import pytest

from leagues.lab.models import LabJob
from leagues.seasons.models import League, Stage
from tests.cast import Season, ladder, sheet
from tests.leagues.matches.test_matchdays import FORMATS, weekly, withdraw
from tests.leagues.web.organiser.conftest import Clerk


@pytest.fixture
def clerk(organiser):
    return Clerk(organiser)


@pytest.fixture
def player(organiser, owner, rival):
    """On the page of Ash, which has beaten C and meets Birch next."""
    season = Season(organiser, stages=[{"rounds_per_matchday": 1}], between_stages="refit")
    entry, other = season.enter(owner, sheet("Ash", hp=30)), season.enter(rival, sheet("Birch"))
    season.play(*ladder("BC"))
    hidden = sheet("Birch", skills=[{"skill": "attack", "label": "zqzq"}], lines=[["zqzq"]])
    season.submit(rival, other, hidden)
    return Clerk(owner).open(f"/my/leagues/cup/entries/{entry['id']}/")


def test_a_players_page_leads_with_the_next_opponent_and_what_has_unlocked(player):
    assert (
        player.text.index("Matchday 2 of 3")
        < player.text.index("Next opponent")
        < player.text.index("Receipt")
    )
    assert player.rows(".next-up h2 a") == ["Birch"]
    assert player.rows(".unlocked .tag") == ["Attack Lv2"]
    assert "zqzq" not in player.reply.text
    assert "Birch" in player.follow("Spar against this sheet").rows("#sparring-results")[0]
    assert ("zqzq" in player.reply.text, player.rows("#refit")) == (False, ["Refit: 2 of 2 left"])


def test_one_press_searches_for_the_next_opponents_counter(player, monkeypatch):
    monkeypatch.setattr(LabJob, "wake", lambda _ids: None)
    player.press("Find a counter")
    [opponent] = LabJob.objects.get().request["opponents"]
    assert (opponent["name"], "zqzq" in str(opponent)) == ("Birch", False)


def test_a_sheet_that_was_checked_for_one_matchday_is_not_sealed_for_the_next(player, organiser):
    player.follow("Replace the sheet").press("Check the sheet")
    organiser.post("leagues/cup/stages/1/lock/", {"matchday": 2})
    assert "You can seal it for Stage 1, matchday 3 instead" in player.press("Seal this sheet").text


@pytest.mark.parametrize("format", FORMATS)
def test_a_stages_pages_are_live_between_matchdays(organiser, clerk, format):
    season = weekly(organiser, "ABCDEF", format=format, deadline="Sunday 8pm").play()
    withdraw(season, "B")
    season.play().void()
    season.play()
    assert "The table after matchday 2" in clerk.open("/leagues/cup/").text
    clerk.open("/leagues/cup/stages/1/")
    assert len(clerk.rows(".standings tbody tr")) == 6
    assert "Too soon." in clerk.rows("#voids")[0]
    for tab in clerk.rows("nav[aria-label=Stage] a"):
        assert "appear" not in clerk.follow(tab).text
    assert "voided" in clerk.open("/leagues/cup/stages/1/matches/?superseded=on").text
    shown = clerk.open("/leagues/cup/stages/1/fixtures/").rows(".match-list .seat")
    assert shown == [
        name for each in season.listed("fixtures/?matchday=3") for name in (each["a"], each["b"])
    ]
    assert "Stage 1, matchday 2 finished" in clerk.open("/leagues/cup/audit/").text


def test_the_crosstable_tells_a_match_to_come_from_the_diagonal(organiser, clerk):
    weekly(organiser).play()
    page = clerk.open("/leagues/cup/stages/1/crosstable/").page
    assert [len(page.select(f".cross {cells}")) for cells in (".itself", ".to-come", ".heat")] == [4, 8, 4]


def test_the_console_locks_the_matchday_that_it_showed(organiser, clerk):
    season, stale = weekly(organiser), Clerk(organiser)
    stale.console("stages/1/lock/")
    clerk.console("stages/1/lock/").press("Lock and play")
    stale.press("Lock and play")
    assert season.stage()["matchday"]["number"] == 2


def test_the_console_voids_a_lock_after_saying_what_that_does(organiser, clerk):
    season = weekly(organiser).play()
    season.rule("overrule", between=["A", "D"], winner="D")
    clerk.console().follow("Void the lock")
    assert clerk.rows("form .notice") == [
        "The sheets that played are public now. Whoever sends another can aim at them.",
        "These rulings rest on it, and are undone: 1.",
    ]
    clerk.press("Void the lock", reason="Wrong week.")
    assert season.stage()["voids"][0]["reason"] == "Wrong week."


def test_the_console_adds_renames_and_removes_stages(organiser, clerk):
    season = Season(organiser).play(*ladder("AB"))
    assert "has no champion until" in clerk.console().follow("Add a stage").text
    clerk.press(
        "Add a stage", name="Sprint", rules="turn_limit: 5", recurs="daily 9pm", skip_dates="2099-01-01"
    )
    added = season.stage(2)
    assert [added[key] for key in ("house_rules", "recurrence", "skip_dates")] == [
        *({"turn_limit": 5}, "daily 21:00", ["2099-01-01"])
    ]
    assert "You changed no setting" in clerk.console("stages/2/").press("Save the settings").text
    clerk.console("stages/2/").press("Save the settings", rules="", recurs="", deadline="2099-02-01T10:00")
    assert [season.stage(2)[key] for key in ("house_rules", "recurrence", "deadline")] == [
        *({}, None, "2099-02-01T10:00:00Z")
    ]
    clerk.console("stages/1/").press("Save the settings", name="Spring")
    assert "has its champion" in clerk.console().follow("Remove this stage").text
    clerk.press("Remove this stage")
    assert list(Stage.objects.values_list("name", flat=True)) == ["Spring"]


def test_removing_a_stage_from_two_tabs_removes_one(organiser, clerk):
    Season(organiser, stages=3)
    stale = Clerk(organiser).console("stages/2/remove/")
    clerk.console("stages/2/remove/").press("Remove this stage")
    stale.press("Remove this stage")
    assert Stage.objects.count() == 2


def test_the_console_postpones_and_changes_deadlines_between_matchdays(organiser, clerk):
    season = weekly(organiser, deadline="weekly from 2099-01-04 20:00").play()
    clerk.console().follow("Postpone").press("Postpone", until="2099-01-05T20:00", following="on")
    assert season.stage()["recurrence"] == "Monday 20:00 from 2099-01-05"
    clerk.console("stages/1/").press("Save the settings", skip_dates="2099-01-12")
    assert [each["local_deadline"][:10] for each in season.stage()["deadlines"]] == [
        "2099-01-05",
        "2099-01-19",
    ]
    assert "Postponed matchdays" in clerk.open("/leagues/cup/audit/").text


def test_the_console_archives_and_deletes_a_league(organiser, clerk):
    Season(organiser)
    clerk.console("settings/").follow("Archive the league").press("Archive the league")
    clerk.press("Save the settings", name="Old")
    assert League.objects.get().archived
    clerk.console("settings/").follow("Bring it back").press("Bring it back")
    assert not League.objects.get().archived
    assert "cannot be undone" in clerk.follow("Delete the league").text
    clerk.press("Delete the league")
    assert not League.objects.exists()


def test_a_players_page_says_that_a_matchday_counts_as_a_use(player):
    assert "a use is a finished stage or matchday" in player.open(player.path).reply.text


def test_an_entry_that_rested_is_led_from_its_matches_to_its_fixtures(clerk, organiser):
    season = Season(organiser, stages=[{"rounds_per_matchday": 1}]).play(*ladder("ABC"))
    [rested] = (row for row in season.rows("standings") if not row["wins"] + row["draws"] + row["losses"])
    path = f"/leagues/cup/stages/1/matches/?entry={rested['entry']}"
    assert "Nothing fits that search." in clerk.open(f"{path}&round=1").text
    assert "It has played no match in this stage yet." in clerk.open(path).text
    assert clerk.page.select_one(".empty a")["href"].endswith(f"/fixtures/?entry={rested['entry']}")


def test_between_matchdays_the_console_leads_to_the_results_and_to_one_matchdays_lock(clerk, organiser):
    season = Season(organiser, stages=[{"rounds_per_matchday": 1}])
    season.enter_guests(*ladder("ABC"))
    assert "See the latest results" not in clerk.console().text
    clerk.follow("Check readiness").follow("Lock the matchday").press("Lock and play")
    assert clerk.console().follow("See the latest results").path == "/leagues/cup/stages/1/"
