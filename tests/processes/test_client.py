"""The client, the commands that use it and the example bot, against a real server."""

import json
import stat
import subprocess
import sys
import time

import httpx
import pytest

from engine.logs import MOST_IN_A_REPLY
from flipflop.client import Client, ClientError, Problem
from tests import heavy
from tests.cast import Season, sheet
from tests.processes import harness
from tests.processes.harness import PASSWORD, ROOT, Stack, free_port, wait_for

pytestmark = pytest.mark.slow
WEEKLY = [{"rounds_per_matchday": 1, "deadline": "7 days"}]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("server")) as stack:
        limits = {"FLIPFLOP_RATE_LIMITS": "report=1/2s", "FLIPFLOP_SWEEP_SECONDS": "0.2"}
        stack.address = stack.serve(env=limits).address
        stack.organiser = harness.Client(stack.address, "organiser")
        yield stack
        assert stack.tracebacks() == []


@pytest.fixture(autouse=True)
def _with_no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


def signed_up(server, name):
    client = Client(server.address)
    client.post("players/", {"username": name, "password": PASSWORD})
    client.sign_in(name, PASSWORD)
    return client


def play(season, matchday):
    season.lock(matchday=matchday, confirm=True)
    wait_for(lambda: season.stage()["state"] != "playing", "the matchday")


def test_it_starts_without_django_or_the_kernel():
    script = "import sys, flipflop.client; print({'django', 'numba', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize("games", [2, 4])
def test_a_log_is_read_whole_whether_or_not_it_comes_in_parts(server, games):
    season = Season(server.organiser, f"long-{games}", game="mech", rules=heavy.MECH_RULES | {"games": games})
    season.enter_guests(heavy.squad("Ash"), heavy.squad("Birch"))
    play(season, 1)
    with Client(server.address) as client:
        events = list(client.events(season.rows("matches")[0]["id"]))
    assert (len(events) > MOST_IN_A_REPLY) == (games == 4)
    assert [event["game"] for event in events if event["type"] == "dealt"] == [*range(games)]
    assert events[-1]["type"] == "pairing_ended"


def test_pages_waits_problems_and_a_lost_reply(server, monkeypatch):
    season = Season(server.organiser, "paged")
    season.enter_guests(*map(sheet, "ABC"))
    with signed_up(server, "aoi") as client:
        assert [each["name"] for each in client.all("leagues/paged/entries/", limit=2)] == list("ABC")
        with pytest.raises(Problem) as refusal:
            client.submit("paged", sheet("Ash", hp=17))
        assert (refusal.value.status, refusal.value.errors[0]["location"]) == (400, "/sheet/hp")

        report = {"league": "paged", "reason": "Twice."}
        assert client.post("moderation/reports/", report) == client.post("moderation/reports/", report)
        client.patience = 0
        with pytest.raises(Problem, match="Try again"):
            client.post("moderation/reports/", report)

        real, sent = httpx.HTTPTransport.handle_request, []

        def losing_the_first(transport, request):
            sent.append(real(transport, request))
            if len(sent) == 1:
                sent[0].close()
                raise httpx.ReadTimeout("Lost.")
            return sent[-1]

        monkeypatch.setattr(httpx.HTTPTransport, "handle_request", losing_the_first)
        assert client.submit("paged", sheet("Ash"))["receipt"]
        assert (sent[1].headers["Idempotent-Replayed"], len(client.entries("paged"))) == ("true", 1)
    monkeypatch.setattr(time, "sleep", lambda _seconds: None)
    with (
        Client(f"http://127.0.0.1:{free_port()}") as nobody,
        pytest.raises(ClientError, match="did not answer"),
    ):
        nobody.get("leagues/")


