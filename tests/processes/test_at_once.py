"""Two requests, or two starts, at once. tests/leagues/test_races.py shows why each lock is needed."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.cast import sheet
from tests.processes.cup import FIELD
from tests.processes.harness import Client, free_port, wait_for
from tests.processes.harness.gate import gate

services = pytest.mark.services


def collide(site, table, first, second):
    """Both answers, when `second` arrives while `first` is writing to `table`."""
    with ThreadPoolExecutor() as threads, gate(site.postgres, table) as held:
        answers = [threads.submit(first)]
        held.wait_for_arrivals()
        answers.append(threads.submit(second))
        held.wait_for_arrivals(behind=1)
    return [answer.result() for answer in answers]


@services
def test_a_stage_is_locked_twice(site):
    cup = site.cup()
    collide(site, "seasons_place", cup.lock, cup.lock)
    assert cup.outcome() == site.undisturbed


@services
def test_a_sheet_that_a_lock_waits_for_plays(site):
    cup = site.cup([sheet("Ash", "guard"), *FIELD[1:]])
    reply, _stage = collide(
        site, "seasons_submission", lambda: cup.submit(site.organiser, cup.entries[0], FIELD[0]), cup.lock
    )
    assert cup.outcome() == site.undisturbed
    assert cup.lineup()["Ash"]["receipt"] == reply["receipt"]


@services
def test_a_sheet_that_waits_for_a_lock_is_refused(site):
    cup, late = site.cup(), sheet("Ash", "guard")
    _stage, refusal = collide(
        site, "seasons_place", cup.lock, lambda: cup.submit(site.organiser, cup.entries[0], late, 409)
    )
    assert refusal["code"] == "stage_locked"
    assert cup.outcome() == site.undisturbed


@services
def test_one_account_enters_twice(site):
    cup, player = site.cup(FIELD[:-1]), site.player()
    entry, refusal = collide(
        site,
        "seasons_entry",
        lambda: cup.enter(player, FIELD[-1]),
        lambda: cup.enter(player, sheet("Gum"), 409),
    )
    assert refusal["code"] == "already_entered"
    cup.entries.append(entry)
    outcome = cup.play()
    [row] = [row for row in outcome["standings"] if row["name"] == "Fir"]
    row |= {"player": "Fir", "guest": True}  # As in the undisturbed league.
    assert outcome == site.undisturbed


def start_web(stack):
    return stack.start("web", ["flipflop", "serve", "--port", free_port()])


def check_both_serve(stack, *servers):
    for number, web in enumerate(servers):
        address = web.wait_for_output(r"Serving at (\S+)/ ")[1]
        assert Client(address, f"player-{number}").all("leagues/") == []
    assert stack.tracebacks() == []


@services
def test_two_web_processes_migrate_a_new_postgres(stack):
    postgres = stack.postgres()
    waiting = "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
    with (
        postgres.connect() as holder,
        postgres.connect() as database,
        holder.transaction(force_rollback=True),
    ):
        holder.execute("CREATE TABLE django_migrations ()")  # Uncommitted, so it holds up the first step.
        servers = start_web(stack), start_web(stack)
        wait_for(lambda: database.execute(waiting).fetchone() == (2,), "both to wait")
    check_both_serve(stack, *servers)


@pytest.mark.slow
def test_two_web_processes_migrate_a_new_sqlite(stack):
    stack.data.mkdir()
    with closing(sqlite3.connect(stack.data / "flipflop.sqlite3")) as holder:
        holder.execute("PRAGMA journal_mode=WAL")
        holder.execute("BEGIN IMMEDIATE")
        servers = start_web(stack), start_web(stack)
        wait_for(lambda: any("Another process is migrating" in web.output for web in servers), "one to wait")
    check_both_serve(stack, *servers)
