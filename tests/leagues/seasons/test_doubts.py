"""A change that can make a sealed sheet illegal: who is told, and how much time they are left."""

import json
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from engine.text.remarks import IllegalError
from leagues.matches.services.lock import lock_if_due
from leagues.seasons.models import Doubt, League, Stage, Submission, recent_stages
from leagues.seasons.services import submitting
from leagues.seasons.services.doubts import check_unwatched_stages
from tests.cast import Person, Season, mech_season, sheet, squads
from tests.leagues.notifications.test_letters import later, opt_in, post
from tests.leagues.seasons.test_claims import assert_provable, browser, claim, code_for, guest
from tests.leagues.web.reading import soup, texts

BAN = {"rules": {"banned": ["smash"]}}
LOCK_PAGE = "/leagues/cup/console/stages/1/lock/"


@pytest.fixture(autouse=True)
def _with_mail(settings):
    settings.HAS_MAIL = True


def alerts(person, path="/rules/"):
    return texts(soup(browser(person).get(path)), "main > [role=alert]")


def warned(person, season):
    return [
        each["code"] for each in person.get(season.path)["notices"] if each["code"] != "levels_never_apply"
    ]


def in_hours(hours):
    return (timezone.now() + timedelta(hours=hours)).isoformat(timespec="seconds")


@pytest.fixture
def season(organiser, owner, rival):
    """Only the owner's sheet has a Smash."""
    season = Season(organiser)
    season.ash = season.enter(owner, sheet("Ash", "smash"))
    season.birch = season.enter(rival, sheet("Birch"))
    season.enter_guests(sheet("Cedar"))
    return season


def test_the_owner_is_told_on_every_page_by_the_api_and_by_mail_and_nobody_else_is(
    season, organiser, owner, rival
):
    for person in (organiser, owner, rival):
        opt_in(person)
    organiser.patch(season.path, BAN)
    told = "The sheet of Ash is no longer legal. It sits Stage 1 out unless you send another."
    for path in ("/", "/rules/", "/my/library/", "/leagues/cup/"):
        assert alerts(owner, path) == [f"Cup · {told} See to it"]
    assert warned(owner, season) == ["sheet_illegal"]
    [letter] = post()
    assert letter.to == ["owner@example.org"]
    assert told in letter.body
    assert "smash" not in letter.body.lower()
    assert [alerts(person) + warned(person, season) for person in (organiser, rival)] == [[], []]


@pytest.mark.parametrize("remedy", ["resend", "withdraw", "unban", "lock", "cancel"])
def test_the_warning_goes_when_there_is_nothing_left_to_do(season, organiser, owner, remedy):
    opt_in(owner)
    organiser.patch(season.path, BAN)
    {
        "resend": lambda: season.submit(owner, season.ash, sheet("Ash")),
        "withdraw": lambda: owner.delete(f"{season.path}entries/{season.ash['id']}/"),
        "unban": lambda: organiser.patch(season.path, {"rules": {"banned": []}}),
        "lock": lambda: season.lock(confirm=True),
        "cancel": lambda: organiser.post(f"{season.path}cancel/", {"reason": "Rain."}),
    }[remedy]()
    assert alerts(owner) == []
    assert [letter for letter in post() if "mended" in letter.subject] == []


def test_the_organiser_sees_the_same_whichever_skill_a_sealed_sheet_has(organiser):
    seen = []
    for skill in ("smash", "sonic"):
        season = Season(organiser, skill, stages=[{"deadline": in_hours(1)}])
        season.enter(Person(skill), sheet("Ash", skill))
        season.enter_guests(sheet("Birch"), sheet("Cedar"))
        refused = organiser.patch(season.path, BAN, 409)["code"]
        organiser.patch(f"{season.path}stages/1/", {"deadline": None})
        notices = organiser.patch(season.path, BAN)["notices"]
        ready = [(row["status"], row["reason"]) for row in season.rows("readiness")]
        asked = season.lock(1, 409)["code"]
        seen.append(
            [refused, notices, ready, asked, alerts(organiser), [r["action"] for r in season.trail()]]
        )
    assert seen[0] == seen[1]


@pytest.mark.parametrize(("path", "change"), [("", BAN), ("stages/1/", {"budget": 9})])
def test_such_a_change_is_refused_shortly_before_the_deadline_and_nothing_is_saved(
    season, organiser, owner, path, change
):
    organiser.patch(f"{season.path}stages/1/", {"deadline": in_hours(11)})
    before = season.stage(), season.trail()
    assert organiser.patch(season.path + path, change, 409)["code"] == "too_near_the_deadline"
    assert ((season.stage(), season.trail()), alerts(owner)) == (before, [])
    organiser.patch(f"{season.path}stages/1/", {"deadline": in_hours(13)})
    organiser.patch(season.path + path, change)


