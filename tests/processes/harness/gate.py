"""Holding a process at a known write, with a trigger in the test's own database."""

import secrets
import sqlite3
from contextlib import closing, contextmanager

from tests.processes.harness.waiting import PATIENCE, wait_for


@contextmanager
def trigger(postgres, table, statement, when="true"):
    """Run `statement` before each insert into `table` of a row that meets `when`."""
    name = f"test_{secrets.token_hex(4)}"
    function = f"FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql"
    with postgres.connect() as database:
        database.execute(f"CREATE {function} AS $$ BEGIN {statement}; RETURN NEW; END $$")
        database.execute(
            f"CREATE TRIGGER {name} BEFORE INSERT ON {table}"
            f" FOR EACH ROW WHEN ({when}) EXECUTE FUNCTION {name}()"
        )
    try:
        yield
    finally:
        with postgres.connect() as database:
            # Dropping it would wait for every transaction that has written to the table.
            database.execute(f"CREATE OR REPLACE {function} AS $$ BEGIN RETURN NEW; END $$")


class Gate:
    def __init__(self, database):
        self._database = database

    def wait_for_arrivals(self, at_the_gate=1, *, behind=0):
        """Until so many sessions wait at the gate, and so many more for a lock that one of those holds."""
        query = """
            WITH gate AS (
                SELECT pid FROM pg_stat_activity WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))
            )
            SELECT (SELECT count(*) FROM gate), count(*) FROM pg_stat_activity
            WHERE pg_blocking_pids(pid) && ARRAY(SELECT pid FROM gate)
        """

        def arrived():
            first, second = self._database.execute(query).fetchone()
            return first >= at_the_gate and second >= behind

        wait_for(arrived, f"{at_the_gate} at the gate and {behind} behind")

    def open(self):
        self._database.close()


@contextmanager
def gate(postgres, table, when="true"):
    """Whoever inserts such a row waits, in mid-transaction, until the block ends or the server stops."""
    key = secrets.randbelow(2**31)
    wait = f"PERFORM pg_advisory_xact_lock_shared({key})"
    with trigger(postgres, table, wait, when), closing(postgres.connect()) as database:
        database.execute("SELECT pg_advisory_lock(%s)", [key])
        yield Gate(database)


@contextmanager
def sqlite_gate(path, table, when):
    """Whoever inserts such a row never returns, so kill them before the block ends."""
    for_ever = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
    _execute(path, f"CREATE TRIGGER gate BEFORE INSERT ON {table} WHEN {when} BEGIN SELECT ({for_ever}); END")
    yield
    remove_sqlite_gate(path)


def remove_sqlite_gate(path):
    _execute(path, "DROP TRIGGER gate")


def _execute(path, statement):
    with closing(sqlite3.connect(path, timeout=PATIENCE)) as database:
        database.execute(statement)
