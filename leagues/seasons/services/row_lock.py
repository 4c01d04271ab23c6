from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from leagues.database import writing
from leagues.errors import NotFound
from leagues.seasons.models import League, recent_stages


@contextmanager
def league_lock(league_id: int) -> Iterator[League]:
    """A transaction holding the league's row lock, and the league with its stages as they are now.

    Read the clock and a stage's state only inside it. Then no lock can come between a sheet's check and
    its acknowledgement, so an acknowledged sheet always plays.
    """
    with writing():
        held = (
            League.objects.select_for_update(no_key=True)
            .prefetch_related(recent_stages())
            .filter(pk=league_id)
        )
        if not held:
            raise NotFound("no_such_league", _("This league has just been deleted."))
        yield held[0]
