"""Reading matches, logs, standings and progress. All are open to whoever can see the league."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q, QuerySet, Sum
from django.utils.translation import gettext as _

from engine.game import Replay
from leagues.errors import NotFound
from leagues.matches.models import Batch, Match, Standing, Sweep
from leagues.players.actors import Actor
from leagues.seasons.models import Stage
from leagues.seasons.selectors.leagues import require_organiser, visible_leagues


@dataclass(frozen=True)
class Progress:
    played: int
    total: int
    failed: int
    """Matches in batches that have run out of attempts, and wait for an organiser's retry."""


@dataclass(frozen=True)
class Log:
    match: Match
    replay: Replay

    @property
    def verified(self) -> bool:
        """Whether the replay, from the frozen sheets and rules, agrees with the stored result."""
        match = self.match
        return (self.replay.scores, self.replay.length) == ((match.score_a, match.score_b), match.length)


def progress_of(stage: Stage) -> Progress:
    sizes = dict(stage.batches.values_list("state").annotate(Sum("size"))) if stage.is_locked else {}
    return Progress(sizes.get(Batch.State.DONE, 0), stage.total, sizes.get(Batch.State.FAILED, 0))


def batches_of(actor: Actor, stage: Stage) -> QuerySet[Batch]:
    require_organiser(actor, stage.league)
    return stage.batches.defer("packed_pairs")


def standings_of(stage: Stage) -> QuerySet[Standing]:
    """Empty until the stage finishes."""
    return stage.standings.select_related("place__entry__owner").defer("place__sheet").order_by("position")


def matches_of(
    stage: Stage, *, entry_id: int | None = None, round_number: int | None = None
) -> QuerySet[Match]:
    matches = Match.objects.of_stage(stage.pk)
    if entry_id is not None:
        places = list(stage.places.filter(entry=entry_id).values_list("pk", flat=True))
        matches = matches.filter(Q(a__in=places) | Q(b__in=places))
    if round_number is not None:
        matches = matches.filter(round=round_number)
    return matches.select_related("a", "b").defer("a__sheet", "b__sheet").order_by("pk")


def get_match(actor: Actor, match_id: int) -> Match:
    visible = Match.objects.filter(pk=match_id, stage__league__in=visible_leagues(actor))
    if match := visible.select_related("stage__league", "a", "b").first():
        return match
    raise NotFound("no_such_match", _("There is no match with that id."))


def log_of(match: Match) -> Log:
    game = match.stage.game
    a, b = game.load_sheet(match.a.sheet), game.load_sheet(match.b.sheet)
    return Log(match, game.replay(a, b, match.stage.rules_in_force()))


def last_sweep() -> datetime | None:
    return Sweep.objects.values_list("at", flat=True).first()
