"""A sheet that arrived in time plays, and a deadline that nobody could meet holds: with real servers."""

import json
import re
import signal
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection

import httpx
import pytest

from flipflop.arrivals import LONGEST_PAUSE
from tests.cast import Season, sheet
from tests.processes.harness import PASSWORD, ROOT, Browser, Client, free_port, wait_for
from tests.processes.harness.waiting import PATIENCE

pytestmark = pytest.mark.slow
services = pytest.mark.services

STALLING = {"DJANGO_SETTINGS_MODULE": "tests.processes.harness.stalling", "PYTHONPATH": str(ROOT)}


class Club:
    """A league of two stages with two guests in. It is watched in the database, since its server is busy."""

    def __init__(self, stack, threads):
        self.stack, self.threads, self.postgres = stack, threads, None
        stack.env |= STALLING | {"FLIPFLOP_SWEEP_SECONDS": "0.2"}

    def serve(self, *arguments):
        return self.stack.serve("--threads", 1, *arguments)

    def found(self, address):
        self.season = Season(Client(address, "organiser"), stages=2)
        self.guests = self.season.enter_guests(sheet("Ash"), sheet("Birch"))

    def sql(self, statement):
        file = self.stack.data / "flipflop.sqlite3"
        database = self.postgres.connect() if self.postgres else sqlite3.connect(file, PATIENCE, 0, None)
        with closing(database):
            cursor = database.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def reach_deadline(self, at=None):
        time = f"{at or datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f}{'Z' if self.postgres else ''}"
        self.sql(f"UPDATE seasons_stage SET deadline = '{time}' WHERE number = 1")

    def stage(self):
        return self.sql("SELECT state, hold FROM seasons_stage WHERE number = 1")[0]

    def verdict(self):
        wait_for(lambda: self.stage() != ("open", ""), "the stage to lock or hold")
        return self.stage()[1] or "locked"

    def let_sweeps_pass(self):
        """And reports, so that a lock that was going to happen has."""
        for table in 2 * ["max(seen_at) FROM matches_listener", "at FROM matches_sweep"]:
            before = self.sql(f"SELECT {table}")
            wait_for(lambda: self.sql(f"SELECT {table}") != before, table)  # noqa: B023

    def wait_until_read(self):
        """Until a server tells of a change that waits, and then of all that it was sent by now."""
        waiting = "SELECT count(*) FROM matches_listener WHERE CAST(waiting AS text) LIKE '%cup%'"
        wait_for(lambda: self.sql(waiting) != [(0,)], "a sheet to wait")
        self.let_sweeps_pass()

    @contextmanager
    def busy(self, address):
        file, headers = self.stack.data / "stall", {"Stall": "stall"}
        self.threads.submit(
            httpx.get, f"{address}/healthz", headers=headers, timeout=PATIENCE, trust_env=False
        )
        wait_for(file.exists, "the thread to be taken")
        try:
            yield
        finally:
            file.unlink()

    def send(self, address, method, path, body, headers=None):
        """The request is with the server when this returns, and its answer comes later."""
        url = httpx.URL(address)
        connection = HTTPConnection(url.host, url.port, timeout=PATIENCE)
        headers = headers or self.season.organiser.headers | {"Content-Type": "application/json"}
        connection.request(method, path, body if isinstance(body, str) else json.dumps(body), headers)

        def answer():
            with closing(connection), connection.getresponse() as response:
                return response.status, response.read().decode()

        return self.threads.submit(answer)

    def send_guest(self, address, name="Cedar"):
        return self.send(
            address, "POST", "/api/v1/leagues/cup/entries/", {"sheet": sheet(name), "guest": name}
        )

    def send_form(self, browser, path, **fields):
        """Opens the page now, and returns what sends its form."""
        hidden = re.findall(r'<input type="hidden" name="([\w-]+)" value="([^"]*)"', browser.get(path).text)
        request = browser.build_request("POST", path, data=dict(hidden) | fields)
        return lambda: self.send(browser.origin, "POST", path, request.read().decode(), dict(request.headers))


@pytest.fixture
def club(stack):
    with ThreadPoolExecutor(20) as threads, stack:
        yield Club(stack, threads)


