from leagues.seasons.models import Stage
from leagues.seasons.selectors.leagues import trail_of


def latest_seal(stage: Stage) -> str | None:
    """As the trail has it. Each ruling seals the stage again."""
    records = trail_of(stage.league).filter(action="stage.sealed", details__stage=stage.number)
    record = records.order_by("number").last()
    return record.details["seal"] if record else None
