"""A re-verification's second opinion: stored results against the referee, under their own rules versions."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from random import Random

from django.utils.translation import gettext_noop

from engine.game import Referee
from engine.games import get_game
from engine.proof.differences import DAMAGE
from engine.season.dice import pairing_seed
from engine.season.state import load_rules
from engine.values import Json
from leagues.matches.models import Match, first_match_id
from leagues.proof.findings import TOO_LONG, Chunk, finding
from leagues.proof.models import Reverification

MATCHES_AT_ONCE = 1000
CHUNK_SECONDS = 0.25
"""A worker plays no batch meanwhile."""


@dataclass(frozen=True)
class _Referees:
    """What every chunk of one re-verification needs. `serials` are the matches to play, counted from 0."""

    serials: Sequence[int]
    seats: dict[int, int]
    referees: dict[int, Referee]
    """By generation."""
    dice: Json | None


def sample_of(stored: int, sample: int | None, seed: int | None) -> Sequence[int]:
    return range(stored) if sample is None else sorted(Random(seed).sample(range(stored), sample))


def check_results(job: Reverification) -> Chunk:
    shared, first_id = _referees_for(job, job.started_at), first_match_id(job.stage_id)
    ids = [first_id + serial for serial in shared.serials[job.position : job.position + MATCHES_AT_ONCE]]
    matches = Match.objects.filter(stage=job.stage_id)
    if ids and job.sample is None:
        matches = matches.filter(pk__range=(ids[0], ids[-1]))
    else:
        matches = matches.filter(pk__in=ids)
    columns = ("generation", "group", "round", "slot", "a", "b", "score_a", "score_b", "length")
    rows = {pk: row for pk, *row in matches.values_list("pk", *columns)}

    found, position, until = [], job.position, time.monotonic() + CHUNK_SECONDS
    for match_id in ids:
        if fault := _replay(shared, match_id, rows.get(match_id)):
            found.append(fault)
        position += 1
        if time.monotonic() >= until:
            break
    return Chunk(found, position, ends_step=position == job.total)


def _replay(shared: _Referees, match_id: int, row: Sequence[int] | None) -> Json | None:
    if row is None:
        return finding("match_missing", gettext_noop("Match %(match)s is missing."), match=match_id)
    generation, group, round, slot, a, b, *stored = row
    try:
        seed = pairing_seed(shared.dice, group, round, slot)
        result = shared.referees[generation](shared.seats[a], shared.seats[b], seed)
    except DAMAGE:
        message = gettext_noop("Match %(match)s names a sheet or a generation that cannot be read.")
        return finding("match_unreadable", message, match=match_id)
    if result is None:
        message = gettext_noop(
            "Match %(match)s sets off too many strikes for the referee, so it was not checked."
        )
        return finding(TOO_LONG, message, match=match_id)
    if list(result) != stored:
        message = gettext_noop("The referee gives match %(match)s another result.")
        return finding(
            "result_differs", message, match=match_id, stored=_named(stored), expected=_named(result)
        )
    return None


def _named(result: Sequence[int]) -> Json:
    return {"hp": list(result[:2]), "turns": result[2]}


@lru_cache(maxsize=4)
def _referees_for(job: Reverification, _started_at: datetime) -> _Referees:
    """The time is part of the key because a restored database can give another job the same id."""
    stage = job.stage
    places = dict(stage.places.values_list("pk", "sheet"))
    versions = dict(stage.generations.values_list("number", "rules_version"))
    referees = {}
    for version in set(versions.values()):
        game = get_game(stage.league.game, version)
        sheets = [game.load_sheet(sheet) for sheet in places.values()]
        referees[version] = game.second_opinion.referee(sheets, load_rules(game, stage.rules or {}))
    return _Referees(
        sample_of(job.stored, job.sample, job.seed),
        {place: seat for seat, place in enumerate(places)},
        {generation: referees[version] for generation, version in versions.items()},
        stage.dice,
    )
