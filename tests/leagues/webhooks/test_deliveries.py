import json
import logging
import re
import threading
from datetime import timedelta

import pytest
from django.utils import timezone, translation

from leagues.jobs.outbox import Lane
from leagues.seasons.models import League
from leagues.webhooks import delivering, events, transport
from leagues.webhooks.discord import discord_message
from leagues.webhooks.models import Webhook
from leagues.webhooks.services import add_webhook
from tests.cast import Season, faults, ladder, sheet
from tests.receiver import is_genuine

URL = "http://hooks.test/zzhidden"


class Hook:
    def __init__(self, season, **settings):
        self.organiser = season.organiser
        self.created = self.organiser.post(f"{season.path}webhooks/", {"url": URL, **settings}, 201)
        self.path = f"{season.path}webhooks/{self.created['id']}/"

    def ping(self, status=202):
        return self.organiser.post(f"{self.path}ping/", None, status)

    def outcomes(self):
        rows = reversed(self.organiser.all(f"{self.path}deliveries/"))
        return [(row["state"], row["attempts"], row["failure"]) for row in rows]


def sweep():
    """The sweep with its senders on this thread, which alone can see the test's transaction."""
    events.follow_trails()
    events.watch_deadlines()
    for webhook in Webhook.objects.all():
        delivering.DELIVERIES.take_turn(Lane(webhook.pk))


def heard(receiver):
    return [json.loads(request.body) for request in receiver.requests]


@pytest.fixture
def season(organiser):
    return Season(organiser, stages=2)


@pytest.fixture
def wait(time_machine):
    time_machine.move_to(timezone.now())
    return lambda **duration: time_machine.shift(timedelta(**duration))


def test_each_event_of_a_season_arrives_once_and_in_order(season, receiver):
    Hook(season)
    season.play(*ladder("AB")).play()
    sweep()
    sweep()
    told = [
        (each["type"].removeprefix("stage."), each["data"]["stage"]["number"]) for each in heard(receiver)
    ]
    assert told == [("locked", 1), ("finished", 1), ("opened", 2), ("locked", 2), ("finished", 2)]
    first, last = heard(receiver)[1]["data"], heard(receiver)[4]["data"]
    assert [(leader["rank"], leader["name"]) for leader in first["leaders"]] == [(1, "A"), (2, "B")]
    assert (first["champions"], last["champions"]) == ([], ["A"])
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == 5


def test_the_documented_check_takes_a_delivery_and_no_forgery(season, receiver, wait):
    hook = Hook(season)
    hook.ping()
    sweep()
    [sent], secret = receiver.requests, hook.created["secret"]
    assert is_genuine(secret, sent.headers, sent.body)
    assert not is_genuine(secret, sent.headers, sent.body + b" ")
    assert not is_genuine(secret, {**sent.headers, "webhook-id": "msg_0"}, sent.body)
    assert not is_genuine(Hook(season).created["secret"], sent.headers, sent.body)
    wait(minutes=6)
    assert not is_genuine(secret, sent.headers, sent.body)


def test_only_chosen_events_are_sent_and_none_from_a_pause(season, organiser, receiver):
    hook = Hook(season, events=["stage.locked"], active=False)
    season.play(*ladder("AB"))
    sweep()
    organiser.patch(hook.path, {"active": True})
    season.play()
    sweep()
    assert [(e["type"], e["data"]["stage"]["number"]) for e in heard(receiver)] == [("stage.locked", 2)]


def test_a_fault_while_queueing_loses_no_event(season, receiver, monkeypatch, caplog):
    Hook(season)
    season.play(*ladder("AB"))
    with monkeypatch.context() as broken:
        broken.setattr("leagues.webhooks.bodies._results", lambda *_: 1 / 0)
        sweep()
    assert "could not be queued" in caplog.text
    sweep()
    assert [each["type"] for each in heard(receiver)] == ["stage.locked", "stage.finished", "stage.opened"]


