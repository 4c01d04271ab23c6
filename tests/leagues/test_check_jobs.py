"""A check is a job: its messages arrive twice or never, and its workers die."""

import pytest
from django.db.models import F
from django.utils import timezone

from leagues.errors import Conflict
from leagues.matches.models import Batch, Match
from leagues.proof import services
from leagues.proof.checks import results
from leagues.proof.models import Check
from leagues.proof.services import run_check, start_check
from leagues.proof.sweeping import sweep
from leagues.seasons.models import Stage
from tests.cast import Season, ladder, workers_running


@pytest.fixture
def season(organiser):
    return Season(organiser).play(*ladder("ABCD"))


@pytest.fixture
def check(season, monkeypatch):
    """Its message is lost, as is any sent outside `workers_running`. A chunk has time for one match."""
    monkeypatch.setattr(results, "CHUNK_SECONDS", 0)
    return start_check(stage=Stage.objects.get(), actor=season.organiser.actor)


def swept(*, later=True):
    if later:
        Check.objects.update(due_at=timezone.now())
    with workers_running():
        sweep()
    return Check.objects.get()


def run_to_results(check):
    while Check.objects.get().step != "results":
        run_check(check.pk)


def test_a_lost_message_is_sent_again_once_it_is_due(check):
    assert swept(later=False).state == "running"
    assert swept().state == "agrees"


def test_a_stage_has_one_running_check(season, check):
    with pytest.raises(Conflict, match="still running"):
        start_check(stage=check.stage, actor=season.organiser.actor)
    swept()
    assert start_check(stage=check.stage, actor=season.organiser.actor) != check


def test_progress_shows_chunk_by_chunk(season, check):
    run_to_results(check)
    seen = []
    for _chunk in range(7):
        run_check(check.pk)
        shown = season.organiser.get(f"{season.path}stages/1/checks/{check.pk}/")
        seen.append((shown["checked"], shown["state"]))
    assert seen == [*((n, "running") for n in range(1, 6)), (6, "agrees"), (6, "agrees")]


@pytest.mark.parametrize("lease_has_run_out", [False, True])
def test_a_chunk_counts_once_when_a_second_worker_gets_its_message(check, monkeypatch, lease_has_run_out):
    run_to_results(check)
    Match.objects.update(score_a=F("score_a") + 1)
    workers = []

    def interrupted(claimed):
        workers.append(claimed)
        if len(workers) == 1:
            if lease_has_run_out:
                Check.objects.update(due_at=timezone.now())
            run_check(check.pk)
        return results.check_results(claimed)

    monkeypatch.setitem(services._STEPS, "results", interrupted)
    run_check(check.pk)
    check.refresh_from_db()
    assert (len(workers), check.checked, check.differences) == (1 + lease_has_run_out, 1, 1)


def test_the_sweep_takes_over_from_a_dead_worker(check):
    services._claim(check.pk)
    assert swept(later=False).state == "running"
    assert swept().state == "agrees"


def test_a_chunk_that_kills_every_worker_fails_the_check(season, check, settings):
    for _attempt in range(settings.BATCH_ATTEMPTS):
        Check.objects.update(due_at=timezone.now())
        services._claim(check.pk)
    assert swept().state == season.trail()[-1]["details"]["state"] == "failed"


def test_a_chunk_that_raises_is_tried_again(check, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setitem(services._STEPS, "lineup", lambda _check: 1 / 0)
        assert swept().error == "ZeroDivisionError"
    assert (swept(later=False).state, Check.objects.get().error) == ("agrees", "")


def test_the_only_worker_plays_waiting_batches_first(check, settings):
    settings.REDIS_URL = ""
    Batch.objects.update(state="waiting")
    assert (swept().step, Check.objects.get().attempts) == ("trail", 0)
    Batch.objects.update(state="done")
    assert swept(later=False).state == "agrees"


@pytest.mark.parametrize(("early", "state"), [(True, "overtaken"), (False, "agrees")])
def test_a_ruling_meanwhile_is_never_reported_as_a_difference(season, check, early, state):
    if not early:
        run_to_results(check)
    season.rule("disqualify", entry="A", penalty="strike")
    assert (swept().state, Check.objects.get().findings) == (state, [])
