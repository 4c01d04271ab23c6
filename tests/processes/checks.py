"""What several process tests assert."""

import itertools
from collections import Counter

from engine.duel import Rules, play, read_sheet


def check_round_robin(sheets, matches, standings, points=(3, 1, 0)):
    """Each pair of `sheets` met once, ended as the engine says, and scored accordingly."""
    rules = Rules()
    characters = {sheet["name"]: read_sheet(sheet, rules) for sheet in sheets}
    pairs = sorted(tuple(sorted((match["a"], match["b"]))) for match in matches)
    assert pairs == list(itertools.combinations(sorted(characters), 2))

    earned, (win, draw, loss) = Counter(), points
    for match in matches:
        names = match["a"], match["b"]
        expected = play(*(characters[name] for name in names), rules)
        winner = None if expected.winner is None else match[expected.winner]
        assert (match["hp"], match["turns"], match["winner"]) == (list(expected.hp), expected.turns, winner)
        for name in names:
            earned[name] += draw if winner is None else win if name == winner else loss
    assert {row["name"]: row["points"] for row in standings} == dict(earned)
    assert [row["points"] for row in standings] == sorted(earned.values(), reverse=True)


def check_stage(season, number):
    """The same, for a finished stage and its published lineup."""
    sheets = [place["sheet"] for place in season.rows("lineup", number)]
    check_round_robin(sheets, season.rows("matches", number), season.rows("standings", number))
