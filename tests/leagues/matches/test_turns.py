"""Founders take turns at the workers, and a quota counts work. Here the test is the broker."""

from collections import deque

import pytest

from flipflop.sweep import QUEUES
from leagues.jobs import broker
from leagues.matches.models import Batch
from leagues.proof.models import Reverification
from leagues.seasons.models import Stage
from tests.cast import Season, sheet, squads, workers_running

TASKS = {work.task: work.run for kinds in QUEUES.values() for work in kinds}
HEAVY = {"games": 40, "rounds": 50, "weapons": {"mg": {"burst": 10}}}


@pytest.fixture
def queue(settings, monkeypatch):
    settings.BATCH_SIZE, messages = 1, deque()
    monkeypatch.setattr(broker, "_send", lambda task, ids: messages.extend((task, each) for each in ids))
    return messages


def run(task, job_id):
    with workers_running():
        TASKS[task](job_id)


def locked(founder, slug, size, **stage):
    season = Season(founder, slug, stages=[stage])
    season.enter_guests(*(sheet(f"C{number}", hp=5 + 5 * number) for number in range(size)))
    season.lock()
    return season


def leagues_in_order_of_play(queue):
    order = []
    while queue:
        task, job_id = queue.popleft()
        waiting = Batch.objects.filter(pk=job_id, state="waiting").values_list("stage__league__slug")
        order += [slug for [slug] in waiting if task == Batch.TASK]
        run(task, job_id)
    assert {stage.state for stage in Stage.objects.all()} == {"finished"}
    return "".join(slug[0] for slug in order)


def test_two_founders_alternate_however_many_leagues_one_has(organiser, rival, queue):
    for slug in ("a1", "a2", "a3"):
        locked(organiser, slug, 4)
    locked(rival, "b1", 3)
    assert leagues_in_order_of_play(queue) == "ababab" + "a" * 15


def test_a_founders_small_league_goes_before_their_large_one(organiser, queue):
    locked(organiser, "large", 5)
    run(*queue.popleft())
    locked(organiser, "small", 3)
    assert leagues_in_order_of_play(queue) == "llsss" + "l" * 8


def test_a_worker_calls_the_next_before_it_plays(organiser, queue, monkeypatch):
    locked(organiser, "cup", 4)
    run(*queue.popleft())
    seen = []
    monkeypatch.setattr(
        "leagues.matches.services.play.load_lineup", lambda _stage: seen.extend(queue) or exit()
    )
    monkeypatch.setattr(broker.transaction, "on_commit", lambda send, robust: send())
    task, first = queue.popleft()
    with pytest.raises(SystemExit):
        broker.take_turn(task, first, run)
    assert seen == [(task, first + 1)]


def test_a_bracket_is_played_out_in_one_turn(organiser, queue, settings, monkeypatch):
    settings.BATCH_SIZE = 100
    monkeypatch.setattr(broker, "TURN_SECONDS", 600)
    season = locked(organiser, "cup", 8, format="double_elimination")
    broker.take_turn(*queue.popleft(), run)
    assert (season.stage()["state"], list(queue)) == ("finished", [])


def test_what_a_turn_has_no_time_for_goes_to_the_queue(organiser, queue, monkeypatch):
    monkeypatch.setattr(broker, "TURN_SECONDS", 0)
    locked(organiser, "cup", 2)
    broker.take_turn(*queue.popleft(), run)
    assert list(queue) == [(Batch.TASK, Batch.objects.get(state="waiting").pk)]


def test_a_long_reverification_leaves_its_first_step_to_the_lab(organiser, queue, monkeypatch):
    monkeypatch.setattr("leagues.jobs.work.MOST_WORK_IN_TURN", 0)
    season = locked(organiser, "cup", 3)
    leagues_in_order_of_play(queue)
    organiser.post(f"{season.path}stages/1/reverifications/", {}, 202)
    run(Reverification.TASK, queue[0][1])
    assert Reverification.objects.get().attempts == 0
    queues = []
    while queue:
        queues.append(broker.queue_of(queue[0][0]))
        run(*queue.popleft())
    assert (queues, Reverification.objects.get().outcome) == (["lab", "matches"], "agrees")


@pytest.mark.parametrize(
    ("game", "rules", "weight"),
    [
        ("flipflop", {}, 1),
        ("flipflop", {"budget": 200, "turn_limit": 1000}, 20),
        ("mech", {}, 400),
        ("mech", HEAVY, 6000),
    ],
)
def test_a_match_counts_in_the_quota_by_its_work(organiser, settings, game, rules, weight):
    settings.MATCH_QUOTA = 3 * weight - 1
    season = Season(organiser, game=game, rules=rules)
    *two, third = squads(3) if game == "mech" else map(sheet, "ABC")
    season.enter_guests(*two)
    problem = season.enter(organiser, third, 409)
    assert f"to {3 * weight} matches" in problem["detail"]
    assert (f"counts as {weight}." in problem["detail"]) == (weight > 1)


def test_rules_cannot_be_made_heavier_past_the_quota_but_can_be_made_lighter(organiser, settings):
    season = Season(organiser, game="mech")
    season.enter_guests(*squads(3))
    settings.MATCH_QUOTA = 100
    for path in (season.path, f"{season.path}stages/1/"):
        assert organiser.patch(path, {"rules": HEAVY}, 409)["code"] == "match_quota"
    assert organiser.patch(season.path, {"rules": {"games": 8}})["rules"]["games"] == 8


def test_a_void_does_not_lighten_what_was_played(organiser):
    season = Season(organiser, game="mech").play(*squads(2))
    organiser.post(f"{season.path}stages/1/void/", {"reason": "Too long."})
    organiser.patch(season.path, {"rules": {"games": 2}})
    season.lock(confirm=True)
    assert Stage.objects.values_list("planned", "weight").get() == (2, 400)
