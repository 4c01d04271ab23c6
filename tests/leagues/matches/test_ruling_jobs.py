"""A ruling that is too long for its request is made by a job, in steps, and comes to the same."""

from collections import deque
from datetime import timedelta

import pytest
from django.utils import timezone

from engine.mech.game import MechGame
from engine.season.play import Lineup
from leagues.jobs import broker
from leagues.matches.models import KeptMatches, RulingJob
from leagues.matches.services import ruling_jobs, void
from leagues.matches.services.ruling_jobs import LONG_RULING, RULING, forget_old_ruling_jobs
from leagues.players.models import Player
from tests.api.world import undone
from tests.cast import Season, ladder, mech_season, squads, workers_running
from tests.proving import verified

pytestmark = pytest.mark.usefixtures("no_ratings")

HEAVY = 10**6


@pytest.fixture
def season(organiser):
    """Putting the leader out brings the fourth through, so the second stage's three matches are replayed."""
    return mech_season(organiser, [{}, {"take": 3}]).play(*squads(4)).play()


@pytest.fixture
def played(season, monkeypatch):
    """From here on a pairing counts as a second's work. It lists the size of each run that is played."""
    sizes, play = [], MechGame.play_pairs
    monkeypatch.setattr(MechGame, "work", lambda _game, _rules: HEAVY)
    monkeypatch.setattr(
        MechGame,
        "play_pairs",
        lambda game, sheets, pairs, *rest: sizes.append(len(pairs)) or play(game, sheets, pairs, *rest),
    )
    return sizes


@pytest.fixture
def messages(played, monkeypatch):
    """The test is the broker for rulings."""
    sent, send = deque(), broker._send
    monkeypatch.setattr(
        broker, "_send", lambda task, ids: sent.extend(ids) if task == RulingJob.TASK else send(task, ids)
    )
    return sent


def step(messages):
    with workers_running():
        RULING.run(messages.popleft())


def finish(messages):
    while messages:
        step(messages)


def put_out_the_leader(season, status=202, query="", **keys):
    keys = {"entry": season.ranks()[0][1], "penalty": "forfeit", "replay_later": True} | keys
    return season.rule("disqualify", status=status, query=query, **keys)


def look_at(season, job):
    return season.organiser.get(f"{season.path}stages/1/rulings/jobs/{job['id']}/")


def results(season):
    return [season.rows(what, number) for what in ("standings", "matches") for number in (1, 2)]


def test_a_job_comes_to_what_the_request_would_have(season, request):
    with undone():
        reply, expected = put_out_the_leader(season, 201), results(season)
    request.getfixturevalue("played")
    outcome = look_at(season, put_out_the_leader(season))["outcome"]
    assert [repair["played"] for repair in outcome["repairs"]] == [0, 3]
    assert outcome["ruling"].pop("made_at")
    del reply["ruling"]["made_at"]
    assert (outcome, results(season)) == (reply, expected)
    verified(season)


def test_the_request_plays_nothing_and_each_step_a_little(season, played, messages):
    before, job = results(season), put_out_the_leader(season)
    assert (job["state"], played) == ("waiting", [])
    for so_far in (1, 2):
        step(messages)
        assert (look_at(season, job)["played"], sum(played), results(season)) == (so_far, so_far, before)
    step(messages)
    assert (look_at(season, job)["state"], played, list(messages)) == ("done", [1, 1, 1], [])
    assert not KeptMatches.objects.exists()


def test_a_preview_stores_nothing_and_its_matches_are_not_played_again(season, played):
    before = results(season)
    preview = look_at(season, put_out_the_leader(season, query="?dry_run=1"))
    assert (preview["outcome"]["ruling"]["made_at"], results(season)) == (None, before)
    made = look_at(season, put_out_the_leader(season))
    assert (made["outcome"]["repairs"], sum(played)) == (preview["outcome"]["repairs"], 3)
    assert results(season) != before


def test_a_large_season_is_not_even_read_in_the_request(organiser, monkeypatch):
    season = Season(organiser).play(*ladder("ABC"))
    monkeypatch.setattr("leagues.matches.services.ruling._WORK_OF_A_PLACE", ruling_jobs.WORK_IN_A_REQUEST)
    monkeypatch.setattr("leagues.matches.services.ruling.load_whole_season", None)
    path, body = f"/api/v1/{season.path}stages/1/rulings/", {"kind": "disqualify", "penalty": "strike"}
    reply = organiser.client.post(path, body | {"entry": "A", "reason": "Late."})
    assert (reply.status_code, reply["Location"]) == (202, f"{path}jobs/{reply.json()['id']}/")
    assert organiser.client.post(path, body | {"entry": "Z", "reason": "Late."}).status_code == 400


