"""Flip-Flop's lab as a league sees it. Each tool is imported on first use, since most processes use none."""

from collections.abc import Sequence

from engine.duel.rules import Rules
from engine.duel.sheet import Sheet
from engine.game import Json
from engine.lab import BALANCE_MATCHES, COUNTER_MATCHES, Build, Holding, Progress


class DuelLab:
    """Implements `engine.lab.Lab[Rules, Sheet]`."""

    def field(self, rules: Rules) -> list[Sheet]:
        from engine.duel.lab.field import field

        return field(rules)

    def counter(
        self,
        opponents: Sequence[Sheet],
        rules: Rules,
        *,
        seed: int = 0,
        matches: int = COUNTER_MATCHES,
        count: int = 5,
        max_level: int = 1,
        holding: Holding[Sheet] | None = None,
        progress: Progress | None = None,
    ) -> list[Build[Sheet]]:
        from engine.duel.lab.counter import counter

        return counter(
            opponents,
            rules,
            seed=seed,
            matches=matches,
            count=count,
            max_level=max_level,
            holding=holding,
            progress=progress,
        )

    def balance(
        self,
        rules: Rules,
        *,
        seed: int = 0,
        matches: int = BALANCE_MATCHES,
        max_level: int = 1,
        progress: Progress | None = None,
    ) -> Json:
        from engine.duel.lab.balance import balance

        return balance(rules, seed=seed, matches=matches, max_level=max_level, progress=progress)
