"""What a league holds already, as far as the importing organiser may know it."""

from django.db.models import Exists, Max, OuterRef, Q

from engine.values import Json
from leagues.audit.models import Record
from leagues.names import name_key
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, League, Place, Stage, Submission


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


class Entered:
    """Finds the entry that a row made before, even if it has since left, been claimed or been renamed."""

    def __init__(self, league: League) -> None:
        self.entries = {entry.pk: entry for entry in league.entries.defer("story").order_by("pk")}
        renamings = Record.objects.filter(trail=league.trail_id, action="entry.renamed")
        names = [(self.entries[r["entry"]], r["old"]) for r in renamings.values_list("details", flat=True)]
        # Later ones win, so an entry that holds its name comes before one that gave it up.
        names += [(e, e.name) for e in sorted(self.entries.values(), key=lambda e: e.name_key is not None)]
        self._guests = {(key, name_key(name)): e for e, name in names for key in e.former_names}
        self._guests |= {(name_key(e.guest), name_key(name)): e for e, name in names if e.is_guest}
        self._claimed = {name_key(name): e for e, name in names if e.former_guest}

    def find(self, player: str, name: str) -> Entry | None:
        """A claimed entry no longer has its guest's name, so the character's must do."""
        return self._guests.get((name_key(player), name_key(name))) or self._claimed.get(name_key(name))
