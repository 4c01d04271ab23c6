"""What an operator sees: /metrics, the workers in /healthz, and pages while the database is down."""

from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from leagues.matches.models import Batch
from leagues.matches.services.lock import lock_stage
from leagues.matches.services.play import PLAYING
from leagues.seasons.models import Stage
from leagues.webhooks.models import Webhook
from tests.api.world import HOOK
from tests.cast import Season, ladder, workers_running


def measured(client):
    text = client.get("/metrics", headers={"Authorization": "Bearer watcher"}).text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    return {" ".join([each.name[9:], *each.labels.values()]): each.value for each in samples}


@pytest.fixture
def played(organiser, settings):
    settings.METRICS_TOKEN, settings.BATCH_SIZE = "watcher", 2
    Season(organiser, "hidden").enter_guests(*ladder("ABC"))
    with workers_running():
        lock_stage(stage=Stage.objects.get(), actor=organiser.actor)


def test_metrics_need_their_token(client, settings, db):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "watcher"
    assert client.get("/metrics", headers={"Authorization": "Bearer guess"}).status_code == 404
    assert measured(client)["database_up"] == 1


def test_metrics_count_requests_queues_locks_and_matches(played, organiser, client):
    route = "requests_total GET /leagues/{slug}/ 200"
    before = measured(client)
    client.get("/leagues/hidden/")
    Batch.objects.filter(size=1).update(state="waiting")
    stage = Stage.objects.get()
    stage.matchdays.update(deadline=stage.locked_at - timedelta(seconds=7))
    organiser.post("leagues/hidden/webhooks/", HOOK)
    Webhook.objects.get().deliveries.create(state="failed", due_at=None)
    now = measured(client)
    assert (now[route] - before.get(route, 0), "hidden" in str(now)) == (1, False)
    assert (before["matches_played_total"], now["matches_played_total"]) == (3, 2)
    assert now["lock_lateness_seconds"] == 7
    assert (now["failed_deliveries"], before["queue_depth matches.play_batch"]) == (1, 0)


def test_health_notices_work_that_no_worker_takes(played, client, time_machine, caplog):
    def workers():
        return client.get("/healthz").json()["workers"]

    Stage.objects.update(state="playing")
    Batch.objects.update(**Batch.afresh())
    assert workers() == "ok"
    time_machine.move_to(timezone.now() + timedelta(seconds=61))
    assert workers() == "down"
    now = measured(client)
    assert (now["queue_depth matches.play_batch"], now["queue_age_seconds matches.play_batch"] > 60) == (
        2,
        True,
    )
    PLAYING.claim(Batch.objects.first().pk)
    assert workers() == "ok"


@pytest.mark.parametrize(("method", "path"), [("get", "/"), ("get", "/rules/"), ("post", "/sign-up/")])
def test_pages_answer_a_plain_503_while_the_database_is_down(owner, method, path, caplog):
    def refuse(*_query):
        raise OperationalError("connection refused")

    browser = Client(raise_request_exception=False, headers={"Accept-Language": "ja"})
    browser.force_login(owner.player)
    with connection.execute_wrapper(refuse):
        reply = getattr(browser, method)(path)
    assert (reply.status_code, reply["Retry-After"], "データベース" in reply.text) == (503, "5", True)
    assert "connection refused" not in reply.text
