from collections import defaultdict

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from engine.season.rulings import disqualified_from_league, in_force
from engine.values import Json
from leagues.errors import NotFound
from leagues.long_requests import Lane
from leagues.matches.models import Match, Ruling, RulingJob
from leagues.matches.previews import Outcome
from leagues.players.actors import Actor
from leagues.seasons.models import League, Stage, bulk_of
from leagues.seasons.selectors.leagues import require_organiser, wait_if_large


def rulings_of(stage: Stage) -> QuerySet[Ruling]:
    return stage.rulings.select_related("made_by").order_by("number")


def ruling_jobs_of(actor: Actor, stage: Stage) -> QuerySet[RulingJob]:
    require_organiser(actor, stage.league)
    return stage.ruling_jobs.select_related("asked_by").defer("effects").order_by("pk")


def get_ruling_job(actor: Actor, stage: Stage, job_id: int) -> RulingJob:
    if job := ruling_jobs_of(actor, stage).filter(pk=job_id).first():
        return job
    message = _("This stage has no such job. One is kept for a day after it ends.")
    raise NotFound("no_such_job", message)


def unfinished_ruling_jobs(league: League) -> QuerySet[RulingJob]:
    """There is at most one."""
    return RulingJob.objects.filter(stage__league=league, state__in=RulingJob.UNFINISHED)


def outcome_of(job: RulingJob) -> Outcome | None:
    """None unless it is done."""
    if job.state != RulingJob.State.DONE:
        return None
    wait_if_large(job.stage.league, Lane.CHANGES)
    effects: Json = job.effects or {}
    if effects["is_made"]:
        return Outcome(job.stage.rulings.get(number=effects["ruling"]["number"]), effects)
    return Outcome(Ruling(stage=job.stage, made_by=job.asked_by, **effects["ruling"]), effects)


def recorded_rulings_of(stage: Stage) -> list[tuple[str, Json]]:
    return list(stage.rulings.values_list("kind", "details"))


def disqualifications_of(league: League, *previewed: Ruling) -> dict[int, Ruling]:
    """By entry, the ruling that keeps it out of the league."""
    stages: defaultdict[int, list[Ruling]] = defaultdict(list)
    made = (
        Ruling.objects.filter(stage__league=league)
        .select_related("stage")
        .defer(*bulk_of("stage__"))
        .order_by("number")
    )
    for ruling in [*made, *previewed]:
        stages[ruling.stage.number].append(ruling)
    found = disqualified_from_league(
        {n: [(each.kind, each.details) for each in own] for n, own in stages.items()}
    )
    return {entry: stages[stage][number - 1] for entry, (stage, number) in found.items()}


def rulings_on(match: Match) -> list[Ruling]:
    """The rulings in force that overrule the match or disqualify one of its entries."""
    rulings = [] if match.terms.void else list(rulings_of(match.stage))
    standing = in_force([(ruling.kind, ruling.details) for ruling in rulings])
    return [ruling for ruling in rulings if ruling.number in standing and _bears_on(ruling, match)]


def _bears_on(ruling: Ruling, match: Match) -> bool:
    details, entries = ruling.details, {match.a.entry_id, match.b.entry_id}
    if ruling.kind == Ruling.Kind.DISQUALIFY:
        return details["entry"] in entries
    if ruling.kind != Ruling.Kind.OVERRULE or set(details["entries"]) != entries:
        return False
    # Only in a bracket can two entries meet twice; elsewhere a ruling follows them if their match moves.
    where = details["group"], details["round"], details["slot"]
    return not match.stage.plan.format.is_knockout or where == (match.group, match.round, match.slot)
