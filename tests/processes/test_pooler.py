"""The service behind a real PgBouncer."""

import json

import pytest

from tests.processes.cup import QUICK, Cup
from tests.processes.harness import ROOT, Browser, Client

pytestmark = pytest.mark.services

_SHOW_TIMEOUT = (
    "from django.db import connection;"
    "print(connection.cursor().execute('SHOW idle_in_transaction_session_timeout').fetchone()[0])"
)


def timeout(stack, **env):
    return stack.run(
        "flipflop", "manage", "shell", "--no-imports", "-c", _SHOW_TIMEOUT, env=env
    ).stdout.strip()


@pytest.mark.parametrize("mode", ["session", "transaction"])
def test_a_league_is_played_exported_and_proved(stack, mode):
    postgres = stack.postgres()
    stack.pgbouncer(postgres, mode)
    stack.env |= QUICK
    web, _second = stack.serve(), stack.serve()  # Which would wait for ever for a lock left in a session.
    cup = Cup(Client(web.address, "organiser"), "cup")
    assert len(cup.play()["matches"]) == 15
    (stack.folder / "bundle.json").write_text(json.dumps(cup.organiser.get(f"{cup.path}bundle/")))
    stack.run("flipflop", "verify", "bundle.json")
    with Browser(web.address) as browser:
        assert "Ash" in browser.get(f"/api/v1/{cup.path}stages/1/exports/standings.csv").text
    report = stack.run("flipflop", "run", ROOT / "examples" / "cup.yaml", "--json", "--matches").stdout
    assert json.loads(report)["stages"][0]["matches"]
    with postgres.connect() as database:
        assert not database.execute("SELECT * FROM pg_locks WHERE locktype = 'advisory'").fetchall()
    assert stack.tracebacks() == []


def test_a_session_gets_its_timeouts_unless_the_url_has_options(stack):
    postgres = stack.postgres()
    stack.pgbouncer(postgres, "session")
    own = f"{postgres.url}?options=-c%20idle_in_transaction_session_timeout%3D7min"
    assert (timeout(stack), timeout(stack, DATABASE_URL=own)) == ("5min", "7min")
