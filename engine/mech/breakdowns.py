"""Breakdown and repair between stages."""

from dataclasses import dataclass

from engine.mech.dice import DiceStream
from engine.mech.rules import ORIGINAL, Rules
from engine.mech.sheet import Broken, Part, Squad
from engine.values import Appearance

ENTRIES_PER_FAULT = 6
REPAIR_DICE = 3
REPAIR_SUCCESS = 4
MARKED_FIX_COST = 1


@dataclass(frozen=True, slots=True)
class Breakdown:
    """`mech` counts from 0. `cost` is the price of the fix, whether or not it could be paid."""

    mech: int
    slot: str
    part: Part
    cost: int
    fixed: bool


@dataclass(frozen=True, slots=True)
class Report:
    """All the working. `draws` are positions in `entries`; `purse` is the unspent budget before any fix."""

    entries: Broken
    wrecks: int
    games: int
    wear_faults: int
    wreck_faults: int
    dice: tuple[int, ...]
    successes: int
    draws: tuple[int, ...]
    purse: int
    breakdowns: tuple[Breakdown, ...]

    @property
    def faults(self) -> int:
        return self.wear_faults + self.wreck_faults

    @property
    def broken(self) -> Broken:
        """What stays broken for the next stage, in the order drawn."""
        return tuple((each.mech, each.slot) for each in self.breakdowns if not each.fixed)


def list_parts(squad: Squad) -> Broken:
    """Marked parts once, bulk parts twice."""
    return tuple(
        (index, slot)
        for index, mech in enumerate(squad.mechs)
        for slot, part in mech.parts()
        for _copy in range(1 if part.marked else 2)
    )


def roll_breakdowns(
    squad: Squad, *, seed: str, entry: int, wrecks: int, games: int, rules: Rules = ORIGINAL
) -> Report:
    """Whatever was broken before has cleared, so `squad.broken` plays no part."""
    stream, entries = DiceStream(seed, f"repair:{entry}"), list_parts(squad)
    wear_faults, wreck_faults = len(entries) // ENTRIES_PER_FAULT, wrecks // games if games else 0
    dice = tuple(stream.roll(REPAIR_DICE))
    successes = sum(die >= REPAIR_SUCCESS for die in dice)
    remaining = wear_faults + wreck_faults - successes if entries else 0
    draws = tuple(stream.draw(len(entries)) for _fault in range(remaining))
    purse = max(0, rules.budget - squad.cost(rules))
    breakdowns = _fix(squad, tuple(dict.fromkeys(entries[draw] for draw in draws)), purse, rules)
    return Report(
        entries, wrecks, games, wear_faults, wreck_faults, dice, successes, draws, purse, breakdowns
    )


def _fix(squad: Squad, drawn: Broken, purse: int, rules: Rules) -> tuple[Breakdown, ...]:
    breakdowns = []
    for index, slot in drawn:
        part: Part = getattr(squad.mechs[index], slot)
        cost = MARKED_FIX_COST if part.marked else int(rules.item(part.name).cost)
        if fixed := cost <= purse:
            purse -= cost
        breakdowns.append(Breakdown(index, slot, part, cost, fixed))
    return tuple(breakdowns)


def report_after(stage: Appearance[Rules, Squad]) -> Report:
    """Under that stage's own rules, so that a published report never changes with a later stage's."""
    if stage.seed is None:
        raise ValueError("Breakdowns need the finished stage's seed.")
    return roll_breakdowns(
        stage.sheet,
        seed=stage.seed,
        entry=stage.entry_number,
        wrecks=sum(tally.firings for tally in stage.tallies),
        games=max((tally.matches for tally in stage.tallies), default=0),
        rules=stage.rules,
    )
