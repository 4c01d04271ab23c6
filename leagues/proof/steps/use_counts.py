"""Stored use counts against the referee's own count over the stored matches."""

from copy import copy
from typing import Any

import numpy as np

from engine.game import Json
from engine.seeds import pairing_seeds
from leagues.matches.models import SUPERSEDED, Match, first_match_id
from leagues.matches.store import read_matches
from leagues.proof.models import Reverification
from leagues.proof.steps.findings import Chunk, finding
from leagues.seasons.models import UseCount


def check_use_counts(job: Reverification) -> Chunk:
    """A count is the highest that any generation gave, so it lies between two bounds.

    It is at least that of the first generation and of the present one, and at most that of every match ever
    played. The bounds are equal until a ruling supersedes a match. With dice, both are the present count.
    """
    stage, game, rules = job.stage, job.stage.game, job.stage.rules_in_force()
    places = list(stage.places.order_by("pk"))
    sheets = [game.load_sheet(place.sheet) for place in places]
    unreplayed = copy(stage)
    unreplayed.before_replay = 0
    played = read_matches(unreplayed, np.array([place.pk for place in places]))

    def counts(rows: Any) -> dict[tuple[int, str], list[int]]:
        seeds = pairing_seeds(stage.dice, played.pairs, rows)
        tallies = game.referee_tally(sheets, played.pairs.sides[rows], played.lengths[rows], rules, seeds)
        return {
            (place.pk, tally.label): [tally.firings, tally.matches]
            for place, skills in zip(places, tallies, strict=True)
            for tally in skills
        }

    if stage.generation == 1:
        most = at_first = at_present = counts(slice(None))
    else:
        first_id = first_match_id(stage.pk)
        stands = np.arange(len(played)) >= stage.before_replay
        fallen = stage.verdicts.filter(reason=SUPERSEDED).values_list("match", flat=True)
        stands[[match - first_id for match in fallen]] = False
        original = Match.objects.filter(pk__range=(first_id, first_id + len(played)), generation=1).count()
        at_present = counts(stands)
        if game.has_dice:
            seated = {place.pk for place in places if place.seed}
            most = at_first = {key: count for key, count in at_present.items() if key[0] in seated}
        else:
            most, at_first = counts(slice(None)), counts(slice(original))

    rows = UseCount.objects.filter(place__stage=stage).values_list("place", "label", "firings", "matches")
    stored = {(place, label): [firings, matches] for place, label, firings, matches in rows}
    by_id, found = {place.pk: place for place in places}, []
    for key in most | stored:
        least = (
            [max(both) for both in zip(at_first[key], at_present[key], strict=True)] if key in most else []
        )
        now = stored.get(key)
        if not (now and least and all(a <= b <= c for a, b, c in zip(least, now, most[key], strict=True))):
            place = by_id[key[0]]
            found.append(
                finding(
                    "use_count_differs",
                    entry=place.entry_id,
                    name=place.name,
                    label=key[1],
                    stored=_named(now),
                    expected={"least": _named(least), "most": _named(most.get(key))},
                )
            )
    return Chunk.whole(found)


def _named(count: list[int] | None) -> Json | None:
    return {"firings": count[0], "matches": count[1]} if count else None
