"""The embedded worker, in a process of its own, since Celery's state is global."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.processes.harness.process import clean_environment

SCRIPT = """
import json, os, sys, threading
from flipflop import boot
boot.setup()
from flipflop import background
from flipflop.celery import app

seen = {"broker": app.connection_for_write().transport_cls, "imports_from_here": os.getcwd() in sys.path}
if seen["broker"] == "memory":
    done = threading.Event()

    @app.task
    def greedy(_job):
        bytearray(2**62)

    @app.task
    def modest(_job):
        done.set()

    background.start_worker()
    greedy.delay(1), modest.delay(2)
    seen["goes_on"] = done.wait(30)
    seen["views"] = "flipflop.urls" in sys.modules
print(json.dumps(seen))
"""


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("embedded")
    env = clean_environment() | {
        "FLIPFLOP_DATA": str(folder),
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "CELERY_BROKER_URL": f"redis+socket://{folder}/another-projects.sock",
        "CELERY_LOADER": "another_project.Loader",
    }
    done = subprocess.run([sys.executable, "-P", "-c", SCRIPT], env=env, cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)


def test_another_projects_celery_variables_do_not_move_the_queue(seen):
    assert seen["broker"] == "memory"


def test_a_stray_python_file_in_the_working_folder_cannot_replace_a_library(seen):
    assert not seen["imports_from_here"]


def test_the_worker_outlives_a_task_that_runs_out_of_memory(seen):
    assert seen["goes_on"]


def test_a_worker_loads_no_views(seen):
    assert not seen["views"]
