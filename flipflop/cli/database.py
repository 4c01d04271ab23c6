"""A database that is out of reach, read-only or damaged is told in a line, not a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

from engine.i18n import gettext as _
from leagues.errors import invalid


@contextmanager
def naming_database_faults() -> Iterator[None]:
    from django.db import DatabaseError, OperationalError, connection

    try:
        yield
    except DatabaseError as error:
        if type(error) not in (DatabaseError, OperationalError):  # Its other kinds are faults of ours.
            raise
        message = _("Cannot use the database %(name)s: %(reason)s")
        values = {"name": connection.settings_dict["NAME"], "reason": " ".join(str(error).split())}
        raise invalid("bad_database", message % values) from None
