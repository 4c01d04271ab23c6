"""docker-compose.yml's own commands and health checks, as local processes.

Only addresses, ports and paths are rewritten. The harness stands in for the PostgreSQL image's set-up script.
"""

import graphlib
import re
from pathlib import Path

import pytest
import yaml

from tests.cast import Season, sheet
from tests.processes.checks import check_stage
from tests.processes.harness import ROOT, Client, free_port, wait_for
from tests.processes.harness.process import find_program
from tests.processes.harness.servers import postgres_folder

pytestmark = pytest.mark.services

FILE = ROOT / "docker-compose.yml"


class LocalCompose:
    def __init__(self, stack):
        self.stack, self.processes, self.port = stack, {}, free_port()
        empty = stack.folder / "empty.env"  # In place of a developer's own .env.
        empty.touch()
        command = [find_program("docker-compose"), "--file", FILE, "--env-file", empty, "config"]
        self.services = yaml.safe_load(stack.run(*command, env={"PORT": str(self.port)}).stdout)["services"]
        self._ports = {"5432": str(free_port()), "6379": str(free_port())}
        stack.env["PATH"] += f":{postgres_folder()}"
        for folder in ("secrets", "tmp"):
            (stack.folder / folder).mkdir()

    def up(self):
        """In the file's own order, meeting each `depends_on` condition first."""
        needs = {name: service.get("depends_on", {}) for name, service in self.services.items()}
        for name in graphlib.TopologicalSorter(needs).static_order():
            for other, need in needs[name].items():
                if need["condition"] == "service_healthy":
                    self.wait_until_healthy(other)
                else:
                    assert need["condition"] == "service_completed_successfully"
                    assert self.processes[other].wait() == 0
            self.processes[name] = self._start(name)

    def is_healthy(self, name):
        form, *words = map(self._local, self.services[name]["healthcheck"]["test"])
        command = {"CMD": words, "CMD-SHELL": ["sh", "-c", *words]}[form]
        return self.stack.run(*command, env=self._environment(name), status=None).returncode == 0

    def wait_until_healthy(self, name):
        self.processes[name].wait_for(lambda: self.is_healthy(name), "a passed health check")

    def _start(self, name):
        env = self._environment(name)
        if name != "postgres":
            return self.stack.start(name, map(self._local, self.services[name]["command"]), env=env)
        server = self.stack.postgres(
            user=env["POSTGRES_USER"],
            database=env["POSTGRES_DB"],
            password=Path(env["POSTGRES_PASSWORD_FILE"]).read_text(),
            port=self._ports["5432"],
        )
        del self.stack.env["DATABASE_URL"]  # The services must find it by the file's settings alone.
        return server

    def _environment(self, name):
        return {key: self._local(value) for key, value in self.services[name].get("environment", {}).items()}

    def _local(self, word):
        word = re.sub(r"0\.0\.0\.0|\b(postgres|redis)(?=:\d)", "127.0.0.1", word)
        word = re.sub(r"\b(5432|6379)\b", lambda port: self._ports[port[0]], word)
        return re.sub(r"(?<![\w/])/(data|secrets|tmp)\b", lambda path: f"{self.stack.folder}{path[0]}", word)


def test_a_stage_is_played_through_the_files_commands(stack):
    compose = LocalCompose(stack)
    compose.up()
    lasting = {name for name, service in compose.services.items() if "healthcheck" in service}
    assert lasting == {"postgres", "redis", "web", "worker", "lab", "scheduler"}
    for name in sorted(lasting):
        compose.wait_until_healthy(name)

    organiser = Client(f"http://127.0.0.1:{compose.port}", "organiser")
    season = Season(organiser)
    season.enter_guests(sheet("Ash"), sheet("Birch", "smash"), sheet("Cedar", "sonic"))
    season.lock()
    organiser.wait_for_stage(season.slug, 1)
    check_stage(season, 1)
    assert not (stack.data / "flipflop.sqlite3").exists()

    # A second `up` runs the one-shot services again, and must keep the password.
    password = (stack.folder / "secrets" / "database-password").read_text()
    assert [compose.processes[name].start().wait() for name in ("password", "migrate")] == [0, 0]
    assert (stack.folder / "secrets" / "database-password").read_text() == password
    assert stack.tracebacks() == []

    # Each health check can also fail.
    assert compose.processes["scheduler"].stop() == 0
    with compose.processes["postgres"].connect() as database:
        database.execute("UPDATE matches_sweep SET at = at - interval '1 hour'")
    assert not compose.is_healthy("scheduler")
    assert not compose.is_healthy("web")
    for name in ("redis", "postgres"):
        compose.processes[name].stop()
        assert not compose.is_healthy(name)
    wait_for(lambda: not compose.is_healthy("worker"), "the worker to miss its broker")
    compose.processes["redis"].start()
    compose.wait_until_healthy("worker")
    assert [compose.processes[name].stop() for name in ("web", "worker")] == [0, 0]


def test_the_image_is_unprivileged_and_can_write_to_its_volumes():
    image = (ROOT / "Dockerfile").read_text().rpartition("\nFROM ")[2]
    [user] = re.findall(r"^USER (\S+)", image, re.MULTILINE)
    assert user not in ("root", "0")
    owned = re.search(rf"install -d -o {user} (.*)", image)[1].split()
    for service in yaml.safe_load(FILE.read_text())["services"].values():
        if "build" in service:
            assert "user" not in service
            assert {volume.split(":")[1] for volume in service["volumes"]} <= set(owned)
