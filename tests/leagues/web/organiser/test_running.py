import json

from django.db import connection
from django.test.utils import CaptureQueriesContext

from leagues.jobs.rows import after
from leagues.matches.models import Batch
from leagues.matches.services.lock import lock_stage
from leagues.matches.services.play import ADVANCING
from leagues.seasons.models import League, Stage
from tests.cast import Season, ladder, sheet

SAVE = "Save the settings"


def test_saving_untouched_forms_changes_nothing(clerk, organiser):
    stages = [
        {"deadline": "2090-01-31 19:00:30", "groups": 2, "criteria": ["wins", "head_to_head_points"]},
        {"deadline": "90 minutes", "format": "swiss", "take": 4, "points": [1, 0.5, 0], "budget": 12},
    ]
    rules = {"turn_limit": 60, "skills": {"attack": {"1": {"power": 2}}}}
    season = Season(organiser, stages=stages, rules=rules, time_zone="Asia/Tokyo", description="One\nTwo")
    trail = season.trail()
    assert "changed no setting" in clerk.console("settings/").press(SAVE, description="One\r\nTwo").text
    for number in (1, 2):
        assert "changed no setting" in clerk.console(f"stages/{number}/").press(SAVE).text
    assert season.trail() == trail


def test_a_form_left_open_undoes_nothing_that_was_changed_meanwhile(clerk, organiser):
    season = Season(organiser, stages=[{"deadline": "2090-01-01 00:00", "points": [2, 1, 0]}])
    clerk.console("settings/")
    organiser.patch(season.path, {"capacity": 30, "rules": {"budget": 12}})
    assert clerk.press(SAVE, name="Renamed", time_zone="Mars").error("time_zone")
    clerk.press(SAVE, time_zone="UTC")
    assert League.objects.values_list("name", "capacity", "rules").get() == ("Renamed", 30, {"budget": 12})
    clerk.console("stages/1/")
    organiser.patch(f"{season.path}stages/1/", {"deadline": "2091-01-01 00:00", "points": [5, 1, 0]})
    clerk.press(SAVE, name="Heats")
    stage = season.stage()
    assert (stage["name"], stage["deadline"], stage["points"]) == ("Heats", "2091-01-01T00:00:00Z", [5, 1, 0])


def test_a_default_name_is_edited_in_the_readers_language_and_saved_only_if_changed(clerk, organiser):
    season = Season(organiser)
    clerk.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "ja"
    assert clerk.console("stages/1/").value("name") == "ステージ1"
    assert clerk.press("設定を保存する").path == "/leagues/cup/console/"
    assert "stage.changed" not in [record["action"] for record in season.trail()]


def test_a_deleted_house_rule_goes_back_to_the_original(clerk, organiser):
    Season(organiser, rules={"budget": 13, "banned": ["stun"]})
    clerk.console("settings/").press(SAVE, rules="budget: 14")
    assert League.objects.get().rules == {"budget": 14}


def test_settings_still_change_after_growth_is_fixed(clerk, organiser):
    Season(organiser, stages=2, levels="off").play(*ladder("AB"))
    clerk.console("settings/").press(SAVE, name="Renamed", levels="chosen")
    assert League.objects.values_list("name", "levels").get() == ("Renamed", "off")


def test_a_stage_takes_a_deadline_a_format_and_seeds(clerk, organiser):
    season = Season(organiser, stages=[{"groups": 2}], time_zone="Asia/Tokyo")
    a, b = season.enter_guests(*ladder("AB"))
    clerk.console().follow("Set a deadline").press(SAVE, deadline="2020-01-01T00:00", format="swiss")
    assert "has passed" in clerk.error("deadline")
    assert "no entry called" in clerk.press(SAVE, deadline="2090-01-01T09:00", seeds="Z").error("seeds")
    assert "Move the deadline" in clerk.press(SAVE, seeds="b\r\n\r\nA").text
    stage = season.stage()
    assert (stage["deadline"], stage["format"]) == ("2090-01-01T00:00:00Z", "swiss")
    assert stage["seeds"] == [b["name"], a["name"]]


def test_a_league_is_cancelled_only_with_a_reason_and_can_then_be_copied(clerk, organiser):
    Season(organiser, stages=2)
    clerk.console("settings/").follow("Cancel the league").press("Cancel the league")
    assert League.objects.get().cancelled_at is None
    clerk.press("Cancel the league", reason="Rain.").follow("Start a new season").press("Copy the league")
    assert clerk.path == "/leagues/cup-2/console/"
    assert list(League.objects.order_by("pk").values_list("cancelled_for", flat=True)) == ["Rain.", ""]


def test_each_new_season_is_offered_a_name_of_its_own(clerk, organiser):
    Season(organiser)
    clerk.console("copy/").press("Copy the league")
    assert League.objects.get(slug="cup-2").name == "Cup 2"
    assert clerk.open("/leagues/cup-2/console/copy/").value("name") == "Cup 3"


