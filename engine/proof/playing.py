"""Playing one generation of a stage again, and holding what the bundle stores to it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import asdict
from itertools import zip_longest
from typing import Any

import numpy as np

from engine.game import Integers, Json
from engine.i18n import gettext as _
from engine.playing import Ending, Lineup, work_out
from engine.proof.findings import Mismatch, require_same, show
from engine.proof.league import League, Place, Stage
from engine.proof.writing import MATCH_COLUMNS, ROWS_AT_ONCE, match_rows, written
from engine.results import Results
from engine.stages import join_results
from engine.stages.recorded_rulings import disqualified

Announce = Callable[[], AbstractContextManager[object]]


def play_generation(
    league: League, stage: Stage, stored: Json, announce: Announce
) -> tuple[int, Ending[Place]]:
    """Play what the lineup and rulings call for, beyond `stage.played`. Returns how many, and the ending."""
    game, plan, places = league.game(stage.versions[-1]), stage.plan, stage.lineup
    is_last = len(stage.versions) == len(stored["rules_versions"])
    check_places(stage, stored, seats=is_last)
    game.warm_up(plan.total(len(places)), announce)
    lineup = Lineup(game, stage.rules or {}, plan, stage.dice, places)
    fresh = lineup.play_out(stage.played, stage.recorded_rulings)
    _check_matches(stage, stored["matches"], fresh)

    stage.played = join_results([stage.played, fresh])
    ending = work_out(lineup, stage.played, stage.recorded_rulings)
    stage.table, stage.tie_breaks = ending.table, ending.tie_breaks
    stage.stands, stage.use_counts = ending.conclusion.stands, ending.use_counts(stage.use_counts)
    out = disqualified(stage.recorded_rulings)
    for entry, place in stage.places.items():
        place.disqualified = entry in out
    if is_last:  # Only the last generation's tables are stored.
        _check_ending(stage, stored, ending)
    return len(fresh), ending


def ending_of(league: League, stage: Stage) -> Ending[Place]:
    """What a finished stage comes to as it stands."""
    lineup = Lineup(league.game(stage.versions[-1]), stage.rules or {}, stage.plan, stage.dice, stage.lineup)
    return work_out(lineup, stage.played, stage.recorded_rulings)


def check_places(stage: Stage, stored: Json, *, seats: bool) -> None:
    """A place's sheet never changes, but a replay can change its seat."""
    found = {place["entry"]: place for place in stored["lineup"]}
    fixed = ["name", "receipt", "carried_over", "sheet"]
    keys = [*fixed, "seed", "group", "origin", "shared_owner"] if seats else fixed
    for entry, place in stage.places.items():
        where = _("%(stage)s, lineup, %(name)s") % {"stage": stage.title, "name": place.name}
        if entry not in found:
            raise Mismatch("lineup", where, _("it was due to play, but the bundle leaves it out."))
        for key in keys:
            code = "sheet" if key == "sheet" else "lineup"
            require_same(code, f"{where}, {key}", found[entry][key], getattr(place, key))


def _check_matches(stage: Stage, stored: list[Any], fresh: Results) -> None:
    first, entries = stage.before_replay + len(stage.played), np.array([p.entry_id for p in stage.lineup])
    for start in range(0, len(fresh), ROWS_AT_ONCE):
        some = slice(start, start + ROWS_AT_ONCE)
        pairs = fresh.pairs[some]
        generation: Integers = np.full(len(pairs), len(stage.versions))
        columns = [generation, pairs.group, pairs.round, pairs.slot, entries[pairs.sides]]
        replayed = match_rows(np.column_stack([*columns, fresh.scores[some], fresh.lengths[some]]))
        found = stored[first + start : first + start + len(replayed)]
        if found != replayed:
            for number, (row, due) in enumerate(zip_longest(found, replayed), start=first + start + 1):
                if row != due:
                    raise _match_differs(stage, number, row, due)


def _match_differs(stage: Stage, number: int, row: Any, due: list[Any]) -> Mismatch:
    names, values = stage.names, dict(zip(MATCH_COLUMNS, due, strict=True))
    where = _("%(stage)s, match %(number)d (group %(group)d, round %(round)d, %(a)s v %(b)s)")
    where %= values | {"stage": stage.title, "number": number, "a": names[due[4]], "b": names[due[5]]}
    if not isinstance(row, list) or len(row) != len(due):
        return Mismatch("pairing", where, _("the bundle has %(row)s in its place.") % {"row": show(row)})
    if row[:6] != due[:6]:
        message = _(
            "the bundle has %(a)s v %(b)s in its place (generation %(generation)s, group %(group)s, "
            "round %(round)s, slot %(slot)s)."
        )
        sides = {"a": names.get(row[4], row[4]), "b": names.get(row[5], row[5])}
        return Mismatch("pairing", where, message % (dict(zip(MATCH_COLUMNS, row, strict=True)) | sides))
    result = _("%(a)s to %(b)s after %(length)s turns")
    stored, replayed = (result % {"a": show(r[6]), "b": show(r[7]), "length": show(r[8])} for r in (row, due))
    message = _("the bundle has %(stored)s, but playing it again gives %(replayed)s.")
    return Mismatch("result", where, message % {"stored": stored, "replayed": replayed})


def _check_ending(stage: Stage, stored: Json, ending: Ending[Place]) -> None:
    derived = {
        "verdicts": [
            {
                "match": stage.before_replay + row + 1,
                "winner": won and won.entry_id,
                "counts": counts,
                "reason": why,
            }
            for row, won, counts, why in sorted(ending.verdicts())
        ],
        "passes": [asdict(each) for each in ending.conclusion.passes],
        "use_counts": [
            {"entry": entry, **asdict(tally)}
            for entry, tallies in sorted(stage.use_counts.items())
            for tally in sorted(tallies, key=lambda tally: tally.label)
        ],
        "standings": [{"entry": entry, **written(row)} for entry, row in stage.table.items()],
    }
    for key, rows in derived.items():
        require_same(key, f"{stage.title}, {key}", stored[key], rows, stage.names)
