"""Reading a diagram's query. A number out of range gives the nearest in range, as a pager's does."""

from collections.abc import Sequence

from django.http import HttpRequest
from django.utils.translation import gettext as _

from leagues.matches.selectors.results import Entrant
from leagues.names import name_key


def number_asked(request: HttpRequest, key: str, most: int, *, least: int = 1, default: int = 1) -> int:
    try:
        number = int(request.GET.get(key, default))
    except ValueError:
        number = default
    return max(least, min(number, most))


class Finder:
    """Finds the entrants that a query names, and keeps what to say of the names that it does not find."""

    def __init__(self, request: HttpRequest, entrants: Sequence[Entrant]) -> None:
        self._query, self.entrants = request.GET, entrants
        self.problems: list[str] = []

    def named_by(self, key: str) -> Entrant | None:
        """The entrant with that name, or else the one with the shortest name that contains it."""
        typed = self._query.get(key, "")
        if not (wanted := name_key(typed)):
            return None
        fitting = [entrant for entrant in self.entrants if wanted in name_key(entrant.name)]
        if not fitting:
            self.problems.append(_("There is no entry called '%(name)s' here.") % {"name": typed})
        return min(fitting, key=lambda each: (each.name != typed, len(name_key(each.name))), default=None)
