"""A re-verification is a job: its messages arrive twice or never, and its workers die."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from leagues.errors import Conflict
from leagues.matches.models import Match
from leagues.proof import referee, services
from leagues.proof.models import Reverification
from leagues.proof.services import REVERIFYING, start_reverification
from leagues.seasons.models import League, Stage
from leagues.seasons.services.submitting import enter
from tests.cast import Season, ladder, sheet, workers_running

pytestmark = pytest.mark.usefixtures("no_ratings")


@pytest.fixture
def season(organiser):
    return Season(organiser).play(*ladder("ABCD"))


@pytest.fixture
def job(season, monkeypatch):
    """Its message is lost, as is any sent outside `workers_running`. A chunk has time for one match."""
    monkeypatch.setattr(referee, "CHUNK_SECONDS", 0)
    return start_reverification(stage=Stage.objects.get(), actor=season.organiser.actor)


def swept(*, later=True):
    if later:
        Reverification.objects.update(due_at=timezone.now())
    with workers_running():
        REVERIFYING.resend()
    return Reverification.objects.get()


def run_to_results(job):
    while Reverification.objects.get().step != "results":
        REVERIFYING.run(job.pk)


def test_a_lost_message_is_sent_again_once_it_is_due(job):
    assert swept(later=False).outcome == "running"
    assert swept().outcome == "agrees"


def test_a_stage_has_one_running_job(season, job):
    with pytest.raises(Conflict, match="still running"):
        start_reverification(stage=job.stage, actor=season.organiser.actor)
    swept()
    assert start_reverification(stage=job.stage, actor=season.organiser.actor) != job


def test_progress_shows_chunk_by_chunk(season, job):
    run_to_results(job)
    seen = []
    for _chunk in range(7):
        REVERIFYING.run(job.pk)
        shown = season.organiser.get(f"{season.path}stages/1/reverifications/{job.pk}/")
        seen.append((shown["checked"], shown["state"]))
    assert seen == [*((n, "running") for n in range(1, 6)), (6, "agrees"), (6, "agrees")]


@pytest.mark.parametrize("lease_has_run_out", [False, True])
def test_a_chunk_counts_once_when_a_second_worker_gets_its_message(job, monkeypatch, lease_has_run_out):
    run_to_results(job)
    Match.objects.update(score_a=F("score_a") + 1)
    workers = []

    def interrupted(claimed):
        workers.append(claimed)
        if len(workers) == 1:
            if lease_has_run_out:
                Reverification.objects.update(due_at=timezone.now())
            REVERIFYING.run(job.pk)
        return referee.check_results(claimed)

    monkeypatch.setitem(services._STEPS, "results", interrupted)
    REVERIFYING.run(job.pk)
    job.refresh_from_db()
    assert (len(workers), job.checked, job.differences) == (1 + lease_has_run_out, 1, 1)


def test_the_sweep_takes_over_from_a_dead_worker(job):
    REVERIFYING.claim(job.pk)
    assert swept(later=False).outcome == "running"
    assert swept().outcome == "agrees"


def test_a_chunk_that_kills_every_worker_fails_the_job(season, job, settings, caplog):
    for _attempt in range(settings.BATCH_ATTEMPTS):
        Reverification.objects.update(due_at=timezone.now())
        REVERIFYING.claim(job.pk)
    assert swept().outcome == season.trail()[-1]["details"]["state"] == "failed"
    assert "Re-verification failed" in caplog.messages


def test_a_chunk_that_raises_is_tried_again(job, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setitem(services._STEPS, "trail", lambda _job: 1 / 0)
        assert swept().error == "ZeroDivisionError"
    assert (swept(later=False).outcome, Reverification.objects.get().error) == ("agrees", "")


@pytest.mark.parametrize("early", [True, False])
def test_a_ruling_meanwhile_is_never_reported_as_a_difference(season, job, early):
    if not early:
        run_to_results(job)
    season.rule("disqualify", entry="A", penalty="strike")
    assert (swept().outcome, Reverification.objects.get().findings) == ("agrees", [])


def test_a_sheet_that_waited_hours_for_its_turn_is_no_difference(organiser, time_machine):
    season = Season(organiser)
    waited = replace(organiser.actor, arrived_at=timezone.now())
    time_machine.move_to(timezone.now() + timedelta(hours=2))
    enter(league=League.objects.get(), actor=waited, sheet=sheet("Slow"), guest="Slow")
    season.play(*ladder("AB"))
    start_reverification(stage=Stage.objects.get(), actor=organiser.actor)
    assert swept().outcome == "agrees"
