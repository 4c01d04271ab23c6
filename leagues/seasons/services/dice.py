"""A stage's secret: made when it opens, and revealed when it locks. Call these holding the league's lock.

Each sets `stage.dice` without saving, and returns what the trail's record gains.
"""

import secrets
from collections.abc import Iterable

from engine.season import dice
from engine.values import Json
from leagues.seasons.models import DiceSecret, Stage


def commit_to_dice(stage: Stage) -> Json:
    if not stage.game.has_dice:
        return {}
    stated, secret = stage.league.stated_seed or None, None
    if not stated:
        secret = DiceSecret.objects.create(stage=stage, value=secrets.token_hex(32)).value
    stage.dice = dice.at_opening(secret, stated)
    return {"dice": stage.dice}


def reveal_dice(stage: Stage, receipts: Iterable[str]) -> Json:
    """Only once nothing can refuse the lock."""
    if stage.dice is None:
        return {}
    stated = stage.dice["stated_seed"]
    secret = None if stated else DiceSecret.objects.get(stage=stage).value
    stage.dice = dice.at_lock(secret, stated, stage.number, receipts)
    return {"dice": stage.dice}
