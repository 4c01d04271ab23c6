"""Narrowing a trail's records."""

from django.db.models import Q, QuerySet

from leagues.audit.models import Record


def with_action(records: QuerySet[Record], action: str) -> QuerySet[Record]:
    """Such as 'stage.locked', or 'stage' for all of those."""
    return records.filter(Q(action=action) | Q(action__startswith=f"{action}."))


def about_entry(records: QuerySet[Record], entry: int) -> QuerySet[Record]:
    """A ruling keeps its own details a level down."""
    return records.filter(Q(details__entry=entry) | Q(details__details__entry=entry))
