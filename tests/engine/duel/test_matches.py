import json
from collections import Counter
from random import Random

import numpy as np
import pytest

from engine.duel import Rules, events, play, play_many, read_rules
from engine.duel.random_sheets import random_field, random_sheet
from engine.duel.rules import number_limits
from engine.duel.skills import LEVELS, Kind
from engine.duel.tallies import tally
from engine.games import DEFAULT_GAME, GAMES, get_game
from engine.text.remarks import IllegalError
from engine.values import Tally
from tests.engine.duel.golden_logs import read

RULES = Rules(budget=24)


def random_rules(random):
    def numbers(kind, level):
        return {name: random.randint(low, 4) for name, (low, _high) in number_limits(kind, level).items()}

    skills = {kind: {level: numbers(kind, level) for level in LEVELS} for kind in Kind}
    return read_rules(
        {"budget": random.randint(1, 30), "turn_limit": random.randint(1, 60), "skills": skills}
    )


@pytest.mark.parametrize("seed", range(20))
def test_swapping_seats_mirrors_the_result(seed):
    random = Random(seed)
    rules = random_rules(random) if seed % 2 else RULES
    sheets = [random_sheet(random, rules, untidy=number % 2) for number in range(8)]
    pairs = np.column_stack(np.triu_indices(len(sheets)))
    hp, turns = play_many(sheets, pairs, rules)
    swapped_hp, swapped_turns = play_many(sheets, pairs[:, ::-1], rules)
    assert hp.tolist() == swapped_hp[:, ::-1].tolist()
    assert turns.tolist() == swapped_turns.tolist()


@pytest.mark.parametrize("seed", range(6))
def test_a_tally_equals_the_referees_firings(seed):
    random = Random(seed)
    rules = random_rules(random) if seed % 2 else RULES
    sheets = [random_sheet(random, rules, untidy=True) for _number in range(8)]
    pairs = [(random.randrange(7), random.randrange(7)) for _number in range(25)]  # The last never plays.
    firings, matches, lengths = Counter(), Counter(), []
    for pair in pairs:
        match = play(sheets[pair[0]], sheets[pair[1]], rules)
        fired = [(e.side, e.cause.label) for e in match.events if isinstance(e, events.Fired)]
        firings.update((pair[side], label) for side, label in fired)
        matches.update((pair[side], label) for side, label in set(fired))
        lengths.append(match.turns)
    assert tally(sheets, pairs, lengths, rules) == [
        tuple(Tally(s.label, firings[index, s.label], matches[index, s.label]) for s in sheet.skills)
        for index, sheet in enumerate(sheets)
    ]


def test_every_event_is_json_with_a_sentence_and_the_hp_left():
    game, seen = get_game(DEFAULT_GAME), set()
    fields = read(game.version, "field")
    for log in read(game.version, "log"):  # Between them, these have every event and cite every rule.
        field = fields[log["field"]]
        a, b = (game.load_sheet(field["sheets"][index]) for index in log["pair"])
        replay = game.replay(a, b, game.read_rules(field["rules"]))
        hp = {"a": a.hp, "b": b.hp}
        for event in json.loads(json.dumps(replay.events)):
            if event["type"] == "damaged":
                hp[event["side"]] -= event["damage"]
            assert event["hp"] == [hp["a"], hp["b"]]
            assert event["cause"]
            assert event["text"].endswith(".")
            assert "None" not in event["text"]
            seen.add(event["type"])
        assert (replay.scores, replay.length) == ((hp["a"], hp["b"]), event["turn"])
    kinds = [
        kind for kind in vars(events).values() if isinstance(kind, type) and issubclass(kind, events.Event)
    ]
    assert len(seen) == len(kinds) - len([events.Event, events.SkillEvent])


def test_no_pairs_give_empty_arrays():
    hp, turns = play_many([], [])
    assert (hp.shape, turns.shape, tally([], [], [], RULES)) == ((0, 2), (0,), [])


@pytest.mark.parametrize("pairs", [[(0, 2)], [(-1, 0)], [(0, 1, 1)], [0, 1], [(0.0, 1.0)], [(True, False)]])
def test_bad_pairs_are_refused(pairs):
    with pytest.raises(ValueError, match="pairs"):
        play_many(random_field(1, 2, RULES), pairs, RULES)


@pytest.mark.parametrize("lengths", [[0], [101], [5, 5]])
def test_lengths_that_no_match_could_have_are_refused(lengths):
    with pytest.raises(ValueError, match="lengths"):
        tally(random_field(1, 2, RULES), [(0, 1)], lengths, RULES)


def test_games_are_found_by_name_and_version():
    assert DEFAULT_GAME in GAMES
    assert get_game("flipflop", 1).version == 1
    with pytest.raises(IllegalError, match="no game called 'chess'"):
        get_game("chess")
    with pytest.raises(IllegalError, match="no rules version 0"):
        get_game("flipflop", 0)
