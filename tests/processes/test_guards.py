"""Rate limits, idempotency keys and forms, with requests that race at two web processes on one database."""

import json
import re
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.cast import sheet
from tests.processes.harness import PASSWORD, Client, free_port
from tests.processes.harness.waiting import PATIENCE


@pytest.mark.slow
@pytest.mark.parametrize("database", ["sqlite", pytest.param("postgres", marks=pytest.mark.services)])
def test_two_processes_share_their_limits_and_keys(stack, database):
    if database == "postgres":
        stack.postgres()
    # No broker listens there: the guards must hold without one.
    stack.env |= {
        "REDIS_URL": f"redis://127.0.0.1:{free_port()}/0",
        "FLIPFLOP_RATE_LIMITS": "failed_sign_in=3/h",
    }
    addresses = [stack.serve("--proxies", 1, "--no-sweep").address for _ in range(2)]
    owner = Client(addresses[0], "owner")

    with httpx.Client(timeout=PATIENCE, trust_env=False) as http, ThreadPoolExecutor(8) as pool:

        def post(number, path, body, headers):
            return http.post(f"{addresses[number % 2]}/api/v1/{path}", json=body, headers=headers)

        def sign_in(number, password="wrong", caller="192.0.2.1"):
            forwarded = {"X-Forwarded-For": f"198.51.100.{number}, {caller}"}
            return post(number, "tokens/", {"username": "owner", "password": password}, forwarded)

        assert Counter(reply.status_code for reply in pool.map(sign_in, range(8))) == {401: 3, 429: 5}
        token = sign_in(0, PASSWORD, "192.0.2.2").json()["token"]

        owner.post("leagues/", {"slug": "cup", "name": "Cup", "stages": [{}]})
        for path in ("me/characters/", "leagues/cup/entries/"):
            headers = {"Authorization": f"Token {token}", "Idempotency-Key": path}
            sent = [pool.submit(post, n, path, {"sheet": sheet("Ash")}, headers) for n in range(8)]
            [(status, _body)] = {(each.result().status_code, each.result().text) for each in sent}
            assert (status, len(owner.all(path))) == (201, 1)
    assert stack.tracebacks() == []


@pytest.mark.slow
@pytest.mark.parametrize("database", ["sqlite", pytest.param("postgres", marks=pytest.mark.services)])
def test_taps_that_overlap_do_a_form_once_and_all_get_its_reply(stack, database):
    if database == "postgres":
        stack.postgres()
    stack.env["REDIS_URL"] = f"redis://127.0.0.1:{free_port()}/0"
    addresses = [stack.serve("--no-sweep").address for _ in range(2)]
    organiser, cookies, taps = Client(addresses[0], "organiser"), httpx.Cookies(), 6
    organiser.post("leagues/", {"slug": "cup", "name": "Cup", "stages": [{}]})

    def tap_together(path, **fields):
        """The one reply that they all get."""
        page = httpx.get(f"{addresses[0]}/sign-in/", cookies=cookies, timeout=PATIENCE, trust_env=False)
        cookies.extract_cookies(page)
        fields["csrfmiddlewaretoken"] = re.search(r'token" value="(\w+)"', page.text)[1]
        together = threading.Barrier(taps)

        def tap(number):
            with httpx.Client(cookies=dict(cookies), timeout=PATIENCE, trust_env=False) as http:
                together.wait(PATIENCE)
                return http.post(addresses[number % 2] + path, data=fields)

        with ThreadPoolExecutor(taps) as pool:
            replies = list(pool.map(tap, range(taps)))
        assert len({(r.status_code, r.text, r.headers.get("Set-Cookie")) for r in replies}) == 1
        assert sum("Idempotent-Replayed" in reply.headers for reply in replies) == taps - 1
        cookies.extract_cookies(replies[-1])
        return replies[-1]

    assert tap_together("/sign-up/", username="aoi", password=PASSWORD).status_code == 302
    for path in ("/my/library/save/", "/my/leagues/cup/enter/"):
        assert tap_together(path, sheet=json.dumps(sheet("Ash")), confirm="1").status_code == 302
    made = tap_together("/my/account/tokens/", name="script", scopes="all", password=PASSWORD)
    token = re.search(r'id="secret">(.*?)<', made.text)[1]
    with httpx.Client(headers={"Authorization": f"Token {token}"}, timeout=PATIENCE, trust_env=False) as http:
        for path in ("me/tokens/", "me/characters/", "leagues/cup/entries/"):
            assert len(http.get(f"{addresses[0]}/api/v1/{path}").json()["results"]) == 1
    assert stack.tracebacks() == []
