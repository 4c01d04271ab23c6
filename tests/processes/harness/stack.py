"""One installation of the service: a data folder, its settings and its processes."""

import sqlite3
import subprocess
import sysconfig
from contextlib import ExitStack, closing
from pathlib import Path

import psycopg

from tests.processes.harness.process import Process, clean_environment
from tests.processes.harness.servers import PgBouncer, Postgres, Redis, Web, Worker
from tests.processes.harness.waiting import PATIENCE, free_port

ROOT = Path(__file__).resolve().parents[3]


class Stack(ExitStack):
    """Runs on SQLite with the embedded worker until `postgres()` and `redis()` are called.

    `env` holds the settings of every process started afterwards. Leaving the stack ends them all.
    """

    def __init__(self, folder):
        super().__init__()
        self.folder, self.data = folder, folder / "data"
        self.env = clean_environment() | {
            "FLIPFLOP_DATA": str(self.data),
            "FLIPFLOP_CONFIG": str(folder / "config"),
        }
        self._logs = []
        self.use_programs_in(sysconfig.get_path("scripts"))

    def use_programs_in(self, folder):
        """Take `flipflop` and `python` from this virtual environment's bin folder."""
        self.env["PATH"] = f"{folder}:{self.env['PATH']}"

    def postgres(self, **options):
        server = self._adopt(Postgres(log=self._new_log("postgres"), **options))
        self.env["DATABASE_URL"] = server.url
        return server

    def pgbouncer(self, postgres, mode):
        pooler = self._adopt(PgBouncer(postgres, mode, log=self._new_log("pgbouncer")))
        self.env["DATABASE_URL"] = pooler.url
        return pooler

    def redis(self):
        server = self._adopt(Redis(log=self._new_log("redis")))
        self.env["REDIS_URL"] = server.url
        return server

    def serve(self, *arguments, env=None):
        """Its port is fixed, so that clients find it again after a restart."""
        return self.start("web", ["flipflop", "serve", "--port", free_port(), *arguments], env=env, kind=Web)

    def worker(self, concurrency=1, env=None):
        return self.start("worker", ["flipflop", "worker", "-c", concurrency], env=env, kind=Worker)

    def lab_worker(self):
        return self.start("lab", ["flipflop", "worker", "--lab"], kind=Worker)

    def scheduler(self, env=None):
        return self.start("scheduler", ["flipflop", "scheduler"], env=env)

    def start(self, name, command, *, env=None, kind=Process):
        return self._adopt(
            kind(command, log=self._new_log(name), env=self.env | (env or {}), cwd=self.folder)
        )

    def run(self, *command, env=None, cwd=None, status=0, seconds=PATIENCE):
        """Run a command to its end, and check its exit code unless `status` is None."""
        done = subprocess.run(
            [str(word) for word in command],
            env=self.env | (env or {}),
            cwd=cwd or self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=seconds,
        )
        assert status in (None, done.returncode), f"{command}: {done.returncode}\n{done.stdout}{done.stderr}"
        return done

    def hurry(self, table, where="true"):
        """Make an outbox's waiting messages due, since their retries are minutes or hours away."""
        if url := self.env.get("DATABASE_URL"):
            database = psycopg.connect(url)
        else:
            database = sqlite3.connect(self.data / "flipflop.sqlite3", timeout=PATIENCE)
        with closing(database):
            database.execute(f"UPDATE {table} SET due_at = '2000-01-01' WHERE due_at IS NOT NULL AND {where}")
            database.commit()

    def logs(self):
        return {log.stem: log.read_text(errors="replace") for log in self._logs if log.exists()}

    def tracebacks(self):
        """The logs that hold one. Workers and the sweep carry on after a fault, so only this shows it."""
        return [name for name, text in self.logs().items() if "Traceback" in text]

    def _new_log(self, name):
        self._logs.append(self.folder / f"{len(self._logs) + 1}-{name}.log")
        return self._logs[-1]

    def _adopt(self, process):
        self.callback(process.close)
        return process.start()
