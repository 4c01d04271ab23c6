"""Seeded rules and fields that reach the corners of the game, and the comparison of kernel and referee.

`python -m tests.engine.duel.fuzzing FIRST LAST` compares them on far more seeds than the suite does.
"""

import sys
from random import Random

from engine.duel import OverlongError, Sheet, read_rules
from engine.duel.bulk import checked_pairs, referee_many
from engine.duel.kernel import loading
from engine.duel.kernel.field import Field
from engine.duel.random_sheets import random_sheet
from engine.duel.rules import MAX_BUDGET, MAX_TURNS, number_limits
from engine.duel.skills import LEVELS, Kind, Phase

ATTACKS = [kind for kind in Kind if kind.phase is Phase.ATTACK]
OTHERS = [kind for kind in Kind if kind not in ATTACKS]


def random_rules(random):
    """Mostly small numbers, so that skills meet often; sometimes the original's, or any up to the limits."""
    style = random.choice(("original", "small", "small", "small", "wild"))

    def number(name, low, high):
        if style == "wild" and random.random() < (0.1 if name == "charge" else 0.4):
            return random.choice((low, high, random.randint(low, high)))
        return random.randint(low, {"charge": 2, "cooldown": 4, "power": 6, "amount": 3}[name])

    skills = {
        kind: {
            level: {name: number(name, *limits) for name, limits in number_limits(kind, level).items()}
            for level in LEVELS
        }
        for kind in Kind
        if style != "original"
    }
    large = random.random() < 0.04
    # With only a few kinds allowed, the same ones pile up and meet each other.
    banned = [*random.sample(OTHERS, random.choice((0, 3, 4, 5))), *random.sample(ATTACKS, 2)]
    return read_rules(
        {
            "budget": random.choice((60, 100, MAX_BUDGET) if large else (3, 10, 10, 14, 20, 20, 30)),
            "hp_per_point": random.choice((1, 5, 20, 20, 1000)),
            "turn_limit": random.choice((1, 12, 30, 30, 30, 60)) if random.random() < 0.97 else MAX_TURNS,
            "skills": skills,
            "banned": banned,
        }
    )


def random_case(seed):
    random = Random(seed)
    rules = random_rules(random)
    levels = random.choice((LEVELS, LEVELS, LEVELS, (1,), (1, 2), (1, 3), (2, 3)))
    sheets = [random_sheet(random, rules, levels=levels, untidy=number % 2) for number in range(8)]
    count = 2 if rules.budget > 30 or rules.turn_limit == MAX_TURNS else 16
    return sheets, [(random.randrange(8), random.randrange(8)) for _match in range(count)], rules


def by_kernel(sheets: list[Sheet], pairs, rules):
    """Results that cannot have come from the referee."""
    field = Field(sheets, rules)
    assert not field.packed.unfit
    return listed(field.play(loading.load(), checked_pairs(pairs, len(sheets))))


def listed(results):
    hp, turns = results
    return list(zip(map(tuple, hp.tolist()), turns.tolist(), strict=True))


def compare(seed, allowance=2_000_000):
    """The number of matches compared: none, if the referee would take too long over them."""
    case = random_case(seed)
    try:
        expected = listed(referee_many(*case, allowance=allowance))
    except OverlongError:
        return 0
    assert by_kernel(*case) == expected, f"seed {seed}"
    return len(expected)


if __name__ == "__main__":
    print(sum(map(compare, range(int(sys.argv[1]), int(sys.argv[2])))), "matches agree")
