"""What the page of one match shows."""

from dataclasses import dataclass
from typing import Any

from engine.game import AnyGame
from engine.games import get_game
from engine.stages.docket import in_force
from leagues.matches.models import Match, Ruling
from leagues.matches.selectors.rulings import rulings_of


@dataclass(frozen=True)
class Pairing:
    """Two loaded sheets, and the game and rules that they meet under."""

    game: AnyGame
    a: Any
    b: Any
    rules: Any
    seed: str | None = None


def pairing_of(match: Match) -> Pairing:
    """As it was frozen, so that the match replays the same for ever."""
    game = get_game(match.stage.league.game, match.played_in.rules_version)
    a, b = game.load_sheet(match.a.sheet), game.load_sheet(match.b.sheet)
    return Pairing(game, a, b, game.read_rules(match.stage.rules or {}), match.seed)


def rulings_on(match: Match) -> list[Ruling]:
    """The rulings in force that overrule the match or disqualify one of its entries."""
    rulings = list(rulings_of(match.stage))
    standing = in_force([(ruling.kind, ruling.details) for ruling in rulings])
    return [ruling for ruling in rulings if ruling.number in standing and _bears_on(ruling, match)]


def _bears_on(ruling: Ruling, match: Match) -> bool:
    details, entries = ruling.details, {match.a.entry_id, match.b.entry_id}
    if ruling.kind == Ruling.Kind.DISQUALIFY:
        return details["entry"] in entries
    if ruling.kind != Ruling.Kind.OVERRULE or set(details["entries"]) != entries:
        return False
    # Only in a bracket can two entries meet twice; elsewhere a ruling follows them if their match moves.
    where = details["group"], details["round"], details["slot"]
    return not match.stage.plan.format.is_knockout or where == (match.group, match.round, match.slot)
