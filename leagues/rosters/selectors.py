"""What a league holds already, as far as the importing organiser may know it."""

from django.db.models import Exists, Max, OuterRef, Q

from engine.game import Json
from leagues.players.actors import Actor
from leagues.seasons.models import Place, Stage, Submission


def known_sheets(actor: Actor, stage: Stage) -> dict[int, Json]:
    """By entry, the sheet that stands for this stage, if the actor sent it or a lock has revealed it.

    To compare a row with any other sheet would let an organiser test guesses at it.
    """
    submissions = Submission.objects.filter(entry__league=stage.league_id, entry__owner=None)
    latest = submissions.values("entry").annotate(latest=Max("pk")).values("latest")
    known = Q(Exists(Place.objects.filter(entry=OuterRef("entry"), submission=OuterRef("pk"))))
    if actor.player:
        known |= Q(stage=stage, submitted_by=actor.player)
    return dict(Submission.objects.filter(known, pk__in=latest).values_list("entry", "sheet"))
