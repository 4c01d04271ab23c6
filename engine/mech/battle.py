"""One game in progress: its map, its two sides, its dice and its log."""

from collections.abc import Iterator

from engine.mech.board import Board
from engine.mech.fighters import Build, Fighter, Side
from engine.mech.recording import Recorder


class Battle:
    """`filled` is how much of each area's capacity is taken. `log` is None when nobody is watching."""

    __slots__ = ("board", "dice", "filled", "log", "sides")

    def __init__(self, board: Board, dice: Iterator[int], log: Recorder | None) -> None:
        self.board, self.dice, self.log = board, dice, log
        self.sides = Side(), Side()
        self.filled = [0] * len(board)

    def enter(self, build: Build, side: int, area: int) -> None:
        mech = Fighter(build, self.sides[side], self.sides[1 - side], area)
        mech.side.mechs.append(mech)
        mech.side.survivors.append(mech)
        self.filled[area] += build.fills
