"""Redis and PostgreSQL stop, freeze and repeat themselves, and the league ends as if nothing had happened."""

from contextlib import closing

import pytest

from tests.processes.cup import MID_BATCH, STRUCK, Cup
from tests.processes.harness import Client, wait_for
from tests.processes.harness.echo import Echo
from tests.processes.harness.gate import gate

pytestmark = pytest.mark.services

UNREACHABLE = "The broker is unreachable"


def test_every_task_is_delivered_twice(site):
    cup, earlier = site.cup(), len(site.worker.events())
    with closing(site.stack.worker()) as second, Echo(site.redis, "matches") as echo:
        assert cup.play() == site.undisturbed
        wait_for(echo.all_were_taken, "the workers to take every copy")
        assert second.stop() == 0
    tasks = {(message["headers"]["task"], message["headers"]["argsrepr"]) for message in echo.copies}
    assert {task for task, _arguments in tasks} >= {"matches.advance_stage", "matches.play_batch"}
    assert len(tasks) >= len(cup.batches())  # The first batch is played in the turn that planned it.
    assert cup.outcome() == site.undisturbed
    assert [e for e in second.events() + site.worker.events()[earlier:] if e["level"] == "error"] == []


def test_redis_restarts_empty_mid_stage(site):
    cup = site.cup()
    with gate(site.postgres, "matches_match") as held, site.redis.connect() as broker:
        cup.lock()
        held.wait_for_arrivals()
        wait_for(lambda: broker.llen("matches"), "tasks to wait in Redis")
        site.redis.kill()
        site.redis.start()
    assert cup.outcome() == site.undisturbed


@pytest.mark.parametrize(("fault", "cure"), [("kill", "start"), ("freeze", "thaw")])
def test_stages_lock_while_redis_is_out(site, fault, cure):
    by_hand, by_deadline = site.cup(), site.cup()
    warnings = site.web.output.count(UNREACHABLE)
    getattr(site.redis, fault)()
    assert by_hand.lock()["state"] == "playing"
    assert site.web.output.count(UNREACHABLE) == warnings + 1
    site.reach_deadline(by_deadline)
    site.organiser.wait_for_stage(by_deadline.slug, 1, "playing")
    assert by_hand.stage()["progress"]["played"] == 0
    getattr(site.redis, cure)()
    assert by_hand.outcome() == by_deadline.outcome() == site.undisturbed


def test_a_frozen_redis_is_waited_for_once_and_not_at_each_lock(site):
    with closing(site.stack.serve("--no-sweep", env={"FLIPFLOP_RESEND_SECONDS": "600"})) as web:
        organiser = Client(web.address, "another-organiser")
        cups = [Cup(organiser, f"frozen-{number}") for number in range(3)]
        site.redis.freeze()
        for cup in cups:
            cup.lock()
        site.redis.thaw()
        assert web.output.count(UNREACHABLE) == 1
        with site.postgres.connect() as database:  # That process also put their resending off.
            database.execute("UPDATE matches_advance SET due_at = now()")
        assert [cup.outcome() for cup in cups] == 3 * [site.undisturbed]


def test_a_stage_locks_while_redis_refuses_writes(site):
    cup, warnings = site.cup(), site.web.output.count(UNREACHABLE)
    with site.redis.connect() as broker:
        broker.config_set("maxmemory", 1)
        try:
            assert cup.lock()["state"] == "playing"
            assert site.web.output.count(UNREACHABLE) == warnings + 1
        finally:
            broker.config_set("maxmemory", 0)
    assert cup.outcome() == site.undisturbed


def test_resending_does_not_fill_redis_while_no_worker_runs(site):
    assert site.worker.stop() == 0
    cup = site.cup()
    cup.lock()
    with site.redis.connect() as broker:
        message = wait_for(lambda: broker.lindex("matches", 0), "a task in Redis")
        broker.lpush("matches", *1000 * [message])  # What hours of resending would leave.
        site.scheduler.wait_for_output("No worker is keeping up")
        backlog, refusals = broker.llen("matches"), site.scheduler.output.count("No worker is keeping up")
        wait_for(lambda: site.scheduler.output.count("No worker is keeping up") > refusals, "another resend")
        assert broker.llen("matches") == backlog
        broker.delete("matches")
    site.worker.start()
    assert cup.outcome() == site.undisturbed


@pytest.mark.parametrize("fault", ["stop", "kill"])
def test_postgres_restarts_mid_batch(site, fault):
    cup, failures = site.cup(), site.scheduler.output.count("The sweep failed")
    with gate(site.postgres, "matches_match", MID_BATCH) as held:
        cup.lock()
        held.wait_for_arrivals()
        getattr(site.postgres, fault)()
        wait_for(lambda: site.scheduler.output.count("The sweep failed") > failures, "a sweep to fail")
        site.postgres.start()
    assert cup.outcome() == site.undisturbed
    assert cup.batches()[STRUCK]["attempts"] > 1
    for process in (site.web, site.worker, site.scheduler):
        assert process.running
        assert process.events()
