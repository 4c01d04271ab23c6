"""Holding a stage's dice to the commitment that the trail made when it opened."""

from engine import seeds
from engine.game import Json
from engine.i18n import gettext as _
from engine.proof.findings import Mismatch, require_same
from engine.proof.league import League, Stage
from engine.proof.reading import as_hash


def commit(league: League, stage: Stage, opened: Json) -> None:
    if not league.game(None).has_dice:
        return
    due = seeds.at_opening(None, league.settings.get("stated_seed"))
    if not due["stated_seed"]:
        due["commitment"] = as_hash(opened["dice"]["commitment"] or "")
        if not due["commitment"]:
            raise Mismatch("dice", _where(stage), _("it opened with no commitment to a secret."))
    require_same("dice", _where(stage), opened["dice"], due)
    stage.dice = due


def reveal(stage: Stage, locked: Json) -> None:
    """Call it once the lineup is drawn."""
    if stage.dice is None:
        return
    promised = stage.dice["commitment"]
    secret = locked["dice"]["secret"] if promised else None
    if promised and not (secret and seeds.commitment(secret) == promised):
        message = _("the secret revealed at its lock is not the one committed to when it opened.")
        raise Mismatch("dice", _where(stage), message)
    receipts = [place.receipt for place in stage.lineup]
    stage.dice = seeds.at_lock(secret, stage.dice["stated_seed"], stage.number, receipts)
    require_same("dice", _where(stage), locked["dice"], stage.dice)


def check_stored(stage: Stage, stored: Json) -> None:
    require_same("dice", _where(stage), stored.get("dice"), stage.dice)


def _where(stage: Stage) -> str:
    return _("%(stage)s, dice") % {"stage": stage.title}
