"""The package, installed outside the checkout in each way that people install it."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.processes.harness import ROOT, Browser, Client

pytestmark = pytest.mark.installs

INSTALL_SECONDS = 900


def pip(stack, venv, *arguments):
    stack.run(venv / "bin" / "python", "-m", "pip", *arguments, seconds=INSTALL_SECONDS)


def from_a_wheel(stack, source, venv):
    stack.run(sys.executable, "-m", "venv", venv)
    pip(stack, venv, "wheel", "--no-deps", "--wheel-dir", "dist", source)
    [wheel] = (stack.folder / "dist").glob("*.whl")
    pip(stack, venv, "install", "--constraint", ROOT / "constraints.txt", wheel)


def from_a_git_url(stack, source, venv):
    """With no pins, as such an install has none."""
    git = ["git", "-c", "user.name=Tests", "-c", "user.email=tests@localhost", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], ["commit", "--message", "Snapshot"]):
        stack.run(*git, *arguments, cwd=source)
    stack.run(sys.executable, "-m", "venv", venv)
    pip(stack, venv, "install", f"git+{source.as_uri()}")


def as_the_dockerfile_does(stack, source, venv):
    let_through = re.findall(r"^!(.+)", (source / ".dockerignore").read_text(), re.MULTILINE)
    [command] = re.findall(r"^RUN (.*pip install.*)", (source / "Dockerfile").read_text(), re.MULTILINE)
    context = stack.folder / "context"
    context.mkdir()
    for name in let_through:
        (source / name).rename(context / name)
    stack.run("sh", "-c", command.replace("/opt/flipflop", str(venv)), cwd=context, seconds=INSTALL_SECONDS)
    shutil.rmtree(context)


def copy_checkout(stack, to):
    """With uncommitted work, and without what git ignores."""
    names = stack.run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).stdout
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (to / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, to / name)


@pytest.mark.parametrize("install", [from_a_wheel, from_a_git_url, as_the_dockerfile_does])
def test_the_installed_command_serves_the_demo(stack, install):
    source, venv = stack.folder / "source", stack.folder / "venv"
    stack.callback(
        shutil.rmtree, venv, ignore_errors=True
    )  # pytest keeps its folders, and this one is large.
    stack.env.pop("PYTHONPATH", None)  # It could lead back to a checkout.
    copy_checkout(stack, source)
    install(stack, source, venv)
    shutil.rmtree(source)
    stack.use_programs_in(venv / "bin")
    assert shutil.which("flipflop", path=stack.env["PATH"]) == str(venv / "bin" / "flipflop")
    location = stack.run("python", "-c", "import flipflop; print(flipflop.__file__)").stdout.strip()
    assert Path(location).is_relative_to(venv)

    web = stack.serve("--demo")
    api = Client(web.address)
    match = api.all("leagues/demo/stages/3/matches/")[0]
    assert api.get(f"matches/{match['id']}/log/")["verified"]
    assert api.get("schema/")["paths"]
    with Browser(web.address) as browser:
        browser.check_page("/leagues/demo/")
        assert "Laura" in browser.check_page("/leagues/demo/stages/1/")
        for path in ("/", f"/matches/{match['id']}/", "/admin/login/"):
            browser.check_page(path)
        # Git holds no compiled catalogue, so the install must have made it.
        browser.headers["Accept-Language"] = "ja"
        assert "順位表" in browser.check_page("/leagues/demo/stages/1/")
    assert "Verified 'demo'" in stack.run("flipflop", "verify", f"{web.address}/leagues/demo/").stdout
    assert web.stop() == 0
    assert stack.tracebacks() == []
