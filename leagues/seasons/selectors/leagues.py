"""Which leagues an actor may see, and their role in one."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from engine.game import Levels
from engine.remarks import Remark
from leagues.audit.models import Record
from leagues.errors import Conflict, Forbidden, NotFound
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, League, Staff, Stage


def visible_leagues(actor: Actor) -> QuerySet[League]:
    if actor.runs_the_site:
        return League.objects.all()
    visible = Q(visibility=League.Visibility.PUBLIC)
    if actor.player:
        visible |= Q(pk__in=Staff.objects.filter(player=actor.player).values("league"))
        visible |= Q(pk__in=Entry.objects.filter(owner=actor.player).values("league"))
    return League.objects.filter(visible)


def get_league(actor: Actor, slug: str) -> League:
    if league := visible_leagues(actor).filter(slug=slug).prefetch_related("stages").first():
        return league
    raise NotFound("no_such_league", _("There is no league '%(slug)s'.") % {"slug": slug})


def get_stage(league: League, number: int) -> Stage:
    for stage in league.stages.all():
        if stage.number == number:
            return stage
    raise NotFound("no_such_stage", _("This league has no stage %(number)d.") % {"number": number})


def open_stage_of(league: League) -> Stage:
    """The stage that takes sheets; at most one is open."""
    stages = league.stages.all()
    for stage in stages:
        if stage.state == Stage.State.OPEN:
            return stage
    if any(stage.state == Stage.State.WAITING for stage in stages):
        raise Conflict("no_open_stage", _("No stage is open. Send the sheet when the next one opens."))
    raise Conflict("no_open_stage", _("The last stage has locked, so this league takes no more sheets."))


def is_organiser(actor: Actor, league: League) -> bool:
    if actor.runs_the_site:
        return True
    return bool(actor.player) and league.staff.filter(player=actor.player, role=Staff.Role.ORGANISER).exists()


def require_organiser(actor: Actor, league: League) -> None:
    if not is_organiser(actor, league):
        actor.signed_in()
        raise Forbidden("not_an_organiser", _("Only this league's organisers can do that."))


def trail_of(league: League) -> QuerySet[Record]:
    """Open to whoever can see the league: it holds nothing sealed, and outsiders need it for proof."""
    return Record.objects.filter(trail_id=league.trail_id)


def notices(league: League) -> list[Remark]:
    """What the organiser and the players should know, and may not expect."""
    stages = league.stages.all()
    found = [
        Remark(stage.hold, str(Stage.Hold(stage.hold).label), ("stages", stage.number - 1))
        for stage in stages
        if stage.hold
    ]
    if len(stages) == 1 and league.growth.levels != Levels.OFF:
        message = _(
            "This league has one stage, so levels never apply: they change only between stages. "
            "Lv2 needs at least two stages."
        )
        found.append(Remark("levels_never_apply", message, ("stages",)))
    return found
