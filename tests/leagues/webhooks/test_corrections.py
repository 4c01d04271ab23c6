"""A ruling that changes an announced result is announced by the same means."""

import json

import pytest

from leagues.webhooks.events import follow_trails
from leagues.webhooks.models import Delivery
from tests.cast import Season, ladder
from tests.leagues.notifications.test_letters import opt_in, post
from tests.proving import verified

pytestmark = pytest.mark.usefixtures("no_ratings")


def listening(organiser, stages=1, **hook):
    season = Season(organiser, stages=stages)
    organiser.post(f"{season.path}webhooks/", {"url": "https://hooks.test/in", **hook})
    return season


def corrections():
    follow_trails()
    bodies = Delivery.objects.filter(event="stage.corrected").order_by("pk").values_list("body", flat=True)
    return [json.loads(body) for body in bodies]


def disqualify(season, name, **keys):
    season.rule("disqualify", entry=name, penalty="forfeit", **keys)


def test_a_new_champion_is_announced_and_so_is_the_undoing(organiser):
    season = listening(organiser).play(*ladder("ABC"))
    disqualify(season, "A", reason="Copied.")
    [told] = (each["data"] for each in corrections())
    assert (told["champions"], told["former_champions"]) == (["B"], ["A"])
    assert told["ruling"] == {"stage": 1, "number": 1, "kind": "disqualify", "reason": "Copied."}
    season.rule("undo", undoes=1)
    assert [each["data"]["champions"] for each in corrections()] == [["B"], ["A"]]
    assert verified(season)


def test_a_new_qualifier_is_announced(organiser):
    season = listening(organiser, [{}, {"take": 4}]).play(*ladder("ABCDE"))
    season.rule("overrule", between=["D", "E"], winner="E")
    [told] = (each["data"] for each in corrections())
    assert (told["through"], told["out"], told["champions"]) == (["E"], ["D"], [])


def test_a_preview_or_a_ruling_that_changes_neither_announces_nothing(organiser):
    season = listening(organiser).play(*ladder("ABCDE"))
    disqualify(season, "A", query="?dry_run=1", status=200)
    season.rule("overrule", between=["D", "E"], winner="E")
    assert corrections() == []


def test_discord_is_told_in_words_with_the_reason_as_text(organiser):
    disqualify(listening(organiser, style="discord").play(*ladder("ABC")), "A", reason="@everyone")
    assert corrections()[0]["content"].splitlines()[1:5] == [
        "A ruling has changed the result of Stage 1.",
        "Reason given: \\@\u200beveryone",
        "Champion: B",
        "No longer champion: A",
    ]


def test_those_who_played_get_a_letter(organiser, owner, rival, settings):
    settings.HAS_MAIL = True
    opt_in(owner), opt_in(rival)
    season, (first, second, third) = Season(organiser), ladder("ABC")
    season.enter(owner, second)
    season.play(first, third)
    post()
    disqualify(season, "A")
    [letter] = post()
    assert (letter.to, letter.subject) == (
        ["owner@example.org"],
        "Cup: a ruling has changed the result of Stage 1",
    )
    assert "Champion: B\nNo longer champion: A\nB: rank 1 of 3." in letter.body
