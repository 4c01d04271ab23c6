"""`flipflop backup` in mid-batch, and `flipflop restore` into each database from each."""

import json
import sqlite3
import stat
from contextlib import closing
from zipfile import ZipFile

import httpx
import pytest

from tests.cast import picture, sheet
from tests.processes.cup import MID_BATCH, QUICK, STRUCK, Cup
from tests.processes.harness import ROOT, Client
from tests.processes.harness.gate import gate, sqlite_gate
from tests.releases.club import SETTINGS


def move(stack, web, name):
    """To an empty installation: a new data folder, and whichever database the stack now has."""
    stack.env["FLIPFLOP_DATA"] = str(stack.folder / name)
    web.env.clear()
    web.env.update(stack.env)


def rows_in(path):
    with ZipFile(path) as archive:
        tables = {
            name: archive.read(name).splitlines() for name in archive.namelist() if name.endswith(".jsonl")
        }
    return {
        name: sorted(json.dumps(json.loads(line), sort_keys=True) for line in lines)
        for name, lines in tables.items()
    }


def check_restored(stack, cup, undisturbed):
    """The organiser's token, the stage that was in play, old receipts and new ids all work."""
    assert {league["slug"] for league in cup.organiser.all("leagues/")} == {"undisturbed", cup.slug}
    assert cup.outcome() == undisturbed
    assert cup.batches()[STRUCK]["attempts"] > 1
    assert Cup(cup.organiser, "afterwards").play() == undisturbed
    (stack.folder / "bundle.json").write_text(json.dumps(cup.organiser.get(f"{cup.path}bundle/")))
    (stack.folder / "receipt.json").write_text(json.dumps(cup.entries[0]))
    assert (
        "played unchanged"
        in stack.run("flipflop", "verify", "bundle.json", "--receipt", "receipt.json").stdout
    )
    assert stack.tracebacks() == []


@pytest.mark.slow
def test_sqlite_and_what_is_refused(stack):
    stack.env |= QUICK
    assert "holds nothing" in stack.run("flipflop", "backup", "site.zip", status=2).stderr
    web = stack.serve()
    organiser = Client(web.address, "organiser")
    undisturbed, cup = Cup(organiser, "undisturbed").play(), Cup(organiser, "cup")
    with sqlite_gate(stack.data / "flipflop.sqlite3", "matches_match", MID_BATCH):
        cup.lock()
        cup.wait_for_claim(STRUCK)
        stack.run("flipflop", "backup", "site.zip")
        web.kill()
    whole = (stack.folder / "site.zip").read_bytes()
    assert stat.S_IMODE((stack.folder / "site.zip").stat().st_mode) == 0o600
    assert "exists already" in stack.run("flipflop", "backup", "site.zip", status=2).stderr
    assert "has accounts" in stack.run("flipflop", "restore", "site.zip", status=2).stderr

    move(stack, web, "elsewhere")
    web.start().stop()  # It makes tables and keys of its own.

    def files():
        return {
            path.name: path.read_bytes() for path in (stack.folder / "elsewhere").glob("*-key*")
        }, stack.run(
            "python", "-c", "import sqlite3; print(*sqlite3.connect('elsewhere/flipflop.sqlite3').iterdump())"
        ).stdout

    before, at = files(), whole.index(b"seasons_submission.jsonl") + 200
    for damaged in (whole[:-30], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
        (stack.folder / "damaged.zip").write_bytes(damaged)
        assert "is damaged" in stack.run("flipflop", "restore", "damaged.zip", status=2).stderr
    with closing(sqlite3.connect(stack.folder / "elsewhere" / "flipflop.sqlite3")) as database:
        database.execute("CREATE TABLE account_invoice (id)")
        assert "account_invoice" in stack.run("flipflop", "restore", "site.zip", status=2).stderr
        database.execute("DROP TABLE account_invoice")
    refusal = stack.run("flipflop", "restore", "site.zip", status=2, env={"SECRET_KEY": "another"})
    assert ("SECRET_KEY" in refusal.stderr, files()) == (True, before)

    stack.run("flipflop", "restore", "site.zip")
    web.start()
    check_restored(stack, cup, undisturbed)


@pytest.mark.services
def test_from_sqlite_to_postgres_and_back(stack):
    stack.env |= QUICK
    web = stack.serve()
    organiser = Client(web.address, "organiser")
    undisturbed = Cup(organiser, "undisturbed").play()
    kept = organiser.post("me/characters/", {"sheet": sheet("ヤナギ"), "story": "A\tB\n\\N"})
    address = f"{web.address}/api/v1/me/characters/{kept['id']}/picture/"
    headers = organiser.headers | {"Content-Type": "application/octet-stream"}
    httpx.put(address, content=picture(), headers=headers, trust_env=False).raise_for_status()
    gone = organiser.post("me/characters/", {"sheet": sheet("Gone")})
    organiser.delete(f"me/characters/{gone['id']}/")
    web.stop()
    stack.run("flipflop", "backup", "sqlite.zip")

    postgres = stack.postgres()
    move(stack, web, "second")
    stack.run("flipflop", "restore", "sqlite.zip")
    stack.run("flipflop", "backup", "again.zip")
    assert rows_in(stack.folder / "again.zip") == rows_in(stack.folder / "sqlite.zip")
    web.start()
    cup = Cup(organiser, "cup")
    with gate(postgres, "matches_match", MID_BATCH) as held:
        cup.lock()
        held.wait_for_arrivals()
        stack.run("flipflop", "backup", "postgres.zip")
    assert cup.outcome() == undisturbed
    web.stop()

    del stack.env["DATABASE_URL"]
    move(stack, web, "third")
    stack.run("flipflop", "restore", "postgres.zip")
    web.start()
    assert httpx.get(address, headers=organiser.headers, trust_env=False).raise_for_status().content
    assert organiser.post("me/characters/", {"sheet": sheet("New")})["id"] > gone["id"]
    check_restored(stack, cup, undisturbed)


@pytest.mark.slow
def test_a_backup_of_an_earlier_release_is_migrated_as_it_is_restored(stack):
    stack.data.mkdir()
    with closing(sqlite3.connect(stack.data / "flipflop.sqlite3")) as database:
        database.executescript((ROOT / "tests/releases/1.0.0/database.sql").read_text(encoding="utf-8"))
        [matches] = database.execute("SELECT count(*) FROM matches_match").fetchone()
    stack.run("flipflop", "backup", "old.zip", env=SETTINGS)
    elsewhere = {"FLIPFLOP_DATA": str(stack.folder / "elsewhere")}
    stack.run("flipflop", "restore", "old.zip", env=elsewhere)
    script = "print(Match.objects.count(), '://' in Webhook.objects.first().url)"
    assert (
        stack.run("flipflop", "manage", "shell", "-v0", "-c", script, env=elsewhere).stdout
        == f"{matches} True\n"
    )
