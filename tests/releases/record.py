"""Saves this version's fixtures in a folder of their own."""

import json
import shutil
import sqlite3
import sys
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

from tests.processes.harness import ROOT, Stack
from tests.releases.club import SETTINGS, Club, reply_to
from tests.releases.names import public_names

COMMANDS = [
    ["run", "cup.yaml", "--roster", "roster.csv", "--json", "--matches"],
    ["run", "league.yaml", "--json", "--matches"],
    ["run", "mech-league.yaml", "--json", "--matches"],
    ["run", "weekly.yaml", "--json", "--matches"],
    ["run", "hill.yaml", "--json", "--matches"],
    ["check", "column.yaml", "--rules", "advanced.yaml", "--as", "json"],
    ["check", "laura.yaml", "--as", "json"],
    ["check", "frapple.txt", "--as", "json"],
    ["check", "hammer.yaml", "--as", "json"],
]


def save(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")


def record_server(stack, folder):
    web = stack.serve(env=SETTINGS)
    club = Club(web.address)
    save(folder / "openapi.json", club.player.get("schema/"))
    for slug in club.receipts:
        save(folder / "bundles" / f"{slug}.json", club.player.get(f"leagues/{slug}/bundle/"))
        save(folder / "receipts" / f"{slug}.json", club.receipts[slug])
    replies = {path: reply_to(club.player, web.address, path) for path in club.paths()}
    save(folder / "replies.json", {"headers": club.player.headers, "replies": replies})
    web.stop()
    with closing(sqlite3.connect(stack.data / "flipflop.sqlite3")) as database:
        (folder / "database.sql").write_text("\n".join(database.iterdump()) + "\n", encoding="utf-8")


def record_files(stack, folder):
    files = folder / "files"
    shutil.copytree(ROOT / "examples", files, ignore=lambda _folder, names: set(names).difference(*COMMANDS))
    outputs = [
        {"command": command, "output": json.loads(stack.run("flipflop", *command, cwd=files).stdout)}
        for command in COMMANDS
    ]
    save(folder / "outputs.json", outputs)


def main():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    target = Path(__file__).with_name(version)
    if target.exists():
        sys.exit(f"{version} has its fixtures, and they never change. Raise the version in pyproject.toml.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / version
        save(folder / "names.json", public_names())
        for record in (record_server, record_files):
            with Stack(Path(tempfile.mkdtemp(dir=scratch))) as stack:
                record(stack, folder)
        shutil.copytree(folder, target)
