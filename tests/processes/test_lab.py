"""A league finishes while a long lab job runs, with Redis and without."""

import os

import pytest

from leagues.lab.services import MOST_BALANCE_MATCHES
from tests.cast import sheet
from tests.processes.cup import QUICK, Cup
from tests.processes.harness import Client, wait_for
from tests.processes.harness.process import _is_alive

LONG = {"rule_sets": [{"rules": {"budget": 30}}] * 2, "matches": MOST_BALANCE_MATCHES, "max_level": 3}


def watch(player, job, condition):
    def check():
        seen = player.get(f"me/lab/jobs/{job['id']}/")
        return condition(seen) and seen

    return wait_for(check, "the lab job")


def play_a_league_meanwhile_then_cancel(player, job, parent):
    watch(player, job, lambda seen: seen["state"] == "running")
    [child] = parent.children()
    priorities = [os.getpriority(os.PRIO_PROCESS, thread.id) for thread in child.threads()]
    assert 19 in priorities
    assert child.nice() == os.nice(0)  # Its main thread, which does long rulings.
    assert Cup(player, "meanwhile").play()["next stage"] == "open"
    watch(player, job, lambda seen: seen["played"] and seen["state"] == "running")
    short = player.post("me/lab/gauntlet/", {"sheet": sheet("Ash")})
    assert short["ahead"] == 1
    assert player.post(f"me/lab/jobs/{job['id']}/cancel/")["state"] == "cancelled"
    assert watch(player, short, lambda seen: seen["result"])["state"] == "done"


@pytest.mark.slow
def test_embedded_the_lab_is_a_child_that_dies_with_the_server(stack):
    stack.env |= QUICK
    web = stack.serve()
    player = Client(web.address, "player")
    assert web.children() == []
    job = player.post("me/lab/balance/", LONG)
    play_a_league_meanwhile_then_cancel(player, job, web)
    [child] = web.children()

    job = player.post("me/lab/balance/", LONG)
    first = watch(player, job, lambda seen: seen["state"] == "running")
    child.kill()
    watch(player, job, lambda seen: seen["started_at"] != first["started_at"])
    [child] = web.children()
    web.stop(9)
    wait_for(lambda: not _is_alive(child), "the lab's process to end")
    assert stack.tracebacks() == []


@pytest.mark.services
def test_with_redis_only_a_lab_worker_takes_lab_jobs(site):
    player = site.player()
    job = player.post("me/lab/balance/", LONG)
    assert watch(player, job, lambda seen: seen["notices"])["started_at"] is None
    lab = site.stack.lab_worker()
    play_a_league_meanwhile_then_cancel(player, job, lab)
    assert site.stack.tracebacks() == []