def test_a_deadline_is_announced_once_and_again_if_it_moves(season, organiser, receiver, wait):
    Hook(season, warning_minutes=60)
    counts = []
    for deadline, minutes in [("2 hours", 0), (None, 70), (None, 5), ("130 minutes", 0), ("3 days", 0)]:
        if deadline:
            organiser.patch(f"{season.path}stages/1/", {"deadline": deadline})
        wait(minutes=minutes)
        sweep()
        counts.append(len(receiver.requests))
    assert counts == [0, 1, 1, 2, 2]
    assert {each["type"] for each in heard(receiver)} == {"stage.deadline_near"}
    assert len({each["data"]["stage"]["deadline"] for each in heard(receiver)}) == 2


def test_a_warning_is_not_retried_once_its_deadline_has_passed(season, organiser, receiver, wait):
    hook, receiver.answer = Hook(season), 500
    organiser.patch(f"{season.path}stages/1/", {"deadline": "10 minutes"})
    sweep()
    wait(minutes=11)
    sweep()
    assert hook.outcomes() == [("dropped", 1, "refused")]


def test_retries_back_off_keep_their_id_and_stop(season, receiver, wait):
    hook, receiver.answer = Hook(season, events=["stage.locked"]), 503
    season.play(*ladder("AB"))
    sweep()
    for sent, minutes in enumerate([1, 5, 30, 120, 360, 960], start=1):
        wait(minutes=minutes - 0.5)
        sweep()
        assert len(receiver.requests) == sent
        wait(minutes=0.5)
        sweep()
    wait(days=9)
    sweep()
    assert hook.outcomes() == [("failed", 7, "refused")]
    assert len({(request.headers["webhook-id"], request.body) for request in receiver.requests}) == 1
    assert len({request.headers["webhook-timestamp"] for request in receiver.requests}) == 7


