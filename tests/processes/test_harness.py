"""The harness's faults are real ones; a test that relies on them would otherwise prove nothing."""

import psutil
import psycopg
import pytest
import redis

from tests.processes.harness import Stack, wait_for


def test_processes_do_not_inherit_the_test_runs_settings(tmp_path, monkeypatch):
    names = ("DJANGO_SETTINGS_MODULE", "DATABASE_URL", "REDIS_URL", "FLIPFLOP_DATA")
    for name in names:
        monkeypatch.setenv(name, "of-the-test-run")
    with Stack(tmp_path) as stack:
        assert "of-the-test-run" not in stack.run("env").stdout


def test_leaving_a_stack_ends_children_too(tmp_path):
    with Stack(tmp_path) as stack:
        parent = stack.start("parent", ["sh", "-c", "sleep 600 & wait"])
        [child] = wait_for(parent.children, "a child")
    assert not parent.running
    assert not child.is_running() or child.status() == psutil.STATUS_ZOMBIE


@pytest.mark.services
def test_redis_freezes_and_restarts_empty(stack):
    server = stack.redis()
    with server.connect() as client:
        client.set("key", "value")
        server.freeze()
        with pytest.raises(redis.TimeoutError):
            client.ping()
        server.thaw()
        assert client.get("key") == b"value"
    with server.restart().connect() as client:
        assert client.get("key") is None


@pytest.mark.services
@pytest.mark.parametrize("fault", ["stop", "kill"])
def test_postgres_drops_its_clients_and_keeps_its_data(stack, fault):
    server = stack.postgres()
    with server.connect() as database:
        database.execute("CREATE TABLE kept AS SELECT 1")
        getattr(server, fault)()
        with pytest.raises(psycopg.OperationalError):
            database.execute("SELECT 1")
    with server.start().connect() as database:
        assert database.execute("SELECT * FROM kept").fetchall() == [(1,)]


@pytest.mark.services
def test_postgres_can_be_made_durable(stack):
    server = stack.postgres(fsync=True)
    with server.connect() as database:
        assert database.execute("SHOW fsync").fetchone() == ("on",)
        assert psutil.Process(database.info.backend_pid).ppid() == server.pid