def test_the_front_page_leads_through_approval_to_the_lock(clerk, organiser, owner, rival):
    season = Season(organiser, approval=True)
    season.enter(owner, sheet("Ash"))
    season.enter(rival, sheet("Birch"))
    assert "would sit out: 2." in clerk.console("stages/1/lock/").text
    assert "at least 2 entrants" in clerk.text
    assert clerk.page.select_one("form .primary").has_attr("disabled")
    assert clerk.press("Lock and play").text.count("at least 2 entrants") == 1
    assert clerk.console().rows(".next-step h2") == ["2 entries await approval"]
    assert "Gather players" not in clerk.text
    clerk.follow("Review entries").press("Approve")
    assert [row.split()[0] for row in clerk.rows()] == ["Birch"]
    clerk.follow("Reject").press("Reject", reason="Too rude.")
    assert clerk.console("stages/1/readiness/").rows(".tallies dd") == ["1", "0", "0", "1"]
    assert "Too rude." in clerk.console("entries/?status=rejected").text
    clerk.press("Approve").console().follow("Check readiness").follow("Lock the stage")
    assert season.stage()["state"] == "open"
    clerk.press("Lock and play")
    assert season.stage()["state"] == "finished"


def test_approving_all_takes_only_those_seen_that_still_wait(clerk, organiser, owner):
    season = Season(organiser, approval=True, entries_per_player=9)
    ash, birch, cedar, date = (season.enter(owner, each)["id"] for each in ladder("ABCD"))
    clerk.console("entries/")
    organiser.post(f"{season.path}entries/{cedar}/reject/", {"reason": "No."})
    owner.delete(f"{season.path}entries/{date}/")
    season.enter(owner, sheet("Late"))
    assert "2 entries are approved" in clerk.press("Approve all 4").reply.text
    statuses = [entry["status"] for entry in organiser.all(f"{season.path}entries/")]
    assert statuses == ["approved", "approved", "rejected", "pending", "pending"]
    elsewhere = Season(organiser, "other", approval=True).enter(owner, sheet("Elm"))["id"]
    again = clerk.client.post(
        f"{clerk.path}approve/", {"entry": [ash, elsewhere, "x", "9" * 30]}, follow=True
    )
    assert "None of them" in again.text
    assert [r["details"]["entry"] for r in season.trail() if r["action"] == "entry.approved"] == [ash, birch]


def test_entries_are_found_by_character_or_player(clerk, organiser, owner):
    season = Season(organiser)
    season.enter(owner, sheet("Ash"))
    season.enter_guests(sheet("フラプル"))
    for query, name in [("q=OWN", "Ash"), ("q=ﾌﾗ", "フラプル"), ("status=guest", "フラプル")]:
        assert clerk.console(f"entries/?{query}").rows(".roll b") == [name]


def test_a_guest_is_added_replaced_and_withdrawn_and_its_sheet_never_shown(clerk, organiser):
    season = Season(organiser)
    secret = json.dumps(sheet("Ash", skills=[{"skill": "smash", "label": "zzz"}], lines=[["zzz"]]))
    clerk.console().follow("Add a guest").press("Seal the sheet", sheet=json.dumps(sheet("Ash", hp=500)))
    assert "budget" in clerk.error("sheet")
    clerk.press("Seal the sheet", sheet=secret)
    first = clerk.page.find(id="receipt")["value"]
    assert "zzz" not in str(clerk.console("entries/").follow("Replace the sheet").page)
    [entry] = organiser.all(f"{season.path}entries/")
    path = f"{season.path}entries/{entry['id']}/"
    clerk.press("Check it first", sheet=json.dumps(sheet("Birch")))
    assert organiser.get(f"{path}sheet/")["receipt"] == first
    clerk.press("Seal the sheet").console("entries/").follow("Withdraw").press("Withdraw")
    assert organiser.get(path)["name"] == "Birch"
    assert organiser.get(path)["withdrawn_at"]


def test_failed_work_is_shown_and_retried(clerk, organiser):
    season = Season(organiser)
    season.enter_guests(*ladder("ABC"))
    stage = lock_stage(stage=Stage.objects.get(), actor=organiser.actor)
    ADVANCING.run(stage.pk)
    Batch.objects.update(state=Batch.State.FAILED, error="MemoryError")
    assert "MemoryError" in clerk.console().follow("See the failed work").text
    clerk.press("Retry the failed work")
    assert season.stage()["state"] == "finished"


def test_the_console_says_when_no_worker_is_playing(clerk, organiser):
    Season(organiser).enter_guests(*ladder("AB"))
    stage = lock_stage(stage=Stage.objects.get(), actor=organiser.actor)
    assert "No worker" not in clerk.console().text
    stage.matchdays.update(locked_at=after(-60))
    assert "No worker" in clerk.console().text
    ADVANCING.run(stage.pk)
    for state, lease, is_told in [("running", 10, False), ("running", -60, True), ("waiting", 10, True)]:
        Batch.objects.update(state=state, due_at=after(lease))
        assert ("No worker" in clerk.console("stages/1/progress/").text) == is_told


def test_readiness_puts_those_who_did_not_qualify_last(clerk, organiser):
    Season(organiser, stages=[{}, {"take": 2}]).play(*reversed(ladder("ABC")))
    assert clerk.console("stages/2/readiness/").rows(".roll b") == ["B", "A", "C"]


def test_more_entries_take_no_more_queries(clerk, organiser):
    def queries(slug, path):
        with CaptureQueriesContext(connection) as made:
            assert clerk.client.get(f"/leagues/{slug}/console/{path}").status_code == 200
        return len(made)

    for slug, names in [("small", "AB"), ("large", "ABCDE")]:
        Season(organiser, slug, stages=2).play(*ladder(names))
    for path in ("", "entries/", "stages/2/readiness/", "stages/1/rulings/new/"):
        assert queries("small", path) == queries("large", path), path
