"""PostgreSQL, Redis and the `flipflop` processes: how each starts, and when it is ready."""

import os
import pwd
import secrets
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import psycopg
import redis

from tests.processes.harness.process import Process, clean_environment, find_program
from tests.processes.harness.waiting import PATIENCE, free_port


def postgres_folder():
    """Debian keeps the server's programs off the PATH."""
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    return Path(find_program("initdb", *folders)).resolve().parent


class Postgres(Process):
    """A new cluster that asks for a password. Its data outlives a restart or a kill."""

    stop_signal = signal.SIGINT  # Its "fast" shutdown; SIGTERM would wait for every client to leave.

    def __init__(self, *, log, user="flipflop", database="flipflop", password=None, port=None, fsync=False):
        self.port, self._programs = port or free_port(), postgres_folder()
        self._user, self._database, self._password = user, database, password or secrets.token_hex(16)
        self.url = f"postgres://{user}:{self._password}@127.0.0.1:{self.port}/{database}"
        # PostgreSQL refuses to run as root, and no other user can enter pytest's folders.
        self._folder = Path(tempfile.mkdtemp(prefix="flipflop-postgres-"))
        account = {}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(self._folder, nobody.pw_uid, nobody.pw_gid)
            account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        command = [self._programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", self.port, "-k", ""]
        env = clean_environment() | {"LC_ALL": "C"}
        # Only a power cut needs fsync; a killed server loses nothing without it.
        command += ["-c", f"fsync={'on' if fsync else 'off'}"]
        super().__init__(command, log=log, env=env, cwd=self._folder, **account)

    def start(self):
        if not (self._folder / "data").exists():
            self._create_cluster()
        return super().start()

    def wait_until_ready(self):
        self.wait_for(self._answers, "a connection")

    def connect(self):
        return psycopg.connect(self.url, autocommit=True, connect_timeout=5)

    def close(self):
        if self.running:
            self.thaw()
            self.stop(signal.SIGQUIT)  # Unlike a kill, this gives back its shared memory.
        shutil.rmtree(self._folder)

    def _create_cluster(self):
        password_file = self._folder / "password"
        password_file.write_text(self._password)
        password_file.chmod(0o644)
        initdb = ["-U", self._user, "--pwfile=password", "--auth=scram-sha-256", "-E", "UTF8", "--no-sync"]
        self._run("initdb", *initdb, "-D", "data")
        self._run(
            "postgres", "--single", "-F", "-D", "data", "postgres", sql=f"CREATE DATABASE {self._database}"
        )

    def _run(self, program, *arguments, sql=""):
        command = [self._programs / program, *arguments]
        done = subprocess.run(
            command,
            input=sql,
            env=self.env,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            **self._options,
        )
        assert done.returncode == 0, done.stderr

    def _answers(self):
        try:
            self.connect().close()
        except psycopg.OperationalError:
            return False
        return True


class Redis(Process):
    """Keeps nothing on disk, so it always restarts empty."""

    def __init__(self, *, log):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        command = [find_program("redis-server"), "--bind", "127.0.0.1", "--port", self.port, "--save", ""]
        super().__init__(command, log=log, env=clean_environment(), cwd=log.parent)

    def wait_until_ready(self):
        self.wait_for_output("Ready to accept connections")

    def connect(self):
        return redis.Redis.from_url(self.url, socket_timeout=5)


class Web(Process):
    """`flipflop serve`. `address` is the one that it prints."""

    def wait_until_ready(self):
        self.address = self.wait_for_output(r"Serving at (\S+)/ ")[1]


class Worker(Process):
    """`flipflop worker`. Its children play the matches."""

    def __init__(self, command, *, log, **options):
        self.pulse = log.with_suffix(".pulse")
        super().__init__([*command, "--pulse", self.pulse], log=log, **options)

    def start(self):
        self.pulse.unlink(missing_ok=True)  # A killed worker leaves it behind.
        return super().start()

    def wait_until_ready(self):
        self.wait_for(self.pulse.exists, "a connection to the broker")
