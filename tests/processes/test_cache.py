"""Cached replies, with two web processes on one PostgreSQL and one Redis."""

import secrets

import httpx
import pytest

from tests.cast import ladder
from tests.processes.harness import Client, wait_for
from tests.processes.harness.waiting import PATIENCE

pytestmark = pytest.mark.services


def test_processes_share_replies_and_go_on_without_redis(stack):
    database = stack.enter_context(stack.postgres().connect())
    redis = stack.redis()
    broker = stack.enter_context(redis.connect())
    broker.config_set("maxmemory", 4_000_000)
    first, second = webs = [stack.serve("--no-sweep") for _ in range(2)]
    organiser = Client(first.address, "organiser")
    organiser.post("leagues/", {"slug": "cup", "name": "Cup", "stages": [{}]})
    for each in ladder(["Ash", "Birch"]):
        organiser.post("leagues/cup/entries/", {"sheet": each, "guest": each["name"]})
    http = stack.enter_context(httpx.Client(headers={"Host": "localhost"}, timeout=PATIENCE, trust_env=False))

    def page(web, query=""):
        return http.get(f"{web.address}/leagues/cup/entries/{query}")

    def slots():
        return broker.keys("flipflop-reply*")

    for web in webs:
        broker.flushdb()
        wait_for(lambda web=web: page(web, f"?{secrets.token_hex()}") and slots(), "a reply in Redis")

    # No service made this change, so only a process that draws the page again shows it.
    assert "Birch" in page(first).text
    database.execute("UPDATE seasons_entry SET name = 'Beech' WHERE name = 'Birch'")
    assert "Birch" in page(second).text
    organiser.patch("leagues/cup/", {"name": "Plate"})
    assert all("Beech" in page(web).text for web in webs)

    # However many addresses are read, it keeps to a quarter of what Redis may hold.
    for number in range(150):
        page(first, f"?{number}")
    filled = [slot for slot in slots() if b":4096-" in slot]
    assert 30 < len(filled) <= 1_000_000 // 6 // 4096

    redis.freeze()
    assert [page(web).status_code for web in webs * 3] == [200] * 6
    assert all(web.output.count("until Redis answers again") == 1 for web in webs)
    organiser.patch("leagues/cup/", {"visibility": "private"})
    assert [page(web).status_code for web in webs] == [404, 404]

    redis.thaw()
    assert [page(web).status_code for web in webs] == [404, 404]
    organiser.patch("leagues/cup/", {"visibility": "public"})
    broker.flushdb()
    wait_for(lambda: page(first) and slots(), "Redis to be used again")
    redis.kill()
    assert [page(web).status_code for web in webs] == [200, 200]
    assert stack.tracebacks() == []
