"""A lab job's life: messages that come twice or never, leases, cancelling, the time bound and quotas."""

from datetime import timedelta

import pytest
from django.utils import timezone

from leagues.jobs import broker
from leagues.lab import running, tools
from leagues.lab.models import LabJob
from leagues.lab.running import KEPT_FOR
from leagues.matches.models import RulingJob
from leagues.matches.services.ruling_jobs import RULING
from leagues.seasons.models import Stage
from tests.cast import PASSWORD, Season, sheet, workers_running


@pytest.fixture
def sent(monkeypatch):
    """Messages are noted here, and reach no worker."""
    ids = []
    monkeypatch.setattr(broker, "_send", lambda task, more: ids.extend(more))
    monkeypatch.setattr(broker, "has_room", lambda task: not ids)
    return ids


def start(person, status=202):
    return person.post("me/lab/gauntlet/", {"sheet": sheet("Ash")}, status)


def seen(person, job):
    return person.get(f"me/lab/jobs/{job['id']}/")


def sweep_when_due():
    LabJob.objects.update(due_at=timezone.now())
    with workers_running():
        running.LAB_WORK.resend()


def test_a_message_that_comes_twice_runs_the_job_once(owner, sent, monkeypatch):
    job, runs = start(owner), []

    def work(_job, _progress):
        runs.append(1)
        running.LAB_WORK.run(job["id"])
        return {}

    monkeypatch.setattr(tools, "work", work)
    running.LAB_WORK.run(job["id"])
    running.LAB_WORK.run(job["id"])
    assert (runs, seen(owner, job)["state"]) == ([1], "done")


def test_a_lost_message_is_sent_again_but_not_behind_a_queue(owner, sent):
    job = start(owner)
    sweep_when_due()
    assert sent == [job["id"]]
    sent.clear()
    sweep_when_due()
    assert sent == [job["id"]]


@pytest.mark.parametrize("taken_over", [False, True])
def test_a_worker_past_its_lease_goes_on_unless_another_has_the_job(owner, sent, monkeypatch, taken_over):
    job = start(owner)

    def work(claimed, progress):
        if claimed.attempts == 1:
            sweep_when_due()
            if taken_over:
                running.LAB_WORK.run(job["id"])
            progress(5)
        return {"attempt": claimed.attempts}

    monkeypatch.setattr(tools, "work", work)
    running.LAB_WORK.run(job["id"])
    assert seen(owner, job)["result"] == {"attempt": 1 + taken_over}


def test_a_job_that_always_raises_fails_and_its_text_is_not_logged(owner, sent, monkeypatch, caplog):
    job, secret = start(owner), "zzsealed"

    def work(*_):
        raise ValueError(secret)

    monkeypatch.setattr(tools, "work", work)
    for _ in range(running.ATTEMPTS + 1):
        running.LAB_WORK.run(job["id"])
    assert seen(owner, job)["failure"] == "broken"
    assert caplog.messages.count("Lab job raised ValueError") == running.ATTEMPTS
    assert secret not in str([vars(record) for record in caplog.records])


def test_a_waiting_job_that_is_cancelled_never_runs(owner, sent):
    job = start(owner)
    owner.post(f"me/lab/jobs/{job['id']}/cancel/")
    running.LAB_WORK.run(job["id"])
    assert [seen(owner, job)[key] for key in ("state", "started_at")] == ["cancelled", None]


def test_a_running_job_shows_its_progress_and_stops_when_cancelled(owner, sent, monkeypatch):
    job, played = start(owner), []

    def work(_job, progress):
        progress(7)
        played.append(owner.post(f"me/lab/jobs/{job['id']}/cancel/")["played"])
        progress(8)
        played.append("went on")

    monkeypatch.setattr(tools, "work", work)
    monkeypatch.setattr(running, "_REPORT_SECONDS", 0)
    running.LAB_WORK.run(job["id"])
    assert (played, seen(owner, job)["state"]) == ([7], "cancelled")


