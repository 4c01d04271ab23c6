from dataclasses import replace

import pytest
from django.template import Context
from django.utils import translation

from engine.games import GAMES, get_game
from engine.lab import odds
from engine.lab.odds import Odds, practice_seed, wilson
from engine.mech import read_sheet
from leagues.web.templatetags.sheets import sheet_card
from tests import heavy
from tests.cast import Season, sheet, squads
from tests.leagues.web.workshop_visit import Visit

pytestmark = pytest.mark.usefixtures("db", "unrated")
PAIR = """
name: Hammer and Eye
mechs:
  - {frame: heavy, legs: tracks, right: marked cannon, left: east rifle, fcs: fine, plates: [1, 3, 4],
     target: heaviest, aim: 2, doctrine: [far 2 -> snipe, always -> fire, always -> centre]}
  - {frame: light, legs: biped, right: mg, fcs: close, gear: link,
     doctrine: [near 1 -> fire, always -> advance]}
"""


@pytest.fixture
def _keep_no_contexts():
    """Here they are kept, since a replay's scores are read from its context."""


@pytest.fixture
def visit():
    return Visit("?game=mech").send("paste", pasted=PAIR)


def test_each_game_has_a_tab_and_a_draft_of_its_own():
    duel, mech = Visit(), Visit("?game=mech")
    assert mech.page.select_one("#games [aria-current]")["href"] == "?game=mech"
    assert duel.page.find(id="workshop")["data-origin"] != mech.page.find(id="workshop")["data-origin"]
    assert not mech.texts(".findings li")


def test_the_samples_and_the_tutorials_squads_have_japanese_names():
    game = get_game("mech")
    with translation.override("ja"):
        lesson = game.display.viewer.lesson()
        named = [*game.display.workshop.samples(game.read_rules({})), lesson.a, lesson.b]
    assert len({squad.name for squad in named if not squad.name.isascii()}) == 10


@pytest.mark.parametrize("game", GAMES)
def test_a_leagues_workshop_has_the_style_sheets_of_the_open_one(organiser, game):
    Season(organiser, game=game)
    plain, leagues = (Visit(query).page.select("link") for query in (f"?game={game}", "?league=cup"))
    assert leagues == plain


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


@pytest.mark.parametrize(
    ("rules", "games"),
    [({}, 10), ({"games": 4}, 4), ({"games": 40}, 10), ({"rounds": 50}, 4), (heavy.MECH_RULES, 2)],
)
def test_house_rules_that_lengthen_games_shorten_a_practice_pairing(rules, games):
    game = get_game("mech")
    assert game.display.workshop.practice(game.read_rules(rules))[1] == games


def test_sparring_stops_at_its_limit_of_work_and_says_so(visit, monkeypatch):
    many = visit.send(games="60").texts(".odds li:first-child .seeds button")
    assert not visit.texts("#fewer-games")
    monkeypatch.setattr(odds, "MOST_WORK", 150_000)
    visit.send(games="200")
    (played,) = {int(text.split()[0]) for text in visit.texts(".odds .count")}
    assert 10 < played < 60
    assert visit.texts("#fewer-games") == [
        f"These games are long, so only {played} were played against each partner."
    ]
    assert visit.texts(".odds li:first-child .seeds button") == many[: played // 10]


def test_the_heaviest_squads_count_as_far_more_work_than_the_samples():
    game = get_game("mech")
    tools, rules = game.display.workshop, game.read_rules(heavy.MECH_RULES | {"games": 2})
    squad, usual = game.read_sheet(heavy.squad("Ash"), rules), game.read_rules({"games": 2})
    work = tools.spar(squad, squad, rules, practice_seed(1))[1]
    assert game.work(rules) / 2 < work <= game.work(rules)
    assert tools.spar(*tools.samples(usual)[:2], usual, practice_seed(1))[1] < work / 5


def first_replay(visit):
    watch = visit.page.select_one(".odds .seeds button")
    reply = visit.client.post(watch["formaction"], {"sheet": visit.sheet, "partner": watch["value"]})
    assert watch.text.split() == ["▶", "{}–{}".format(*reply.context["replay"].scores)]
    return reply.text


def test_a_squad_spars_against_its_owners_squads_but_not_their_characters(owner):
    (kept,) = squads(1)
    owner.post("me/characters/", {"sheet": kept, "game": "mech"})
    duellist = owner.post("me/characters/", {"sheet": sheet("Ash")})
    visit = Visit("?game=mech", owner).send(among="library")
    assert visit.texts(".odds bdi") == [kept["name"]]
    assert kept["name"] in first_replay(visit)
    body = {"sheet": visit.sheet, "partner": f"character {duellist['id']}"}
    assert visit.client.post("/workshop/spar/?game=mech", body).status_code == 400


def test_a_leagues_squads_are_partners_only_once_revealed(organiser):
    season, names = Season(organiser, game="mech"), {"Anvil", "Tongs"}
    season.enter_guests(
        *({**squad, "name": name} for squad, name in zip(squads(2), sorted(names), strict=True))
    )
    assert not names & set(Visit("?game=mech").send(among="league cup").texts(".odds bdi"))
    season.lock()
    visit = Visit("?game=mech").send(among="league cup")
    assert set(visit.texts(".odds bdi")) == names
    assert visit.texts(".odds bdi")[0] in first_replay(visit)


@pytest.mark.parametrize("button", ["enter", "save"])
def test_a_squad_built_for_a_league_is_handed_on_under_its_rules(organiser, owner, button):
    Season(organiser, game="mech", rules={"budget": 150})
    visit = Visit("?league=cup", owner).send("paste", pasted=PAIR).send("copy-mech 0")
    assert visit.texts(".points") == ["12 points left"]
    body = {each["name"]: each["value"] for each in visit.page.select("#handover input")}
    visit.show(visit.client.post(visit.page.find(id=button)["formaction"], body))
    assert "138/150" in visit.page.main.text


def test_a_card_marks_only_the_broken_part():
    game = get_game("mech")
    card = sheet_card(Context(), game, replace(read_sheet(PAIR), broken=((1, "right"),)), game.read_rules({}))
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
