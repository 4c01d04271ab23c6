from dataclasses import replace

import pytest

from engine.games import get_game
from engine.mech import read_sheet
from leagues.web.templatetags.sheets import sheet_card
from leagues.web.workshop.odds import Odds, practice_seed, wilson
from tests.leagues.web.workshop_visit import Visit

pytestmark = pytest.mark.django_db
PAIR = """
name: Hammer and Eye
mechs:
  - {frame: heavy, legs: tracks, right: marked cannon, left: east rifle, fcs: fine, plates: [1, 3, 4],
     target: heaviest, aim: 2, doctrine: [far 2 -> snipe, always -> fire, always -> centre]}
  - {frame: light, legs: biped, right: mg, fcs: close, gear: link,
     doctrine: [near 1 -> fire, always -> advance]}
"""


@pytest.fixture
def visit():
    return Visit("?game=mech").send("paste", pasted=PAIR)


def test_each_game_has_a_tab_and_a_draft_of_its_own():
    duel, mech = Visit(), Visit("?game=mech")
    assert mech.page.select_one("#games [aria-current]")["href"] == "?game=mech"
    assert duel.page.find(id="workshop")["data-origin"] != mech.page.find(id="workshop")["data-origin"]
    assert not mech.texts(".findings li")


def test_a_pasted_squad_survives_the_form_and_shows_its_figures(visit):
    assert read_sheet(visit.send().sheet) == read_sheet(PAIR)
    assert visit.texts(".points") == ["15 points left"]
    assert " ".join(visit.texts(".anatomy b")) == "25 13 19 17 13 13 14 7 7 6 6 6"
    assert visit.texts(".set-bonus .tag") == ["No set bonus", "✓ Set bonus"]


def test_buttons_reorder_add_and_remove_lines_plates_and_mechs(visit):
    visit.send("lower-line 0 0").send("drop-line 0 2").send("add-line 0").send("plate 0 3").send("plate 0 2")
    first, second = read_sheet(visit.send("raise-mech 1").sheet).mechs
    assert [line.action for line in second.doctrine] == ["fire", "snipe", "dodge"]
    assert sorted(second.plates) == [1, 2, 4]
    assert read_sheet(visit.send("drop-mech 1").send("copy-mech 0").sheet).mechs == (first, first)


@pytest.mark.parametrize(
    "command", ["drop-mech 2", "raise-line 0 0", "lower-line 1 1", "plate 0 7", "select x"]
)
def test_a_button_that_no_longer_applies_does_nothing(visit, command):
    assert read_sheet(visit.send(command).sheet) == read_sheet(PAIR)


def test_an_illegal_squad_hears_every_problem_keeps_its_choices_and_cannot_spar(visit):
    visit.send(name="", **{"frame-1": "super", "legs-0": "flight"})
    assert len(visit.texts(".findings .bad")) == 4
    assert visit.page.select_one("#legs-0 [selected]")["value"] == "flight"
    assert not visit.page.select("[name=partner]")


def test_fields_that_the_editor_never_sends_are_refused(visit):
    reply = visit.client.post(visit.path, {"mechs": "1", "frame-0": "tank"})
    assert reply.status_code == 400
    assert "cannot be read" in reply.text


def test_more_games_extend_the_same_practice_pairings_and_each_opens_its_replay(visit):
    few = visit.texts(".odds li:first-child .seeds button")
    many = visit.send(games="60").texts(".odds li:first-child .seeds button")
    assert (len(few), len(many), many[:2]) == (2, 6, few)
    assert visit.texts(".odds .count")[0].startswith("60 games")
    reply = visit.client.post("/workshop/spar/?game=mech", {"sheet": visit.sheet, "partner": "sample 0/3"})
    assert "▶ {}–{}".format(*reply.context["replay"].scores) == many[2]
    assert practice_seed(3) in reply.text
    assert visit.send(games="9999").texts(".odds .count")[0].startswith("20 games")


def test_a_card_marks_only_the_broken_part():
    game = get_game("mech")
    card = sheet_card(game, replace(read_sheet(PAIR), broken=((1, "right"),)), game.read_rules({}))
    assert card.count("<s>") == 1
    assert card.index("Mech 2") < card.index("<s>")


@pytest.mark.parametrize(("won", "games", "ends"), [(10, 20, (0.2993, 0.7007)), (0, 10, (0, 0.2775))])
def test_the_interval_is_wilsons(won, games, ends):
    assert wilson(won, games) == pytest.approx(ends, abs=1e-4)


@pytest.mark.parametrize(
    ("scores", "outcome"), [((14, 6), "close"), ((15, 5), "won"), ((5, 15), "lost"), ((0, 0), "close")]
)
def test_a_winner_is_named_only_beyond_doubt(scores, outcome):
    assert Odds([scores], 20).outcome == outcome
