from django.test import Client
from icalendar import Calendar

from tests.api.world import REASON
from tests.cast import Season, sheet
from tests.leagues.web.organiser.conftest import Clerk


def events(url="/api/v1/leagues/cup/calendar.ics"):
    reply = Client().get(url, headers={"Accept": "text/calendar"})
    assert (reply.status_code, reply["Content-Type"]) == (200, "text/calendar; charset=utf-8")
    return Calendar.from_ical(reply.content).events


def told(**where):
    return {
        str(each["uid"]): (f"{each.start:%m-%d}", each["sequence"], each["status"])
        for each in events(**where)
    }


def test_an_event_keeps_its_uid_as_it_moves_and_is_cancelled_with_its_stage(organiser):
    season = Season(
        organiser,
        stages=[{"deadline": "2099-01-01 19:00"}, {"name": "Final", "deadline": "2099-02-01 19:00"}],
    )
    first, second = before = told()
    assert told() == before == {first: ("01-01", 0, "CONFIRMED"), second: ("02-01", 0, "CONFIRMED")}
    organiser.patch(f"{season.path}stages/2/", {"deadline": "2099-02-03 19:00"})
    assert told() == before | {second: ("02-03", 1, "CONFIRMED")}
    organiser.delete(f"{season.path}stages/1/")
    assert told() == {first: ("01-01", 1, "CANCELLED"), second: ("02-03", 1, "CONFIRMED")}
    organiser.patch(season.path, {"name": "Renamed"})
    assert told()[second] == ("02-03", 2, "CONFIRMED")
    organiser.post(f"{season.path}cancel/", REASON)
    assert told()[second] == ("02-03", 3, "CANCELLED")


def test_each_matchday_is_an_event_and_a_name_stays_text(organiser):
    name = "Cup; a, b\\n END:VEVENT"
    season = Season(organiser, name=name, stages=[{"rounds_per_matchday": 1, "deadline": "Sunday 20:00"}])
    first = next(iter(told()))
    season.play(*map(sheet, "ABCD"))
    standing = [each for each in events() if each["status"] == "CONFIRMED"]
    assert (str(standing[0]["uid"]), len(standing)) == (first, 3)
    assert [each.start.weekday() for each in standing[1:]] == [6, 6]
    assert standing[2]["summary"].startswith("Cup; a, b")
    assert standing[2]["summary"].endswith("END:VEVENT: deadline of Stage 1, matchday 3")


def test_a_private_feed_has_ones_own_leagues_until_it_is_replaced(organiser, owner):
    stages = [{"deadline": "2099-01-01 19:00"}]
    season, _other = (
        Season(organiser, stages=stages, visibility="private"),
        Season(organiser, "other", stages),
    )
    organiser.post(f"{season.path}invitations/", {"username": "owner"})
    season.enter(owner, sheet("Ash"))
    old = owner.post("me/calendar/")["url"]
    assert [each["summary"] for each in events(old)] == ["Cup: deadline of Stage 1"]
    page = Clerk(owner).open("/my/calendar/").press("Replace the address")
    new = page.page.find(id="secret").text
    assert (len(events(new)), Client().get(old).status_code) == (1, 403)
    organiser.post(f"{season.path}bars/", {"username": "owner", **REASON})
    assert events(new) == []
    page.press("Turn it off")
    assert Client().get(new).status_code == 403
