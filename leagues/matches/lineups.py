"""A locked stage as the engine sees it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.game import Integers
from leagues.seasons.models import Stage
from leagues.seasons.selectors.history import lineup_of


@dataclass(frozen=True)
class Lineup:
    """Both in seed order."""

    place_ids: Integers
    sheets: list[Any]
    rules: Any


def load_lineup(stage: Stage) -> Lineup:
    game, places = stage.game, list(lineup_of(stage).values_list("pk", "sheet"))
    return Lineup(
        place_ids=np.array([pk for pk, _sheet in places]),
        sheets=[game.load_sheet(sheet) for _pk, sheet in places],
        rules=stage.rules_in_force(),
    )
