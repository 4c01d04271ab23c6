"""No reply holds more of a log than a request can afford, and all of it can still be read."""

import pytest

from engine.duel import log as duel_log
from engine.duel import matches
from engine.mech import log as mech_log
from engine.mech.recording import Recorder
from leagues.long_requests import Lane, turns
from leagues.matches.models import Match
from tests import heavy
from tests.cast import Season, sheet, squads


def log_path():
    return f"matches/{Match.objects.get().pk}/log/"


@pytest.fixture(params=["flipflop", "mech"])
def path(request, organiser):
    if request.param == "mech":
        Season(organiser, game="mech", rules={"games": 4}).play(*squads(2))
    else:
        Season(organiser).play(sheet("Ash"), sheet("Birch", "smash"))
    return log_path()


@pytest.fixture
def shrink(monkeypatch):
    return lambda: [monkeypatch.setattr(module, "MOST_IN_A_REPLY", 10) for module in (duel_log, mech_log)]


def test_a_long_log_is_refused_whole_and_its_parts_make_it_up(stranger, path, shrink):
    whole = stranger.get(f"{path}?format=json")  # An address of its own, since the reply is cached.
    assert (whole["part"], whole["complete"], whole["verified"]) == (None, True, True)
    shrink()
    count = stranger.get(f"{path}?part=1")["parts"]
    refusal = stranger.get(path, 409)
    assert refusal["code"] == "log_in_parts"
    assert f"Ask for /api/v1/{path}?part=1, and so on up to part {count}." in refusal["detail"]
    parts = [stranger.get(f"{path}?part={number + 1}") for number in range(count)]
    assert count > 2
    assert [event for part in parts for event in part["events"]] == whole["events"]
    for number, part in enumerate(parts, 1):
        assert part == whole | {"part": number, "parts": count, "events": part["events"]}
    assert stranger.get(f"{path}?part={count + 1}", 404)["code"] == "no_such_part"
    stranger.get(f"{path}?part=0", 400)


def test_a_part_is_verified_only_if_the_whole_match_agrees(stranger, path):
    Match.objects.update(length=Match.objects.get().length + 1)
    assert not stranger.get(f"{path}?part=1")["verified"]


def test_a_part_as_text_says_which_it_is(stranger, path, shrink):
    shrink()
    part = stranger.get(f"{path}?part=2")
    text = stranger.client.get(f"/api/v1/{path}?part=2&format=text").text
    assert f"Part 2 of {part['parts']}." in text
    assert all(event["text"] in text for event in part["events"])
    for address in (f"/api/v1/{path}?format=text", f"/{path.replace('log', 'forum')}"):
        reply = stranger.client.get(address)
        assert (reply.status_code, f"{path}?part=1" in reply.text) == (409, True)


def test_a_duel_past_the_referees_allowance_still_gives_its_start(organiser, monkeypatch):
    Season(organiser).play(sheet("Ash"), sheet("Birch", "smash"))
    events = organiser.get(f"{log_path()}?format=json")["events"]
    monkeypatch.setattr(matches, "REPLAY_ALLOWANCE", 20)
    assert organiser.get(log_path(), 409)["code"] == "log_too_long"
    start = organiser.get(f"{log_path()}?part=1")
    assert (start["complete"], start["verified"]) == (False, False)
    assert 5 < len(start["events"]) < len(events)
    assert start["events"] == events[: len(start["events"])]
    text = organiser.client.get(f"/api/v1/{log_path()}?part=1&format=text").text
    assert ("too many strikes" in text, "DISAGREES" in text) == (True, False)


def test_the_heaviest_pairing_records_only_the_games_that_a_reply_can_hold(organiser, client, monkeypatch):
    rules = heavy.MECH_RULES | {"games": 8}
    Season(organiser, game="mech", rules=rules).play(heavy.squad("Ash"), heavy.squad("Birch"))
    recorded, dealt = [], Recorder.dealt

    def counted(recorder, board, first, game, seated):
        recorded.append(game)
        dealt(recorder, board, first, game, seated)

    monkeypatch.setattr(Recorder, "dealt", counted)
    assert organiser.get(log_path(), 409)["code"] == "log_in_parts"
    assert recorded == [0, 1, 2, 3]
    recorded.clear()
    last = organiser.get(f"{log_path()}?part=8")
    assert (last["verified"], last["events"][-1]["turn"]) == (True, 400)
    assert 5000 < len(last["events"]) < mech_log.MOST_IN_A_REPLY
    page = client.get(f"/{log_path().removesuffix('log/')}?turn=120").text
    assert ("Replay checked" in page, "Game 3, round 20" in page) == (True, True)
    assert recorded == [7, 2]


def test_a_lab_jobs_log_comes_in_parts_too(owner, shrink):
    job = owner.post("me/lab/gauntlet/", {"sheet": sheet("Ash")})
    path = f"me/lab/jobs/{job['id']}/log/"
    whole = owner.get(path)
    shrink()
    assert f"{path}?opponent=0&build=0&part=1" in owner.get(path, 409)["detail"]
    second = owner.get(f"{path}?part=2")
    assert (second["hp"], second["events"]) == (whole["hp"], whole["events"][10:20])


@pytest.mark.parametrize(("rules", "lanes"), [({"budget": 40}, []), ({"budget": 41}, [Lane.LOGS] * 2)])
def test_only_under_heavy_rules_does_a_log_or_a_replay_wait_its_turn(organiser, client, rules, lanes):
    Season(organiser, rules=rules).play(sheet("Ash"), sheet("Birch"))
    taken = []
    token = turns.set(taken.append)
    try:
        organiser.get(log_path())
        assert client.get(f"/{log_path().removesuffix('log/')}").status_code == 200
    finally:
        turns.reset(token)
    assert taken == lanes
