"""Starting and cancelling lab jobs. `LabJob` states the JSON of each request and result.

Every sheet is copied into the job here, through the selectors that apply visibility.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from engine.game import AnyGame
from engine.games import DEFAULT_GAME, get_game
from engine.lab.gauntlet import check_field, matches_in
from engine.lab_tools import BALANCE_MATCHES, MAX_OPPONENTS, usual_matches
from engine.stages import Format, Plan
from engine.text.i18n import language
from engine.text.remarks import located
from engine.values import Json
from leagues.database import writing
from leagues.errors import Conflict, invalid
from leagues.lab import materials
from leagues.lab.coming import is_sealed_from, rivals_in
from leagues.lab.models import LabJob
from leagues.lab.selectors import UNFINISHED_AT_ONCE, get_job, lab_of, quota_of
from leagues.players.actors import Actor
from leagues.players.services import account_lock
from leagues.seasons.models import Entry, League, Place, Stage
from leagues.seasons.selectors.lineups import get_places
from leagues.seasons.services.submitting import SheetSource
from leagues.seasons.times import show_time

MOST_BUILDS = 10
FEWEST_MATCHES = 10_000
MOST_COUNTER_MATCHES = 6_000_000
MOST_BALANCE_MATCHES = 100_000_000
LARGEST_SEED = 2**32 - 1
HIGHEST_LEVEL = 3


def start_gauntlet(
    *,
    actor: Actor,
    sheet: SheetSource | None = None,
    entry: Entry | None = None,
    stage: Stage | None = None,
    group: int | None = None,
    league: League | None = None,
    game: str = DEFAULT_GAME,
    rules: Mapping[str, Any] | None = None,
) -> LabJob:
    """Against a locked `stage` or one `group` of it, under its rules.

    With no stage, against the built-in field: under the rules of `league`, or else the house `rules`.
    With an `entry`, it is the league's coming stage that is tried, if there is one: its rules, and each
    sheet as it would play there. `sheet` then stands in for the entry's own. A hill's latest repeat is
    always tried so, since a challenger meets only those who stayed.
    """
    actor.signed_in()
    if sheet is None and entry is None:
        raise invalid("needs_sheet", _("Give a sheet, or name your entry."), "sheet")
    league = _one_league(league, stage and stage.league, entry and entry.league)
    coming = materials.stage_ahead_of(actor, entry) if entry else None
    if (
        stage
        and not entry
        and (after := stage.after)
        and after.hill_before
        and after.state == Stage.State.OPEN
    ):
        coming = after
    bench = materials.bench_for(actor, league, coming or stage, game, rules)
    if group is not None and stage is None:
        raise invalid("needs_stage", _("A group belongs to a stage. Name the stage too."), "group")
    field: Json | None
    if stage and coming:
        field = materials.coming_field_of(stage, group, coming, entry)
    else:
        field = materials.field_of(stage, group) if stage else None
    if entry:
        mine = materials.sheet_of(actor, entry, sheet, bench)
    else:
        with located("sheet"):
            mine = bench.game.read_sheet(sheet or "", bench.rules)
    size = len(field["sheets"] if field else bench.game.field(bench.rules))
    check_field(size, bench.game, bench.rules)
    is_certain = stage is not None and stage.plan.format is Format.ROUND_ROBIN and not bench.game.has_dice
    request = {
        "rules": bench.game.write_rules(bench.rules),
        "sheet": bench.game.write_sheet(mine),
        "stage": stage.number if stage else None,
        "group": group,
        "exact": bool(stage and is_certain and not coming and (group or stage.plan.groups == 1)),
        "entry": entry.pk if entry else None,
        "coming_stage": coming.number if coming else None,
        "passes_over_sealed": bool(entry and sheet is None and is_sealed_from(actor, entry, coming)),
    }
    total = matches_in(size, bench.game)
    return _queue(actor, LabJob.Kind.GAUNTLET, bench.game, request, total, league=bench.league, field=field)


def start_counter(
    *,
    actor: Actor,
    lineup: Stage | None = None,
    places: Sequence[int] = (),
    samples: Sequence[str] = (),
    sheets: Sequence[SheetSource] = (),
    league: League | None = None,
    stage: Stage | None = None,
    entry: Entry | None = None,
    game: str = DEFAULT_GAME,
    rules: Mapping[str, Any] | None = None,
    seed: int = 0,
    matches: int | None = None,
    count: int = 5,
    max_level: int = 1,
) -> LabJob:
    """Search for builds that beat a whole `lineup`, `places` (ids), `samples` (names) and pasted `sheets`.

    The league is the one given, or that of the stage, the entry or the places, which must all agree. The
    rules and points are those of `stage`, else of the league's coming stage (or its last), else the house
    `rules` and the default points. Revealed sheets play as they would in that stage.
    `entry` holds the search to that entry's skills and unlocked levels, in place of `max_level`.
    """
    actor.signed_in()
    _within("count", count, 1, MOST_BUILDS)
    _check_opponents(len(places) + len(samples) + len(sheets), least=0 if lineup else 1)
    revealed = get_places(actor, places)
    stages = [stage, lineup, *(place.stage for place in revealed)]
    league = _one_league(league, entry and entry.league, *(each.league for each in stages if each))
    bench = materials.bench_for(actor, league, stage, game, rules)
    lab_of(bench.game)
    if bench.league and not bench.league.counter_search:
        raise Conflict(LabJob.Failure.COUNTER_OFF.value, str(LabJob.Failure.COUNTER_OFF.label))
    holding = materials.holding_of(actor, entry, bench.game) if entry else None
    if lineup and bench.stage:
        rivals = rivals_in(bench.stage, materials.revealed_lineup(lineup, None, "lineup"), actor, entry)
        revealed = list(dict.fromkeys([*rivals, *revealed]))
    size = len(revealed) + len(samples) + len(sheets)
    _check_opponents(size)
    matches = usual_matches(size) if matches is None else matches
    _check_search(seed, matches, MOST_COUNTER_MATCHES, max_level)
    request = {
        "rules": bench.game.write_rules(bench.rules),
        "stage": bench.stage.number if bench.stage else None,
        "points": list((bench.stage.plan if bench.stage else Plan()).points),
        "opponents": materials.opponents(bench, revealed, samples, sheets),
        "entry": entry.pk if entry else None,
        "holding": holding,
        "seed": seed,
        "matches": matches,
        "count": count,
        "max_level": max_level,
    }
    return _queue(actor, LabJob.Kind.COUNTER, bench.game, request, matches, league=bench.league)


def start_balance(
    *,
    actor: Actor,
    rule_sets: Sequence[Mapping[str, Any]],
    game: str = DEFAULT_GAME,
    seed: int = 0,
    matches: int = BALANCE_MATCHES,
    max_level: int = 1,
) -> LabJob:
    """One or two of `{"preset": key, "rules": house rules laid over it}`, where either may be left out.

    Each gets up to `matches`.
    """
    actor.signed_in()
    chosen = materials.game_named(game)
    lab_of(chosen)
    _check_search(seed, matches, MOST_BALANCE_MATCHES, max_level)
    if len(rule_sets) not in (1, 2):
        raise invalid("rule_set_count", _("Give one rule set, or two to compare."), "rule_sets")
    read = []
    for index, each in enumerate(rule_sets):
        with located("rule_sets", index):
            read.append(materials.rule_set(chosen, each.get("preset"), each.get("rules") or {}))
    request = {"rule_sets": read, "seed": seed, "matches": matches, "max_level": max_level}
    return _queue(actor, LabJob.Kind.BALANCE, chosen, request, matches * len(read))


@writing()
def cancel_job(*, job: LabJob, actor: Actor) -> LabJob:
    """A running job stops at its next report of progress. One that has finished stays as it is."""
    unfinished = LabJob.objects.filter(pk=job.pk, owner=actor.signed_in(), state__in=LabJob.UNFINISHED)
    unfinished.update(state=LabJob.State.CANCELLED, finished_at=timezone.now(), field=None)
    return get_job(actor, job.pk)


def _one_league(*named: object) -> League | None:
    leagues = {each for each in named if isinstance(each, League)}
    if len(leagues) > 1:
        raise invalid("two_leagues", _("A search takes its sheets and its rules from one league."))
    return next(iter(leagues), None)


def _check_opponents(count: int, least: int = 1) -> None:
    if not least <= count <= MAX_OPPONENTS:
        message = _("Choose from 1 to %(most)d opponents. This search has %(count)d.")
        raise invalid("opponent_count", message % {"most": MAX_OPPONENTS, "count": count})


def _check_search(seed: int, matches: int, most_matches: int, max_level: int) -> None:
    _within("seed", seed, 0, LARGEST_SEED)
    _within("matches", matches, FEWEST_MATCHES, most_matches)
    _within("max_level", max_level, 1, HIGHEST_LEVEL)


def _within(key: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        message = _("Give '%(key)s' as a whole number from %(least)d to %(most)d.")
        raise invalid(f"invalid_{key}", message % {"key": key, "least": least, "most": most}, key)


def _queue(actor: Actor, kind: LabJob.Kind, game: AnyGame, request: Json, total: int, **more: Any) -> LabJob:
    with account_lock(actor) as owner:  # So that one player's requests count one another.
        _require_quota(actor)
        job = LabJob.objects.create(
            owner=owner,
            kind=kind,
            game=game.name,
            rules_version=game.version,
            language=language(),
            request=request,
            total=total,
            created_at=timezone.now(),
            **more,
        )
        LabJob.wake([job.pk])
    return job


def _require_quota(actor: Actor) -> None:
    quota = quota_of(actor)
    if not quota.limit:
        raise Conflict("lab_closed", _("This site's operator has turned the lab off."))
    if quota.frees_at and not quota.left:
        message = _("You have used your lab quota (%(limit)d in 24 hours). The next job is free at %(time)s.")
        raise Conflict(
            "lab_quota", message % {"limit": quota.limit, "time": show_time(quota.frees_at, "UTC")}
        )
    if quota.unfinished >= UNFINISHED_AT_ONCE:
        message = _("You have %(count)d unfinished lab jobs. Wait for one, or cancel it.")
        raise Conflict("lab_busy", message % {"count": quota.unfinished})


def mask_jobs(league: League) -> None:
    """A job has its own copy of its opponents' names and sheets. It is soon gone, so this is never undone."""
    masks, game = league.masks, get_game(league.game)
    for job in LabJob.objects.filter(league=league).iterator():
        met = [
            *job.request.get("opponents", ()),
            *(job.result["matches"] if job.result and job.kind == LabJob.Kind.GAUNTLET else ()),
        ]
        places = [each["place"] for each in met if each["place"]]
        entries = dict(Place.objects.filter(pk__in=places).values_list("pk", "entry"))
        for each in (each for each in met if each["place"]):
            each["name"], each["sheet"] = (
                masks.shown(each["name"]),
                masks.sheet(game, entries[each["place"]], each["sheet"]),
            )
        if field := job.field:
            field["names"] = list(map(masks.shown, field["names"]))
            field["sheets"] = [
                masks.sheet(game, *each) for each in zip(field["entries"], field["sheets"], strict=True)
            ]
        job.save(update_fields=["request", "field", *(["result"] if job.result else [])])
