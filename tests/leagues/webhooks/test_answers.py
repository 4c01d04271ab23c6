"""What Discord and the Standard Webhooks scheme ask of a sender, and who is told when a webhook stops."""

import json
import re
from datetime import timedelta

import pytest
from django.core import mail
from django.test import Client
from django.utils import timezone
from django.utils.http import http_date

from leagues.jobs.outbox import Lane
from leagues.notifications import events as news
from leagues.notifications import letters
from leagues.webhooks import delivering, discord, events, services
from leagues.webhooks.models import Webhook
from tests.cast import Season, ladder, sweep_seasons

URL = "http://hooks.test/zzhidden"


@pytest.fixture
def wait(time_machine):
    time_machine.move_to(timezone.now().replace(microsecond=0), tick=False)
    return lambda **duration: (time_machine.shift(timedelta(**duration)), sweep())


@pytest.fixture
def season(organiser, settings, wait):
    settings.HAS_MAIL = True
    organiser.confirm("organiser@example.org")
    organiser.put("me/notifications/", {"enabled": True})
    return Season(organiser, stages=2)


def add(season, **settings):
    added = season.organiser.post(f"{season.path}webhooks/", {"url": URL, **settings})
    return f"{season.path}webhooks/{added['id']}/"


def sweep():
    services.turn_off_orphans()
    events.follow_trails()
    for webhook in Webhook.objects.all():
        delivering.DELIVERIES.take_turn(Lane(webhook.pk))
    news.follow_trails()
    letters.LETTERS.take_turn()


def answering(status, **headers):
    lines = [f"HTTP/1.1 {status} X", *(f"{key.replace('_', '-')}: {value}" for key, value in headers.items())]
    return lambda stream: stream.write("\r\n".join([*lines, "", ""]).encode())


def outcomes(season, hook):
    return [(row["state"], row["attempts"]) for row in reversed(season.organiser.all(f"{hook}deliveries/"))]


def pages_that_say(person, words):
    browser = Client()
    browser.force_login(person.player)
    paths = ["/leagues/cup/console/", "/my/leagues/"]
    return [path for path in paths if words in browser.get(path).content.decode()]


@pytest.mark.parametrize(
    ("query", "sent"),
    [
        ("", "?wait=true"),
        ("?thread_id=7", "?thread_id=7&wait=true"),
        ("?wait=false&a=%20", "?a=%20&wait=true"),
    ],
)
def test_discord_is_asked_to_confirm_by_the_user_agent_that_it_wants(season, receiver, settings, query, sent):
    for style in ("discord", "standard"):
        season.organiser.post(add(season, url=URL + query, style=style) + "ping/")
    settings.PUBLIC_URL = "https://league.example.org"
    sweep()
    standard, message = sorted(
        receiver.requests, key=lambda each: "wait=true" in each.path
    )  # They go at once.
    assert (message.path, standard.path) == (f"/zzhidden{sent}", f"/zzhidden{query}")
    assert re.match(r"DiscordBot \(https://league\.example\.org, \d[\w.]+\)", message.headers["User-Agent"])


@pytest.mark.parametrize(
    ("host", "given", "called"),
    [
        ("discord.com", "api", "api/v10"),
        ("ptb.discordapp.com", "api/v6", "api/v10"),
        ("discord.com", "api/v9", "api/v9"),
        ("relay.test", "api", "api"),
    ],
)
def test_discord_is_called_in_a_version_that_counts_in_seconds(host, given, called):
    url = discord.url_to_post(f"https://{host}/{given}/webhooks/1/token")
    assert url == f"https://{host}/{called}/webhooks/1/token?wait=true"


@pytest.mark.parametrize(
    ("status", "headers", "paused"),
    [
        (429, {"Retry_After": 60}, 2),
        (429, {"Retry_After": 60, "X_RateLimit_Global": "true"}, 3),
        (429, {}, 2),
        (502, {}, 2),
        (504, {}, 2),
        (500, {}, 0),
    ],
)
def test_a_pause_covers_every_webhook_under_that_limit(season, receiver, status, headers, paused):
    urls = [URL, URL, f"{URL}2", "http://hooks.test:8080/zzhidden"]
    hooks = [add(season, url=url, style="discord") for url in urls]
    receiver.answer = answering(status, **headers)
    season.organiser.post(f"{hooks[0]}ping/")
    sweep()
    ends = list(Webhook.objects.order_by("pk").values_list("quiet_until", flat=True))
    assert ends == [timezone.now() + timedelta(minutes=1)] * paused + [None] * (4 - paused)


@pytest.mark.parametrize("style", ["discord", "standard"])
@pytest.mark.parametrize("seconds", [3, 600])
@pytest.mark.parametrize("spelling", ["{}", "{}.0", "date"])
def test_nothing_is_sent_until_retry_after_and_then_all_in_order(
    season, receiver, wait, style, seconds, spelling
):
    hook, date = add(season, style=style), http_date(timezone.now().timestamp() + seconds)
    receiver.answer = answering(429, Retry_After=date if spelling == "date" else spelling.format(seconds))
    season.play(*ladder("AB"))
    sweep()
    receiver.answer = 204
    wait(seconds=seconds - 1)
    assert len(receiver.requests) == 1
    wait(seconds=1)
    assert outcomes(season, hook) == [("delivered", 2), ("delivered", 1), ("delivered", 1)]
    assert receiver.requests[0].body == receiver.requests[1].body


