"""What a newcomer meets before anything runs: the Makefile, the pins and the list of settings."""

import re
import shutil
import sys
import tomllib

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.processes.harness import ROOT


def test_make_explains_that_python_is_too_old(stack):
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, stack.folder)
    (stack.folder / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 10, 0)")
    env = {"PYTHONPATH": str(stack.folder), "MAKEFLAGS": ""}
    done = stack.run("make", "run", f"PYTHON={sys.executable}", env=env, status=2)
    assert "needs Python 3.11 or newer" in done.stderr
    assert not (stack.folder / ".venv").exists()


def test_every_dependency_is_pinned():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    for needed in (Requirement(line) for group in groups for line in group):
        versions = [s.version for p in pins if p.name == canonicalize_name(needed.name) for s in p.specifier]
        assert versions, f"{needed} has no pin. Run `make pins`."
        assert all(version in needed.specifier for version in versions), f"{needed}: run `make pins`."


def test_every_setting_is_documented():
    source = "".join((ROOT / "flipflop" / name).read_text() for name in ("settings.py", "data.py", "env.py"))
    read = set(re.findall(r'(?:env\.\w+|environ\.get|text)\(\s*"([A-Z_]+)"', source))
    for provider, has_server in re.findall(r'env\.provider\("(\w+)"(, has_server)?', source):
        parts = ["CLIENT_ID", "CLIENT_SECRET", *(["URL", "NAME"] if has_server else [])]
        read = read - {provider} | {f"FLIPFLOP_{provider}_{part}" for part in parts}
    page = (ROOT / "docs" / "operating.md").read_text().partition("### Make")[0]
    assert read == set(re.findall(r"^\| `([A-Z_]+)`", page, re.MULTILINE))
