"""Matches and their logs. A page of them goes by id, so nothing is counted."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from django.utils.translation import gettext as _

from engine.display.viewer import ReplayFrames
from engine.game import AnyGame
from engine.games import get_game
from engine.logs import MatchLog
from engine.season.state import load_rules
from engine.values import Json, Replay
from leagues.errors import Conflict, NotFound
from leagues.long_requests import Lane, wait_for_turn
from leagues.matches.models import Match
from leagues.matches.selectors.searching import in_bracket_round, in_round, matches_in
from leagues.players.actors import Actor
from leagues.seasons.models import Place, Stage, bulk_of
from leagues.seasons.selectors.leagues import visible_leagues
from leagues.seasons.selectors.lineups import lineup_of, sheets_under

_HEAVY = 4
"""Times the work that a match can be under the rule book's own figures."""


@dataclass(frozen=True)
class Pairing:
    """Two loaded sheets, and the game and rules that they meet under."""

    game: AnyGame
    a: Any
    b: Any
    rules: Any
    seed: str | None = None

    def log(self) -> MatchLog:
        self._wait_if_heavy()
        return self.game.log(self.a, self.b, self.rules, self.seed)

    def film(self) -> ReplayFrames:
        self._wait_if_heavy()
        return self.game.display.viewer.film(self.a, self.b, self.rules, self.seed)

    def _wait_if_heavy(self) -> None:
        """One part can then take a second, and a few readers at once would hold every web thread."""
        if self.game.work(self.rules) > _HEAVY * _usual_work(self.game):
            wait_for_turn(Lane.LOGS)


@cache
def _usual_work(game: AnyGame) -> int:
    return game.work(game.read_rules({}))


@dataclass(frozen=True)
class Log:
    """`replay` has the result of the whole match, and the events of one `part` or, with None, of them all."""

    replay: Replay
    part: int | None
    parts: int
    is_complete: bool
    verified: bool = False


def agrees(match: Match, log: MatchLog) -> bool:
    """Whether the whole match, from the frozen sheets and rules, comes to the stored result."""
    return log.is_complete and (log.scores, log.length) == ((match.score_a, match.score_b), match.length)


def passes_of(stage: Stage) -> list[Json]:
    """A stage's byes and walkovers so far, by character name."""
    names = list(lineup_of(stage).values_list("name", flat=True))
    return [
        {
            **each,
            "matchday": min(stage.plan.matchday_of(each["round"]), stage.matchday),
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
        .defer(*bulk_of("stage__"))
        .prefetch_related("stage__generations")
        .first()
    ):
        return match
    raise NotFound("no_such_match", _("There is no match with that id."))


def pairing_of(match: Match) -> Pairing:
    """As it was frozen, so that the match replays the same for ever."""
    game = get_game(match.stage.league.game, match.played_in.rules_version)
    a, b = map(game.load_sheet, sheets_of(match))
    return Pairing(game, a, b, load_rules(game, match.terms.rules), match.seed)


def sheets_of(match: Match) -> list[Json]:
    """Those that its two sides played, as shown. One that sat the matchday out is shown with its last."""
    sheets = sheets_under(match.stage, match.terms, Place.objects.filter(pk__in=[match.a_id, match.b_id]))
    stage = match.stage
    return [
        stage.league.masks.sheet(stage.game, side.entry_id, sheets[side.pk]) for side in (match.a, match.b)
    ]


def log_of(match: Match, part: int | None = None) -> Log:
    log = pairing_of(match).log()
    return replace(read_log(log, part, f"/api/v1/matches/{match.pk}/log/?"), verified=agrees(match, log))


def read_log(log: MatchLog, part: int | None, address: str) -> Log:
    """Refuses a whole log that is too long. `address` is the log's in the API, ready for one more key."""
    values = {"parts": log.parts, "address": f"{address}part=1"}
    if part is not None and part > log.parts:
        raise NotFound("no_such_part", _("This log ends with part %(parts)d.") % values, "part")
    if part is None and not log.is_complete:
        message = _(
            "This match sets off too many strikes to show in full. Its result stands. "
            "For the start of its log, ask for %(address)s, and so on up to part %(parts)d."
        )
        raise Conflict("log_too_long", message % values)
    if (events := log.whole() if part is None else log.part(part)) is None:
        message = _(
            "This log is too long for one reply. Ask for %(address)s, and so on up to part %(parts)d."
        )
        raise Conflict("log_in_parts", message % values)
    return Log(Replay(log.scores, log.length, tuple(events)), part, log.parts, log.is_complete)


@dataclass(frozen=True)
class MatchPage:
    """`before` and `after` ask for the neighbouring pages, and are None at an end."""

    matches: list[Match]
    before: int | None
    after: int | None


def match_page(
    stage: Stage,
    size: int,
    *,
    entry: int | None = None,
    round: int | None = None,
    bracket_round: str = "",
    superseded: bool = False,
    after: int | None = None,
    before: int | None = None,
) -> MatchPage:
    matches = matches_in([stage], entry_id=entry, superseded=superseded, after=after or 0, before=before)
    if round:
        matches = matches.filter(round=round)
        matches = matches if superseded else in_round(matches, [stage], round)
    if bracket_round:
        matches = in_bracket_round(matches, [stage], bracket_round)
    if before:
        found = list(matches.filter(pk__lt=before).reverse()[: size + 1])
        shown, earlier, later = found[:size][::-1], len(found) > size, True
    else:
        found = list((matches.filter(pk__gt=after) if after else matches)[: size + 1])
        shown, earlier, later = found[:size], bool(after), len(found) > size
    return MatchPage(
        shown, shown[0].pk if shown and earlier else None, shown[-1].pk if shown and later else None
    )
