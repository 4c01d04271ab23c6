"""What a league's organisers and players should know, and may not expect."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from engine.stages import Method
from engine.text.i18n import listed
from engine.text.remarks import Remark
from engine.values import Levels
from leagues.seasons.models import League, Stage, Void
from leagues.seasons.selectors.leagues import why_taken_down
from leagues.seasons.selectors.lineups import lineup_of
from leagues.seasons.selectors.tables import qualifiers

_MOST_NAMES = 10


def notices(league: League) -> list[Remark]:
    stages = league.recent_stages
    current = [stage for stage in stages if not (stage.plan.repeat and stage.finished_at)]
    found = [notice.under("stages", stage.number - 1) for stage in current for notice in stage_notices(stage)]
    if league.taken_down_at:
        found.insert(0, Remark("taken_down", why_taken_down(league)))
    if league.cancelled_at:
        message = _("This league was cancelled: %(reason)s") % {"reason": league.cancelled_for}
        found.append(Remark("league_cancelled", message))
    if league.is_a_hill and league.overall == Method.SUM:
        message = _("A hill's overall table is that of its latest repeat, so points are not added up.")
        found.append(Remark("hill_has_no_sum", message, ("overall",)))
    if not (has_several_locks(league) or league.carry_levels) and league.growth.levels != Levels.OFF:
        message = _(
            "This league has one stage, so every skill plays at Lv1. "
            "Skills level up only between stages or matchdays."
        )
        found.append(Remark("levels_never_apply", message, ("stages",)))
    return found


def has_several_locks(league: League) -> bool:
    first, *later = league.recent_stages
    return bool(later) or first.has_matchdays or first.plan.repeat


def stage_notices(stage: Stage) -> Iterator[Remark]:
    if stage.hold:
        yield Remark(stage.hold, str(Stage.Hold(stage.hold).label))
    if stage.error:
        message = _(
            "'%(stage)s' met a fault (%(error)s) and is being tried again. The site's log has the details."
        )
        yield Remark("stage_stuck", message % {"stage": stage.title, "error": stage.error})
    if void := last_void(stage):
        message = _("The lock of '%(stage)s' was voided, and the sheets that played are public: %(reason)s")
        yield Remark("lock_voided", message % {"stage": stage.title_of(void.matchday), "reason": void.reason})
    if (
        stage.is_locked
        and stage.state == Stage.State.OPEN
        and stage.rules_in_force() != stage.rules_to_lock()
    ):
        message = _("The league's rules have changed. '%(stage)s' keeps those of its first matchday.")
        yield Remark("rules_frozen", message % {"stage": stage.title})
    before = stage.before
    if (
        before
        and before.deadline
        and stage.deadline
        and stage.deadline <= before.deadline
        and not before.is_locked
    ):
        message = _("The deadline of '%(stage)s' is no later than that of the stage before it.")
        yield Remark("deadlines_out_of_order", message % {"stage": stage.title}, ("deadline",))
    plan = stage.plan
    yield from plan.notices(stage.entrants)
    if plan.cuts and before and before.finished_at and stage.state != Stage.State.CANCELLED:
        yield from _ties_at_the_cut(stage)


def last_void(stage: Stage) -> Void | None:
    """The void that reopened its present matchday, if one did."""
    if not stage.times_voided or stage.state != Stage.State.OPEN:
        return None
    void = stage.voids.last()
    return void if void and void.matchday == stage.matchday else None


def _ties_at_the_cut(stage: Stage) -> Iterator[Remark]:
    names = dict(stage.league.entries.values_list("pk", "name"))
    if stage.is_locked:
        eligible = names.keys() - set(
            stage.absences.filter(matchday=1).ineligible().values_list("entry", flat=True)
        )
        playing = set(lineup_of(stage).values_list("entry", flat=True))
        message = _(
            "%(tied)s were level for the last place in '%(stage)s'. The better seed went on: %(through)s."
        )
    else:
        eligible = playing = stage.league.entries.active_ids()
        message = _(
            "%(tied)s are level for the last place in '%(stage)s'. An organiser may break the tie by a "
            "ruling before it locks; otherwise the better seed goes on: %(through)s."
        )

    def named(entries: list[int]) -> str:
        return listed([names[pk] for pk in entries[:_MOST_NAMES]] + ["…"] * (len(entries) > _MOST_NAMES))

    for tied, through in qualifiers(stage, eligible).ties:
        if playing.intersection(through):
            values = {"tied": named(tied), "through": named(through), "stage": stage.title}
            yield Remark("tie_at_the_cut", message % values)
