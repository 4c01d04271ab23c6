from itertools import pairwise

import pytest

from engine.mech import pairings
from engine.mech.display.card_map import CARD_HEIGHT, CARD_WIDTH
from engine.mech.display.lesson import module_topics, topics
from engine.mech.display.viewer import SquadViewer, dice_of
from engine.mech.modules import MODULES
from engine.mech.reading import read_sheet
from engine.mech.rules import ADVANCED, Rules
from engine.mech.samples import MODULE_SAMPLES

LESSON = SquadViewer().lesson()
ODD_ONES = read_sheet("""
name: Odd ones
mechs:
  - {frame: light, legs: flight, right: mg, gear: jammer,
     doctrine: [always -> unjam, always -> fire, always -> centre]}
  - {frame: medium, legs: multi, right: sniper,
     doctrine: [always -> hide, always -> snipe, near 1 -> retreat]}
  - {frame: medium, legs: biped, right: rifle,
     doctrine: [always -> climb, always -> fire, far 2 -> advance]}
""", Rules())  # fmt: skip


def at(spans, turn):
    return [span.what for span in spans if span.first <= turn <= span.last]


def card_under(scene, x, y):
    (area,) = (
        card["area"]
        for card in scene["cards"]
        if 0 < x - card["corner"][0] < CARD_WIDTH and 0 < y - card["corner"][1] < CARD_HEIGHT
    )
    return area


@pytest.mark.parametrize(
    ("squads", "rules"),
    [
        *((pair, Rules()) for pair in [(LESSON.a, LESSON.b), (LESSON.b, ODD_ONES), (ODD_ONES, LESSON.a)]),
        *((pair, ADVANCED) for pair in pairwise(MODULE_SAMPLES.values())),
    ],
)
def test_each_game_is_drawn_ending_as_the_referee_left_it(squads, rules, monkeypatch):
    battles, play_game = [], pairings.play_game
    monkeypatch.setattr(
        pairings, "play_game", lambda battle, *rest: battles.append(battle) or play_game(battle, *rest)
    )
    pairings.play(*squads, seed="7" * 64, rules=rules)
    monkeypatch.undo()
    film = SquadViewer().film(*squads, rules, "7" * 64)
    assert len(battles) == 10
    for number, (battle, part) in enumerate(zip(battles, film.pages, strict=True)):
        scene, end = film.page(part).scene, part[-1]
        assert [card["terrain"] for card in scene["cards"]] == [card.terrain for card in battle.board]
        for drawn, side in zip(scene["sides"], battle.sides[:: -1 if number % 2 else 1], strict=True):
            assert at(drawn["points"], end) == [side.points]
            if rules.modules:
                left = battle.modules["bases"]._left[side]
                assert at(scene["cards"][side.home]["base"]["left"], end) == [left]
            for mech, fighter in zip(drawn["mechs"], side.mechs, strict=True):
                assert [at(each["left"], end)[0] for each in mech["sections"]] == fighter.durability
                assert card_under(scene, mech["across"][-1], mech["down"][-1]) == fighter.area
                states = {
                    "▲ high": fighter.high,
                    "▣ cover": fighter.hiding,
                    "» moving": fighter.moving,
                    "◌ concealed": fighter.concealed,
                    "▼ down": bool(rules.modules) and fighter in battle.modules["hazards"]._down,
                    f"boost {fighter.boost}": fighter.boost,
                    f"jam {fighter.jam}": fighter.jam,
                }
                expected = (
                    {text for text in states if states[text]} if fighter in side.survivors else {"✕ wrecked"}
                )
                assert set(at(mech["states"], end)) == expected


def test_the_games_hold_every_round_once_and_add_up_to_the_score():
    film = SquadViewer().film(LESSON.a, LESSON.b, Rules(), LESSON.seed)
    replay = pairings.replay(LESSON.a, LESSON.b, Rules(), LESSON.seed)
    assert [turn for part in film.pages for turn in part] == [*range(replay.length + 1)]
    winners = [game.winner for game in film.page(film.pages[0]).scene["games"]]
    assert (winners.count("a"), winners.count("b")) == replay.scores
    assert film.title(film.pages[3].start) == "Game 4, round 1"


@pytest.mark.parametrize(
    ("event", "roles"),
    [
        ({"dice": [2, 6, 4], "hits": 2}, ["miss", "hit", "hit"]),
        ({"dice": [5, 5], "hits": 1, "keeps_higher": True}, ["hit", "miss"]),
        ({"dice": [3, 1, 2], "result": 0}, ["miss", "miss", "miss"]),
        ({"dice": [6, 2], "section": 2}, ["miss", "plain"]),
        ({}, []),
    ],
)
def test_only_the_dice_that_count_are_marked(event, roles):
    assert [role for _value, role in dice_of(event)] == roles


def test_the_lessons_pairing_shows_every_topic():
    assert set(topics().values()) < set(LESSON.notes.values())


@pytest.mark.parametrize("module", MODULES)
def test_each_module_has_a_lesson_that_shows_all_its_topics(module):
    lesson, (opening, notes) = SquadViewer().lesson(module), module_topics()[module]
    assert set(lesson.notes.values()) == {opening, *notes.values()}
    assert lesson.a.units == MODULE_SAMPLES[module].units
