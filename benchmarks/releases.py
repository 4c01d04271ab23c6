"""Release 1.0.0 as a baseline. It is taken from the git history, and runs with today's libraries."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.processes.harness import ROOT

FIRST_RELEASE = "815e72f"


@contextmanager
def first_release() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        yield Path(folder)


def start_python_in(tree: Path, script: str, *arguments: str | Path) -> subprocess.Popen[str]:
    command, environment = [sys.executable, "-c", script, *arguments], os.environ | {"PYTHONPATH": str(tree)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen(command, cwd=tree, env=environment, text=True, **pipes)


def python_in(tree: Path, script: str, *arguments: str | Path) -> str:
    process = start_python_in(tree, script, *arguments)
    output, _errors = process.communicate()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args, output)
    return output
