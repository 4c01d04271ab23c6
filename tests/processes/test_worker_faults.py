"""Workers die, hang, raise and multiply, and the league ends as if nothing had happened."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.processes.cup import FIELD, MID_BATCH, QUICK, STRUCK, Cup
from tests.processes.harness import Client, wait_for
from tests.processes.harness.gate import gate, sqlite_gate, trigger

services = pytest.mark.services


@services
def test_a_workers_child_is_killed_mid_batch(site):
    cup = site.cup()
    with gate(site.postgres, "matches_match", MID_BATCH) as held:
        cup.lock()
        held.wait_for_arrivals()
        [child] = site.worker.children()
        child.kill()
    assert cup.outcome() == site.undisturbed
    struck = cup.batches()[STRUCK]
    assert struck["attempts"] > 1
    assert struck["id"] in [event["batch"] for event in site.scheduler.events("Batch outlived its lease")]
    assert any("SIGKILL" in event["event"] for event in site.worker.events())


@services
def test_a_whole_worker_is_killed_mid_batch(site):
    cup = site.cup()
    with gate(site.postgres, "matches_match", MID_BATCH) as held:
        cup.lock()
        held.wait_for_arrivals()
        with closing(site.stack.worker()):
            site.worker.kill()
            held.open()
            assert cup.outcome() == site.undisturbed
    assert cup.batches()[STRUCK]["attempts"] > 1


@services
def test_a_worker_that_hangs_mid_batch_costs_no_other_league_its_deadline(site):
    stuck, other = site.cup(), site.cup()
    with gate(site.postgres, "matches_match", MID_BATCH) as held:
        stuck.lock()
        held.wait_for_arrivals()
        with site.postgres.connect() as database:
            overdue = (
                "SELECT FROM matches_batch, matches_sweep WHERE state = 'running' AND at > due_at + '1s'"
            )
            wait_for(lambda: database.execute(overdue).rowcount, "sweeps to pass over the locked row")
        site.reach_deadline(other)
        site.organiser.wait_for_stage(other.slug, 1, "playing")
    assert stuck.outcome() == other.outcome() == site.undisturbed


@services
def test_a_request_that_hangs_in_one_league_costs_no_other_its_deadline(site):
    stuck, other = site.cup(), site.cup()
    with ThreadPoolExecutor() as threads, gate(site.postgres, "seasons_submission") as held:
        sent = threads.submit(stuck.submit, site.organiser, stuck.entries[0], FIELD[0])
        held.wait_for_arrivals()
        site.reach_deadline(stuck, other)
        assert other.outcome() == site.undisturbed
        assert stuck.stage()["state"] == "open"
    assert stuck.outcome() == site.undisturbed
    assert stuck.lineup()["Ash"]["receipt"] == sent.result()["receipt"]


@services
def test_a_worker_frozen_inside_a_transaction_is_cut_off(site):
    """Like a machine that has vanished, it closes no connection, so only a timeout frees its locks."""
    site.worker.stop()
    impatient = f"{site.postgres.url}?options=-c%20idle_in_transaction_session_timeout%3D2s"
    cup = site.cup()
    with closing(site.stack.worker(env={"DATABASE_URL": impatient})) as frozen:
        with gate(site.postgres, "seasons_usecount") as held:
            cup.lock()
            held.wait_for_arrivals()
            frozen.freeze()
        site.worker.start()
        assert cup.outcome() == site.undisturbed
        assert "idle-in-transaction timeout" in site.postgres.output
        frozen.thaw()
        frozen.wait_for_output("Stage could not advance")
        assert cup.outcome() == site.undisturbed

    show = "from django.db import connection as c; print(c.cursor().execute('SHOW %s').fetchone()[0])"
    command = ["flipflop", "manage", "shell", "-v0", "-c", show % "idle_in_transaction_session_timeout"]
    assert site.stack.run(*command).stdout == "5min\n"


@services
def test_a_batch_that_always_raises_shows_as_failed_and_can_be_retried(site):
    cup = site.cup()
    with trigger(site.postgres, "matches_match", "RAISE 'The disk is full'", MID_BATCH):
        cup.lock()
        cup.wait_for_progress(played=12, failed=3)
        struck = cup.batches()[STRUCK]
        assert (struck["state"], struck["attempts"]) == ("failed", 5)
        assert "The disk is full" in struck["error"]
        assert (cup.stage()["state"], cup.rows("standings"), len(cup.rows("matches"))) == ("playing", [], 12)
    site.worker.wait_for_output("Batch failed")
    assert [event["batch"] for event in site.worker.events("Batch failed")] == [struck["id"]]
    site.organiser.post(f"{cup.path}stages/1/retry/", None, 202)
    assert cup.outcome() == site.undisturbed


@services
def test_four_worker_processes_give_the_results_of_one(site):
    site.worker.stop()
    cup, patient = site.cup(), {"FLIPFLOP_LEASE_SECONDS": "600"}
    with closing(site.stack.worker(2, patient)), closing(site.stack.worker(2, patient)):
        with gate(site.postgres, "matches_match") as held:
            cup.lock()
            held.wait_for_arrivals(4)
        assert cup.outcome() == site.undisturbed


@pytest.mark.slow
def test_the_embedded_server_is_killed_mid_batch(stack):
    stack.env |= QUICK
    web = stack.serve()
    organiser = Client(web.address, "organiser")
    undisturbed, cup = Cup(organiser, "undisturbed").play(), Cup(organiser, "cup")
    with sqlite_gate(stack.data / "flipflop.sqlite3", "matches_match", MID_BATCH):
        cup.lock()
        cup.wait_for_claim(STRUCK)
        assert cup.stage()["progress"]["played"] == 6
        web.kill()
    web.start()
    assert cup.outcome() == undisturbed
    assert cup.batches()[STRUCK]["attempts"] > 1
    assert stack.tracebacks() == []
