"""Whether the mech modules are worth playing: what strong squads use, and whether a side is favoured.

It counts games and not time, so a seed gives the same figures on any machine. docs/mech.md has the method.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from random import Random
from typing import Any

from benchmarks.figures import Figure
from engine.mech import Rules, Squad, play, read_sheet
from engine.mech.catalogue import FACTIONS, LEGS
from engine.mech.modules import MODULE_OF, MODULES
from engine.mech.modules.troops import ORDERS
from engine.mech.rules import ADVANCED
from engine.mech.samples import samples_under
from engine.mech.sheet import CREWS, SLOT_CHOICES, TARGETS, TROOPS, module_words
from engine.text.remarks import InputError

SEEDS = (2, 3)  # The figures were tuned on seed 1.
FREE_FAMILIES, KEPT, CHILDREN, GENERATIONS, MEETINGS = 8, 3, 4, 20, 12
STRONG_SHARE = 1 / 3
FAIR = (0.47, 0.53)

Plan = dict[str, Any]
_GENES: dict[str, Sequence[Any]] = {
    "frame": ("light", "light", "medium", "medium", "heavy", "heavy", "super"),
    "legs": tuple(LEGS),
    "faction": tuple(FACTIONS),
    "right": SLOT_CHOICES["right"],
    "left": (None, None, *SLOT_CHOICES["left"]),
    "fcs": (None, "close", *SLOT_CHOICES["fcs"]),
    "gear": (None, None, None, *SLOT_CHOICES["gear"]),
    "crew": (None, None, None, *CREWS),
    "plates": ([], [], [1], [1, 2], [1, 3, 4], [1, 2, 3, 4, 5]),
    "target": TARGETS,
    "goal": ("centre", "centre", "centre", "advance", "raid", None),
    "moves_first": (False, False, True),
    "habit": (None, None, None, "snipe", "mend", "defend"),
    "idle": ("climb", "hide", "dodge"),
}
_GEAR_LINES = {"link": "near 2 -> support", "jammer": "jam", "cloak": "conceal", "sensor": "scout"}
_HABITS = {"snipe": ["snipe"], "mend": ["resupply", "hurt -> home"], "defend": ["invaded -> home"]}


@dataclass
class Survey:
    """`shares` are of games, with a draw as half. `users` counts the `strong` squads that use each option."""

    shares: dict[Squad, float]
    strong: list[Squad]
    users: Counter[str]
    side_a: float
    games: int


def measure() -> list[Figure]:
    return [figure for seed in SEEDS for figure in _figures(seed, survey(ADVANCED, seed))]


def _figures(seed: int, found: Survey) -> Iterable[Figure]:
    for module in MODULES.values():
        users = {word: found.users[word] for word, owner in MODULE_OF.items() if owner is module}
        yield Figure(
            f"Mech balance, seed {seed}: {module.name}",
            ", ".join(f"{word} {count}" for word, count in users.items()),
            f"{len(found.strong)} strong squads of {len(found.shares)}",
            "each in some, and none in all",
            all(0 < count < len(found.strong) for count in users.values()),
        )
    yield Figure(
        f"Mech balance, seed {seed}: side A's share",
        f"{found.side_a:.1%}",
        f"{found.games:,} games",
        f"{FAIR[0]:.0%} to {FAIR[1]:.0%}",
        FAIR[0] <= found.side_a <= FAIR[1],
    )


def survey(rules: Rules, seed: int) -> Survey:
    luck, rules = Random(seed), replace(rules, games=2)
    field = [*samples_under(rules), *_bred(luck, rules)]
    points, side_a = dict.fromkeys(field, 0.0), 0.0
    pairs = list(combinations(points, 2))
    for a, b in pairs:
        first, second = _meet(a, b, rules, luck)
        points[a] += first + second
        points[b] += 2 - first - second
        side_a += first + 1 - second
    shares = {squad: total / (2 * len(points) - 2) for squad, total in points.items()}
    strong = sorted(shares, key=shares.__getitem__, reverse=True)[: int(len(shares) * STRONG_SHARE)]
    users = Counter(word for squad in strong for word in _used(squad, luck.sample(field, 12), rules, luck))
    return Survey(shares, strong, users, side_a / (2 * len(pairs)), 2 * len(pairs))


def _meet(a: Squad, b: Squad, rules: Rules, luck: Random) -> list[float]:
    """What `a` takes from each of the two games on one map."""
    games = play(a, b, seed=luck.randbytes(32).hex(), rules=rules, log=False).games
    return [{"a": 1, "b": 0, None: 0.5}[game.winner] for game in games]


def _words(squad: Squad) -> set[str]:
    return {word for word, _where in module_words(squad.mechs, squad.troops)}


def _used(squad: Squad, opponents: Sequence[Squad], rules: Rules, luck: Random) -> set[str]:
    """What it buys, and the doctrine words of the lines that it really runs."""
    words = {word for word in _words(squad) if word in MODULE_OF[word].standard}
    for other in opponents:
        for event in play(squad, other, seed=luck.randbytes(32).hex(), rules=rules).events:
            if hasattr(event, "line") and event.mech.seat == 0 and event.mech.index < len(squad.mechs):
                line = squad.mechs[event.mech.index].doctrine[event.line - 1]
                words |= {line.condition, line.action}
    return words & MODULE_OF.keys()


def _bred(luck: Random, rules: Rules) -> list[Squad]:
    """Sampled squads, improved by selection in families that never mix, so that the field stays varied.

    Each option has a family that must keep it, which gives it a fair try. The other families are free.
    """
    musts = [*MODULE_OF, *[None] * FREE_FAMILIES]
    families = [dict(_legal(luck, rules, must, None) for _squad in range(4 * KEPT)) for must in musts]
    records: dict[Squad, list[float]] = {}
    for _generation in range(GENERATIONS):
        for must, family in zip(musts, families, strict=True):
            parents = list(family.values())
            family.update(_legal(luck, rules, must, luck.choice(parents)) for _child in range(CHILDREN))
        everyone = list(dict.fromkeys(squad for family in families for squad in family))
        for squad in everyone:  # Older games count for less, since the field was weaker.
            records[squad] = [0.7 * each for each in records.get(squad, (0, 0))]
        for _meeting in range(MEETINGS):
            luck.shuffle(everyone)
            for a, b in zip(everyone[::2], everyone[1::2], strict=False):
                won = sum(_meet(a, b, rules, luck))
                for squad, taken in ((a, won), (b, 2 - won)):
                    records[squad][0] += taken
                    records[squad][1] += 2
        for family in families:
            for squad in sorted(family, key=lambda squad: -records[squad][0] / records[squad][1])[KEPT:]:
                del family[squad]
    return [squad for family in families for squad in family]


def _legal(luck: Random, rules: Rules, must: str | None, parent: Plan | None) -> tuple[Squad, Plan]:
    """A changed copy of `parent`, or a new plan, that has the word `must` and spends most of the budget."""
    while True:
        plan = _changed(luck, parent) if parent else _sampled(luck)
        sheet = {"name": "Bred", "mechs": list(map(_written, plan["mechs"])), "troops": plan["troops"]}
        if must and must not in str(sheet):  # Far quicker than reading it.
            continue
        try:
            squad = read_sheet(sheet, rules)
        except InputError:
            continue
        if squad.cost(rules) >= 0.85 * rules.budget and must in {None, *_words(squad)}:
            return squad, plan


def _sampled(luck: Random) -> Plan:
    mechs = [_mech(luck) for _ in range(luck.randint(1, 3))]
    return {"mechs": mechs, "troops": [_troop(luck) for _ in range(luck.choice((0, 0, 1, 2)))]}


def _mech(luck: Random) -> Plan:
    return {gene: luck.choice(values) for gene, values in _GENES.items()}


def _troop(luck: Random) -> str:
    return f"{luck.choice(TROOPS)} -> {luck.choice(ORDERS)}"


def _changed(luck: Random, plan: Plan) -> Plan:
    mechs, troops = [dict(mech) for mech in plan["mechs"]], list(plan["troops"])
    for _change in range(luck.randint(1, 3)):
        kind, gene = luck.random(), luck.choice(list(_GENES))
        if kind < 0.55:
            luck.choice(mechs)[gene] = luck.choice(_GENES[gene])
        elif kind < 0.65:
            value = luck.choice(_GENES[gene])
            mechs = [mech | {gene: value} for mech in mechs]
        elif kind < 0.8:
            new = dict(luck.choice([_mech(luck), *mechs]))
            mechs = [*luck.sample(mechs, min(len(mechs), luck.randint(0, 2))), new]
        else:
            troops = [*troops, _troop(luck)][-2:] if luck.random() < 0.6 else troops[1:]
    return {"mechs": mechs, "troops": troops}


def _written(mech: Plan) -> dict[str, Any]:
    """With the doctrine that a player would give such a mech."""
    arms = {mech["right"], mech["left"]} - {None}
    attacks = ["fire"] * bool(arms - MODULE_OF.keys()) + ["shell"] * bool(arms & MODULE_OF.keys())
    goal = ["storm", "raid"] if mech["goal"] == "raid" else [mech["goal"]]
    habit = _HABITS.get(mech["habit"], [])
    rest = [*goal, *attacks] if mech["moves_first"] else [*attacks, *goal]
    lines = [line for line in (_GEAR_LINES.get(mech["gear"]), *habit, *rest, mech["idle"]) if line]
    doctrine = [line if "->" in line else f"always -> {line}" for line in lines[:6]]
    keys = ("frame", "legs", "faction", "right", "left", "fcs", "gear", "crew", "plates", "target")
    return {key: mech[key] for key in keys} | {"doctrine": doctrine}
