"""Exports and bundles of a large league, against a real server with one thread."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from benchmarks.roster import as_csv
from tests.cast import Season, ladder, sheet
from tests.processes.harness import ROOT, Client, wait_for
from tests.processes.harness.waiting import PATIENCE

pytestmark = pytest.mark.slow

STALLING = {"DJANGO_SETTINGS_MODULE": "tests.processes.harness.stalling", "PYTHONPATH": str(ROOT)}
FILES = ["bundle/", "stages/1/exports/matches.csv", "exports/standings.json", "exports/league.yaml"]


def test_sheets_and_pages_are_answered_while_exports_wait_their_turn(stack):
    address = stack.serve("--threads", 1, env=STALLING).address
    organiser, stall = Client(address, "organiser"), stack.data / "stall"
    Season(organiser, "large", [{"format": "single_elimination"}])
    small = Season(organiser, "small", 2).play(*ladder("AB"))
    rows = [("", f"{{name: C{n}, hp: 20, skills: [attack], lines: [[attack]]}}") for n in range(500)]
    with (
        httpx.Client(base_url=address, timeout=PATIENCE, trust_env=False) as http,
        ThreadPoolExecutor(20) as threads,
    ):
        roster = as_csv([("player", "sheet"), *rows])
        http.post(
            "/api/v1/leagues/large/roster/", content=roster, headers=organiser.headers
        ).raise_for_status()
        organiser.post("leagues/large/stages/1/lock/")
        for slug in ("large", "small"):
            organiser.wait_for_stage(slug, 1)
        threads.submit(http.get, "/healthz", headers={"Stall": "stall", "Lane": "READS"})
        wait_for(stall.exists, "the lane to be taken")
        exports = [threads.submit(http.get, f"/api/v1/leagues/large/{file}") for file in FILES * 3]
        try:
            for name in "CDEFGHIJ":
                small.enter_guests(sheet(name))
                assert http.get("/leagues/large/").status_code == 200
            assert {http.get(f"/api/v1/leagues/small/{file}").status_code for file in FILES} == {200}
            assert not any(export.done() for export in exports)
        finally:
            stall.unlink()
        assert {export.result().status_code for export in exports} == {200}
