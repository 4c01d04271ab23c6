"""A tiny battle with loaded dice, for testing one rule."""

from dataclasses import replace

from engine.mech import Rules, read_sheet
from engine.mech.battle import Battle
from engine.mech.board import DECK
from engine.mech.builds import build_squad
from engine.mech.recording import Recorder
from engine.mech.referee import activate

RULES = Rules(budget=500)


def card(terrain="plain", rank=10):
    return next(each for each in DECK if (each.terrain, each.rank) == (terrain, rank))


def unit(*doctrine, at=6, frame="medium", legs="tracks", **parts):
    """By default its evasion is 2. A line with no condition is `always`."""
    lines = [line if "->" in line else f"always -> {line}" for line in doctrine or ["support"]]
    return at, {"frame": frame, "legs": legs, "doctrine": lines, **parts}


class LoadedDice:
    """Rolls what it holds, and then 1s."""

    def __init__(self, dice):
        self.left = list(dice)

    def __iter__(self):
        return self

    def __next__(self):
        return self.left.pop(0) if self.left else 1


class Stage:
    """`a` and `b` are each side's first mech; `broken` is of side A."""

    def __init__(self, ours, theirs=None, *, dice=(), cards=None, broken=()):
        board = tuple((cards or {}).get(area, card()) for area in range(13))
        self.log = Recorder()
        self.battle = Battle(board, LoadedDice(dice), self.log)
        for side, units in enumerate((ours, theirs or unit())):
            areas, mechs = zip(*(units if isinstance(units, list) else [units]), strict=True)
            squad = replace(
                read_sheet({"name": "S", "mechs": list(mechs)}, RULES), broken=() if side else broken
            )
            for area, build in zip(areas, build_squad(squad, RULES), strict=True):
                self.battle.enter(build, side, area)
        self.log.dealt(self.battle.board, self.battle.sides[0], 0, self.battle.sides)
        self.ours, self.theirs = (side.mechs for side in self.battle.sides)
        self.a, self.b = self.ours[0], self.theirs[0]

    def act(self, mech=None):
        """The events of one activation."""
        start = len(self.log.events) + 1
        activate(self.battle, mech or self.a)
        return self.log.events[start:]

    def actions(self, mech=None):
        return [event.action for event in self.act(mech) if hasattr(event, "action")]
