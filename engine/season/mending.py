"""Mending an organiser's mistakes: taking back the latest lock, and removing a stage that has not locked."""

from contextlib import nullcontext

import numpy as np

from engine.results import Results
from engine.season.lineup import mark_shared_owners
from engine.season.repairs import MatchesOf, Repair, repair
from engine.season.rulings import RecordedRulings, in_force
from engine.season.state import Matchday, Season, Stage, Void, default_name
from engine.stages import Plan


def rulings_in_the_way(plan: Plan, matchday: int, recorded_rulings: RecordedRulings) -> list[int]:
    """Return the numbers of those in force that rest on the matchday, and must be undone before its void."""
    return [
        number
        for number, (kind, details) in in_force(recorded_rulings).items()
        if matchday == 1 or (kind == "overrule" and plan.matchday_of(details["round"]) >= matchday)
    ]


def void_lock(season: Season, stage: Stage, reason: str, matches_of: MatchesOf) -> Repair | None:
    """Take back the season's latest lock, which is the stage's. Its matchday then waits to open again.

    Return the stage's table as it then stands, or None if it has had no other matchday.
    Every sheet stays sent for the matchday that it was sent for.
    """
    number, played = stage.last_locked, None if stage.last_locked == 1 else matches_of(stage)
    seated = {entry: stage.places[entry][-1] for entry in stage.places}
    terms = stage.rules or {}, stage.settings["plan_settings"], stage.matchdays[number].dice
    void = Void(number, reason, len(stage.versions), stage.stored, *terms, seated)
    stage.voids.append(void)
    for each in (stage, *season.later(stage)):
        if each.state == "open":
            _close(each)
    stage.matchdays[number] = Matchday(sent=stage.matchdays[number].sent)
    stage.state, stage.matchday = "waiting", number
    kept = {entry: [each for each in own if each.matchday < number] for entry, own in stage.places.items()}
    stage.places = {entry: own for entry, own in kept.items() if own}
    stage.seats = {entry: seat for entry, seat in stage.seats.items() if entry in stage.places}
    if played is None:
        _unlock(season, stage)
        return None
    last_round = void.first_round - 1
    stage.missed = [
        [entrant, first, min(last, last_round)]
        for entrant, first, last in stage.missed
        if entrant < len(stage.seats) and first <= last_round
    ]
    mark_shared_owners(season, stage)
    standing = without_voided(played, stage.before_replay, [void])
    return repair(season, stage, stage.versions[-1], standing, nullcontext)


def _close(stage: Stage) -> None:
    """It gets new dice when it opens again, and a new deadline unless that was given as a date."""
    stage.state, stage.today.dice = "waiting", None
    if stage.settings["duration"] or stage.settings.get("recurrence"):
        stage.settings["deadline"] = None


def _unlock(season: Season, stage: Stage) -> None:
    """The stage's settings can change again, and its next lock sees each entry's owner as it is then."""
    stage.rules, stage.settings["plan_settings"] = None, stage.chosen_plan
    stage.before_replay, stage.superseded, stage.disqualified = stage.stored, set(), set()
    stage.table, stage.tie_breaks, stage.origins_at_lock, stage.latecomers = {}, [], {}, set()
    for entry in season.entries.values():
        del entry.former_owners[stage.number - 1 :]


def without_voided(played: Results, first: int, voids: list[Void]) -> Results:
    """Return a run of a stage's matches, from the one numbered `first`, with the voided ones blank."""
    for void in voids:
        if void.stored > first:
            played = played.blanking(void.covers(first + np.arange(len(played)), played.pairs.round))
    return played


def remove_stage(season: Season, stage: Stage) -> None:
    """Later stages move up. A sheet's receipt names a stage's number, so it passes to whichever has that."""
    season.stages.remove(stage)
    for later in season.stages[stage.number - 1 :]:
        if later.settings["name"] == default_name(later.number):
            later.settings["name"] = default_name(later.number - 1)
        later.number -= 1
    season.unplaced[stage.number] = season.unplaced.get(stage.number, {}) | stage.today.sent
    _hand_on_sheets(season, stage.number)


def add_stage(season: Season, stage: Stage) -> None:
    season.stages.append(stage)
    _hand_on_sheets(season, stage.number)


def _hand_on_sheets(season: Season, number: int) -> None:
    if number <= len(season.stages):
        season.stage(number).today.sent = season.unplaced.pop(number, {})
