"""What an operator sees: /healthz and the logs."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.processes.harness import Browser, wait_for

pytestmark = pytest.mark.services


def down(site):
    """The checks that fail."""
    with Browser(site.web.address) as browser:
        reply = browser.get("/healthz")
    failed = {name for name, word in reply.json().items() if word == "down"}
    assert (reply.status_code, "status" in failed) == ((503, True) if failed else (200, False))
    return failed - {"status"}


def test_stages_and_batches_are_logged_with_their_ids(site):
    cup = site.cup()
    cup.play()
    [locked] = [event for event in site.web.events("Stage locked") if event["league"] == cup.slug]
    assert (locked["level"], locked["matches"]) == ("info", 15)

    def of_this_stage(name):
        return [event for event in site.worker.events(name) if event["stage"] == locked["stage"]]

    [finished] = wait_for(lambda: of_this_stage("Stage finished"), "the stage's last event")
    assert finished["time"] > locked["time"]
    played = of_this_stage("Batch played")
    assert sorted(event["batch"] for event in played) == [batch["id"] for batch in cup.batches()]
    for process in (site.worker, site.scheduler):
        assert process.stop() == 0
        assert all(event.keys() >= {"time", "level", "logger", "event"} for event in process.events())


@pytest.mark.parametrize(("fault", "cure"), [("stop", "start"), ("freeze", "thaw")])
@pytest.mark.parametrize(("server", "checks"), [("redis", {"broker"}), ("postgres", {"database", "sweep"})])
def test_healthz_answers_while_a_server_is_out(site, server, checks, fault, cure):
    wait_for(lambda: not down(site), "health")
    getattr(getattr(site, server), fault)()
    with ThreadPoolExecutor(5) as threads:  # More than the server has threads to leave hanging.
        assert list(threads.map(down, 5 * [site])) == 5 * [checks]
    getattr(getattr(site, server), cure)()
    wait_for(lambda: not down(site), "health to return")


def test_healthz_misses_the_scheduler(site):
    site.scheduler.kill()
    with site.postgres.connect() as database:
        database.execute("UPDATE matches_sweep SET at = at - interval '1 hour'")
    assert down(site) == {"sweep"}
    site.scheduler.start()
    wait_for(lambda: not down(site), "a sweep")
