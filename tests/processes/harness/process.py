"""One program, with the children that it starts."""

import json
import os
import re
import shutil
import signal
import subprocess
from contextlib import suppress

import psutil

from tests.processes.harness.waiting import PATIENCE, wait_for

_NOT_INHERITED = ("DJANGO_", "DATABASE_", "REDIS_", "FLIPFLOP_", "SECRET_KEY", "PG", "COMPOSE_")
_PRINTED = ("Serving at ", "Make the first admin ", "worker: Warm shutdown")
_COLOUR = ("FORCE_COLOR", "PY_COLORS", "GITHUB_ACTIONS")


def clean_environment():
    """The machine's environment, less whatever would aim a process at the test run's own data."""
    kept = {key: value for key, value in os.environ.items() if not key.startswith(_NOT_INHERITED + _COLOUR)}
    return kept | {"COLUMNS": "200", "PYTHONUTF8": "1", "no_proxy": f"127.0.0.1,{kept.get('no_proxy', '')}"}


def find_program(name, *folders):
    """A missing program fails the test: a skip would let CI pass without it."""
    path = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, folders)]))
    assert path, f"This test needs {name}, which is not installed. .ci/install lists the packages."
    return path


class Process:
    """Can be stopped, killed or frozen, and started again with the same command."""

    stop_signal = signal.SIGTERM

    def __init__(self, command, *, log, env, **popen_options):
        self.command, self.log, self.env = [str(word) for word in command], log, env
        self._options, self._popen, self._log_start = popen_options, None, 0

    def start(self):
        assert not self.running
        with self.log.open("ab") as log:
            self._log_start = log.tell()
            self._popen = subprocess.Popen(
                self.command,
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **self._options,
            )
        self.wait_until_ready()
        return self

    def wait_until_ready(self):
        """A server returns from this once it answers."""

    @property
    def pid(self):
        """Of the latest start."""
        return self._popen.pid

    @property
    def running(self):
        return self._popen is not None and self._popen.poll() is None

    @property
    def output(self):
        """Both streams, since the latest start."""
        return self.log.read_bytes()[self._log_start :].decode(errors="replace")

    def events(self, name=None):
        """Its log since the latest start, every line of which must be JSON, less what goes to stdout."""
        lines = [line for line in self.output.split("\n")[:-1] if line and not line.startswith(_PRINTED)]
        assert all(line.startswith("{") for line in lines), self.output
        return [event for event in map(json.loads, lines) if name in (None, event["event"])]

    def wait_for(self, condition, what):
        """Like the plain `wait_for`, but fails at once if this process ends first."""

        def check():
            was_running, value = self.running, condition()
            assert value or was_running, f"{self.log.stem} ended before {what}:\n{self.output}"
            return value

        return wait_for(check, f"{what} ({self.log.stem})")

    def wait_for_output(self, pattern):
        return self.wait_for(lambda: re.search(pattern, self.output), f"the output {pattern!r}")

    def wait(self):
        """Its exit code."""
        return self._popen.wait(PATIENCE)

    def children(self):
        """As psutil processes, so that a test can kill one."""
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(self.pid).children(recursive=True) if self.running else []
        return []

    def ask_to_stop(self, number=None):
        self._popen.send_signal(number or self.stop_signal)

    def stop(self, number=None):
        """Ask it to end, and return its exit code."""
        self.ask_to_stop(number)
        return self.wait()

    def kill(self):
        """kill -9, children too."""
        self.freeze()  # Or it could replace a child between the listing and the kill.
        children = self._signal_all(signal.SIGKILL)
        self.wait()
        wait_for(lambda: not any(map(_is_alive, children)), f"the children of {self.log.stem} to die")

    def freeze(self):
        self._signal_all(signal.SIGSTOP)

    def thaw(self):
        self._signal_all(signal.SIGCONT)

    def restart(self):
        self.stop()
        return self.start()

    def close(self):
        if self.running:
            self.kill()
        # A parent that died alone leaves its children in its process group.
        if self._popen and not psutil.pid_exists(self.pid):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)

    def _signal_all(self, number):
        children = self.children()
        self._popen.send_signal(number)
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.send_signal(number)
        return children


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