def test_sheets_by_every_way_in_play_however_long_they_queue(club):
    address = club.serve().address
    club.found(address)
    player, _other = Client(address, "player"), Client(address, "reader")
    api, text = "/api/v1/leagues/cup/", lambda name: json.dumps(sheet(name))
    with Browser(address) as reader, Browser(address) as organiser:
        reader.submit("/sign-in/", username="reader", password=PASSWORD)
        organiser.submit("/sign-in/", username="organiser", password=PASSWORD)
        forms = [
            club.send_form(reader, "/my/leagues/cup/enter/", sheet=text("Elm"), confirm="1"),
            club.send_form(organiser, "/leagues/cup/console/entries/guest/", sheet=text("Fir"), guest="Fumi"),
        ]
    as_json, roster = {"Content-Type": "application/json"}, text("Gum").replace('"', '""')
    as_file = club.season.organiser.headers | {"Content-Type": "text/csv"}
    with club.busy(address):
        answers = [
            club.send_guest(address),
            club.send(
                address, "POST", f"{api}entries/", {"sheet": sheet("Dogwood")}, player.headers | as_json
            ),
            club.send(
                address, "PUT", f"{api}entries/{club.guests[0]['id']}/sheet/", {"sheet": sheet("Aspen")}
            ),
            club.send(address, "POST", f"{api}roster/", f'player,sheet\nGen,"{roster}"\n', as_file),
            *(send() for send in forms),
        ]
        club.wait_until_read()
        club.reach_deadline()
        club.let_sweeps_pass()
        late = club.send_guest(address, "Hazel")
        assert club.stage() == ("open", "")
    assert [answer.result()[0] for answer in answers] == [201, 201, 200, 200, 302, 200]
    assert (club.verdict(), late.result()[0]) == ("locked", 409)
    assert set(club.season.lineup()) == {"Aspen", "Birch", "Cedar", "Dogwood", "Elm", "Fir", "Gum"}


@pytest.fixture
def two_servers(club):
    """On PostgreSQL and Redis, with a scheduler of its own. The organiser uses the first."""
    club.postgres = club.stack.postgres()
    club.stack.redis()
    servers = club.serve("--no-sweep"), club.serve("--no-sweep")
    club.scheduler = club.stack.scheduler()
    wait_for(lambda: club.sql("SELECT 1 FROM matches_sweep"), "the first sweep")
    club.found(servers[0].address)
    return servers


@services
@pytest.mark.parametrize("deadline_has_passed", [True, False])
def test_no_lock_overtakes_a_sheet_that_queues_in_another_process(club, two_servers, deadline_has_passed):
    idle, busy = (web.address for web in two_servers)
    with club.busy(busy):
        answer = club.send_guest(busy)
        club.wait_until_read()
        if deadline_has_passed:
            club.reach_deadline()
            assert club.season.lock(status=409)["code"] == "sheets_waiting"
        lock = club.send(idle, "POST", "/api/v1/leagues/cup/stages/1/lock/", {})
        club.let_sweeps_pass()
        assert club.stage() == ("open", "")
    assert answer.result()[0] == 201
    if lock.result()[0] != 202:  # On a slow machine it may have stopped waiting.
        club.season.lock()
    assert "Cedar" in club.season.lineup()


@services
def test_a_sheet_that_queues_past_a_lock_is_not_judged_against_the_next_stage(club, two_servers):
    busy = two_servers[1].address
    with club.busy(busy):
        club.reach_deadline()
        club.let_sweeps_pass()  # With no sheet waiting, a busy process holds nothing up.
        assert club.verdict() == "locked"
        late = club.send_guest(busy)
        club.wait_until_read()
        club.stack.worker()
        club.season.organiser.wait_for_stage("cup", 2, "open")
    assert (late.result()[0], json.loads(late.result()[1])["code"]) == (409, "no_open_stage")


@services
def test_one_process_dies_with_a_sheet_while_the_other_listens(club, two_servers):
    doomed = two_servers[1]
    with club.busy(doomed.address):
        club.send_guest(doomed.address)
        club.wait_until_read()
        club.reach_deadline()
        doomed.kill()
    assert club.verdict() == "deadline_missed"
    assert club.season.lock()["state"] == "playing"