def test_the_deadline_cannot_be_brought_up_behind_such_a_change(season, organiser, owner, rival):
    organiser.patch(season.path, BAN)
    path, soon = f"{season.path}stages/1/", {"deadline": in_hours(1)}
    assert organiser.patch(path, soon, 409)["code"] == "too_near_the_deadline"
    season.submit(owner, season.ash, sheet("Ash"))
    season.submit(rival, season.birch, sheet("Birch"))
    organiser.patch(path, soon)


@pytest.mark.parametrize(
    "rules", [{"budget": 11}, {"turn_limit": 50}, {"skills": {"smash": {"1": {"power": 1}}}}]
)
def test_a_change_that_can_outlaw_nothing_is_neither_refused_nor_asked_about(season, organiser, rules):
    organiser.patch(f"{season.path}stages/1/", {"deadline": in_hours(1)})
    organiser.patch(season.path, {"rules": rules})
    season.lock()


def test_a_lock_soon_after_asks_first(season, organiser):
    organiser.patch(season.path, BAN)
    assert season.lock(1, 409)["code"] == "too_soon_after_a_change"
    season.lock(confirm=True)
    assert list(season.lineup()) == ["Birch", "Cedar"]
    assert_provable(season, 1)


def test_a_lock_asks_nothing_once_the_owners_have_had_their_time(season, organiser):
    organiser.patch(season.path, BAN)
    with later(hours=11):
        season.lock(1, 409)
    with later(hours=12, minutes=1):
        season.lock()


def test_the_lock_page_asks_even_if_the_change_came_after_it_was_opened(season, organiser):
    client = browser(organiser)
    assert not soup(client.get(LOCK_PAGE)).select("[name=confirm]")
    organiser.patch(season.path, BAN)
    assert "may have made sheets illegal" in client.post(LOCK_PAGE).text
    assert season.stage()["state"] == "open"
    assert client.post(LOCK_PAGE, {"confirm": "on"}).status_code == 302


def test_an_organiser_is_told_of_the_guests_sheets_that_they_sent(organiser, rival):
    opt_in(organiser), opt_in(rival)
    season = Season(organiser)
    season.appoint("rival", "organiser")
    season.enter_guests(*(sheet(name, hp=hp) for name, hp in zip("ABCD", (40, 40, 35, 30), strict=True)))
    organiser.patch(f"{season.path}stages/1/", {"budget": 9})
    counts = [texts(soup(browser(each).get(LOCK_PAGE)), ".tallies dd") for each in (organiser, rival)]
    assert counts == [["2", "0", "2"], ["4", "0", "0"]]
    assert [row["reason"] for row in season.rows("readiness")] == ["illegal_sheet"] * 2 + [None] * 2
    assert "2 guests' sheets are no longer legal." in alerts(organiser)[0]
    assert (warned(organiser, season), warned(rival, season)) == (["guests_illegal"], [])
    assert [letter.to for letter in post()] == [["organiser@example.org"]]


@pytest.mark.parametrize("skill", ["smash", "attack"])
def test_whoever_claims_a_sealed_sheet_is_warned_alike_whether_or_not_it_is_legal(organiser, owner, skill):
    season = Season(organiser)
    code = code_for(season, guest(season, sheet("Ash", skill), "Ann"))
    organiser.patch(season.path, BAN)
    claim(owner, code)
    assert warned(owner, season) == ["sheet_in_doubt"]
    assert owner.all("me/entries/")[0]["problems"] == []


def test_a_sheet_that_would_carry_over_into_a_lower_budget_is_warned_of_as_the_stage_opens(
    organiser, owner, rival
):
    opt_in(owner), opt_in(rival)
    season = Season(organiser, stages=[{}, {"budget": 9}])
    season.enter(owner, sheet("Ash", hp=40))
    season.enter(rival, sheet("Birch"))
    season.play(sheet("Cedar"))
    assert (warned(owner, season), warned(rival, season)) == (["sheet_illegal"], [])
    assert [letter.to for letter in post() if "mended" in letter.subject] == [["owner@example.org"]]
    season.lock(2)


def test_an_entry_that_missed_the_cut_is_not_asked_to_mend_anything(organiser, owner):
    season = Season(organiser, stages=[{}, {"take": 2, "budget": 9}])
    season.enter(owner, sheet("Ash", "guard", hp=40))
    season.play(sheet("Birch", hp=35), sheet("Cedar", hp=35))
    assert season.ranks()[-1] == (3, "Ash")
    assert warned(owner, season) == []


