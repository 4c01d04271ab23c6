"""Matches and their logs."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from engine.game import AnyGame
from engine.games import get_game
from engine.remarks import InputError
from engine.season.state import load_rules
from engine.values import Json, Replay
from leagues.errors import Conflict, NotFound
from leagues.matches.models import Match
from leagues.players.actors import Actor
from leagues.seasons.models import Stage
from leagues.seasons.selectors.history import lineup_of
from leagues.seasons.selectors.leagues import visible_leagues


@dataclass(frozen=True)
class Pairing:
    """Two loaded sheets, and the game and rules that they meet under."""

    game: AnyGame
    a: Any
    b: Any
    rules: Any
    seed: str | None = None


@dataclass(frozen=True)
class Log:
    match: Match
    replay: Replay

    @property
    def verified(self) -> bool:
        """Whether the replay, from the frozen sheets and rules, agrees with the stored result."""
        match = self.match
        return (self.replay.scores, self.replay.length) == ((match.score_a, match.score_b), match.length)


def passes_of(stage: Stage) -> list[Json]:
    """A finished stage's byes and walkovers, by character name."""
    names = list(lineup_of(stage).values_list("name", flat=True))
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


def pairing_of(match: Match) -> Pairing:
    """As it was frozen, so that the match replays the same for ever."""
    game = get_game(match.stage.league.game, match.played_in.rules_version)
    a, b = game.load_sheet(match.a.sheet), game.load_sheet(match.b.sheet)
    return Pairing(game, a, b, load_rules(game, match.stage.rules or {}), match.seed)


def log_of(match: Match) -> Log:
    pairing = pairing_of(match)
    try:
        return Log(match, pairing.game.replay(pairing.a, pairing.b, pairing.rules, pairing.seed))
    except InputError as error:
        raise Conflict(error.problems[0].code, str(error)) from None
