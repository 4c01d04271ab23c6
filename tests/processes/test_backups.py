"""The backups of docs/hosting.md, by its very commands: taken mid-batch, restored after later changes."""

import re
import stat

import pytest

from tests.processes.cup import MID_BATCH, QUICK, STRUCK, Cup
from tests.processes.harness import ROOT, Client
from tests.processes.harness.gate import gate, remove_sqlite_gate, sqlite_gate
from tests.processes.harness.servers import postgres_folder


def follow(stack, words, status=0):
    page = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8")
    [block] = [block for block in re.findall(r"```sh\n(.*?)```", page, re.DOTALL) if words in block]
    stack.run("sh", "-e", "-c", block, status=status)


def check_restored(stack, backup, cup, undisturbed):
    assert stat.S_IMODE((stack.folder / backup).stat().st_mode) == 0o600
    assert {league["slug"] for league in cup.organiser.all("leagues/")} == {"undisturbed", cup.slug}
    assert cup.outcome() == undisturbed
    assert cup.batches()[STRUCK]["attempts"] > 1
    assert Cup(cup.organiser, "afterwards").play() == undisturbed
    assert stack.tracebacks() == []


@pytest.mark.slow
def test_sqlite(stack):
    stack.env |= QUICK
    web = stack.serve()
    organiser = Client(web.address, "organiser")
    undisturbed, cup = Cup(organiser, "undisturbed").play(), Cup(organiser, "cup")
    with sqlite_gate(stack.data / "flipflop.sqlite3", "matches_match", MID_BATCH):
        cup.lock()
        cup.wait_for_claim(STRUCK)
        follow(stack, "VACUUM INTO")
        follow(stack, "VACUUM INTO", status=1)
        web.kill()
    remove_sqlite_gate(stack.folder / "backup.sqlite3")
    web.start()
    Cup(organiser, "after-the-backup").play()
    web.kill()
    assert (stack.data / "flipflop.sqlite3-wal").stat().st_size > 0

    follow(stack, "cp backup.sqlite3")
    web.start()
    check_restored(stack, "backup.sqlite3", cup, undisturbed)


@pytest.mark.services
def test_postgres(stack):
    stack.env |= QUICK | {"PATH": f"{postgres_folder()}:{stack.env['PATH']}"}
    postgres = stack.postgres()
    stack.redis()
    processes = [stack.serve(), stack.worker()]
    organiser = Client(processes[0].address, "organiser")
    undisturbed, cup = Cup(organiser, "undisturbed").play(), Cup(organiser, "cup")
    with gate(postgres, "matches_match", MID_BATCH) as held:
        cup.lock()
        held.wait_for_arrivals()
        follow(stack, "pg_dump")
    Cup(organiser, "after-the-backup").play()
    assert [process.stop() for process in processes] == [0, 0]
    postgres.stop()

    elsewhere = stack.postgres(user="another_owner")
    follow(stack, "pg_restore")
    for process in processes:
        process.env["DATABASE_URL"] = elsewhere.url
        process.start()
    check_restored(stack, "backup.dump", cup, undisturbed)
