import pytest
from playwright.sync_api import expect

from engine.season import dice as seeds
from tests.browser.steps import PHONE, Member

pytestmark = pytest.mark.browser

LEAGUE = "Iron Cup"
# Twelve bulk parts make four faults or more, so three repair dice always leave one.
# The squad spends its whole budget, so nothing is repaired.
GUNNER = """
  - {frame: medium, legs: tracks, right: mg, left: mg, fcs: close, gear: link,
     doctrine: [always -> fire, always -> centre]}"""
STATUE = "{name: 石像, mechs: [{frame: light, legs: tracks, doctrine: [always -> dodge]}]}"


def test_a_mech_season_has_fair_dice_a_breakdown_and_a_replay(visitor):
    organiser = Member(visitor, "organiser")
    organiser.create_league(LEAGUE, game="Mech squads", house_rules="budget: 123")

    kite = Member(visitor, "kite")
    kite.enter_by_pasting(LEAGUE, "name: Gunners\nmechs:" + GUNNER * 3)
    swallow = Member(visitor, "swallow", "ja", **PHONE)
    swallow.enter_by_pasting(LEAGUE, STATUE)

    kite.open_stage(LEAGUE, 1)
    commitment = kite.page.inner_text("#dice-commitment")
    expect(kite.page.locator("#dice-secret")).to_have_count(0)

    # The statue has no weapon and never leaves its corner, so it loses every game whatever the dice.
    organiser.lock(LEAGUE)
    assert kite.open_standings(LEAGUE, 1) == [("Gunners", 3), ("石像", 0)]
    assert seeds.commitment(kite.page.inner_text("#dice-secret")) == commitment

    kite.follow("My leagues")
    kite.follow("Read the breakdown report")
    expect(kite.page.locator(".repair-die")).to_have_count(3)
    kite.sees("Stays broken")
    kite.open_stage(LEAGUE, 1)
    kite.follow("Gunners")
    profile, report = (card.bounding_box() for card in kite.page.locator(".with-aside > .card").all())
    assert report["y"] > profile["y"] + profile["height"] + 1
    swallow.follow("My leagues")
    swallow.follow("Read the breakdown report")
    swallow.sees("Every part works when it next plays.")

    organiser.lock(LEAGUE)
    assert swallow.open_standings(LEAGUE, 2) == [("Gunners", 3), ("石像", 0)]
    swallow.open_replay()
    swallow.step_to_the_end()
    expect(swallow.page.locator("[data-log] [aria-current] h3")).to_contain_text("ゲーム10")
    expect(swallow.page.locator(".field-verdict:visible")).to_contain_text("Gunners")

    organiser.open_league(LEAGUE)
    expect(organiser.page.locator(".champion a")).to_have_text(["Gunners"])
