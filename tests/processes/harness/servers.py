"""PostgreSQL, Redis and the `flipflop` processes: how each starts, and when it is ready."""

import os
import pwd
import secrets
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import redis

from tests.processes.harness.process import Process, clean_environment, find_program
from tests.processes.harness.waiting import PATIENCE, free_port


def postgres_folder():
    """Debian keeps the server's programs off the PATH."""
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    return Path(find_program("initdb", *folders)).resolve().parent


def _unprivileged_folder(name):
    """And the options to run as its owner, since these programs refuse root and pytest's are private."""
    folder = Path(tempfile.mkdtemp(prefix=f"flipflop-{name}-"))
    if os.geteuid() != 0:
        return folder, {}
    nobody = pwd.getpwnam("nobody")
    os.chown(folder, nobody.pw_uid, nobody.pw_gid)
    return folder, {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


class Postgres(Process):
    """A new cluster that asks for a password. Its data outlives a restart or a kill."""

    stop_signal = signal.SIGINT  # Its "fast" shutdown; SIGTERM would wait for every client to leave.

    def __init__(self, *, log, user="flipflop", database="flipflop", password=None, port=None, fsync=False):
        self.port, self._programs = port or free_port(), postgres_folder()
        self._user, self._database, self._password = user, database, password or secrets.token_hex(16)
        self.url = f"postgres://{user}:{self._password}@127.0.0.1:{self.port}/{database}"
        self._folder, account = _unprivileged_folder("postgres")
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


class PgBouncer(Process):
    """In front of `postgres`, with its own defaults but for how it lends connections."""

    def __init__(self, postgres, mode, *, log):
        port, behind = free_port(), urlsplit(postgres.url)
        self.url = postgres.url.replace(f":{postgres.port}/", f":{port}/")
        self._folder, account = _unprivileged_folder("pgbouncer")
        settings = {"listen_addr": "127.0.0.1", "listen_port": port, "unix_socket_dir": "", "pool_mode": mode}
        settings |= {"auth_type": "scram-sha-256", "auth_file": "users"}
        settings["server_round_robin"] = 1  # So that whatever counts on keeping its session fails.
        lines = ["[databases]", f"* = host=127.0.0.1 port={postgres.port}", "[pgbouncer]"]
        lines += [f"{name} = {value}" for name, value in settings.items()]
        for name, text in [("ini", "\n".join(lines)), ("users", f'"{behind.username}" "{behind.password}"')]:
            (self._folder / name).write_text(text + "\n")
            (self._folder / name).chmod(0o644)
        command = [find_program("pgbouncer", "/usr/sbin"), "ini"]
        super().__init__(command, log=log, env=clean_environment(), cwd=self._folder, **account)

    def wait_until_ready(self):
        self.wait_for_output("process up")

    def close(self):
        super().close()
        shutil.rmtree(self._folder)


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