def test_a_refusal_is_told_by_the_job(season, played):
    job = look_at(season, put_out_the_leader(season, replay_later=False))
    assert (job["state"], job["outcome"], season.rows("rulings")) == ("failed", None, [])
    assert [(p["code"], p["location"]) for p in job["problems"]] == [("later_stage_locked", "/replay_later")]


def test_a_message_that_comes_twice_makes_one_ruling(season, messages):
    job = put_out_the_leader(season)
    finish(messages)
    messages.append(job["id"])
    finish(messages)
    assert (len(season.rows("rulings")), look_at(season, job)["state"]) == (1, "done")


def test_a_job_that_is_cancelled_at_the_last_moment_stores_nothing(season, messages, monkeypatch):
    before, job = results(season), put_out_the_leader(season)
    fingerprint = "leagues.matches.services.ruling.fingerprint_of"
    monkeypatch.setattr(fingerprint, lambda _ending: RulingJob.objects.update(state="cancelled") and {})
    finish(messages)
    assert (look_at(season, job)["state"], season.rows("rulings"), results(season)) == (
        "cancelled",
        [],
        before,
    )


def test_a_job_follows_a_league_that_moves_and_keeps_its_matches(season, played, messages):
    job = put_out_the_leader(season)
    step(messages)
    match = season.rows("matches", 2)[0]
    season.rule("overrule", 2, match=match["id"], winner=None)
    finish(messages)
    assert (look_at(season, job)["state"], sum(played)) == ("done", 3)
    verified(season)


def test_a_league_has_one_job_at_a_time(season, messages):
    preview, made = put_out_the_leader(season, query="?dry_run=1"), put_out_the_leader(season)
    assert put_out_the_leader(season, 409)["code"] == "ruling_under_way"
    finish(messages)
    assert [look_at(season, job)["state"] for job in (preview, made)] == ["cancelled", "done"]


def test_a_founders_jobs_go_one_at_a_time(organiser, request):
    seasons = [mech_season(organiser, [{}, {"take": 3}], slug=slug) for slug in ("one", "two")]
    for season in seasons:
        season.play(*squads(4)).play()
    messages = request.getfixturevalue("messages")
    jobs = [put_out_the_leader(season) for season in seasons]
    finish(messages)
    assert [look_at(*each)["state"] for each in zip(seasons, jobs, strict=True)] == ["done", "waiting"]
    RulingJob.objects.update(due_at=timezone.now())
    with workers_running():
        RULING.resend()
    finish(messages)
    assert look_at(seasons[1], jobs[1])["state"] == "done"


def test_an_organiser_who_has_been_removed_makes_no_ruling(season, rival, messages):
    season.appoint("rival", "organiser")
    job = put_out_the_leader(season)
    rival.delete(f"{season.path}staff/organiser/")
    finish(messages)
    season.organiser = rival
    assert (look_at(season, job)["problems"][0]["code"], season.rows("rulings")) == ("not_an_organiser", [])


def test_a_preview_past_the_quota_is_refused_before_it_plays(season, played, monkeypatch):
    Player.objects.update(match_quota=10_000)
    monkeypatch.setattr(ruling_jobs, "WORK_WITHOUT_QUOTA", 2 * HEAVY)
    job = look_at(season, put_out_the_leader(season, query="?dry_run=1"))
    assert (job["problems"][0]["code"], played) == ("match_quota", [])
    monkeypatch.setattr(ruling_jobs, "WORK_WITHOUT_QUOTA", 3 * HEAVY)
    assert look_at(season, put_out_the_leader(season, query="?dry_run=1"))["state"] == "done"
    another = put_out_the_leader(season, query="?dry_run=1", entry=season.ranks()[1][1])
    assert look_at(season, another)["problems"][0]["code"] == "match_quota"


@pytest.fixture
def duels(organiser, monkeypatch):
    """As `season`, but of light matches, and each ruling is a job."""
    monkeypatch.setattr(ruling_jobs, "WORK_IN_A_REQUEST", 0)
    return Season(organiser, stages=[{}, {"take": 3}]).play(*ladder("ABCD")).play()


def test_previews_of_light_matches_count_in_the_quota_once_each(duels, monkeypatch):
    def preview(entry):
        return look_at(duels, put_out_the_leader(duels, query="?dry_run=1", entry=entry))

    first, second = (row[1] for row in duels.ranks()[:2])
    monkeypatch.setattr(ruling_jobs, "WORK_WITHOUT_QUOTA", 0)
    Player.objects.update(match_quota=6 + 3 + 3)
    assert [preview(first)["state"], preview(first)["state"]] == ["done", "done"]
    assert preview(second)["problems"][0]["code"] == "match_quota"
    assert look_at(duels, put_out_the_leader(duels))["state"] == "done"
    assert not KeptMatches.objects.exists()


