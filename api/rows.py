"""The lists that can be long, read as plain rows. Making their models would take most of a page's time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce

from api.serializers.base import plain_number
from engine.season.dice import pairing_seed
from engine.stages import StageRow
from engine.stages.verdicts import VOIDED
from engine.values import Json
from leagues.matches.models import SUPERSEDED, Match, Verdict, current_ids, first_match_id, winner_of
from leagues.seasons.models import Stage, Standing
from leagues.seasons.selectors.tables import vacancies, zones_of

_MATCH = ("pk", "stage", "generation", "group", "round", "slot", "a", "b", "score_a", "score_b", "length")
_BESIDE_A_MATCH = ("a__name", "b__name", "verdict__reason", "verdict__counts", "verdict__winner")


def match_rows(matches: QuerySet[Match]) -> QuerySet[Any, Any]:
    """With their annotations, by which they may be paged."""
    rows: QuerySet[Any, Any] = matches.prefetch_related(None)
    return rows.values(*_MATCH, *_BESIDE_A_MATCH, *matches.query.annotations)


def show_matches(rows: Iterable[Json], stages: Sequence[Stage]) -> Iterator[Json]:
    """As `MatchOut` describes them."""
    facts = {stage.pk: (stage, current_ids(stage).start) for stage in stages}
    entrants_of = cache(_entrants_of)
    for row in rows:
        stage, first_current = facts[row["stage"]]
        where = row["group"], row["round"], row["slot"]
        terms = stage.terms_of(row["pk"] - first_match_id(stage.pk), row["round"])
        name = terms.plan.match_name(entrants_of(stage, row["generation"]), *where)
        reason = SUPERSEDED if row["pk"] < first_current else row["verdict__reason"]
        reason = VOIDED if terms.void else reason
        won = winner_of(row["a"], row["b"], row["score_a"], row["score_b"], reason, row["verdict__winner"])
        yield {
            "id": row["pk"],
            "stage": stage.number,
            "matchday": terms.matchday,
            "generation": row["generation"],
            "group": row["group"],
            "round": row["round"],
            "slot": row["slot"],
            "code": name.code,
            "title": name.title,
            "a": row["a__name"],
            "b": row["b__name"],
            "winner": won and row["a__name" if won == row["a"] else "b__name"],
            "hp": [row["score_a"], row["score_b"]],
            "turns": row["length"],
            "seed": pairing_seed(terms.dice, *where),
            "verdict": _verdict(row, reason) if reason else None,
        }


def _entrants_of(stage: Stage, generation: int) -> int:
    is_present = stage.is_locked and generation == stage.generation
    return stage.entrants if is_present else stage.generations.get(number=generation).entrants


def show_match(match: Match) -> Json:
    [shown] = show_matches(match_rows(Match.objects.filter(pk=match.pk)), [match.stage])
    return shown | {"league": match.stage.league.slug, "rules_version": match.played_in.rules_version}


def _verdict(row: Json, reason: str) -> Json:
    counts = reason not in (SUPERSEDED, VOIDED) and row["verdict__counts"]
    return {"reason": reason, "counts": counts, "message": str(Verdict(reason=reason))}


def standing_rows(standings: QuerySet[Standing]) -> QuerySet[Any, Any]:
    return standings.values(
        "position",
        "row",
        "rating",
        "form",
        "movement",
        name=F("place__name"),
        entry=F("place__entry"),
        owner=F("place__entry__owner"),
        withdrawn_at=F("place__entry__withdrawn_at"),
        disqualified_in=F("place__entry__disqualified_in"),
        player=Coalesce("place__entry__owner__username", "place__entry__guest"),
    )


def show_standings(rows: Iterable[Json], stage: Stage) -> Iterator[Json]:
    """As `StandingOut` describes them."""
    filling, zones = vacancies(stage), zones_of(stage)
    for each in rows:
        row, vacancy = each["row"], filling.get(each["entry"])
        yield {
            "rank": row["rank"],
            "tied": row["tied"],
            "entry": each["entry"],
            "name": each["name"],
            "player": each["player"],
            "guest": each["owner"] is None,
            "group": row["group"],
            "points": plain_number(row["points"]),
            "wins": row["wins"],
            "draws": row["draws"],
            "losses": row["losses"],
            "byes": row["byes"],
            "reached": row["reached"] and StageRow(**row).round_reached,
            "disqualified": row["disqualified"],
            "decided_by": row["decided_by"],
            "values": {criterion: plain_number(value) for criterion, value in row["values"].items()},
            "steps": row["steps"],
            "rating": each["rating"],
            "form": each["form"],
            "movement": each["movement"],
            "zone": zones.get(each["entry"]),
            "withdrawn": each["withdrawn_at"] is not None,
            "disqualified_in": each["disqualified_in"],
            "in_place_of": vacancy and asdict(vacancy) | {"message": vacancy.message},
        }
