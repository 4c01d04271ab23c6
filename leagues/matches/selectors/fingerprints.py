from leagues.seasons.models import Stage
from leagues.seasons.selectors.leagues import trail_of


def latest_fingerprint(stage: Stage) -> str | None:
    """As the trail has it. Each ruling gives the stage a new one."""
    records = trail_of(stage.league).filter(action="stage.fingerprinted", details__stage=stage.number)
    record = records.order_by("number").last()
    return record.details["fingerprint"] if record else None