def test_an_attempt_cut_short_is_made_again_after_its_lease(season, monkeypatch, wait):
    hook = Hook(season, events=["stage.locked"])
    season.play(*ladder("AB"))
    with monkeypatch.context() as dying:
        dying.setattr(transport, "post", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            sweep()
    sweep()
    assert hook.outcomes() == [("waiting", 1, "unanswered")]
    wait(minutes=1)
    sweep()
    assert hook.outcomes() == [("delivered", 2, None)]


def test_a_name_that_turns_private_is_refused_at_sending(season, network):
    hook = Hook(season, events=["stage.locked"])
    network.names["hooks.test"] = ["10.0.0.1"]
    season.play(*ladder("AB"))
    sweep()
    assert (hook.outcomes(), network.dialled) == ([("failed", 1, "private_address")], [])


def test_a_ping_is_tried_once_and_one_waits_at_a_time(season, receiver):
    hook, receiver.answer = Hook(season), 302
    hook.ping()
    assert hook.ping(409)["code"] == "ping_waiting"
    sweep()
    assert hook.outcomes() == [("failed", 1, "redirected")]


def test_stuck_receivers_hold_up_neither_the_sweep_nor_another_league(season, organiser, monkeypatch):
    hooks = [Hook(season), Hook(season), Hook(season), Hook(Season(organiser, "other"))]
    for hook in hooks:
        hook.ping()
    release, started = threading.Event(), []
    monkeypatch.setattr(
        delivering.DELIVERIES, "take_turn", lambda lane: (started.append(lane.receiver), release.wait(30))
    )
    events.follow_trails()
    delivering.DELIVERIES.start_sending()
    events.follow_trails()
    delivering.DELIVERIES.start_sending()
    senders = [thread for thread in threading.enumerate() if thread.name == "outbox"]
    release.set()
    for thread in senders:
        thread.join()
    assert len(senders) == 3
    assert sorted(started) == [hooks[index].created["id"] for index in (0, 1, 3)]


def test_the_url_is_for_organisers_and_the_secret_is_shown_once(season, auditor, stranger, receiver, caplog):
    caplog.set_level(logging.DEBUG, "leagues")
    organiser, hook, receiver.answer = season.organiser, Hook(season), 500
    season.appoint("auditor", "auditor")
    organiser.patch(hook.path, {"url": f"{URL}2"})
    hook.ping()
    sweep()
    for path in (f"{season.path}webhooks/", hook.path, f"{hook.path}deliveries/"):
        auditor.get(path, 403)
        stranger.get(path, 401)
        assert hook.created["secret"] not in str(organiser.get(path))
    auditor.post(f"{hook.path}ping/", None, 403)
    auditor.delete(hook.path, 403)
    auditor.get(f"{Season(auditor, 'own').path}webhooks/{hook.created['id']}/", 404)
    assert organiser.get(hook.path)["url"] == f"{URL}2"
    organiser.delete(hook.path)
    actions = [record["action"] for record in season.trail() if record["action"].startswith("webhook")]
    assert actions == ["webhook.added", "webhook.changed", "webhook.deleted"]
    assert "failed: refused" in caplog.text
    assert not re.search(r"zzhidden|hooks\.test|whsec_", f"{season.trail()} {caplog.text}")


def test_a_league_has_five_webhooks_at_most_and_none_private(season, organiser):
    hooks = [Hook(season) for _ in range(5)]
    assert organiser.post(f"{season.path}webhooks/", {"url": URL}, 409)["code"] == "too_many_webhooks"
    problem = organiser.patch(hooks[0].path, {"url": "http://10.0.0.1/"}, 400)
    assert faults(problem) == [("private_address", "/url")]


def test_discord_shows_what_users_typed_as_text(organiser, receiver):
    season = Season(organiser, name="@everyone **Cup**", stages=[{"name": "[a](http://b.test)"}])
    Hook(season, style="discord", events=["stage.finished"])
    season.play(sheet("<@1> `x`", hp=25), sheet("||B||", hp=5))
    sweep()
    [message] = heard(receiver)
    assert message["allowed_mentions"] == {"parse": []}
    assert message["content"].replace("\u200b", "°").splitlines() == [
        r"**\@°everyone \*\*Cup\*\***",
        r"\[a\]\(http\:\/°\/°b\.test\) has finished.",
        r"Champion: \<\@°1\> \`x\`",
        r"1\. \<\@°1\> \`x\`",
        r"2\. \|\|B\|\|",
    ]


def test_discord_hears_in_the_language_in_which_its_webhook_was_added(season, organiser, receiver):
    with translation.override("ja"):
        add_webhook(
            league=League.objects.get(),
            actor=organiser.actor,
            url=URL,
            style="discord",
            events=["stage.locked"],
        )
    season.play(*ladder("AB"))
    sweep()
    [message] = heard(receiver)
    assert not re.search("[a-z]", message["content"].removeprefix("**Cup**"))


def test_a_dismissed_organisers_receiver_gets_no_retry(season, organiser, rival, receiver, wait):
    season.appoint("rival", "organiser")
    rival.post(f"{season.path}webhooks/", {"url": URL, "events": ["stage.locked"]})
    receiver.answer = 503
    season.play(*ladder("AB"))
    sweep()
    organiser.delete(f"{season.path}staff/rival/")
    wait(minutes=2)
    sweep()
    assert len(receiver.requests) == 1


def test_a_discord_message_fits_its_limit_and_keeps_its_link():
    name = "@\n😀" * 100
    data = {"league": {"name": name, "url": "https://a.test/"}, "stage": {"name": name, "deadline": None}}
    data |= {"champions": [name] * 10, "leaders": [{"rank": 1, "name": name, "withdrawn": False}] * 10}
    content = discord_message({"type": "stage.finished", "data": data})["content"]
    assert 1500 < len(content.encode("utf-16-le")) // 2 <= 2000
    assert content.endswith("…\n<https://a.test/>")
