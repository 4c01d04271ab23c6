from datetime import timedelta

from django.utils import timezone

from leagues.notifications.events import follow_trails, forget_old_events, remind
from tests.api.world import REASON
from tests.cast import Person, Season, sheet, sweep_seasons
from tests.leagues.notifications.test_letters import opt_in, post
from tests.leagues.web.organiser.conftest import Clerk
from tests.leagues.web.reading import soup

WEEKLY = [{"rounds_per_matchday": 1, "deadline": "7 days"}]


def news(person):
    """What has come since they last asked."""
    follow_trails()
    found = person.all("me/events/?read=false")
    person.post("me/events/read/")
    return {each["kind"]: " ".join([each["subject"], *each["lines"]]) for each in found}


def test_a_player_with_no_address_hears_of_a_season(organiser, owner, rival):
    season = Season(organiser, stages=WEEKLY, approval=True)
    entry = season.enter(owner, sheet("Ash", hp=40))
    organiser.post(f"{season.path}entries/{entry['id']}/approve/")
    assert news(owner)["entry.approved"] == "Cup: Ash is approved"

    heard = (season.play(sheet("Birch"), sheet("Cedar"), sheet("Date")), news(owner))[1]
    assert list(heard) == ["matchday.finished", "level.unlocked", "stage.opened"]
    assert "Ash beat Date. Ash: rank 1 of 4." in heard["matchday.finished"]
    assert "Ash has unlocked Lv2 of attack." in heard["level.unlocked"]
    assert "Lv3" in (season.play(), news(owner))[1]["level.unlocked"]

    season.rule("disqualify", entry="Cedar", penalty="forfeit")
    assert "ruling.made" not in news(owner)
    season.rule("overrule", between=["Ash", "Date"], winner=None, reason="Agreed.")
    assert "Agreed." in news(owner)["ruling.made"]
    season.rule("undo", undoes=2)
    assert "ruling.made" in news(owner)

    history = owner.all("me/events/")
    assert "Ash beat Date." in next(each for each in history if each["kind"] == "matchday.finished")["lines"]
    assert owner.all(f"me/events/?after={history[-2]['id']}") == history[-1:]
    assert rival.all("me/events/") == []


def test_an_illegal_sheet_and_a_held_stage(organiser, owner, time_machine):
    season = Season(organiser, stages=[{"deadline": "3 days"}])
    season.enter(owner, sheet("Ash"))
    organiser.patch(season.path, {"rules": {"banned": ["sonic"]}})
    assert "sheet.illegal" not in news(owner)
    organiser.patch(season.path, {"rules": {"banned": ["attack"]}})
    assert "must be mended" in news(owner)["sheet.illegal"]
    time_machine.move_to(timezone.now() + timedelta(days=4))
    sweep_seasons()
    assert "did not lock" in news(owner)["stage.held"]
    assert "waiting for you" in news(organiser)["stage.held"]


def test_the_inbox_counts_the_unread_and_follows_masks_take_downs_and_age(
    organiser, owner, superuser, time_machine
):
    def unread():
        return soup(clerk.client.get("/my/leagues/")).select_one(".inbox").text.split()[2:]

    season, clerk = Season(organiser), Clerk(owner)
    season.enter(owner, sheet("Ash"))
    follow_trails()
    owner.post("me/events/read/")
    season.play(sheet("Birch"))
    follow_trails()
    assert unread() == ["1"]
    assert "Unread" in clerk.open("/my/inbox/").text
    assert (unread(), "Unread" in clerk.open("/my/inbox/").text) == ([], False)
    organiser.post(f"{season.path}masks/", {"text": "Cup", **REASON})
    assert "Cup" not in str(owner.all("me/events/"))
    superuser.post("moderation/leagues/cup/take-down/", REASON)
    assert owner.all("me/events/") == []
    time_machine.move_to(timezone.now() + timedelta(days=91))
    forget_old_events()
    assert not owner.player.events.exists()


def test_one_reminder_goes_to_those_with_something_to_decide(organiser, owner, rival, time_machine, settings):
    def reminded_after(**time):
        time_machine.move_to(timezone.now() + timedelta(**time))
        remind()
        return [person for person in people if "deadline.near" in news(person)]

    settings.HAS_MAIL = True
    season, idle = Season(organiser, stages=WEEKLY), Person("idle")
    people = [owner, rival, idle]
    opt_in(owner)
    season.enter(owner, sheet("Ash"))
    entry = season.enter(rival, sheet("Birch"))
    season.enter(idle, sheet("Cedar", skills=[], lines=[]))
    season.play(sheet("Date")).submit(rival, entry, sheet("Birch"))
    assert reminded_after(days=5) == []
    post()
    assert reminded_after(days=1, minutes=1) == [owner]
    [letter] = post()
    assert ("is near" in letter.subject, "Lv2 of attack" in letter.body) == (True, True)
    organiser.patch(f"{season.path}stages/1/", {"deadline": "9 days"})
    assert reminded_after(days=2, hours=12) == []
    season.play()
    assert reminded_after(days=8, hours=1) + reminded_after(hours=1) == [owner, rival]


def test_a_void_brings_no_second_reminder_of_one_deadline(organiser, owner, time_machine):
    deadline = timezone.now() + timedelta(days=4)
    season = Season(organiser, stages=[{}, {"deadline": deadline.isoformat(timespec="minutes")}])
    season.enter(owner, sheet("Ash"))
    season.play(sheet("Birch"))
    time_machine.move_to(deadline - timedelta(hours=23))
    remind()
    season.play().void(2)
    time_machine.move_to(deadline - timedelta(hours=1))
    remind()
    assert [each["kind"] for each in owner.all("me/events/")].count("deadline.near") == 1


def test_a_removed_stages_news_is_not_told_of_the_next(organiser, owner):
    season = Season(organiser, stages=[{}, {"name": "Summer"}, {"name": "Autumn"}])
    season.enter(owner, sheet("Ash"))
    season.play(sheet("Birch"))
    follow_trails()
    organiser.delete(f"{season.path}stages/2/")
    follow_trails()
    assert [each["subject"] for each in owner.all("me/events/")].count("Cup: Autumn is open") == 1


def test_those_who_are_knocked_out_hear_of_no_level_or_later_matchday(organiser, owner):
    season = Season(organiser, stages=[{"format": "single_elimination", "rounds_per_matchday": 1}])
    season.enter(owner, sheet("Ash", hp=5))
    season.play(*(sheet(name, hp=10 + 5 * at) for at, name in enumerate("BCDEFGH")))
    assert "level.unlocked" not in news(owner)
    season.play()
    assert news(owner) == {}


def test_the_inbox_offers_mail_only_where_the_site_sends_any(owner, monkeypatch):
    for sends in (True, False):
        monkeypatch.setattr("leagues.web.player.inbox.can_mail", lambda sends=sends: sends)
        assert ("News by e-mail" in Clerk(owner).open("/my/inbox/").text) == sends
