"""Matches and their logs."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from engine.game import Json, Replay
from engine.games import get_game
from engine.remarks import InputError
from leagues.errors import Conflict, NotFound
from leagues.matches.models import SUPERSEDED, Match, current_ids, first_match_id
from leagues.players.actors import Actor
from leagues.seasons.models import Stage
from leagues.seasons.selectors.leagues import visible_leagues


@dataclass(frozen=True)
class Log:
    match: Match
    replay: Replay

    @property
    def verified(self) -> bool:
        """Whether the replay, from the frozen sheets and rules, agrees with the stored result."""
        match = self.match
        return (self.replay.scores, self.replay.length) == ((match.score_a, match.score_b), match.length)


def matches_of(
    stage: Stage,
    *,
    entry_id: int | None = None,
    round_number: int | None = None,
    group: int | None = None,
    superseded: bool = False,
) -> QuerySet[Match]:
    """Those that stand; or else those that a ruling has superseded."""
    # Either the id range or the places, and no more: a table just filled has no statistics, and with a second
    # condition PostgreSQL reads and sorts the whole stage for one page.
    ids = current_ids(stage)
    if entry_id is None:
        matches = Match.objects.filter(pk__gte=first_match_id(stage.pk), pk__lt=ids.stop)
    else:
        places = list(stage.places.filter(entry=entry_id).values_list("pk", flat=True))
        matches = Match.objects.filter(Q(a__in=places) | Q(b__in=places))
    replaced = Q(pk__lt=ids.start) | Q(verdict__reason=SUPERSEDED)
    if superseded or stage.generation > 1:
        matches = matches.filter(replaced if superseded else ~replaced)
    if round_number is not None:
        matches = matches.filter(round=round_number)
    if group is not None:
        matches = matches.filter(group=group)
    own = [field.name for field in Match._meta.fields]
    shown = matches.select_related("a", "b", "verdict").only(*own, "a__name", "b__name", "verdict")
    return shown.prefetch_related("stage__generations").order_by("pk")


def passes_of(stage: Stage) -> list[Json]:
    """A finished stage's byes and walkovers, by character name."""
    names = list(stage.places.exclude(seed=None).order_by("seed").values_list("name", flat=True))
    return [
        {
            **each,
            "name": stage.plan.match_name(stage.entrants, each["group"], each["round"], each["slot"]),
            "entrant": None if each["entrant"] is None else names[each["entrant"]],
            "absent": [names[index] for index in each["absent"]],
        }
        for each in stage.passes
    ]


def get_match(actor: Actor, match_id: int) -> Match:
    visible = Match.objects.filter(pk=match_id, stage__league__in=visible_leagues(actor))
    if (
        match := visible.select_related("stage__league", "a", "b", "verdict")
        .prefetch_related("stage__generations")
        .first()
    ):
        return match
    raise NotFound("no_such_match", _("There is no match with that id."))


def log_of(match: Match) -> Log:
    game = get_game(match.stage.league.game, match.played_in.rules_version)
    a, b = game.load_sheet(match.a.sheet), game.load_sheet(match.b.sheet)
    try:
        return Log(match, game.replay(a, b, game.read_rules(match.stage.rules or {})))
    except InputError as error:
        raise Conflict(error.problems[0].code, str(error)) from None
