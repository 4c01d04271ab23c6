"""Seeded random legal sheets, for property tests and benchmarks."""

from collections.abc import Sequence
from random import Random

from engine.duel.rules import Rules
from engine.duel.sheet import Sheet, Skill, Step
from engine.duel.skills import LEVELS, Kind, Phase


def random_field(seed: int, count: int, rules: Rules, *, levels: Sequence[int] = LEVELS) -> list[Sheet]:
    """`count` sheets with distinct names. The same arguments always give the same sheets."""
    random = Random(seed)
    return [random_sheet(random, rules, name=f"Random {n}", levels=levels) for n in range(1, count + 1)]


def random_sheet(
    random: Random,
    rules: Rules,
    *,
    name: str = "Random",
    levels: Sequence[int] = LEVELS,
    untidy: bool = False,
) -> Sheet:
    """A sheet that spends the whole budget, has an attack if it can, and names each skill in one line.

    An `untidy` one may also have rests, counts, repeated steps, empty lines and skills that no line names.
    """
    allowed = rules.allowed
    spare = rules.budget - 1
    speed = random.randint(1, max(1, spare // 3)) if allowed and spare >= 2 else 0
    count = random.randint(speed, max(speed, (spare - speed) * 2 // 3)) if speed else 0
    skills = _random_skills(random, allowed, count, levels)

    lines: list[list[Step]] = [[] for _line in range(speed)]
    for index, skill in enumerate(random.sample(skills, count)):
        if untidy:
            for _mention in range(random.choice((0, 1, 1, 1, 2))):
                random.choice(lines).append(Step(skill.label, random.choice((None, None, 1, 2, 3))))
        else:
            (lines[index] if index < speed else random.choice(lines)).append(Step(skill.label))
    for line in lines:
        if untidy and random.random() < 0.3:
            line.insert(random.randint(0, len(line)), Step(None, random.randint(1, 3)))
    hp = (rules.budget - speed - count) * rules.hp_per_point
    return Sheet(name, hp, tuple(skills), tuple(map(tuple, lines)))


def _random_skills(random: Random, allowed: Sequence[Kind], count: int, levels: Sequence[int]) -> list[Skill]:
    attacks = [kind for kind in allowed if kind.phase is Phase.ATTACK]
    kinds = [random.choice(attacks if attacks and index == 0 else allowed) for index in range(count)]
    labels = [f"{kind}-{number}" for number, kind in enumerate(kinds, 1)]
    targets = [label for label, kind in zip(labels, kinds, strict=True) if kind in attacks]
    return [
        Skill(
            kind,
            label,
            random.choice(levels),
            random.choice([None, *targets]) if kind.phase is Phase.ENCHANTMENT else None,
        )
        for kind, label in zip(kinds, labels, strict=True)
    ]
