"""Every message arrives twice or never. Here the test is the broker; tests/processes has real ones."""

from datetime import timedelta
from unittest import mock

import numpy as np
import pytest
from django.utils import timezone

from engine.results import Results
from leagues.jobs import broker
from leagues.matches import store
from leagues.matches.models import Advance, Batch
from leagues.matches.services import finish, play
from tests.cast import Season, sheet, sweep_seasons, workers_running

FIELD = [sheet("Ash"), sheet("Birch", "smash"), sheet("Cedar", "sonic"), sheet("Elm", "guard")]
TASKS = {work.model.TASK: work.run for work in (finish.RATING, play.PLAYING, play.ADVANCING)}


def outcome(season):
    matches = [(m["round"], m["a"], m["b"], m["hp"], m["turns"]) for m in season.rows("matches")]
    standings = [(row["rank"], row["name"], row["values"], row["rating"]) for row in season.rows("standings")]
    return matches, standings, [season.usage(entry) for entry in season.entries]


def locked(organiser, slug="cup"):
    season = Season(organiser, slug, stages=2)
    season.entries = season.enter_guests(*FIELD)
    season.lock()
    return season


@pytest.fixture
def undisturbed(organiser, settings):
    settings.BATCH_SIZE = 2
    return outcome(locked(organiser, "undisturbed"))


@pytest.fixture
def queue(undisturbed, monkeypatch):
    messages = []
    monkeypatch.setattr(broker, "_send", lambda task, ids: messages.extend((task, each) for each in ids))
    return messages


@pytest.fixture
def later(time_machine):
    def sweep_later(minutes=10):
        time_machine.move_to(timezone.now() + timedelta(minutes=minutes))
        with workers_running():
            sweep_seasons()

    return sweep_later


def deliver(queue, times=1):
    while queue:
        task, argument = queue.pop()
        for _ in range(times):
            with workers_running():
                TASKS[task](argument)


def test_every_message_delivered_twice_is_stored_once(organiser, queue, undisturbed):
    season = locked(organiser)
    deliver(queue, times=2)
    assert outcome(season) == undisturbed
    assert [record["action"] for record in season.trail()].count("stage.finished") == 1


@pytest.mark.parametrize(("emptied", "rows"), [([], 0), ([0], 2), ([1], 4), ([2], 6), ([0, 1, 2], 6)])
def test_batches_hold_results_until_the_finish_and_rows_stand_in_for_any_that_do_not(
    organiser, queue, undisturbed, emptied, rows
):
    """Those that an earlier release played hold none."""
    season = locked(organiser)
    play.ADVANCING.run(queue.pop()[1])
    batches = Batch.objects.filter(stage__league__slug="cup")
    ids = list(batches.values_list("pk", flat=True))
    for each in ids:
        play.PLAYING.run(each)
    assert [len(batch.results) for batch in batches] == [2, 2, 2]
    batches.filter(pk__in=[ids[index] for index in emptied]).update(packed_pairs=b"", packed_results=b"")
    with workers_running(), mock.patch.object(store, "read_matches", wraps=store.read_matches) as reading:
        play.ADVANCING.run(batches[0].stage_id)
    assert len(reading.call_args.args[-1]) == rows
    deliver(queue)
    assert outcome(season) == undisturbed
    assert not Batch.objects.exclude(packed_pairs=b"", packed_results=b"")


@pytest.mark.parametrize("score", [0, 127, 128, -128, -129, 32768, -(2**31), 2**40])
def test_a_batch_packs_any_score(score):
    results = Results.from_table(np.array([[0, 1, 0, 0, 1, score, -3, 100]]))
    batch = Batch(size=1, packed_pairs=Batch.pack(results.pairs), packed_results=Batch.pack_results(results))
    assert (batch.results.scores.tolist(), batch.results.lengths.tolist()) == ([[score, -3]], [100])


def test_the_sweep_alone_finishes_a_stage_whose_every_other_message_is_lost(
    organiser, queue, later, undisturbed
):
    season = locked(organiser)
    for _step in ("plan", "play", "play", "play", "finish", "rate"):
        queue.clear()
        later()
        for task, argument in list(queue):
            TASKS[task](argument)
    assert outcome(season) == undisturbed
    assert set(Batch.objects.values_list("attempts", flat=True)) == {1}


def test_a_batch_is_left_to_its_worker_until_the_lease_ends(organiser, queue, later, undisturbed):
    season = locked(organiser)
    with workers_running():
        play.ADVANCING.run(queue.pop()[1])
    slow = play.PLAYING.claim(queue[0][1])
    Batch.objects.exclude(pk=slow.pk).update(due_at=timezone.now())
    later(minutes=0)
    deliver(queue)
    assert season.stage()["progress"]["played"] == 4

    later()
    deliver(queue)
    play.PLAYING.do(slow)  # The first worker was not dead after all.
    assert outcome(season) == undisturbed


@pytest.mark.parametrize("step", ["warm_up", "write_matches"])
def test_a_batch_that_always_raises_fails_and_can_be_retried(
    organiser, queue, later, undisturbed, caplog, step
):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(play, step, lambda *_: 1 / 0)
        season = locked(organiser)
        for _ in range(8):
            deliver(queue)
            later()
    assert caplog.text.count("Batch raised") == 3 * 5
    assert season.stage()["progress"] == {"played": 0, "total": 6, "failed": 6}
    assert (season.stage()["state"], season.rows("standings")) == ("playing", [])
    assert {(b["state"], b["error"]) for b in season.rows("batches")} == {
        ("failed", "ZeroDivisionError: division by zero")
    }
    organiser.post(f"{season.path}stages/1/retry/", None, 202)
    deliver(queue)
    assert outcome(season) == undisturbed


def test_a_batch_that_kills_each_worker_runs_out_of_attempts(organiser, queue, later, caplog):
    season = locked(organiser)
    with workers_running():
        play.ADVANCING.run(queue.pop()[1])
    batch_id = queue[0][1]
    claims = []
    for _ in range(7):
        claims.append(play.PLAYING.claim(batch_id) is not None)
        later()
    assert claims == 5 * [True] + 2 * [False]
    assert (season.stage()["progress"]["failed"], caplog.messages.count("Batch failed")) == (2, 1)


def test_a_worker_that_was_overtaken_throws_its_work_away(organiser, queue, undisturbed, monkeypatch):
    season = locked(organiser)
    read_just_played, overtaken = play.read_just_played, set()

    def overtake(stage, *rest):
        played = read_just_played(stage, *rest)
        if len(played) not in overtaken:
            overtaken.add(len(played))
            play.ADVANCING.do(Advance.objects.get(stage=stage))
        return played

    monkeypatch.setattr(play, "read_just_played", overtake)
    deliver(queue)
    assert overtaken == {0, 6}
    assert outcome(season) == undisturbed


def test_a_stage_that_cannot_advance_says_so_until_it_can(organiser, queue, later, undisturbed, caplog):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(finish, "work_out", lambda *_: 1 / 0)
        season = locked(organiser)
        deliver(queue)
    assert [notice["code"] for notice in season.stage()["notices"]] == ["stage_stuck"]
    later()
    deliver(queue)
    assert (season.stage()["notices"], outcome(season)) == ([], undisturbed)


def test_a_rating_that_keeps_raising_is_tried_ever_less_often(organiser, queue, later, caplog, monkeypatch):
    monkeypatch.setattr(finish, "rate", lambda *_: 1 / 0)
    locked(organiser)
    for _sweep in range(30):
        deliver(queue)
        later(minutes=0.1)
    assert caplog.messages.count("Rating raised") == 5
