"""Many pairings at once: their scores, and the wrecks that breakdowns are worked out from."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.game import Integers, Seeds, Tally
from engine.mech.pairings import ByMech, Pairing, play
from engine.mech.rules import Rules
from engine.mech.sheet import Squad


class Field(tuple[Squad, ...]):
    """Squads that remember the wrecks in each pairing played, so that a tally need not play it again."""

    rules: Rules
    wrecks: dict[tuple[int, int, str], ByMech]

    @classmethod
    def of(cls, squads: Sequence[Squad], rules: Rules) -> "Field":
        if isinstance(squads, Field) and squads.rules == rules:
            return squads
        field = cls(squads)
        field.rules, field.wrecks = rules, {}
        return field

    def play(self, a: int, b: int, seed: str) -> Pairing:
        pairing = play(self[a], self[b], seed=seed, rules=self.rules, log=False)
        self.wrecks[a, b, seed] = pairing.wrecks
        return pairing


def needed(seed: str | None) -> str:
    if seed is None:
        raise ValueError("A mech pairing needs a seed.")
    return seed


def _seeded(pairs: Integers, seeds: Seeds) -> Iterator[tuple[int, int, str]]:
    if len(pairs) != (0 if seeds is None else len(seeds)):
        raise ValueError("Mech pairings need one seed each.")
    return ((a, b, seed) for (a, b), seed in zip(pairs.tolist(), () if seeds is None else seeds, strict=True))


def play_many(
    squads: Sequence[Squad], pairs: Integers, rules: Rules, seeds: Seeds
) -> tuple[Integers, Integers]:
    field = Field.of(squads, rules)
    scores, lengths = np.zeros((len(pairs), 2), np.int32), np.zeros(len(pairs), np.int32)
    for row, key in enumerate(_seeded(pairs, seeds)):
        pairing = field.play(*key)
        scores[row], lengths[row] = pairing.wins, pairing.length
    return scores, lengths


def tally(squads: Sequence[Squad], pairs: Integers, rules: Rules, seeds: Seeds) -> list[tuple[Tally, ...]]:
    """For each mech, the times it was wrecked and the games it played."""
    field = Field.of(squads, rules)
    wrecks, games = [[0] * len(squad.mechs) for squad in field], [0] * len(field)
    for key in _seeded(pairs, seeds):
        for place, counts in zip(key[:2], field.wrecks.get(key) or field.play(*key).wrecks, strict=True):
            games[place] += rules.games
            for index, count in enumerate(counts):
                wrecks[place][index] += count
    return [
        tuple(Tally(str(number), count, played) for number, count in enumerate(counts, 1))
        for counts, played in zip(wrecks, games, strict=True)
    ]