@services
def test_a_late_sweep_and_one_process_stopped_are_no_outage(club, two_servers):
    assert (club.scheduler.stop(), two_servers[1].stop()) == (0, 0)
    club.reach_deadline()
    two_servers[0].restart()  # It was listening at the deadline, and that is what counts.
    club.scheduler.start()
    assert club.verdict() == "locked"


@services
def test_a_deadline_while_postgres_is_down_holds(club, two_servers):
    assert club.scheduler.stop() == 0
    club.postgres.stop()
    deadline = datetime.now(UTC)
    for web in two_servers:
        web.wait_for_output("cannot tell the database")
    club.postgres.start()
    club.reach_deadline(deadline)
    club.scheduler.start()
    assert club.verdict() == "deadline_missed"


@pytest.mark.parametrize("end", ["stop", "kill"])
def test_a_restart_across_the_deadline_holds_and_one_before_it_does_not(club, end):
    web = club.serve()
    club.found(web.address)
    getattr(web, end)()
    club.reach_deadline()
    web.start()
    assert club.verdict() == "deadline_missed"

    club.season.organiser.patch("leagues/cup/stages/1/", {"deadline": "2 days"})
    club.let_sweeps_pass()
    getattr(web, end)()
    web.start()
    club.reach_deadline()
    assert club.verdict() == "locked"


def test_a_deadline_while_the_machine_sleeps_holds(club):
    web = club.serve("--no-sweep")
    club.found(web.address)
    web.freeze()
    deadline = datetime.now(UTC) + timedelta(seconds=0.1)
    wait_for(lambda: datetime.now(UTC) > deadline + LONGEST_PAUSE, "a pause")
    web.thaw()
    club.reach_deadline(deadline)
    club.serve()
    assert club.verdict() == "deadline_missed"


def test_a_stop_answers_the_sheets_that_have_arrived(club):
    web = club.serve()
    club.found(web.address)
    with club.busy(web.address):
        answer = club.send_guest(web.address)
        club.wait_until_read()
        club.reach_deadline()
        club.let_sweeps_pass()
        stopped = club.threads.submit(web.stop, signal.SIGTERM)
        wait_for(lambda: club.sql("SELECT address FROM matches_listener") == [("",)], "the port to close")
    assert (answer.result()[0], stopped.result()) == (201, 0)
    web.start()
    assert (club.verdict(), "Cedar" in club.season.lineup()) == ("locked", True)
    assert club.stack.tracebacks() == []


def test_another_wsgi_server_reports_too(club):
    club.serve("--no-sweep").stop()
    port = free_port()
    other = club.stack.start(
        "other", ["waitress-serve", f"--listen=127.0.0.1:{port}", "flipflop.wsgi:application"]
    )
    other.wait_for(lambda: accepts(port), "its port")
    address = f"http://127.0.0.1:{port}"
    club.found(address)
    file, headers = club.stack.data / "stall", {"Stall": "stall", "Content-Type": "application/json"}
    body, path = {"sheet": sheet("Cedar"), "guest": "Chie"}, "/api/v1/leagues/cup/entries/"
    answer = club.send(address, "POST", path, body, club.season.organiser.headers | headers)
    wait_for(file.exists, "the sheet to stall")
    club.reach_deadline()
    club.serve()  # For the sweep. It was not listening at the deadline.
    club.let_sweeps_pass()
    assert club.stage() == ("open", "")
    file.unlink()
    assert (answer.result()[0], club.verdict(), "Cedar" in club.season.lineup()) == (201, "locked", True)


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_more_connections_than_files_leave_the_server_working(stack):
    port, files = free_port(), 200
    command = ["sh", "-c", f"ulimit -n {files} && exec flipflop serve --port {port}"]
    web = stack.start("web", command)
    web.wait_for_output("Serving at")
    assert f"limit of {files} open files" in web.output
    with ExitStack() as crowd:
        for _client in range(files + 20):
            crowd.enter_context(socket.create_connection(("127.0.0.1", port)))
        web.wait_for_output("reached the connection limit")
    assert Client(f"http://127.0.0.1:{port}", "player").all("leagues/") == []
    assert "Too many open files" not in web.output
