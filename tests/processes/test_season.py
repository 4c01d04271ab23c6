"""A whole season over HTTP, on PostgreSQL and Redis, with the worker and the scheduler as processes."""

from datetime import UTC, datetime, timedelta

import pytest

from engine.duel import Rules, play, read_sheet
from tests.cast import Season, faults, sheet
from tests.processes.checks import check_round_robin
from tests.processes.harness import Client, wait_for

pytestmark = pytest.mark.services


def test_a_three_stage_season(stack):
    postgres, redis = stack.postgres(), stack.redis()
    stack.env |= {"FLIPFLOP_BATCH_SIZE": "2", "FLIPFLOP_SWEEP_SECONDS": "0.2"}
    web = stack.serve("--no-sweep")
    stack.scheduler()
    stranger = Client(web.address)
    organiser, auditor, owner, rival, idler, latecomer = (
        Client(web.address, name) for name in ("organiser", "auditor", "owner", "rival", "idler", "latecomer")
    )
    season = Season(organiser, stages=3)
    organiser.post(f"{season.path}staff/", {"username": "auditor", "role": "auditor"})
    auditor.post(f"me/offers/{auditor.get('me/offers/')['results'][0]['id']}/accept/")

    def finish(number, *sheets):
        stranger.wait_for_stage(season.slug, number)
        check_round_robin(sheets, season.rows("matches", number), season.rows("standings", number))

    # Stage 1. Sheets are sealed, and can be replaced.
    birch, cedar, dogwood = sheet("Birch", "smash", hp=40), sheet("Cedar", "sonic", hp=30), sheet("Dogwood")
    entry = season.enter(owner, sheet("Ash", "guard"))
    rivals_entry = season.enter(rival, birch)
    idlers_entry = season.enter(idler, cedar)
    replacement = season.submit(owner, entry, sheet("Ash", hp=40))
    sealed = f"{season.path}entries/{entry['id']}/sheet/"
    assert replacement["receipt"] != entry["receipt"]
    assert owner.get(sealed)["receipt"] == replacement["receipt"]
    for outsider in (rival, organiser, auditor):
        outsider.get(sealed, 403)

    # The scheduler locks it at its deadline.
    organiser.patch(
        f"{season.path}stages/1/", {"deadline": (datetime.now(UTC) + timedelta(seconds=5)).isoformat()}
    )
    stranger.wait_for_stage(season.slug, 1, "playing")
    assert season.lineup(1)["Ash"]["receipt"] == replacement["receipt"]

    # With no worker, its tasks wait in Redis through any number of sweeps.
    with redis.connect() as broker:
        wait_for(lambda: broker.llen("matches"), "a task in Redis")
    for _sweep in range(3):
        wait_for_a_sweep(postgres)
    assert (season.stage(1)["state"], season.stage(1)["progress"]["played"]) == ("playing", 0)
    stack.worker(concurrency=2)
    finish(1, sheet("Ash", hp=40), birch, cedar)

    # Stage 2. Lv2 is earned and Lv3 is not; a latecomer starts at Lv1.
    assert season.usage(entry)["attack"]["unlocked_level"] == 2
    refusal = season.submit(owner, entry, sheet("Ash", hp=40, level=3), 400)
    assert faults(refusal) == [("level_not_earned", "/sheet/skills/0/level")]
    assert "2 uses" in refusal["detail"]
    birch = sheet("Birch", "smash", hp=40, level=2)
    season.submit(owner, entry, sheet("Ash", hp=40, level=2))
    season.submit(rival, rivals_entry, birch)
    season.enter(latecomer, sheet("Dogwood", level=2), 400)
    season.enter(latecomer, dogwood)
    season.lock(2)
    finish(2, sheet("Ash", hp=40, level=2), birch, cedar, dogwood)

    # Stage 3. Lv3 plays, and those who send nothing play their last sheet.
    ash = sheet("Ash", hp=40, level=3)
    season.submit(owner, entry, ash)
    season.lock(3)
    finish(3, ash, birch, cedar, dogwood)
    lineup = season.lineup(3)
    assert {name for name in lineup if lineup[name]["carried_over"]} == {"Birch", "Cedar", "Dogwood"}
    assert lineup["Cedar"]["receipt"] == idlers_entry["receipt"]

    # The auditor reads a log.
    match = next(match for match in season.rows("matches", 3) if {match["a"], match["b"]} == {"Ash", "Birch"})
    log = auditor.get(f"matches/{match['id']}/log/")
    replay = play(*(read_sheet(each, Rules()) for each in log["sheets"]), Rules())
    assert {each["name"]: each["skills"][0]["level"] for each in log["sheets"]} == {"Ash": 3, "Birch": 2}
    assert (log["verified"], log["hp"], len(log["events"])) == (True, list(replay.hp), len(replay.events))
    assert stack.tracebacks() == []


def wait_for_a_sweep(postgres):
    with postgres.connect() as database:

        def last_sweep():
            return database.execute("SELECT at FROM matches_sweep").fetchone()

        before = last_sweep()
        wait_for(lambda: last_sweep() != before, "a sweep")
