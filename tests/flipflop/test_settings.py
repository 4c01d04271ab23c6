import runpy
import sqlite3
import ssl

import pytest
from django.db import connection

import flipflop.settings
from engine.text.remarks import InputError
from flipflop.celery import make_app
from leagues.seasons.models import League
from tests.cast import Season


@pytest.fixture
def settings_with(monkeypatch, tmp_path):
    def read(**variables):
        for name, value in {"FLIPFLOP_DATA": str(tmp_path), "DATABASE_URL": "", **variables}.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(flipflop.settings.__file__)

    return read


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("FLIPFLOP_BATCH_SIZE", "0"),
        ("FLIPFLOP_BATCH_ATTEMPTS", "64"),
        ("FLIPFLOP_MATCH_QUOTA", "20m"),
        ("FLIPFLOP_PROXIES", "-1"),
        ("FLIPFLOP_SWEEP_SECONDS", "0"),
        ("FLIPFLOP_LEASE_SECONDS", "nan"),
        ("FLIPFLOP_LOG_LEVEL", "loud"),
        ("FLIPFLOP_PRIVATE_WEBHOOKS", "ture"),
        ("FLIPFLOP_PUBLIC_URL", "league.example.org"),
        ("FLIPFLOP_PUBLIC_URL", "https://example.org/league"),
        ("DATABASE_URL", "mysql://user:zzhidden@localhost/league"),
        ("DATABASE_URL", "postgres://user:zzhidden/more@localhost/league"),
        ("REDIS_URL", "localhost:6379"),
        ("EMAIL_URL", "smtps://localhost:465"),
    ],
)
def test_a_bad_setting_is_named_and_not_quoted(settings_with, name, value):
    with pytest.raises(InputError, match=name) as refusal:
        settings_with(**{name: value})
    assert "zzhidden" not in str(refusal.value)


def test_an_empty_variable_is_unset(settings_with):
    assert settings_with(FLIPFLOP_BATCH_SIZE="")["BATCH_SIZE"] == 25_000


def test_a_key_may_begin_with_a_dollar_sign(settings_with):
    assert settings_with(FLIPFLOP_SIGNING_KEY="$x1")["SIGNING_KEY"] == "$x1"


def test_an_emptied_key_file_signs_nothing(settings_with, tmp_path):
    (tmp_path / "signing-key").touch()
    with pytest.raises(InputError, match="signing-key is empty"):
        settings_with(FLIPFLOP_SIGNING_KEY="")


def test_a_missing_password_file_is_named(settings_with, tmp_path):
    with pytest.raises(InputError, match="DATABASE_PASSWORD_FILE"):
        settings_with(DATABASE_URL="postgres://localhost/x", DATABASE_PASSWORD_FILE=str(tmp_path / "none"))


def test_an_sqlite_that_returns_no_ids_is_refused(settings_with, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(InputError, match=r"3\.35 is needed"):
        settings_with()


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL's own settings decide.")
def test_sqlite_syncs_each_commit_past_the_drives_cache(db):
    with connection.cursor() as cursor:
        answers = [cursor.execute(f"PRAGMA {name}").fetchone()[0] for name in ("synchronous", "fullfsync")]
    assert answers == [2, 1]


def test_the_certificate_of_redis_is_checked():
    assert make_app("rediss://localhost/0").connection_for_write().ssl == {"ssl_cert_reqs": ssl.CERT_REQUIRED}


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL goes by its own locale.")
def test_a_search_ignores_the_case_of_any_letter_and_has_no_wildcards(organiser):
    Season(organiser, name="Éclair Кубок 100%")
    typed = ["éCLAIR", "кубок", "100%", "0%", "eclair", "É%r", "_clair", "Éclair\\", ".clair"]
    assert [text for text in typed if League.objects.filter(name__icontains=text)] == typed[:4]
    assert League.objects.filter(name__iexact="éclair кубок 100%")
    assert not League.objects.filter(name__iexact="éclair")
