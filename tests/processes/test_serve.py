"""`flipflop serve`, with SQLite and the embedded worker."""

import re
import signal
import socket
import stat

import pytest

from tests.processes.checks import check_round_robin
from tests.processes.harness import PASSWORD, Browser, Client


def demo_stages(address):
    api = Client(address)
    return [
        {
            what: api.all(f"leagues/demo/stages/{number}/{what}/")
            for what in ("lineup", "matches", "standings")
        }
        for number in (1, 2, 3)
    ]


@pytest.mark.slow
def test_the_demo_plays_once_and_survives_a_restart(stack):
    web = stack.serve("--demo")
    stages = demo_stages(web.address)
    for level, stage in enumerate(stages, 1):
        sheets = [place["sheet"] for place in stage["lineup"]]
        assert len(sheets) >= 12
        assert max(skill["level"] for sheet in sheets for skill in sheet["skills"]) == level
        check_round_robin(sheets, stage["matches"], stage["standings"])
    leader = stages[-1]["standings"][0]
    printed_row = rf"1 +{re.escape(leader['name'])} +{leader['points']} +{leader['wins']} "
    assert re.search(printed_row, web.output)
    key_file = stack.data / "secret-key"
    key = key_file.read_text()
    assert (len(key) >= 50, stat.S_IMODE(key_file.stat().st_mode)) == (True, 0o600)
    assert web.stop(signal.SIGINT) == 0

    web.start()
    assert re.search(printed_row, web.output)
    assert sorted(league["slug"] for league in Client(web.address).all("leagues/")) == [
        "demo",
        "hill",
        "mech-demo",
        "open-cup",
        "weekly-demo",
    ]
    assert Client(web.address).all("leagues/mech-demo/stages/2/standings/")
    assert demo_stages(web.address) == stages
    assert key_file.read_text() == key
    assert web.stop(signal.SIGTERM) == 0
    assert stack.tracebacks() == []


@pytest.mark.slow
def test_the_printed_link_makes_one_admin(stack):
    web = stack.serve()
    link = web.wait_for_output(r"one-time link: (\S+)")[1]
    with Browser(web.address) as first, Browser(web.address) as second:
        assert first.submit(link, username="admin", password=PASSWORD).url.path == "/"
        first.check_page("/admin/")
        assert second.get(link).status_code == 403
    assert "one-time link" not in web.restart().output


@pytest.mark.slow
def test_a_busy_port_is_explained(stack):
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        port = squatter.getsockname()[1]
        error = stack.run("flipflop", "serve", "--port", port, status=2).stderr
    assert f"cannot listen on 127.0.0.1:{port}" in error
    assert "Try another --port" in error
    assert "Traceback" not in error
