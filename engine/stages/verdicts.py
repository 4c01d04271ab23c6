"""Who won each match and whether it counts, where that is not simply the higher score."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from engine.results import Results
from engine.stages.field import Field
from engine.stages.rulings import Rulings, match_key
from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop
from engine.values import Integers

Flags = NDArray[np.bool_]

SUPERSEDED = "superseded"
"""Stored in place of a `Reason`, beside a match that no longer stands."""
VOIDED = "voided"
"""Shown in place of that, if the match's lock was taken back."""


class Reason(StrEnum):
    SAME_OWNER = "same_owner"
    ABSENT = "absent"
    OVERRULED = "overruled"
    BETTER_SEED = "better_seed"
    RULED_DRAW = "ruled_draw"
    FORFEIT = "forfeit"
    STRUCK = "struck"

    @property
    def is_forfeit(self) -> bool:
        """The scores of such a match count for nothing."""
        return self in (Reason.ABSENT, Reason.FORFEIT)

    @property
    def sentence(self) -> str:
        return _(_SENTENCES[self])


_SENTENCES = {
    Reason.SAME_OWNER: gettext_noop("Both entries have one owner, so the match scores nothing."),
    Reason.ABSENT: gettext_noop("An entry that sits a matchday out forfeits the match."),
    Reason.OVERRULED: gettext_noop("An organiser overruled the result."),
    Reason.BETTER_SEED: gettext_noop("The match was drawn, so the better seed wins it."),
    Reason.RULED_DRAW: gettext_noop("An organiser ruled the match drawn, so the better seed wins it."),
    Reason.FORFEIT: gettext_noop("A disqualified entry forfeits the match."),
    Reason.STRUCK: gettext_noop("An entry was disqualified, and the match counts for nobody."),
}
_REASONS = dict(enumerate(Reason, start=1))
_CODES = {reason: code for code, reason in _REASONS.items()}


@dataclass(frozen=True, slots=True)
class Verdict:
    """`reason` is what settled the winner, or `same_owner` where the scores did."""

    winner: int | None
    counts: bool
    reason: Reason


@dataclass(frozen=True, slots=True)
class MatchOutcomes:
    """For every stored match: +1, 0 or -1 for its first side, whether it counts, and a reason's code or 0."""

    outcomes: NDArray[np.int8]
    counts: Flags
    reasons: NDArray[np.int8]

    def reason(self, row: int) -> Reason | None:
        return _REASONS.get(int(self.reasons[row]))

    def forfeited(self) -> Flags:
        return np.asarray((self.reasons == _CODES[Reason.FORFEIT]) | (self.reasons == _CODES[Reason.ABSENT]))


def judge(field: Field, played: Results, rulings: Rulings, *, knockout: bool) -> MatchOutcomes:
    """Each step below overrides those before it."""
    a, b = played.pairs.sides.T
    for_a, for_b = played.scores.T
    outcomes = (for_a > for_b).astype(np.int8) - (for_a < for_b)
    counts = ~_same_owner(field, a, b)
    reasons = (~counts).astype(np.int8) * np.int8(_CODES[Reason.SAME_OWNER])

    between_rivals = counts
    if field.missed:
        away_a, away_b = (field.are_absent(side, played.pairs.round) for side in (a, b))
        away = away_a | away_b
        outcomes[away] = (away_b.astype(np.int8) - away_a)[away]
        reasons[away & counts] = _CODES[Reason.ABSENT]
        counts = counts & ~(away_a & away_b)

    for row, winner in _overruled(field, played, rulings, knockout):
        outcomes[row] = 0 if winner is None else 1 if winner == a[row] else -1
        counts[row] = between_rivals[row]
        reasons[row] = _CODES[Reason.OVERRULED]

    if knockout:
        drawn = outcomes == 0
        outcomes[drawn] = np.where(a[drawn] < b[drawn], 1, -1)
        ruled = reasons[drawn] == _CODES[Reason.OVERRULED]
        reasons[drawn] = np.where(ruled, _CODES[Reason.RULED_DRAW], _CODES[Reason.BETTER_SEED])

    if rulings.disqualified:
        out, struck = np.zeros((2, field.size), dtype=np.bool_)
        for entrant, penalty in rulings.disqualified.items():
            out[entrant], struck[entrant] = True, penalty == "strike"
        rows = np.flatnonzero(out[a] | out[b])
        a, b = a[rows], b[rows]
        void = struck[a] | struck[b]
        outcomes[rows] = (out[b].astype(np.int8) - out[a]) * (knockout | ~void)
        counts[rows] &= ~void & (out[a] != out[b])
        reasons[rows] = np.where(void, _CODES[Reason.STRUCK], _CODES[Reason.FORFEIT])
        if field.missed and not knockout:  # Nobody wins by forfeit a match that both sat out.
            outcomes[away_a & away_b & ~counts] = 0
    return MatchOutcomes(outcomes, counts, reasons)


def _same_owner(field: Field, a: Integers, b: Integers) -> Flags:
    # Small labels, and a different one for each ownerless entrant, keep millions of matches cheap.
    labels = np.unique(field.owners, return_inverse=True)[1].astype(np.int32)
    labels[field.owners == 0] = -1 - np.flatnonzero(field.owners == 0)
    if len(np.unique(labels)) == field.size:
        return np.zeros(len(a), dtype=np.bool_)
    return np.asarray(labels[a] == labels[b])


def _overruled(
    field: Field, played: Results, rulings: Rulings, knockout: bool
) -> Iterator[tuple[int, int | None]]:
    """Outside a bracket two entrants meet once, so a ruling follows them if a replay moves their match."""
    if not rulings.overruled:
        return
    named = np.isin(np.arange(field.size), [entrant for key in rulings.overruled for entrant in key[3]])
    rows = np.flatnonzero(named[played.pairs.sides[:, 0]] & named[played.pairs.sides[:, 1]])
    winners = {key if knockout else key[3]: winner for key, winner in rulings.overruled.items()}
    for row, columns in zip(rows.tolist(), played.pairs[rows].table().tolist(), strict=True):
        key = match_key(*columns) if knockout else frozenset(columns[3:])
        if key in winners:
            yield row, winners[key]


class Verdicts(Mapping[int, Verdict]):
    """By row of the stored matches. Kept as arrays, since one owner's entries can play millions."""

    def __init__(self, played: Results, judged: MatchOutcomes, stands: Flags) -> None:
        self._rows = np.flatnonzero((judged.reasons != 0) & stands)
        outcomes, sides = judged.outcomes[self._rows], played.pairs.sides[self._rows]
        self._winners = np.select([outcomes > 0, outcomes < 0], [sides[:, 0], sides[:, 1]], -1)
        self._counts, self._reasons = judged.counts[self._rows], judged.reasons[self._rows]

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[int]:
        return iter(self._rows.tolist())

    def __getitem__(self, row: int) -> Verdict:
        index = self._rows.searchsorted(row)
        if index == len(self._rows) or self._rows[index] != row:
            raise KeyError(row)
        winner, reason = int(self._winners[index]), _REASONS[int(self._reasons[index])]
        return Verdict(None if winner < 0 else winner, bool(self._counts[index]), reason)