def queues_of_its_steps(season, monkeypatch):
    sent, queues, works = deque(), [], {work.task: work for work in (RULING, LONG_RULING)}
    monkeypatch.setattr(broker, "_send", lambda task, ids: sent.extend((task, each) for each in ids))
    job = put_out_the_leader(season)
    while sent:
        task, job_id = sent.popleft()
        if task in works:
            queues.append(broker.queue_of(task))
            with workers_running():
                works[task].run(job_id)
    assert look_at(season, job)["state"] == "done"
    return queues


@pytest.mark.parametrize("cost", ["_WORK_OF_A_PLACE", "_WORK_TO_TRACE", "_WORK_OF_A_NEW_MATCH"])
def test_what_is_too_long_for_a_turn_is_played_only_in_the_labs_queue(duels, monkeypatch, cost):
    in_the_lab = []
    play = Lineup.play
    monkeypatch.setattr(f"leagues.matches.services.ruling.{cost}", HEAVY)
    monkeypatch.setattr(
        Lineup, "play", lambda *args: in_the_lab.append(RulingJob.objects.get().is_long) or play(*args)
    )
    assert (queues_of_its_steps(duels, monkeypatch), in_the_lab) == (["matches", "lab"], [True])


def test_a_step_that_plays_has_less_time_for_the_rest(season, played, monkeypatch):
    monkeypatch.setattr("leagues.matches.services.ruling._WORK_OF_A_RULING", HEAVY)
    assert (queues_of_its_steps(season, monkeypatch), played) == (["matches", "lab"], [1, 1, 1])
    verified(season)


def test_with_no_lab_worker_a_long_ruling_is_still_made(duels, monkeypatch):
    monkeypatch.setattr("leagues.matches.services.ruling._WORK_OF_A_PLACE", HEAVY)
    monkeypatch.setattr(broker, "has_a_lab_worker", lambda: False)
    assert queues_of_its_steps(duels, monkeypatch) == ["matches"]


def test_the_sweep_resends_each_job_to_its_own_queue(season, messages, monkeypatch):
    job, sent = put_out_the_leader(season), []
    RulingJob.objects.update(is_long=True, due_at=timezone.now())
    monkeypatch.setattr(broker, "_send", lambda task, ids: sent.append((broker.queue_of(task), ids)))
    monkeypatch.setattr(broker, "has_room", lambda _task: True)
    with workers_running():
        RULING.resend()
        LONG_RULING.resend()
    assert (sent, RULING.claim(job["id"])) == ([("lab", [job["id"]])], None)


def test_a_mask_shows_in_an_outcome_that_is_kept(season, played):
    leader, job = season.ranks()[0][1], put_out_the_leader(season, query="?dry_run=1")
    assert leader in str(look_at(season, job))
    season.organiser.post(f"{season.path}masks/", {"text": leader, "reason": "Rude."})
    assert leader not in str(look_at(season, job))


def test_jobs_and_their_matches_are_forgotten_after_a_day(season, played, time_machine):
    put_out_the_leader(season, query="?dry_run=1")
    for hours, left in ((23, (1, 3)), (2, (0, 0))):
        time_machine.move_to(timezone.now() + timedelta(hours=hours))
        forget_old_ruling_jobs()
        assert (RulingJob.objects.count(), KeptMatches.objects.count()) == left


def test_a_void_leaves_long_undoing_to_be_done_first(organiser, monkeypatch):
    season = Season(organiser).play(*ladder("ABC"))
    season.rule("overrule", between=["A", "B"], winner="B")
    monkeypatch.setattr(void, "WORK_TO_UNDO", 0)
    assert season.void(status=409)["code"] == "undo_rulings_first"
    season.rule("undo", undoes=1)
    assert season.void()["state"] == "open"


def test_a_ruling_that_is_sent_again_is_told_where_its_job_is(season, messages):
    body = {"kind": "disqualify", "entry": season.ranks()[0][1], "penalty": "forfeit", "replay_later": True}
    first, again = (
        season.organiser.client.post(
            f"/api/v1/{season.path}stages/1/rulings/",
            body | {"reason": "No."},
            headers={"Idempotency-Key": "k"},
        )
        for _time in range(2)
    )
    assert (again.status_code, again["Location"], again["Idempotent-Replayed"]) == (
        202,
        first["Location"],
        "true",
    )
