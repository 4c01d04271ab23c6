"""The organiser's rulings that are in force in one stage."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

Penalty = Literal["forfeit", "strike"]
MatchKey = tuple[int, int, int, frozenset[int]]


def match_key(group: int, round: int, slot: int, a: int, b: int) -> MatchKey:
    """With the entrants in its key, a ruling lapses when its match is superseded, and revives with it."""
    return group, round, slot, frozenset((a, b))


@dataclass(frozen=True, slots=True)
class Rulings:
    """`overruled` gives a match's winner, or None for a draw. `tie_breaks` are oldest first."""

    disqualified: Mapping[int, Penalty] = field(default_factory=dict)
    overruled: Mapping[MatchKey, int | None] = field(default_factory=dict)
    tie_breaks: Sequence[Sequence[int]] = ()

    def __post_init__(self) -> None:
        if not set(self.disqualified.values()) <= {"forfeit", "strike"}:
            raise ValueError("A disqualified entrant's matches are forfeited or struck.")
        if any(winner is not None and winner not in key[3] for key, winner in self.overruled.items()):
            raise ValueError("An overruled match is won by one of its two entrants, or drawn.")


def break_tie(tied: Sequence[int], tie_breaks: Iterable[Sequence[int]]) -> tuple[list[int], bool]:
    """The tied entrants in their ruled order, and whether that breaks the tie.

    A ruling says nothing of those it does not name. So one that names only some of them orders those among
    their own places, and leaves the tie standing.
    """
    order, members = list(tied), set(tied)
    for ruled in tie_breaks:
        named = dict.fromkeys(entrant for entrant in ruled if entrant in members)
        in_turn = iter(named)
        order = [next(in_turn) if entrant in named else entrant for entrant in order]
        if len(named) == len(order) > 1:
            return order, True
    return order, False
