"""Each matchday is announced with its number, and so is a lock that is taken back."""

import json

import pytest

from leagues.webhooks.events import follow_trails
from leagues.webhooks.models import Delivery
from tests.cast import Season, ladder

pytestmark = pytest.mark.usefixtures("no_ratings")


def listening(organiser, **hook):
    season = Season(organiser, stages=[{"rounds_per_matchday": 2}])
    organiser.post(f"{season.path}webhooks/", {"url": "https://hooks.test/in", **hook})
    return season


def news():
    """What has come since the last call."""
    follow_trails()
    bodies = [json.loads(body) for body in Delivery.objects.order_by("pk").values_list("body", flat=True)]
    Delivery.objects.all().delete()
    return bodies


def days(told):
    return [(each["type"], each["data"]["stage"]["matchday"]["number"]) for each in told]


def test_each_matchday_locks_and_finishes_and_the_last_finishes_the_stage(organiser):
    season = listening(organiser).play(*ladder("ABCD"))
    told = news()
    assert days(told) == [("stage.locked", 1), ("matchday.finished", 1), ("stage.opened", 2)]
    assert (told[1]["data"]["leaders"][0]["name"], told[1]["data"]["champions"]) == ("A", [])
    season.play()
    told = news()
    assert days(told) == [("stage.locked", 2), ("stage.finished", 2)]
    assert told[1]["data"]["champions"] == ["A"]


def test_a_void_is_announced_with_its_reason(organiser):
    season = listening(organiser).play(*ladder("ABCD"))
    news()
    season.void()
    told = news()
    assert (days(told)[0], told[0]["data"]["reason"]) == (("stage.voided", 1), "Too soon.")


def test_discord_is_told_which_matchday(organiser):
    season = listening(organiser, style="discord").play(*ladder("ABCD"))
    assert news()[0]["content"].splitlines()[1] == r"Stage 1\, matchday 1 has locked, with 4 entrants."
    season.void()
    assert news()[0]["content"].splitlines()[1:3] == [
        r"The lock of Stage 1\, matchday 1 was voided. The sheets that played are public.",
        r"Reason given: Too soon\.",
    ]