def test_a_run_of_short_rate_limits_does_not_use_up_a_deliverys_attempts(season, receiver, wait):
    hook, receiver.answer = add(season, events=["stage.locked"]), answering(429, Retry_After=1)
    season.play(*ladder("AB"))
    for _second in range(20):
        wait(seconds=1)
    assert outcomes(season, hook) == [("waiting", 11)]
    for _day in range(8):
        wait(days=1)
    assert outcomes(season, hook) == [("failed", 17)]


@pytest.mark.parametrize(
    ("status", "asked", "minutes"),
    [(503, "7200", 120), (503, "1", 1), (429, "soon", 1), (429, "-5", 1), (429, "9" * 400, 7 * 24 * 60)],
)
def test_other_waits_are_never_shorter_than_the_usual_one(season, receiver, wait, status, asked, minutes):
    hook, receiver.answer = add(season, events=["stage.locked"]), answering(status, Retry_After=asked)
    season.play(*ladder("AB"))
    sweep()
    wait(minutes=minutes, seconds=-1)
    assert outcomes(season, hook) == [("waiting", 1)]
    wait(seconds=1)
    assert outcomes(season, hook) == [("waiting", 2)]


def test_an_exhausted_rate_limit_is_left_to_refill(season, receiver, wait):
    add(season, style="discord")
    receiver.answer = answering(200, X_RateLimit_Remaining=0, X_RateLimit_Reset_After=1.5)
    season.play(*ladder("AB"))
    counts = [(wait(seconds=1), len(receiver.requests))[1] for _second in range(5)]
    assert counts == [1, 1, 2, 2, 3]


@pytest.mark.parametrize(
    ("style", "status", "cause"),
    [("discord", 404, "gone"), ("discord", 401, "unauthorised"), ("standard", 410, "gone")],
)
def test_a_final_answer_turns_the_webhook_off_and_the_organiser_is_told(
    season, organiser, receiver, wait, style, status, cause
):
    hook, receiver.answer = add(season, style=style), status
    season.play(*ladder("AB"))
    sweep()
    season.play()
    wait(days=1)
    assert len(receiver.requests) == 1
    assert outcomes(season, hook) == [("failed", 1), ("dropped", 0), ("dropped", 0)]
    assert organiser.get(hook).items() >= {"active": False, "turned_off_for": cause}.items()
    assert organiser.post(f"{hook}ping/", None, 409)["code"] == "webhook_turned_off"
    [letter] = mail.outbox
    assert re.fullmatch(r"Cup: webhook \d+ was turned off", letter.subject)
    assert "zzhidden" not in f"{letter.body} {season.trail()}"
    assert len(pages_that_say(organiser, "was turned off.")) == 2
    assert "was turned off." in Client().get("/leagues/cup/audit/").content.decode()

    receiver.answer = 204
    assert (
        organiser.patch(hook, {"url": f"{URL}2"}).items() >= {"active": True, "turned_off_for": None}.items()
    )
    organiser.post(f"{hook}ping/")
    sweep()
    assert (outcomes(season, hook)[-1], pages_that_say(organiser, "was turned off.")) == (
        ("delivered", 1),
        [],
    )


@pytest.mark.parametrize("status", [401, 404])
def test_another_receivers_slip_is_only_tried_again(season, receiver, wait, status):
    hook, receiver.answer = add(season, events=["stage.locked"]), status
    season.play(*ladder("AB"))
    sweep()
    wait(minutes=1)
    assert (outcomes(season, hook), season.organiser.get(hook)["active"]) == ([("waiting", 2)], True)


def test_an_answer_from_an_old_url_does_not_turn_off_the_new_one(season, organiser):
    hook, old = add(season), Webhook.objects.get()
    organiser.patch(hook, {"url": f"{URL}2"})
    services.turn_off(old, Webhook.Cause.GONE)
    assert organiser.get(hook)["active"]


@pytest.mark.parametrize("remedy", [{"url": URL}, {"active": True}])
def test_organisers_are_told_of_a_dismissed_organisers_webhook(season, organiser, rival, remedy):
    season.appoint("rival", "organiser")
    hook = f"{season.path}webhooks/{rival.post(f'{season.path}webhooks/', {'url': URL})['id']}/"
    season.appoint("rival", "auditor")
    sweep()
    assert (organiser.get(hook)["turned_off_for"], len(mail.outbox)) == ("orphaned", 1)
    assert pages_that_say(rival, "was turned off.") == []
    organiser.patch(hook, remedy)
    sweep()
    assert organiser.get(hook).items() >= {"active": True, "set_by": "organiser"}.items()


@pytest.mark.parametrize("before_opening", [False, True])
def test_a_hold_is_told_by_every_channel(season, organiser, receiver, wait, before_opening):
    for style in ("standard", "discord"):
        add(season, style=style, events=["stage.held"])
    soon = (timezone.now() + timedelta(hours=1)).isoformat()
    organiser.patch(f"{season.path}stages/{1 + before_opening}/", {"deadline": soon})
    wait(hours=2)
    if before_opening:
        season.play(*ladder("AB"))
    sweep_seasons()
    sweep()
    hold, words = ("deadline_missed", "not running") if before_opening else ("too_few_entrants", "Too few")
    bodies = (json.loads(request.body) for request in receiver.requests)
    standard, discord = sorted(bodies, key=lambda body: "content" in body)  # They are sent at once.
    assert (standard["type"], standard["data"]["stage"]["hold"]) == ("stage.held", hold)
    assert words in discord["content"]
    [letter] = mail.outbox
    assert (letter.subject.endswith("is waiting for you"), words in letter.body) == (True, True)
    assert len(pages_that_say(organiser, words)) == 2
