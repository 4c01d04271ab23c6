"""Rows that release 1.0.0 could store and its fixtures lack, through the migrations that rewrite them."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.releases.club import SETTINGS

DATABASE = Path(__file__).parent / "1.0.0" / "database.sql"
MORE = """
INSERT INTO notifications_subscription VALUES (1, 'ja', 'http://localhost', '2026-01-01', 2);
INSERT INTO notifications_letter VALUES (1, 'stage.finished', '2026-01-02', 1, '2026-01-03', 6, 1);
UPDATE players_player SET email = 'Aoi@example.org' WHERE id = 2;
UPDATE players_player SET is_active = 0 WHERE id = 3;
UPDATE seasons_entry SET guest = 'BIRCH' WHERE id = 4;
UPDATE audit_record SET details = json_set(details, '$.guest', 3)
    WHERE action = 'entry.created' AND json_extract(details, '$.entry') = 4;
INSERT INTO audit_record (number, at, action, details, previous, hash, trail_id) VALUES (
    999, '2026-01-01', 'stage.changed',
    '{"stage": 2, "changes": {"plan_settings": {"old": {}, "new": {"format": "swiss"}}}}', '', '', 1
);
"""


@pytest.mark.slow
def test_letters_guests_plans_and_webhooks_keep_their_meaning(stack):
    stack.data.mkdir()
    with closing(sqlite3.connect(stack.data / "flipflop.sqlite3")) as database:
        database.executescript(DATABASE.read_text(encoding="utf-8") + MORE)
        plans = database.execute("SELECT plan_settings FROM seasons_stage WHERE id <= 4").fetchall()
        stack.run("flipflop", "manage", "migrate", env=SETTINGS)

        def rows(query):
            return database.execute(query).fetchall()

        letters = rows(
            "SELECT league_id, kind, details, attempts FROM notifications_letter"
            " JOIN notifications_event ON notifications_event.id = event_id"
        )
        assert letters == [(2, "stage.finished", '{"stage": 2}', 1)]
        assert rows("SELECT id, same_guest_as FROM seasons_entry WHERE same_guest_as") == [(4, 3)]
        assert rows("SELECT frozen_plan FROM seasons_stage WHERE id <= 4") == [*plans[:3], (None,)]
        chosen = rows("SELECT plan_settings FROM seasons_stage WHERE id <= 2")
        assert [json.loads(plan) for [plan] in chosen] == [{"groups": 2}, {"format": "swiss"}]
        [[events]] = rows("SELECT events FROM webhooks_webhook")
        assert "stage.corrected" in json.loads(events)
        assert "://" not in str(rows("SELECT * FROM webhooks_webhook"))
        assert rows("SELECT email, language, confirms_id FROM accounts_linkmail") == [
            ("Aoi@example.org", "ja", 1)
        ]
        assert rows("SELECT id FROM players_player WHERE email_is_trusted") == [(2,)]
        assert rows("SELECT kind, player_id FROM moderation_action") == [("suspend", 3)]


UNDER_WAY = """
UPDATE seasons_stage SET statistics = NULL WHERE id = 1;
UPDATE seasons_stage SET state = 'playing' WHERE id = 3;
UPDATE proof_reverification SET state = 'running', step = 'lineup', position = 2, leased = 1;
INSERT INTO proof_reverification SELECT
    2, generation, trail_length, trail_head, stored, sample, seed, started_at, finished_at,
    'failed', 'lineup', 0, 0, 0, due_at, '', 1, 0,
    '[{"code": "match_missing", "where": {"match": 7}}]', stage_id, started_by_id
FROM proof_reverification;
"""


@pytest.mark.slow
def test_jobs_that_were_waiting_carry_on_and_reports_keep_their_words(stack):
    stack.data.mkdir()
    with closing(sqlite3.connect(stack.data / "flipflop.sqlite3")) as database:
        database.executescript(DATABASE.read_text(encoding="utf-8") + UNDER_WAY)
        stack.run("flipflop", "manage", "migrate", env=SETTINGS)

        def rows(query):
            return database.execute(query).fetchall()

        assert rows("SELECT stage_id, state FROM matches_advance") == [(3, "waiting")]
        assert rows("SELECT stage_id, state FROM matches_rating") == [(1, "waiting")]
        assert rows("SELECT state, outcome, step, position FROM proof_reverification ORDER BY id") == [
            ("waiting", "running", "trail", 0),
            ("failed", "failed", "lineup", 0),
        ]
        [[findings]] = rows("SELECT findings FROM proof_reverification WHERE id = 2")
        assert json.loads(findings)[0]["messages"]["en"] == "Match 7 is missing."


TO_THE_RELEASE = """
import sys
from flipflop import boot
boot.setup()
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
MigrationExecutor(connection).migrate([tuple(each.split(".")) for each in sys.argv[1:]])
"""


@pytest.mark.services
def test_the_same_rows_migrate_on_postgres(stack):
    """It alone refuses to alter a table whose rows have changed in the same transaction."""
    postgres = stack.postgres()
    with closing(sqlite3.connect(":memory:")) as old:
        old.executescript(DATABASE.read_text(encoding="utf-8") + MORE + UNDER_WAY)
        applied = old.execute("SELECT app || '.' || max(name) FROM django_migrations GROUP BY app")
        stack.run("python", "-c", TO_THE_RELEASE, *(name for [name] in applied), env=SETTINGS)
        tables = [name for [name] in old.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        with postgres.connect() as new, new.transaction(), new.cursor() as cursor:
            for table in (name for name in tables if not name.startswith(("sqlite_", "django_", "auth_"))):
                rows = old.execute(f"SELECT * FROM {table}")
                columns = ", ".join(f'"{column[0]}"' for column in rows.description)
                with cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
                    for row in rows:
                        copy.write_row(row)
    stack.run("flipflop", "manage", "migrate", env=SETTINGS)
    with postgres.connect() as new:
        states = new.execute("SELECT state FROM proof_reverification ORDER BY id").fetchall()
        assert states == [("waiting",), ("failed",)]
        assert new.execute("SELECT stage_id FROM matches_advance").fetchall() == [(3,)]
