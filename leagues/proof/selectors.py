"""Checks and their reports, which are for a league's staff."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from leagues.errors import Forbidden, NotFound
from leagues.players.actors import Actor
from leagues.proof.models import Check
from leagues.seasons.models import League, Stage
from leagues.seasons.selectors.entries import is_staff


def require_staff(actor: Actor, league: League) -> None:
    if not is_staff(actor, league):
        actor.signed_in()
        raise Forbidden("not_staff", _("Only this league's organisers and auditors can do that."))


def checks_of(actor: Actor, stage: Stage) -> QuerySet[Check]:
    """Newest first."""
    require_staff(actor, stage.league)
    return stage.checks.select_related("started_by").order_by("-pk")


def checks_in(actor: Actor, league: League) -> QuerySet[Check]:
    """Of every stage, newest first."""
    require_staff(actor, league)
    made = Check.objects.filter(stage__league=league).select_related("stage", "started_by")
    return made.defer("findings", "stage__statistics", "stage__passes").order_by("-pk")


def get_check(actor: Actor, stage: Stage, check_id: int) -> Check:
    if check := checks_of(actor, stage).filter(pk=check_id).first():
        return check
    raise NotFound("no_such_check", _("This stage has no re-verification with that id."))
