import pytest
from playwright.sync_api import expect

from tests.browser.steps import PHONE, Member

pytestmark = pytest.mark.browser

LEAGUE = "Winter Cup"


def expect_ending(member, turn, hp):
    member.open_replay()
    member.step_to_the_end()
    expect(member.page.locator("[data-counter]")).to_have_text(str(turn))
    names = member.page.locator(".contender bdi").all_inner_texts()
    expect(member.page.locator(".duel-hp b:visible")).to_have_text([str(hp[name]) for name in names])


def test_a_level_up_turns_a_two_stage_season_round(visitor):
    organiser = Member(visitor, "organiser")
    organiser.create_league(LEAGUE)

    kite = Member(visitor, "kite")
    kite.open_workshop(LEAGUE)
    kite.page.fill("#name", "Kite")
    kite.page.fill("#hp", "30")
    expect(kite.page.locator("#text-1")).to_contain_text("hp: 30")
    kite.enter_from_the_workshop()

    swallow = Member(visitor, "swallow", "ja", **PHONE)
    swallow.enter_by_pasting(LEAGUE, "名前:つばめ HP:25 素早さ:1\nスキル:1:〔アタック〕")
    expect(swallow.main).to_contain_text("受領証")

    # Each deals 1 on every odd turn, so the 25th blow falls on turn 49.
    organiser.lock(LEAGUE)
    assert kite.open_standings(LEAGUE, 1) == [("Kite", 3), ("つばめ", 0)]
    expect_ending(kite, 49, {"Kite": 5, "つばめ": 0})

    # Lv2 deals 4 on turns 3, 9, 15 and so on: 32 by turn 45, when Kite's carried sheet has dealt 23.
    swallow.level_up("attack", 2)
    organiser.lock(LEAGUE)
    assert swallow.open_standings(LEAGUE, 2) == [("つばめ", 3), ("Kite", 0)]
    expect_ending(swallow, 45, {"Kite": -2, "つばめ": 2})

    organiser.open_league(LEAGUE)
    expect(organiser.page.locator(".champion a")).to_have_text(["つばめ"])
    swallow.follow("My leagues")
    swallow.sees("Champion")