def test_a_job_ends_at_its_time_bound(owner, settings):
    settings.LAB_SECONDS = 0
    job = seen(owner, start(owner))
    assert (job["state"], job["failure"], job["result"]) == ("failed", "out_of_time", None)


def test_the_quota_is_each_players_own_and_frees_after_a_day(owner, rival, sent, settings):
    settings.LAB_QUOTA = 4
    jobs = [start(owner) for _ in range(3)]
    assert (start(owner, 409)["code"], jobs[2]["ahead"]) == ("lab_busy", 2)
    owner.post(f"me/lab/jobs/{jobs[0]['id']}/cancel/")
    start(owner)
    assert (start(owner, 409)["code"], owner.get("me/lab/")["left"]) == ("lab_quota", 0)
    start(rival)
    LabJob.objects.update(created_at=timezone.now() - timedelta(days=1), state="done")
    start(owner)
    settings.LAB_QUOTA = 0
    assert start(rival, 409)["code"] == "lab_closed"


def test_a_job_says_when_no_lab_worker_runs_but_not_behind_a_busy_one(owner, sent, settings, caplog):
    settings.REDIS_URL = "set"
    first, second = start(owner), start(owner)
    assert second["notices"] == []
    LabJob.objects.update(created_at=timezone.now() - timedelta(minutes=5))
    sweep_when_due()
    assert "No lab worker" in seen(owner, second)["notices"][0]["message"]
    assert "worker --lab" in caplog.text
    running.LAB_WORK.claim(first["id"])
    assert seen(owner, second)["notices"] == []


@pytest.mark.parametrize("is_long", [True, False])
def test_a_ruling_shows_only_its_own_kind_of_worker_to_be_running(organiser, owner, settings, is_long):
    Season(organiser).play(sheet("Ash"), sheet("Birch"))
    job = start(owner)
    settings.REDIS_URL, now = "set", timezone.now()
    LabJob.objects.update(state="waiting", attempts=0, created_at=now - timedelta(minutes=5))
    held = {"state": "running", "due_at": now + timedelta(minutes=1), "is_long": is_long}
    RulingJob.objects.create(stage=Stage.objects.get(), asked_by=organiser.player, asked={}, **held)
    assert (seen(owner, job)["notices"] == [], RULING.is_attended(now)) == (is_long, not is_long)


def test_old_jobs_are_pruned(owner, sent):
    old, new = start(owner), start(owner)
    LabJob.objects.filter(pk=old["id"]).update(created_at=timezone.now() - KEPT_FOR)
    running.forget_old_jobs()
    assert [job["id"] for job in owner.all("me/lab/jobs/")] == [new["id"]]


def test_jobs_are_exported_and_deleted_with_the_account(owner, rival, sent):
    mine, theirs = start(owner), start(rival)
    assert [job["request"] for job in owner.get("me/export/")["lab_jobs"]] == [mine["request"]]
    owner.post("me/delete/", {"password": PASSWORD})
    assert [job.pk for job in LabJob.objects.all()] == [theirs["id"]]


@pytest.mark.parametrize("reports", [True, False])
def test_a_running_search_stops_once_the_organiser_turns_searches_off(
    organiser, owner, sent, monkeypatch, reports
):
    season = Season(organiser)
    job = owner.post("me/lab/counter/", {"league": "cup", "sheets": [sheet("Ash")]})

    def work(_job, progress):
        organiser.patch(season.path, {"counter_search": False})
        if reports:
            progress(1)
            pytest.fail("It went on.")
        return {"builds": []}

    monkeypatch.setattr(tools, "work", work)
    running.LAB_WORK.run(job["id"])
    assert [seen(owner, job)[key] for key in ("failure", "result")] == ["counter_search_off", None]


def test_a_waiting_search_stops_once_the_organiser_turns_searches_off(organiser, owner, sent):
    season = Season(organiser)
    job = owner.post("me/lab/counter/", {"league": "cup", "sheets": [sheet("Ash")]})
    organiser.patch(season.path, {"counter_search": False})
    running.LAB_WORK.run(job["id"])
    assert seen(owner, job)["failure"] == "counter_search_off"
