"""Sheets as the lock of a coming stage would line them up, so that the lab plays what the stage will."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

from engine.game import Game
from engine.lab_tools import Holding
from engine.season.lineup import sheet_to_play
from engine.text.remarks import InputError
from engine.values import Appearance, Growth, Levels, RulesT, SheetT


@dataclass(frozen=True)
class Forecast(Generic[RulesT, SheetT]):
    """`rules` are the stage's. Each `history` is the finished stages of the entry whose sheet it is."""

    game: Game[RulesT, SheetT]
    rules: RulesT
    growth: Growth

    def own(self, sheet: SheetT, history: Sequence[Appearance[RulesT, SheetT]]) -> SheetT:
        """With automatic levels, or broken parts. Raises `IllegalError` if the entry may not play it."""
        return sheet_to_play(self.game, sheet, history, self.rules, self.growth)

    def rival(self, sheet: SheetT, history: Sequence[Appearance[RulesT, SheetT]]) -> SheetT:
        """The same, but a sheet that its owner will have to mend is left as it is, for want of better."""
        try:
            return self.own(sheet, history)
        except InputError:
            return sheet

    def holding(self, sheet: SheetT, history: Sequence[Appearance[RulesT, SheetT]]) -> Holding[SheetT]:
        """Holds a search to builds that the entry may send in place of `sheet`, and that play as they are."""
        unlocked = {each.label: each.unlocked_level for each in self.game.usage(sheet, history, self.growth)}
        return Holding(self.own(sheet, history), unlocked, self.growth.levels == Levels.AUTOMATIC)
