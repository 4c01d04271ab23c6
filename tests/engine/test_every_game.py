"""What a league assumes of any game. A new one is covered as soon as `engine/games.py` lists it."""

import json
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from engine.games import GAMES, game_of, get_game
from engine.text.remarks import InputError
from engine.values import Appearance, Growth

PAIRS = np.array(list(combinations(range(3), 2)))


@pytest.fixture(params=GAMES)
def game(request):
    return get_game(request.param)


@pytest.fixture
def rules(game):
    return game.read_rules({})


@pytest.fixture
def sheets(game, rules):
    return game.display.workshop.samples(rules)[:3]


@pytest.fixture
def seeds(game):
    return [f"{number:064x}" for number in range(len(PAIRS))] if game.has_dice else None


def stored(value):
    return json.loads(json.dumps(value))


def test_rules_and_sheets_come_back_from_storage_unchanged(game, rules, sheets):
    assert game.read_rules(stored(game.write_rules(rules))) == rules
    for sheet in sheets:
        written = stored(game.write_sheet(sheet))
        assert game.load_sheet(written) == game.read_sheet(json.dumps(written), rules) == sheet


def test_each_preset_that_the_pages_offer_can_be_named_in_house_rules(game):
    for preset in game.display.rule_book.presets():
        assert game.read_rules({"preset": preset.key}) == game.read_rules(preset.house_rules)


def test_a_sheet_is_known_by_its_keys(game, sheets):
    assert game_of(json.dumps(game.write_sheet(sheets[0]))) is game


def test_bad_input_is_refused_with_its_place(game, rules, sheets):
    with pytest.raises(InputError) as bad_rules:
        game.read_rules({"colour": 1})
    with pytest.raises(InputError) as bad_sheet:
        game.read_sheet(game.write_sheet(sheets[0]) | {"colour": 1}, rules)
    for refusal in (bad_rules, bad_sheet):
        assert [problem.location for problem in refusal.value.problems] == [("colour",)]


def test_the_fast_path_the_referee_the_log_and_the_film_agree(game, rules, sheets, seeds):
    field = game.prepare(sheets, rules)
    scores, lengths, wear = game.play_pairs(field, PAIRS, rules, seeds)
    seed = seeds and seeds[0]
    replay = game.replay(*sheets[:2], rules, seed)
    result = (*replay.scores, replay.length)
    assert (*scores[0], lengths[0]) == game.second_opinion.referee(sheets, rules)(0, 1, seed) == result
    film = game.display.viewer.film(*sheets[:2], rules, seed)
    assert tuple(event for turns in film.pages for event in film.page(turns).events) == replay.events
    for log in (game.log(*sheets[:2], rules, seed), film.log):
        assert tuple(event for n in range(log.parts) for event in log.part(n + 1)) == replay.events
        assert (*log.scores, log.length, log.is_complete) == (*result, True)
        assert tuple(log.whole()) == replay.events
    assert game.display.workshop.spar(*sheets[:2], rules, seed)[0] == replace(replay, events=())
    tallies = game.tally(field, PAIRS, lengths, rules, wear)
    assert tallies == game.second_opinion.tally(sheets, PAIRS, lengths, rules, seeds)


def test_each_event_has_what_the_shared_pages_show(game, rules, sheets, seeds):
    replay = game.replay(*sheets[:2], rules, seeds and seeds[0])
    for event in stored(replay.events):
        assert event.keys() >= {"type", "turn", "hp", "text", "rule"}
        assert event["rule"].keys() == {"id", "title", "ruling"}
    assert replay.events[-1]["turn"] == replay.length


def test_a_sheet_is_admitted_as_it_is_and_may_play_again(game, rules, sheets, seeds):
    _scores, lengths, wear = game.play_pairs(sheets, PAIRS, rules, seeds)
    for sheet, tallies in zip(sheets, game.tally(sheets, PAIRS, lengths, rules, wear), strict=True):
        assert game.admit(sheet, [], rules, Growth()).sheet == sheet
        history = [Appearance(sheet, rules, tallies, seeds and seeds[0], 1)]
        assert game.second_opinion.levellings(sheet, game.admit(sheet, history, rules, Growth()).sheet) == []
