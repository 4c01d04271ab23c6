from engine.duel.random_sheets import random_field
from engine.games import DEFAULT_GAME, get_game
from engine.lab.gauntlet import gauntlet


def test_a_gauntlet_can_be_stopped_every_two_thousand_matches():
    game, told = get_game(DEFAULT_GAME), []
    rules = game.read_rules({})
    mine, *field = random_field(1, 100, rules)
    gauntlet(game, mine, field, rules, progress=told.append)
    assert told == [2_000, 4_000, 4_950]