def test_a_player_plays_and_proves_by_the_command(server, stack):
    def command(*words, typed="", status=0, **env):
        done = subprocess.run(
            ["flipflop", *words],
            input=typed,
            env=stack.env | env,
            cwd=stack.folder,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def submit(*words, status=0, **character):
        return command("submit", "weekly", "-", *words, typed=json.dumps(sheet(**character)), status=status)

    season = Season(server.organiser, "weekly", WEEKLY, entries_per_player=2)
    season.enter_guests(sheet("../Birch\N{HIRAGANA LETTER A}"), sheet("Cedar"), sheet("Date"))
    assert "flipflop login" in command("status", status=2)
    assert "as ren" in command("login", server.address, "--sign-up", typed=f"ren\n{PASSWORD}\n")
    assert "/sheet/hp" in submit(name="Ash", hp=17, status=2)
    assert "Nothing was stored" in submit("--dry-run", name="Ash")
    assert "is sealed" in submit(name="Ash") + submit(name="Ash", hp=30)
    assert "--entry" in submit(name="Aspen", status=2)
    assert "still sealed" in command("fetch", "weekly", status=2)
    saved = [path for path in (stack.folder / "config").rglob("*") if path.is_file()]
    assert [stat.S_IMODE(path.stat().st_mode) for path in saved] == [0o600] * 3

    play(season, 1)
    told = command("status")
    assert all(
        each in told for each in ("matchday 2, is open until", "Next opponents", "attack Lv2", "no new sheet")
    )
    command("fetch", "weekly")
    sheets = sorted((stack.folder / "weekly-1-1" / "sheets").iterdir())
    assert "Ash" in command("lab", "gauntlet", sheets[-1], *sheets, "--rules", "weekly-1-1/rules.json")
    (sheets[0].parent / "9-Voided.json").touch()
    assert "holds other sheets" in command("fetch", "weekly", status=2)
    league = f"{server.address}/leagues/weekly/"
    proof = command("verify", league)
    assert ("was replaced" in proof, "played unchanged" in proof) == (True, True)

    # Someone else, with the same password, replaces a sheet.
    submit(name="Ash", hp=30, level=2)
    with Client(server.address) as thief:
        thief.sign_in("ren", PASSWORD)
        thief.submit("weekly", sheet("Ash", hp=30), entry=thief.entries("weekly")[0]["id"])
    assert "A replaced sheet" in command("verify", league, status=1)
    (stack.folder / "bundle.json").write_text(command("api", "GET", "leagues/weekly/bundle/"))
    assert "A replaced sheet" in command("verify", "bundle.json", status=1)

    # By another name it is another server, which gets neither the saved token nor the variable's.
    other = server.address.replace("127.0.0.1", "localhost")
    server.organiser.patch(season.path, {"visibility": "private"})
    assert "not signed in" in command("status", status=2, FLIPFLOP_SERVER=other)
    scripted = {"FLIPFLOP_SERVER": server.address, "FLIPFLOP_TOKEN": thief.token, "FLIPFLOP_CONFIG": "empty"}
    assert "no league" in command("verify", f"{other}/leagues/weekly/", status=2, **scripted)
    assert "Verified" in command("verify", league, **scripted)
    server.organiser.post(f"{season.path}bars/", {"username": "ren", "reason": "Rude."})
    assert "no running league" in command("status")


def test_the_bot_counters_each_opponent_until_the_league_ends(server, stack):
    season = Season(server.organiser, "bots", WEEKLY)
    season.enter_guests(sheet("Birch", "smash", hp=40), sheet("Cedar", "sonic", hp=30), sheet("Date", hp=40))
    with signed_up(server, "robot") as client:
        env = {"FLIPFLOP_SERVER": server.address, "FLIPFLOP_TOKEN": client.token}
    example = ROOT / "examples"
    bot = stack.start(
        "bot", ["python", example / "bot.py", "bots", example / "laura.yaml", "--pause", 0.3], env=env
    )
    for matchday in (1, 2, 3):
        bot.wait_for_output(f'"matchday": {matchday}')
        play(season, matchday)
    assert bot.wait() == 0
    receipts = [json.loads(line) for line in bot.output.splitlines()]
    assert [each["matchday"] for each in receipts] == [1, 2, 3]
    assert receipts[1]["sheet"] != receipts[0]["sheet"]
    own = season.listed(f"matches/?entry={receipts[0]['id']}")
    assert [match["winner"] for match in own[1:]] == ["Laura", "Laura"]
