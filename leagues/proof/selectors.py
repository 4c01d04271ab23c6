"""Re-verifications and their reports, which are for a league's staff."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from leagues.errors import NotFound
from leagues.players.actors import Actor
from leagues.proof.findings import as_shown
from leagues.proof.models import Reverification
from leagues.seasons.models import League, Stage, bulk_of
from leagues.seasons.selectors.leagues import require_staff


def reverifications_of(actor: Actor, stage: Stage) -> QuerySet[Reverification]:
    """Newest first."""
    require_staff(actor, stage.league)
    return stage.reverifications.select_related("started_by").order_by("-pk")


def reverifications_in(actor: Actor, league: League) -> QuerySet[Reverification]:
    """Of every stage, newest first."""
    require_staff(actor, league)
    made = Reverification.objects.filter(stage__league=league).select_related("stage", "started_by")
    return made.defer("findings", *bulk_of("stage__")).order_by("-pk")


def get_reverification(actor: Actor, stage: Stage, reverification_id: int) -> Reverification:
    """For reading only: its findings are masked."""
    if job := reverifications_of(actor, stage).filter(pk=reverification_id).first():
        job.findings = as_shown(stage.league, job.findings)
        return job
    raise NotFound("no_such_reverification", _("This stage has no re-verification with that id."))
