"""The players' and the organisers' guides, word for word but for the port, against a real server."""

import re

import pytest

from tests.processes.harness import PASSWORD, ROOT

# The two take turns, as in a season.
TURNS = [
    ("organisers", ["Sign up as an organiser", "Found the league"]),
    ("players", ["Sign up as a player", "Enter"]),
    ("organisers", ["Lock the first stage", "Make a ruling"]),
    ("players", ["Read the results", "Change your sheet for the next stage"]),
    ("organisers", ["Finish the season"]),
    ("players", ["Prove the season"]),
]


def sections(reader):
    parts = (ROOT / "docs" / "guides.md").read_text(encoding="utf-8").split("\n## ")
    [page] = [
        part for part in parts if part.startswith("A season") and reader[:-1] in part.partition("\n")[0]
    ]
    return {
        section.partition("\n")[0]: "".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL))
        for section in page.split("\n### ")[1:]
    }


@pytest.mark.slow
def test_a_season_goes_as_the_guides_say(stack):
    address = stack.serve().address
    unread = {reader: sections(reader) for reader in ("organisers", "players")}
    shown = {}
    for reader, headings in TURNS:
        home = stack.folder / reader
        home.mkdir(exist_ok=True)
        commands = "".join(unread[reader].pop(heading) for heading in headings)
        script = f"exec <<< '{PASSWORD}'\n" + commands.replace("http://127.0.0.1:8000", address)
        env = {"no_proxy": "*", "FLIPFLOP_CONFIG": str(home / "config")}
        shown[headings[-1]] = stack.run("bash", "-e", "-c", script, cwd=home, env=env).stdout

    assert unread == {"organisers": {}, "players": {}}
    assert "sonic Lv2" in shown["Change your sheet for the next stage"]
    for last in ("Finish the season", "Prove the season"):
        assert "Finished stages: 2 of 2. Matches played again: 6." in shown[last]
    assert shown["Prove the season"].count("played unchanged") == 2
    assert stack.tracebacks() == []


@pytest.mark.slow
def test_the_reference_with_curl(stack):
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8").partition("## With curl")[2]
    script = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    script = script.replace("http://127.0.0.1:8000", stack.serve().address)
    shown = stack.run("bash", "-e", "-c", script, env={"no_proxy": "*"}).stdout
    assert ('"unlocked_level"' in shown, "was replaced" in shown, "played unchanged" in shown) == (True,) * 3