def test_a_ruling_that_takes_away_the_uses_of_a_sealed_level_warns_too(organiser, owner):
    season = Season(organiser, stages=2)
    ash = season.enter(owner, sheet("Ash"))
    season.play(sheet("Birch"), sheet("Cedar"))
    season.submit(owner, ash, sheet("Ash", level=2))
    ruling = season.rule("disqualify", entry="Ash", penalty="forfeit", scope="stage")
    assert warned(owner, season) == ["sheet_illegal"]
    assert season.lock(2, 409)["code"] == "too_soon_after_a_change"
    season.rule("undo", undoes=ruling["ruling"]["number"])
    assert warned(owner, season) == []
    assert_provable(season, 1)


def test_a_squad_is_warned_of_as_a_character_is(organiser, owner):
    season = mech_season(organiser)
    season.enter(owner, squads(1)[0])
    organiser.patch(season.path, {"rules": {"games": 4, "budget": 101}})
    assert "stage.rechecked" not in json.dumps(season.trail())
    organiser.patch(season.path, {"rules": {"budget": 20}})
    assert warned(owner, season) == ["sheet_illegal"]


def test_a_sheet_that_a_change_overtakes_on_its_way_in_is_refused(organiser, owner, monkeypatch):
    season, lock = Season(organiser), submitting.league_lock

    def overtaken(league_id):
        organiser.patch(season.path, BAN)
        return lock(league_id)

    league = League.objects.prefetch_related(recent_stages()).get()
    monkeypatch.setattr(submitting, "league_lock", overtaken)
    with pytest.raises(IllegalError, match="which these rules ban"):
        submitting.enter(league=league, actor=owner.actor, sheet=sheet("Ash", "smash"))
    assert not Submission.objects.exists()


def carrying_over(organiser, owner, **second):
    """The owner's sheet needs all 10 points."""
    season = Season(organiser, stages=[{}, second])
    season.enter(owner, sheet("Ash", hp=40))
    season.enter_guests(sheet("Birch"), sheet("Cedar"))
    return season


def test_a_change_to_a_stage_that_waits_to_open_is_told_at_once_and_leaves_time(organiser, owner):
    season = carrying_over(organiser, owner, opens_at=in_hours(24)).play()
    organiser.patch(f"{season.path}stages/2/", {"budget": 8})
    assert warned(owner, season) == ["sheet_illegal"]
    at_once = {"opens_at": None, "deadline": in_hours(1)}
    assert organiser.patch(f"{season.path}stages/2/", at_once, 409)["code"] == "too_near_the_deadline"
    organiser.patch(f"{season.path}stages/2/", {"opens_at": None})
    assert season.lock(2, 409)["code"] == "too_soon_after_a_change"


@pytest.mark.parametrize(("hours_before", "hold"), [(0, "too_soon_after_a_change"), (12, None)])
def test_a_deadline_soon_after_a_change_to_a_later_stage_holds(organiser, owner, hours_before, hold):
    season = carrying_over(organiser, owner, deadline="1h")
    organiser.patch(f"{season.path}stages/2/", {"budget": 8})
    with later(hours=hours_before):
        season.play()
        with later(minutes=61):
            lock_if_due(Stage.objects.get(number=2))
    assert (season.stage(2)["hold"], season.stage(2)["state"] == "open") == (hold, bool(hold))


def test_a_ruling_that_gives_uses_back_is_not_refused_near_the_deadline(organiser, owner):
    season = carrying_over(organiser, owner, deadline="2h").play()
    season.submit(owner, {"id": season.lineup()["Ash"]["entry"]}, sheet("Ash", hp=40))
    season.rule("disqualify", entry="Ash", penalty="forfeit")
    with later(minutes=1):
        season.rule("undo", undoes=1)
    assert warned(owner, season) == []


def test_a_sheet_that_was_illegal_before_the_upgrade_is_warned_of(season, organiser, owner, rival):
    organiser.patch(season.path, BAN)
    Doubt.objects.all().delete()
    check_unwatched_stages()
    assert (warned(owner, season), warned(rival, season)) == (["sheet_illegal"], [])
    assert season.lock(1, 409)["code"] == "too_soon_after_a_change"


def test_an_upgrade_is_no_change_that_a_lock_must_wait_for(season, organiser):
    organiser.patch(season.path, BAN)
    Doubt.objects.all().delete()
    with time_machine.travel(timezone.now() + timedelta(hours=13)):
        check_unwatched_stages()
        assert season.lock()["state"] != "open"
