"""Seeded random fields, with few distinct scores so that ties are common."""

from fractions import Fraction
from itertools import combinations
from random import Random

import pytest

from engine.standings import shares, table
from engine.standings.criteria import CRITERIA

POINTS = [(3, 1, 0), (1, 0.5, 0), (0.3, 0.1, 0), (3, 2, 1), (1, 0, -1), (1, 1 / 3, 0)]


def random_field(seed, size):
    """The arguments of `table`: a round robin, perhaps with gaps, rematches, rulings and byes."""
    random = Random(seed)
    meetings = random.choice([[1], [1], [1] * 8 + [0, 2], [0, 0, 1]])
    sides = [pair for pair in combinations(range(size), 2) for _ in range(random.choice(meetings))]
    marks = random.choice([[0, 1], [-1, 0, 2], [0.1, 0.2, 0.3], [0] * 9 + [1]])
    scores = [(random.choice(marks), random.choice(marks)) for _ in sides]
    return {
        "size": size,
        "sides": sides,
        "scores": scores,
        "criteria": random.sample(list(CRITERIA), random.randint(1, len(CRITERIA))),
        "points": random.choice(POINTS),
        "outcomes": [random.randint(-1, 1) for _ in sides] if random.random() < 0.3 else None,
        "byes": [random.randint(0, 2) for _ in range(size)] if random.random() < 0.3 else [0] * size,
    }


def by_the_book(size, sides, scores, criteria, points, outcomes, byes):
    """docs/formats.md, read slowly: (entrant, rank, [(criterion, figure), ...]), best first."""
    award = dict(zip((1, 0, -1), (Fraction(str(number)) for number in points), strict=True))
    games = {entrant: [] for entrant in range(size)}
    for index, ((a, b), pair) in enumerate(zip(sides, scores, strict=True)):
        x, y = (Fraction(str(score)) for score in pair)
        outcome = outcomes[index] if outcomes else (x > y) - (x < y)
        games[a].append((b, outcome, x, y))
        games[b].append((a, -outcome, y, x))
    total = {e: sum(award[game[1]] for game in games[e]) + byes[e] * award[1] for e in games}

    def figure(name, e, tied):
        among = [game for game in games[e] if game[0] in tied]
        for_byes = byes[e] * total[e]
        return {
            "points": total[e],
            "wins": sum(outcome == 1 for _, outcome, _, _ in games[e]),
            "hp_difference": sum(x - y for _, _, x, y in games[e]),
            "total_score": sum(x for _, _, x, _ in games[e]),
            "buchholz": sum(total[other] for other, *_ in games[e]) + for_byes,
            "sonneborn_berger": sum(total[other] * (won + 1) / 2 for other, won, *_ in games[e]) + for_byes,
            "head_to_head": sum(award[outcome] for _, outcome, _, _ in among),
            "head_to_head_difference": sum(x - y for _, _, x, y in among),
            "head_to_head_score": sum(x for _, _, x, _ in among),
        }[name]

    def place(tied, index, first, steps):
        if len(tied) == 1 or index == len(criteria):
            return [(e, first, steps[e]) for e in sorted(tied)]
        name = criteria[index]
        direct = name.startswith("head_to_head")
        figures = {e: figure(name, e, tied) for e in tied}
        steps = {e: [*steps[e], (name, float(figures[e]))] for e in tied}
        unmet = {e: len(tied - {e} - {game[0] for game in games[e]}) if direct else 0 for e in tied}
        worst = {e: figures[e] + unmet[e] * min(0, *award.values()) for e in tied}
        best = {e: figures[e] + unmet[e] * max(0, *award.values()) for e in tied}

        parts, rest = [], sorted(tied, key=figures.get, reverse=True)
        while rest and (name == "head_to_head" or not any(unmet.values())):
            cuts = range(1, len(rest) + 1)
            cut = next(n for n in cuts if all(worst[a] > best[b] for a in rest[:n] for b in rest[n:]))
            parts.append(set(rest[:cut]))
            rest = rest[cut:]

        index += 1
        while direct and len(parts) > 1 and index and criteria[index - 1].startswith("head_to_head"):
            index -= 1
        placed = []
        for part in parts or [tied]:
            placed += place(part, index, first + len(placed), steps)
        return placed

    return place(set(games), 0, 1, {e: [] for e in games})


@pytest.mark.parametrize("size", range(2, 11))
def test_the_table_equals_a_naive_reading_of_the_rules(size):
    for seed in range(40):
        field = random_field(f"{size}/{seed}", size)
        assert [
            (row.entrant, row.rank, [(step["criterion"], float(step["value"])) for step in row.steps])
            for row in table(**field)
        ] == by_the_book(**field), field


@pytest.mark.parametrize("size", range(2, 66))
def test_neither_match_order_nor_seats_change_a_table(size):
    field, random = random_field(size, size), Random(size)
    count = len(field["sides"])
    moves = [(index, random.choice([1, -1])) for index in random.sample(range(count), count)]
    shuffled = {
        "sides": [field["sides"][index][::way] for index, way in moves],
        "scores": [field["scores"][index][::way] for index, way in moves],
        "outcomes": field["outcomes"] and [field["outcomes"][index] * way for index, way in moves],
    }
    assert table(**field | shuffled) == table(**field)


@pytest.mark.parametrize("seed", range(40))
def test_shares_from_an_entrant_s_own_matches_add_up_to_each_figure(seed):
    field = random_field(seed, 2 + seed % 8)
    rows = table(**field)
    for row in rows:
        own = [index for index, pair in enumerate(field["sides"]) if row.entrant in pair]
        matches = {
            key: field[key] and [field[key][i] for i in own] for key in ("sides", "scores", "outcomes")
        }
        for step, figure in [*((step, step["value"]) for step in row.steps), *row.values.items()]:
            parts = shares(rows, row.entrant, step, points=field["points"], **matches)
            assert sum(part.value for part in parts) == pytest.approx(figure or 0)
