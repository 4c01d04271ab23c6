"""A stage's rulings as they were recorded, and what they come to.

A recorded ruling is a kind and its details. It names entries by id, so that it outlasts a change of seeds.
"""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from engine.stages.rulings import MatchKey, Rulings, match_key
from engine.values import Json

RecordedRulings = Sequence[tuple[str, Json]]
"""Oldest first; a ruling's number is its place here, from 1."""


class Scope(StrEnum):
    """How far a disqualification reaches."""

    LEAGUE = "league"
    STAGE = "stage"


class RulingNumber(NamedTuple):
    stage: int
    number: int


def in_force(recorded_rulings: RecordedRulings) -> dict[int, tuple[str, Json]]:
    """By number: neither undone, nor themselves an undoing."""
    undone = {details["undoes"] for kind, details in recorded_rulings if kind == "undo"}
    return {
        n: ruling
        for n, ruling in enumerate(recorded_rulings, start=1)
        if ruling[0] != "undo" and n not in undone
    }


def disqualified(recorded_rulings: RecordedRulings) -> set[int]:
    """The entries, whether or not a replay has since left them out of the lineup."""
    return {details["entry"] for kind, details in in_force(recorded_rulings).values() if kind == "disqualify"}


def scope_of(disqualification: Json) -> Scope:
    """From its details. One that was recorded with no scope reaches only its own stage."""
    return Scope(disqualification.get("scope", Scope.STAGE))


def disqualified_from_league(stages: Mapping[int, RecordedRulings]) -> dict[int, RulingNumber]:
    """By entry, the first ruling in force that puts it out of the league. `stages` go by number."""
    found: dict[int, RulingNumber] = {}
    for stage, recorded_rulings in sorted(stages.items()):
        for number, (kind, details) in in_force(recorded_rulings).items():
            if kind == "disqualify" and scope_of(details) is Scope.LEAGUE:
                found.setdefault(details["entry"], RulingNumber(stage, number))
    return found


def rulings_for(recorded_rulings: RecordedRulings, entries: Sequence[int]) -> Rulings:
    """For a lineup of `entries`, in seed order. Of two rulings on one thing, the later holds."""
    seat = {entry: index for index, entry in enumerate(entries)}
    overruled: dict[MatchKey, int | None] = {}
    disqualified, tie_breaks = {}, []
    for kind, details in in_force(recorded_rulings).values():
        if kind == "disqualify" and details["entry"] in seat:
            disqualified[seat[details["entry"]]] = details["penalty"]
        elif kind == "overrule" and seat.keys() >= set(details["entries"]):
            a, b = (seat[entry] for entry in details["entries"])
            key = match_key(details["group"], details["round"], details["slot"], a, b)
            overruled.pop(key, None)  # So that they stay oldest first.
            overruled[key] = seat.get(details["winner"])
        elif kind == "break_tie":
            tie_breaks.append([seat[entry] for entry in details["entries"] if entry in seat])
    return Rulings(disqualified, overruled, tie_breaks)


def rules_version(recorded_rulings: RecordedRulings, at_lock: int) -> int:
    replays = [
        details["rules_version"] for kind, details in in_force(recorded_rulings).values() if kind == "replay"
    ]
    return int(replays[-1]) if replays else at_lock
