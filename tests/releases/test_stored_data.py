"""What users stored with a release opens whole today. Mend the code or add a migration; never a fixture."""

import json
import sqlite3
from contextlib import closing

import pytest

from engine.mech import write_sheet
from engine.mech.samples import MODULE_SAMPLES
from engine.proof.reading import read_bundle
from engine.proof.verifying import verify
from tests.processes.harness import PASSWORD, Browser, Client, wait_for
from tests.releases.club import LEAGUES, SETTINGS, lock_next, reply_to
from tests.releases.conftest import RELEASES

BUNDLES = [bundle for release in RELEASES for bundle in sorted((release / "bundles").iterdir())]
# Sentences for people may be improved.
WORDING = {"message", "text", "title", "notice", "explanation", "summary"}


def load(path):
    return json.loads(path.read_text(encoding="utf-8"))


def cut_to(old, new, free=WORDING):
    """`new` without the keys that it has gained, and with old values where they are `free` to change."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {
            key: old[key] if key in free else cut_to(old[key], new[key], free) for key in old if key in new
        }
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [cut_to(*pair, free) for pair in zip(old, new, strict=True)]
    return new


def reverified(organiser, stage):
    path = f"{stage}reverifications/{organiser.post(f'{stage}reverifications/', {})['id']}/"
    wait_for(lambda: organiser.get(path)["state"] != "running", "a re-verification")
    return organiser.get(path)["state"]


def test_a_reply_may_gain_keys_but_not_lose_or_change_them():
    old = {"rows": [{"rank": 1, "message": "First."}]}
    assert cut_to(old, {"rows": [{"rank": 1, "message": "Top.", "more": 2}]}) == old
    for rows in ([], [{"rank": 2, "message": "First."}], [{"message": "First."}], old["rows"] * 2):
        assert cut_to(old, {"rows": rows}) != old


def upgraded(release, stack):
    """Serves the release's database. Returns the server's address, the player and the organiser."""
    stack.data.mkdir()
    with closing(sqlite3.connect(stack.data / "flipflop.sqlite3")) as database:
        database.executescript((release / "database.sql").read_text(encoding="utf-8"))
    address = stack.serve(env=SETTINGS).address
    player, organiser = Client(address), Client(address)
    player.headers = load(release / "replies.json")["headers"]
    token = organiser.post("tokens/", {"username": "organiser", "password": PASSWORD})["token"]
    organiser.headers = {"Authorization": f"Token {token}"}
    return address, player, organiser


def verify_bundle(release, stack, player, slug):
    bundle = stack.folder / "bundle.json"
    bundle.write_text(json.dumps(player.get(f"leagues/{slug}/bundle/")))
    stack.run("flipflop", "verify", bundle, "--receipt", release / "receipts" / f"{slug}.json")


@pytest.mark.slow
def test_the_database_opens_and_its_seasons_go_on(release, stack):
    address, player, organiser = upgraded(release, stack)
    for path, old in load(release / "replies.json")["replies"].items():
        assert cut_to(old, reply_to(player, address, path)) == old, path

    for slug in LEAGUES:
        last = len(player.get(f"leagues/{slug}/")["stages"])
        organiser.post(f"leagues/{slug}/stages/{last}/lock/")
        organiser.wait_for_stage(slug, last)
        assert reverified(organiser, f"leagues/{slug}/stages/{last}/") == "agrees"
        # A lock of that release can be taken back too.
        for number in (last, last - 1):
            organiser.post(f"leagues/{slug}/stages/{number}/void/", {"reason": "Too soon."})
        for number in (last - 1, last):
            organiser.post(f"leagues/{slug}/stages/{number}/lock/")
            organiser.wait_for_stage(slug, number)
        match = player.all(f"leagues/{slug}/stages/1/matches/")[0]
        assert player.get(f"matches/{match['id']}/log/")["verified"]
        with Browser(address) as browser:
            assert match["a"] in browser.check_page(f"/matches/{match['id']}/")
        verify_bundle(release, stack, player, slug)
    for slug in sorted({bundle.stem for bundle in (release / "bundles").iterdir()} - set(LEAGUES)):
        assert reverified(organiser, lock_next(organiser, slug)) == "agrees"
        verify_bundle(release, stack, player, slug)
    assert stack.tracebacks() == []


@pytest.mark.slow
def test_a_mech_stage_of_version_1_is_replayed_under_version_2_and_its_season_takes_up_modules(stack):
    release, league = RELEASES[0], "leagues/scrapyard/"
    _address, player, organiser = upgraded(release, stack)

    def matches():
        return player.all(f"{league}stages/1/matches/")

    def ranks():
        return [
            (row["rank"], row["name"], row["values"]) for row in player.all(f"{league}stages/1/standings/")
        ]

    def versions():
        return [player.get(f"{league}stages/{number}/")["rules_version"] for number in (1, 2, 3)]

    old, table = matches(), ranks()
    organiser.post(f"{league}stages/1/rulings/", {"kind": "replay", "reason": "Newer rules."})
    assert [each["hp"] for each in matches()] == [each["hp"] for each in old]
    assert ranks() == table
    logs = [player.get(f"matches/{match['id']}/log/") for match in (old[0], matches()[0])]
    assert [(log["rules_version"], log["verified"]) for log in logs] == [(1, True), (2, True)]

    organiser.patch(league, {"rules": {"preset": "advanced"}})
    organiser.post(f"{league}entries/", {"sheet": write_sheet(MODULE_SAMPLES["troops"]), "guest": "Late"})
    organiser.post(f"{league}stages/3/lock/", {"confirm": True})
    organiser.wait_for_stage("scrapyard", 3)
    assert versions() == [2, 1, 2]
    assert reverified(organiser, f"{league}stages/1/") == "agrees"
    verify_bundle(release, stack, player, "scrapyard")

    organiser.post(f"{league}stages/1/rulings/", {"kind": "undo", "undoes": 1, "reason": "No need."})
    assert versions() == [1, 1, 2]
    verify_bundle(release, stack, player, "scrapyard")
    assert stack.tracebacks() == []


@pytest.mark.parametrize("saved", BUNDLES, ids=lambda path: f"{path.parts[-3]}-{path.stem}")
def test_a_bundle_verifies(saved):
    report = verify(read_bundle(saved.read_bytes()))
    assert report.matches >= sum(len(stage["matches"]) for stage in load(saved)["stages"]) > 0


@pytest.mark.slow
def test_league_files_rosters_and_sheets_give_the_same_results(release, stack):
    for saved in load(release / "outputs.json"):
        printed = stack.run("flipflop", *saved["command"], cwd=release / "files").stdout
        now = cut_to(saved["output"], json.loads(printed), WORDING | {"made_at"})
        assert now == saved["output"], saved["command"]
