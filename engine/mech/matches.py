"""Many pairings at once: their scores, and the wrecks that breakdowns are worked out from."""

from collections.abc import Sequence

import numpy as np

from engine.mech.pairings import play
from engine.mech.rules import Rules
from engine.mech.sheet import Squad
from engine.values import Integers, Played, Seeds, Tally, Wear


def needed(seed: str | None) -> str:
    if seed is None:
        raise ValueError("A mech pairing needs a seed.")
    return seed


def play_many(squads: Sequence[Squad], pairs: Integers, rules: Rules, seeds: Seeds) -> Played:
    """A pairing's wear is the times that each mech was wrecked."""
    seeds = () if seeds is None else seeds
    if len(pairs) != len(seeds):
        raise ValueError("Mech pairings need one seed each.")
    scores, lengths, wear = np.zeros((len(pairs), 2), np.int32), np.zeros(len(pairs), np.int32), []
    for row, ((a, b), seed) in enumerate(zip(pairs.tolist(), seeds, strict=True)):
        pairing = play(squads[a], squads[b], seed=seed, rules=rules, log=False)
        scores[row], lengths[row] = pairing.wins, pairing.length
        wear.append(pairing.wrecks)
    return scores, lengths, wear


def tally(
    squads: Sequence[Squad], pairs: Integers, rules: Rules, wear: Sequence[Wear]
) -> list[tuple[Tally, ...]]:
    """For each mech, the times it was wrecked and the games it played."""
    wrecks, games = [[0] * len(squad.mechs) for squad in squads], [0] * len(squads)
    for sides, wrecked in zip(pairs.tolist(), wear, strict=True):
        for side, counts in zip(sides, wrecked, strict=True):
            games[side] += rules.games
            wrecks[side] = [so_far + count for so_far, count in zip(wrecks[side], counts, strict=True)]
    return [
        tuple(Tally(str(number), count, played) for number, count in enumerate(counts, 1))
        for counts, played in zip(wrecks, games, strict=True)
    ]
